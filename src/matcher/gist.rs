//! The part of an error's line that says what is wrong, apart from who passed it on.
//!
//! Libraries wrap each other's errors, each putting its own words and a colon in front. So one
//! problem's lines may agree only in their last clause.

use std::sync::LazyLock;

use regex::Regex;

use super::signature::Signature;
use super::token::{Kind, SPECIFIC};
use super::voice::{complains, is_advice, mentions_failure, sentences, states_a_fault};
use crate::base::pattern::compile;

/// A clause of fewer words is a label or a value.
const MIN_MESSAGE_WORDS: usize = 3;
/// What a message's words count for at least. "No such file or directory" counts for less.
const MIN_MESSAGE_WEIGHT: f64 = 3.0;

/// Where one clause ends and the next starts.
static JOINT: LazyLock<Regex> = LazyLock::new(|| compile(r": +| \(|\) "));

/// Where a message ends, and data about it or a pointer to help start.
static APPENDIX: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#", [a-z_]+: | \((?:[a-z]+ ){1,2}[a-z]+: |:? [{\[] ?["'{]|\), | - (?i:see|read|please|try|use) | \((?:code|errno|os error|error code)\b"#,
    )
});

/// A line that says only that something failed, and leaves the reason to another.
static ANNOUNCEMENT: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(?:failed|failure|error|errors occurred)[.!:]?$|\bdid not (?:complete|run) successfully|\berrors? (?:parsing|in) \S+:?$",
        r"|\b(?:failed (?:to|building|for task)|could not (?:compile|build)|compilation failed)\b(?:[^:]|:\S|: \S+(?: \(\S+\))?$|:$)*$",
    ))
});

/// The labels that a line starts with.
static LABELS: LazyLock<Regex> = LazyLock::new(|| compile(r"^(?:(?:\S+ )?\S+: +)+"));

