//! Names that a draft needs and a report does not give: a title, and what the site is called.

use std::net::Ipv4Addr;

use super::report::Friction;
use crate::intake::clean::{clean, words};
use crate::text::{self, secret};

const PAGE_EXTENSIONS: &[&str] = &[".html", ".htm", ".md"];

/// A title for a friction met on the page at `path`.
///
/// It is made of the report's names where a concept is given, since a summary is often vague or long.
pub(super) fn title(friction: &Friction, host: &str, path: &[String]) -> String {
    if let Some(concept) = &friction.concept {
        return title_from_names(&friction.kind, concept, host);
    }
    let summary = clean(&friction.summary);
    let sentence = first_sentence(&summary);
    if can_be_title(sentence) {
        let site = text::shorten(host.trim_start_matches("www."), 28);
        return format!("{site}: {sentence}");
    }
    title_from_names(&friction.kind, &page_name(path), host)
}

fn first_sentence(text: &str) -> &str {
    let sentence = text.split_once(". ").map_or(text, |(first, _)| first);
    sentence.trim_end_matches('.')
}

fn can_be_title(sentence: &str) -> bool {
    (20..=90).contains(&sentence.chars().count())
        && !sentence.contains(secret::REDACTED)
        && !sentence.contains("://")
}

/// The last two segments of a path, without the page's extension.
fn page_name(path: &[String]) -> String {
    let name = path[path.len().saturating_sub(2)..].join(" ");
    let stem = PAGE_EXTENSIONS
        .iter()
        .find_map(|extension| name.strip_suffix(extension));
    stem.unwrap_or(&name).to_owned()
}

/// A title such as `Stale documentation about webhooks on docs.example.com`.
fn title_from_names(kind: &str, topic: &str, host: &str) -> String {
    let (kind, preposition) = match kind {
        "other" => ("friction", "with"),
        "missing_information"
        | "conflicting_information"
        | "stale_documentation"
        | "ambiguous_instruction" => (kind, "about"),
        "poor_discoverability" => (kind, "of"),
        _ => (kind, "in"),
    };
    let kind = kind[..1].to_uppercase() + &words(kind)[1..];
    let topic = words(&text::slug(&clean(topic), 60));
    let site = text::shorten(host, 50);
    if topic.is_empty() {
        format!("{kind} on {site}")
    } else {
        format!("{kind} {preposition} {topic} on {site}")
    }
}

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
