//! Removing what identifies or unlocks from a stranger's text, and keeping what identifies the error.
//!
//! Each file in `redact/` gives the rules for one kind of thing. `tests/fixtures/redaction.txt` has
//! examples of what each removes and keeps.

mod accounts;
mod addresses;
mod assignments;
mod commands;
mod headers;
mod homes;
mod hosts;
mod rule;
mod values;
mod words;

use std::sync::LazyLock;

pub use self::rule::REDACTED;
use self::rule::Rule;
use super::detect::find_with_samples;

/// How often the rules are applied. What one leaves can join up into something that another removes.
const MAX_PASSES: usize = 4;

static CREDENTIALS: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let kinds = [headers::rules(), commands::rules(), assignments::rules()];
    kinds.into_iter().flatten().collect()
});

static IDENTITIES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let kinds = [
        addresses::rules(),
        homes::rules(),
        accounts::rules(),
        hosts::rules(),
    ];
    kinds.into_iter().flatten().collect()
});

/// The text without credentials, and without what [`anonymise`] removes.
///
/// Redacting the result again changes nothing, and the time taken is linear in the text's length.
pub fn redact(text: &str) -> String {
    until_stable(text, |text| {
        let text = rule::apply_all(&CREDENTIALS, &redact_known_shapes(text));
        rule::apply_all(&IDENTITIES, &text)
    })
}

/// The text without e-mail addresses, home folders, users' names and private hosts.
pub fn anonymise(text: &str) -> String {
    until_stable(text, |text| rule::apply_all(&IDENTITIES, text))
}

fn until_stable(text: &str, pass: impl Fn(&str) -> String) -> String {
    let mut text = text.to_owned();
    for _ in 0..MAX_PASSES {
        let next = pass(&text);
        if next == text {
            break;
        }
        text = next;
    }
    text
}

fn redact_known_shapes(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut from = 0;
    for secret in find_with_samples(text) {
        kept.push_str(&text[from..secret.span.start]);
        kept.push_str(REDACTED);
        from = secret.span.end;
    }
    kept + &text[from..]
}
