//! Finding the report in an issue. Other JSON in an ordinary issue is none of the bot's business.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::IgnoredAny;

use crate::base::digest;
use crate::github::Issue;
use crate::intake;
use crate::plan::marker::Marker;
use crate::text::markdown;

/// The label of the report's field in the issue form.
const FORM_HEADING: &str = "### Report JSON";

/// Starts the line by which a sender says that an entry is not their problem.
pub(super) const NOT_LINE: &str = "Not:";
const MAX_NOT_ENTRIES: usize = 10;

/// Such a line. JSON can have none, so it counts inside the report's code block too.
static NOT_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        format!(r"(?imR)^[ \t`]*{NOT_LINE}[ \t`]*([a-z0-9][a-z0-9_./-]{{0,200}}?)[ \t`.]*$");
    Regex::new(&pattern).expect("a valid pattern")
});

/// What an issue offers to the registry.
pub(super) struct Offer {
    /// One report or many.
    pub json: String,
    /// The entries that its author says are not their problem.
    pub not_entries: Vec<String>,
}

impl Offer {
    /// A digest that changes with any edit that calls for a new answer.
    pub(super) fn version(&self) -> String {
        let mut parts = vec![self.json.as_str()];
        parts.extend(self.not_entries.iter().map(String::as_str));
        format!("{:.16}", digest::hex(parts.join("\n")))
    }
}

/// What an issue offers, if it holds a report.
pub(super) fn find(issue: &Issue) -> Option<Offer> {
    let body = issue.text().trim_start_matches('\u{feff}');
    let lines = NOT_ENTRY.captures_iter(body).take(MAX_NOT_ENTRIES);
    Some(Offer {
        json: json_of(&NOT_ENTRY.replace_all(body, ""))?,
        not_entries: lines.map(|line| line[1].to_owned()).collect(),
    })
}

fn json_of(body: &str) -> Option<String> {
    if let Some((_, field)) = body.split_once(FORM_HEADING) {
        // Whatever the form's field holds is meant as a report, and so deserves an answer.
        let field = field.trim();
        let unfenced = field.trim_matches('`').trim_start_matches("json");
        return Some(json_in(field, |_| true).unwrap_or_else(|| unfenced.to_owned()));
    }
    match Marker::of(body) {
        None => json_in(body.trim(), intake::resembles_report),
        Some(Marker::Queued { .. }) => json_in(body.trim(), |_| true),
        Some(_) => None,
    }
}

/// The text itself if it is JSON, or else its code blocks that are.
fn json_in(text: &str, is_meant: impl Fn(&str) -> bool) -> Option<String> {
    if starts_like_json(text) {
        // Bare JSON may have a sentence after it.
        let end = text.rfind(['}', ']']).map_or(text.len(), |last| last + 1);
        let is_offered = is_meant(text) || serde_json::from_str::<IgnoredAny>(text).is_ok();
        return is_offered.then(|| text[..end].to_owned());
    }
    let mut blocks = Vec::new();
    for passage in markdown::outline(text).passages {
        if passage.is_code && starts_like_json(&passage.text) && is_meant(&passage.text) {
            blocks.push(passage.text);
        }
    }
    (!blocks.is_empty()).then(|| blocks.join("\n"))
}

/// Whether the text starts as an object does, or an array of them.
fn starts_like_json(text: &str) -> bool {
    text.trim_start()
        .trim_start_matches('[')
        .trim_start()
        .starts_with('{')
}
