//! Merge conflicts that were left in the body.

use crate::base::source::{self, Span};
use crate::check::subject::{self, Subject, Text};
use crate::finding::rule::Rule;

const OPENER: &str = "<<<<<<<";
const CLOSER: &str = ">>>>>>>";

/// The body has no conflict marker outside code. Each conflict is reported once.
pub(super) fn check(subject: &mut Subject) {
    let Some(body) = subject.body() else {
        return;
    };
    if !body.text.contains(OPENER) && !body.text.contains(CLOSER) {
        return;
    }
    let code = code_spans(body);
    let mut is_open = false;
    for (at, line) in source::lines(body.text) {
        let opens = is_marker(line, OPENER);
        let closes = is_marker(line, CLOSER);
        if !(opens || closes) || subject::covers(&code, at) {
            continue;
        }
        if opens || !is_open {
            subject.report(
                Rule::ConflictMarker,
                body.origin.of(at..at + line.len()),
                "a merge conflict was left unresolved here",
                "keep the lines that should stay, and delete the markers; to show markers on purpose, put them in a code block",
            );
        }
        is_open = opens;
    }
}

fn is_marker(line: &str, marker: &str) -> bool {
    line.strip_prefix(marker)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

fn code_spans(text: &Text) -> Vec<Span> {
    let passages = text.outline.passages.iter();
    passages
        .filter(|passage| passage.is_code)
        .map(|passage| passage.origin(0..passage.text.len()))
        .collect()
}
