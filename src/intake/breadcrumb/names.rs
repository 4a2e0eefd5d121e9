//! What a site is called, which a report does not say.

use std::net::Ipv4Addr;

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
        ("github" | "gitlab" | "npmjs", "com") | ("codeberg" | "bitbucket" | "pypi", "org") => {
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
