//! Credentials anywhere in the file, also where YAML's escapes disguise them.

use super::subject::{Origin, Subject};
use crate::finding::rule::Rule;
use crate::text::secret;

pub(super) fn check(subject: &mut Subject) {
    let entry = subject.entry;
    let mut found = secret::find(&entry.source.text);
    let plain = found.len();
    entry.escaped_values(|node, text| {
        let origin = Origin::new(entry, Some(node));
        for mut secret in secret::find(text) {
            secret.span = origin.of(secret.span);
            let next = found[..plain].partition_point(|known| known.span.end <= secret.span.start);
            match found[..plain]
                .get_mut(next)
                .filter(|known| known.span.start < secret.span.end)
            {
                Some(known) => {
                    known.span =
                        known.span.start.min(secret.span.start)..known.span.end.max(secret.span.end)
                }
                None => found.push(secret),
            }
        }
    });
    for secret in found {
        let help = "revoke it now, since Git keeps what was pushed, and write a placeholder such as `<token>`";
        subject.report(
            Rule::Secret,
            secret.span,
            format!("this looks like {}", secret.kind),
            help,
        );
    }
}
