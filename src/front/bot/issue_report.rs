//! Finding the report in an issue. Other JSON in an ordinary issue is none of the bot's business.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::IgnoredAny;

use super::issue_form;
use crate::base::digest;
use crate::github::Issue;
use crate::intake::{self, WrittenReport};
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
    pub reports: Offered,
    /// The entries that its author says are not their problem.
    pub not_entries: Vec<String>,
}

/// The form in which an issue holds its reports.
pub(super) enum Offered {
    /// One report or many, as an agent wrote them.
    Json(String),
    Written(WrittenReport),
}

impl Offer {
    /// The reports' text.
    pub(super) fn text(&self) -> String {
        match &self.reports {
            Offered::Json(json) => json.clone(),
            Offered::Written(report) => report.text(),
        }
    }

    /// A digest that changes with any edit that calls for a new answer.
    pub(super) fn version(&self) -> String {
        let mut parts = vec![self.text()];
        parts.extend_from_slice(&self.not_entries);
        format!("{:.16}", digest::hex(parts.join("\n")))
    }
}

/// What an issue offers, if it holds a report.
pub(super) fn find(issue: &Issue) -> Option<Offer> {
    let body = issue.text().trim_start_matches('\u{feff}');
    let lines = NOT_ENTRY.captures_iter(body).take(MAX_NOT_ENTRIES);
    Some(Offer {
        reports: reports_in(&issue.title, &NOT_ENTRY.replace_all(body, ""))?,
        not_entries: lines.map(|line| line[1].to_owned()).collect(),
    })
}

/// What an issue offers when somebody asks for a draft of it, whatever it holds.
pub(super) fn find_any(issue: &Issue) -> Offer {
    find(issue).unwrap_or_else(|| Offer {
        reports: Offered::Written(issue_form::read_prose(&issue.title, issue.text())),
        not_entries: Vec::new(),
    })
}

fn reports_in(title: &str, body: &str) -> Option<Offered> {
    // The bot's lists quote titles and output, in which anybody can put the form's heading.
    if let Some(Marker::Queue(_) | Marker::Stale | Marker::Unreproduced) = Marker::of(body) {
        return None;
    }
    if let Some((_, field)) = body.split_once(FORM_HEADING) {
        return Some(in_json_field(title, field.trim()));
    }
    match Marker::of(body) {
        None if let Some(form) = issue_form::read_form(title, body) => {
            // An agent's report is read as one, whichever form it was pasted into.
            let json = json_in(form.passages.concat().trim(), intake::resembles_report);
            let json = json.filter(|json| intake::resembles_report(json));
            Some(json.map_or(Offered::Written(form), Offered::Json))
        }
        None => json_in(body.trim(), intake::resembles_report).map(Offered::Json),
        Some(Marker::Queued { .. }) => json_in(body.trim(), |_| true).map(Offered::Json),
        Some(_) => None,
    }
}

/// Whatever the field holds is meant as a report, also when somebody took the wrong form.
fn in_json_field(title: &str, field: &str) -> Offered {
    if let Some(json) = json_in(field, |_| true) {
        return Offered::Json(json);
    }
    let text = issue_form::without_fence(field).to_owned();
    if intake::resembles_report(&text) {
        return Offered::Json(text);
    }
    Offered::Written(WrittenReport {
        title: title.to_owned(),
        passages: vec![text],
        ..WrittenReport::default()
    })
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
