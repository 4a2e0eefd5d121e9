//! What a site is called, which a report does not say.

use std::net::Ipv4Addr;

/// The folders into which a product's documents are sorted.
const SECTIONS: &[&str] = &[
    "api",
    "cli",
    "commands",
    "docs",
    "documentation",
    "guides",
    "language",
    "reference",
    "tutorials",
];

/// What people call the site: `stripe` for docs.stripe.com, or the project's name on a host shared by many.
pub(super) fn site_name<'a>(host: &'a str, path: &'a [String]) -> Option<&'a str> {
    if host.starts_with('[') || host.parse::<Ipv4Addr>().is_ok() {
        return None;
    }
    let domain = host.trim_start_matches("www.").trim_end_matches('.');
    let mut labels = domain.rsplit('.');
    let top = labels.next()?;
    let second = labels.next()?;
    let third = labels.next();
    let project = match (second, top) {
        ("github" | "gitlab" | "npmjs", "com") | ("codeberg" | "bitbucket" | "pypi", "org")
            if third.is_none() =>
        {
            path.get(1).map(String::as_str)
        }
        ("docs", "rs") if third.is_none() => path.first().map(String::as_str),
        ("github" | "gitlab" | "readthedocs" | "netlify" | "vercel" | "pages", _)
            if top != "com" =>
        {
            third
        }
        // A country's own second level, as in example.co.uk.
        ("co" | "com" | "org" | "ac" | "gov" | "net", _) if top.len() == 2 => third,
        _ => None,
    };
    Some(project.unwrap_or(second))
}

/// The product that a page is about, on a maker's site that has a folder of documents for each, as
/// in `/terraform/cli/…` on developer.hashicorp.com.
pub(super) fn product_name<'a>(host: &str, path: &'a [String]) -> Option<&'a str> {
    let [product, section, ..] = path else {
        return None;
    };
    let is_section = |name: &str| SECTIONS.contains(&name);
    let is_name = product.len() > 2 && product.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_for_developers = ["developer.", "cloud."]
        .iter()
        .any(|start| host.starts_with(start));
    (is_for_developers && is_name && !is_section(product) && is_section(section)).then_some(product)
}
