//! Reports of which no draft is worth making, since no reader could use it.

use std::sync::LazyLock;

use regex::Regex;

use super::observation::Observation;
use crate::matcher::Signature;

const MIN_SPECIFIC_WORDS: usize = 2;
/// A message of an outage with more words than this says why, and so may be a lasting problem.
const MAX_WORDS_BESIDE_OUTAGE: usize = 2;

/// Words in which one can complain of anything, without their plural `s`.
const VAGUE_WORDS: &[&str] = &[
    "about",
    "after",
    "again",
    "all",
    "attempt",
    "better",
    "bit",
    "broke",
    "broken",
    "clear",
    "complete",
    "completed",
    "confused",
    "confusing",
    "correctly",
    "difficult",
    "doc",
    "documentation",
    "done",
    "easy",
    "encountered",
    "example",
    "expected",
    "experience",
    "few",
    "figure",
    "follow",
    "friction",
    "general",
    "get",
    "got",
    "guide",
    "happened",
    "hard",
    "helpful",
    "how",
    "improved",
    "information",
    "instruction",
    "issue",
    "just",
    "long",
    "lot",
    "many",
    "me",
    "might",
    "more",
    "much",
    "my",
    "need",
    "needed",
    "nothing",
    "out",
    "overall",
    "page",
    "properly",
    "quite",
    "ran",
    "really",
    "result",
    "seem",
    "seemed",
    "several",
    "should",
    "site",
    "some",
    "step",
    "sure",
    "task",
    "thing",
    "time",
    "took",
    "tried",
    "trouble",
    "try",
    "unclear",
    "understand",
    "unsure",
    "use",
    "used",
    "very",
    "website",
    "well",
    "what",
    "where",
    "which",
    "why",
    "worked",
    "working",
];

/// What a client sees while a service is down.
static OUTAGE: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(?:E?50[0234]|529|bad gateway|service (?:temporarily )?unavailable|gateway time-?out|internal server error",
        r"|overloaded\w*|timed out|timeouts?|ETIMEDOUT|ECONNRESET|connection reset|unreachable|(?:was|is|went) down)\b",
    ))
});

/// How a sender says that it passed, or will.
static PASSING: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(?:outage|incident|status page|transient|intermittent\w*|blip|recovered|unchanged|(?:by|on) its(?:elf| own)",
        r"|maintenance|(?:was|went) down|(?:try|retry|tried|worked|succeeded)\w* (?:again )?later|(?:minutes|hour) later",
        r"|for (?:\w+ ){1,4}(?:minutes|hours?))\b",
    ))
});

/// How a sender says that it does not pass.
static LASTING: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"(?i)\b(?:always|every time|whenever|reproduc\w+|because|not an outage|unless)\b")
});

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// Why a report is not worth a draft, in words for its sender.
pub(super) fn objection(report: &Observation) -> Option<&'static str> {
    if is_passing_outage(report) {
        return Some(
            "it reads like an outage that passes by itself; if it happens every time, say so, and say what brings it on",
        );
    }
    let mut texts = report.symptoms.iter().chain([&report.summary]);
    if !texts.any(|text| is_specific(text)) {
        return Some(
            "it says nothing that another reader could recognise; send it again with the error's words, or with what exactly went wrong",
        );
    }
    None
}

/// Whether a text names something, rather than only complaining.
pub(super) fn is_specific(text: &str) -> bool {
    let signature = Signature::of(text);
    signature.has_name() || specific_words(&signature) >= MIN_SPECIFIC_WORDS
}

fn specific_words(signature: &Signature) -> usize {
    let words = signature.telling_words();
    words.filter(|word| !VAGUE_WORDS.contains(word)).count()
}

fn is_passing_outage(report: &Observation) -> bool {
    let account = report.account();
    let shows_outage = report
        .symptoms
        .first()
        .is_some_and(|symptom| OUTAGE.is_match(symptom));
    if !shows_outage || report.remedy.is_some() || LASTING.is_match(&account) {
        return false;
    }
    let beside = OUTAGE.replace_all(&account, "");
    PASSING.is_match(&account) || specific_words(&Signature::of(&beside)) <= MAX_WORDS_BESIDE_OUTAGE
}
