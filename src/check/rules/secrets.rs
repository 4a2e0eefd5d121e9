//! Credentials anywhere in the file, also where YAML's escapes disguise them.

use crate::check::subject::{Origin, Subject};
use crate::entry::Entry;
use crate::finding::rule::Rule;
use crate::text::secret::{self, Secret};

/// The file holds no credential. One that is found both as written and as decoded is reported once.
pub(super) fn check(subject: &mut Subject) {
    let mut written = secret::find(&subject.entry.source.text);
    let mut disguised = Vec::new();
    for decoded in in_escaped_values(subject.entry) {
        let next = written.partition_point(|known| known.span.end <= decoded.span.start);
        match written.get_mut(next) {
            Some(known) if known.span.start < decoded.span.end => {
                known.span.start = known.span.start.min(decoded.span.start);
                known.span.end = known.span.end.max(decoded.span.end);
            }
            _ => disguised.push(decoded),
        }
    }
    for secret in written.into_iter().chain(disguised) {
        subject.report(
            Rule::Secret,
            secret.span,
            format!("this looks like {}", secret.kind),
            "revoke it now, since Git keeps what was pushed, and write `<token>` in its place",
        );
    }
}

/// The secrets in the decoded values that have escapes, with their places in the file.
fn in_escaped_values(entry: &Entry) -> Vec<Secret> {
    let mut secrets = Vec::new();
    entry.escaped_values(|node, text| {
        let origin = Origin::new(entry, Some(node));
        for mut secret in secret::find(text) {
            secret.span = origin.of(secret.span);
            secrets.push(secret);
        }
    });
    secrets
}