/// An API's message, inside the body of its answer.
static ANSWER: LazyLock<Regex> = LazyLock::new(|| {
    compile(r#"\{.*?["'](?:message|msg)["']: *(?:"((?:[^"\\]|\\.){20,})"|'([^']{20,})')"#)
});

/// Where a sentence can be cut into parts that stand alone.
static PAUSE: LazyLock<Regex> =
    LazyLock::new(|| compile(r#": +| - |[;,] (?:(?:and|but|this|so) )?"#));

/// A line, parted at the start of its message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gist<'a> {
    /// The labels and the clauses that stand before the message.
    pub lead_in: &'a str,
    pub message: &'a str,
}

impl<'a> Gist<'a> {
    /// The gist of a line's first sentence that says anything.
    pub fn of(line: &'a str) -> Self {
        if let Some(inner) = ANSWER
            .captures(line)
            .and_then(|found| found.get(1).or(found.get(2)))
        {
            let gist = Self::of(inner.as_str());
            return Self {
                lead_in: &line[..inner.start() + gist.lead_in.len()],
                message: gist.message,
            };
        }
        let sentence = without_appendix(first_telling_sentences(line));
        let mut end = sentence.len();
        let joints: Vec<_> = JOINT.find_iter(sentence).collect();
        for joint in joints.iter().rev() {
            let clause = &sentence[joint.end()..end];
            let is_aside = joint.as_str() == " (" && !sentence.ends_with(')');
            let goes_on = joint.as_str() == ") " && !sentence[..joint.start()].contains(": (");
            if is_aside || goes_on {
                continue;
            }
            if is_message(clause) {
                let (lead_in, message) = sentence.split_at(joint.end());
                let is_bracketed = joint.as_str() == " (";
                let message = message
                    .strip_suffix(')')
                    .filter(|_| is_bracketed)
                    .unwrap_or(message);
                return Self { lead_in, message };
            }
            end = joint.start();
        }
        Self {
            lead_in: "",
            message: sentence,
        }
    }
}

/// Whether a line says that something failed, and not why, as `failed to push some refs` does.
pub fn is_announcement(line: &str) -> bool {
    let sentence = sentences(line)[0];
    let message = LABELS.replace(sentence, "");
    let says_only_that =
        mentions_failure(&message) && !message.contains(": ") && !states_a_fault(&message);
    says_only_that || ANNOUNCEMENT.is_match(sentence) || !is_specific(line)
}

/// The parts of a line that say what is wrong and are whole, since no reason follows them.
pub(super) fn complaints(line: &str) -> Vec<&str> {
    let mut clauses = Vec::new();
    for sentence in sentences(line)
        .into_iter()
        .filter(|sentence| !is_advice(sentence))
    {
        let mut start = 0;
        for pause in PAUSE.find_iter(sentence) {
            if pause.as_str().starts_with([';', ',']) {
                clauses.push(&sentence[start..pause.start()]);
            }
            start = pause.end();
        }
        clauses.push(&sentence[start..]);
    }
    clauses.retain(|clause| complains(clause) && !is_advice(clause) && !is_announcement(clause));
    clauses
}

/// Whether a line says what failed, unlike `code ERESOLVE` or `Error: P3005`.
pub(super) fn is_specific(line: &str) -> bool {
    let signature = Signature::of(line);
    let mut words = signature
        .tokens
        .iter()
        .filter(|token| !token.kind.is_anchor());
    words.clone().any(|token| token.kind == Kind::Value)
        || words.by_ref().map(|token| token.weight()).sum::<f64>() >= SPECIFIC
}

/// The line up to the end of the first sentence by which it has said something specific.
fn first_telling_sentences(line: &str) -> &str {
    let mut end = 0;
    for sentence in sentences(line) {
        end += line[end..].find(sentence).unwrap_or(0) + sentence.len();
        if is_specific(&line[..end]) {
            break;
        }
    }
    line[..end].trim_end_matches('.')
}

fn without_appendix(sentence: &str) -> &str {
    for appendix in APPENDIX.find_iter(sentence) {
        let end = appendix.start() + usize::from(appendix.as_str().starts_with(')'));
        let last_clause = sentence[..end].rsplit(": ").next().unwrap_or_default();
        if is_message(last_clause) && !is_announcement(last_clause) {
            return &sentence[..end];
        }
    }
    sentence
}

fn is_message(clause: &str) -> bool {
    let signature = Signature::of(clause);
    clause.split_whitespace().count() >= MIN_MESSAGE_WORDS
        && signature.weight() >= MIN_MESSAGE_WEIGHT
        && !is_advice(clause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_is_the_last_clause_that_says_something() {
        for (line, message) in [
            (
                "Internal Error: Cannot find matching key",
                "Cannot find matching key",
            ),
            (
                "Error: Cannot find matching key: {\"a\":1}",
                "Cannot find matching key",
            ),
            (
                "sync: step 2 went badly: the volume does not allow snapshots",
                "the volume does not allow snapshots",
            ),
            (
                "Store::Refused (The volume does not allow snapshots), as configured",
                "The volume does not allow snapshots",
            ),
            (
                "open the widget table /a/b: no such file or directory",
                "open the widget table /a/b: no such file or directory",
            ),
            (
                "TypeError: Cannot read properties of undefined (reading 'map')",
                "Cannot read properties of undefined (reading 'map')",
            ),
            (
                "peer sent an oversized frame, client: 1.2.3.4, server: a",
                "peer sent an oversized frame",
            ),
            (
                "the widget index is stale: try running widget reindex first",
                "the widget index is stale: try running widget reindex first",
            ),
        ] {
            assert_eq!(Gist::of(line).message, message, "{line}");
        }
    }

    #[test]
    fn an_announcement_gives_no_reason() {
        for line in [
            "error: failed to push some refs to 'https://a.example/b'",
            "ERROR: [1] startup checks failed",
            "Error: P3005",
        ] {
            assert!(is_announcement(line), "{line}");
        }
        for line in [
            "failed to mount: the volume does not allow snapshots",
            "No module named 'widgets'",
        ] {
            assert!(!is_announcement(line), "{line}");
        }
    }
}
