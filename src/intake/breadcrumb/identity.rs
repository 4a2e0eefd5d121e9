//! The protocol's `dedupe_hash` and `issue_key`. Senders compute them too, so neither may change.

use url::Url;

use super::report::Report;
use crate::base::digest;
use crate::intake::fingerprint::Fingerprint;

const MAX_KEY_BYTES: usize = 500;

/// The `dedupe_hash`: a digest of the page, the task's category and the kinds of friction.
pub(super) fn fingerprint(report: &Report, origin: &Url, page: &Url) -> Fingerprint {
    let mut frictions = Vec::new();
    for friction in &report.friction {
        let concept = friction.concept.as_deref().unwrap_or("general");
        frictions.push(format!("{}:{concept}", friction.kind));
    }
    frictions.sort();
    Fingerprint::sha256(&digest::hex(format!(
        "0.1|{}|{}|{}|{}",
        origin.origin().ascii_serialization(),
        normal_path(page),
        report.task.category,
        frictions.join("|")
    )))
}

/// The `issue_key`: a readable name for the first friction.
///
/// `mask` is applied to the names that the sender chose.
pub(super) fn issue_key(
    report: &Report,
    origin: &Url,
    page: &Url,
    mask: fn(&str) -> String,
) -> String {
    let site = origin.origin().ascii_serialization();
    let host = site.split_once("://").map_or("", |(_, host)| host);
    let first = &report.friction[0];
    let topic = match &first.concept {
        Some(concept) => mask(concept),
        None => normal_path(page),
    };
    let category = key_part(&mask(&report.task.category));
    let mut key = format!("{host}:{category}:{}:{}", first.kind, key_part(&topic));
    key.truncate(MAX_KEY_BYTES);
    key
}

/// The page's path in lower case, without a closing slash.
fn normal_path(page: &Url) -> String {
    match page.path().trim_end_matches('/') {
        "" => "/".to_owned(),
        path => path.to_lowercase(),
    }
}

/// The text without a scheme, and with `_` for each run of characters that a key may not hold.
fn key_part(text: &str) -> String {
    let text = text
        .strip_prefix("https://")
        .or(text.strip_prefix("http://"))
        .unwrap_or(text);
    let runs: Vec<&str> = text
        .split(|c| !matches!(c, 'a'..='z' | '0'..='9' | ':' | '.' | '/' | '-'))
        .filter(|run| !run.is_empty())
        .collect();
    runs.join("_")
}
