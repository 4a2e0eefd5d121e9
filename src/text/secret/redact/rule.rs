//! What a rule of redaction is, and applying rules to a text.

use std::sync::OnceLock;

use regex::{Captures, Match, Regex};

use crate::text::secret::pattern::compile;

/// The word that stands where something was removed.
pub const REDACTED: &str = "REDACTED";

/// How far a rule sees to either side of a match. The bound keeps redaction linear.
const MAX_CONTEXT_BYTES: usize = 200;

/// A pattern, and the decision on each of its matches.
pub(super) struct Rule {
    clues: &'static [&'static str],
    pattern: String,
    regex: OnceLock<Regex>,
    decide: fn(&Found) -> Option<Replacement>,
}

/// One match of a rule's pattern, with the text around it.
pub(super) struct Found<'a> {
    /// What comes before the match.
    pub before: &'a str,
    /// The part of the match before the value, which announces it.
    pub lead: &'a str,
    /// What may have to go: the last unnamed group that matched, or else the whole match.
    pub value: &'a str,
    /// What comes after the value.
    pub after: &'a str,
    captures: &'a Captures<'a>,
}

/// What is written in the place of a value.
pub(super) struct Replacement {
    /// How many bytes go, from the value's start.
    pub length: usize,
    /// What stands for them.
    pub text: String,
}

impl Replacement {
    /// `text` in the place of `original`, which starts where the value does.
    pub fn of(original: &str, text: impl Into<String>) -> Self {
        Self {
            length: original.len(),
            text: text.into(),
        }
    }
}

/// [`REDACTED`] in the place of `original`, if the condition holds.
pub(super) fn redact_if(condition: bool, original: &str) -> Option<Replacement> {
    condition.then(|| Replacement::of(original, REDACTED))
}

impl Found<'_> {
    /// The text of a named group, which is empty if the group did not match.
    pub fn group(&self, name: &str) -> &str {
        self.captures.name(name).map_or("", |group| group.as_str())
    }
}

impl Rule {
    /// A rule whose every match holds one of the `clues`, which are in lower case.
    ///
    /// The pattern is not compiled until a clue shows.
    pub fn new(
        clues: &'static [&'static str],
        pattern: impl Into<String>,
        decide: fn(&Found) -> Option<Replacement>,
    ) -> Self {
        Self {
            clues,
            pattern: pattern.into(),
            regex: OnceLock::new(),
            decide,
        }
    }

    fn apply(&self, text: &str) -> String {
        let regex = self.regex.get_or_init(|| compile(&self.pattern));
        let mut kept = String::with_capacity(text.len());
        let mut copied = 0;
        let mut position = 0;
        while let Some(captures) = regex.captures_at(text, position) {
            let whole = captures.get_match();
            let value = value_of(regex, &captures);
            let context_start = whole.start().saturating_sub(MAX_CONTEXT_BYTES);
            let found = Found {
                before: &text[text.ceil_char_boundary(context_start)..whole.start()],
                lead: &text[whole.start()..value.start()],
                value: value.as_str(),
                after: &text
                    [value.end()..text.floor_char_boundary(value.end() + MAX_CONTEXT_BYTES)],
                captures: &captures,
            };
            position = value.end();
            if let Some(replacement) = (self.decide)(&found) {
                kept.push_str(&text[copied..value.start()]);
                kept.push_str(&replacement.text);
                copied = value.start() + replacement.length;
                position = position.max(copied);
            } else if !found.lead.is_empty() && value.len() <= MAX_CONTEXT_BYTES {
                // A harmless value may announce another, as in `token: password=x`.
                position = value.start();
            }
        }
        kept + &text[copied..]
    }
}

fn value_of<'a>(regex: &Regex, captures: &Captures<'a>) -> Match<'a> {
    let mut value = captures.get_match();
    for (name, group) in regex.capture_names().zip(captures.iter()) {
        if let (None, Some(group)) = (name, group) {
            value = group;
        }
    }
    value
}

/// The text after each of the rules in turn.
pub(super) fn apply_all(rules: &[Rule], text: &str) -> String {
    let lower_case = text.to_ascii_lowercase();
    let mut text = text.to_owned();
    for rule in rules {
        if rule.clues.iter().any(|clue| lower_case.contains(clue)) {
            text = rule.apply(&text);
        }
    }
    text
}
