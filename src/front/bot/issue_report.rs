//! Finding the report in an issue. Other JSON in an ordinary issue is none of the bot's business.

use serde::de::IgnoredAny;

use crate::github::Issue;
use crate::intake;
use crate::plan::marker::Marker;
use crate::text::markdown;

/// The label of the report's field in the issue form.
const FORM_HEADING: &str = "### Report JSON";

/// The JSON that an issue offers as a report.
pub(super) fn find(issue: &Issue) -> Option<String> {
    let body = issue.text().trim_start_matches('\u{feff}');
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
