//! Credentials anywhere in an entry, also where YAML's escapes or markup disguise them.

use crate::base::source::Span;
use crate::check::subject::{Origin, Subject, Text};
use crate::finding::rule::Rule;
use crate::text::secret::{self, Secret};

const HELP: &str =
    "revoke it now, since Git keeps what was pushed, and write `<token>` in its place";

/// The entry holds no credential. One that is found in several readings is reported once.
pub(super) fn check(subject: &mut Subject) {
    let entry = subject.entry;
    if let Some(secret) = secret::find(entry.path()).pop() {
        let message = format!("the file's name looks like {}", secret.kind);
        subject.report(Rule::Secret, 0..0, message, HELP);
    }
    let mut secrets = secret::find(&entry.source.text);
    if let Some(node) = entry.fix_code() {
        let origin = Origin::new(entry, Some(node));
        add(&mut secrets, node.text().unwrap_or_default(), |span| {
            origin.of(span)
        });
    }
    for text in subject.texts.iter().chain(subject.values) {
        add_disguised(&mut secrets, text, &entry.source.text);
    }
    for secret in merged(secrets) {
        let message = format!("this looks like {}", secret.kind);
        subject.report(Rule::Secret, secret.span, message, HELP);
    }
}

/// Adds the secrets in those readings of a text that the file does not have as they are.
fn add_disguised(secrets: &mut Vec<Secret>, text: &Text, file: &str) {
    let Text {
        outline, origin, ..
    } = text;
    if !origin.is_verbatim(text.text, file) {
        add(secrets, text.text, |span| origin.of(span));
    }
    for passage in outline.passages.iter().chain(&outline.rereadings) {
        if !passage.is_verbatim(text.text) {
            add(secrets, &passage.text, |span| {
                origin.of(passage.origin(span))
            });
        }
    }
    for aside in &outline.asides {
        if text.text[aside.span.clone()].contains(['&', '\\', '%']) {
            add(secrets, &aside.text, |_| origin.of(aside.span.clone()));
        }
    }
}

fn add(secrets: &mut Vec<Secret>, text: &str, place_in_file: impl Fn(Span) -> Span) {
    for mut secret in secret::find(text) {
        secret.span = place_in_file(secret.span);
        secrets.push(secret);
    }
}

fn merged(mut secrets: Vec<Secret>) -> Vec<Secret> {
    secrets.sort_by_key(|secret| secret.span.start);
    secrets.dedup_by(|later, earlier| {
        let overlaps = later.span.start < earlier.span.end;
        if overlaps {
            earlier.span.end = earlier.span.end.max(later.span.end);
        }
        overlaps
    });
    secrets
}
