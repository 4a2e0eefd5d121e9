//! Whose words a sentence is: a tool's, or those of somebody who tells what happened.

use std::sync::LazyLock;

use regex::Regex;

use super::grammar::pattern;
use crate::base::pattern::compile;

/// What tools do not say: the first person, and tales of trying.
static FIRST_PERSON: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"\b(?:I(?: |'[a-z])|[Mm]y |me\b|[Oo]ur )|^(?:We|Tried|Retried|Re-ran|Ran|Spent|Cleared|Had to|After) ",
    )
});

/// How a tool starts to say what to do about an error.
static ADVICE: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?i)^\W*(?:see|try|run|use|set|add|check|read|learn|consider|make sure|ensure|visit|refer|did you|do you|are you|if |to [a-z]+ ",
        r"|for (?:more|further|details|help)|you (?:can|may|might|should)|hint|help|note|tip)\b",
    ))
});

/// What shows a sentence to be a tool's: it turns to its reader, or quotes a name.
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| compile(r#"(?i)\b(?:please|your?|must)\b|`[^` ]+`"#));

/// What shows a sentence to be a teller's: it is about what went on.
static PAST: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"^(?:The|That|This|It|A|An) (?:\S+ ){0,4}?(?:was|were|had|[a-z]{3,}ed) (?:to|the|an?|its|it|in|on|from) |\bmine\b",
    )
});

/// A clause in the past tense. After "is" or "not", the same form is a tool's passive.
static PAST_CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"^[,;] (?:\S+ ){0,5}?(?:was|were|had|did|could|ran|took|left|made|went|let|(?:and|which|it|that) [a-z]{3,}ed)\b",
    )
});

static FAILURE: LazyLock<Regex> =
    LazyLock::new(|| compile(r"(?i)\b(?:errors?|exception|fail(?:s|ed|ure)?)\b"));

/// How a tool states a rule that was broken.
static RESTRICTION: LazyLock<Regex> =
    LazyLock::new(|| compile(r"\b(?:only|requires?|should|none|without|deprecated|disabled)\b"));

/// Whether a text is somebody's tale of what they did.
pub fn is_narration(text: &str) -> bool {
    FIRST_PERSON.is_match(text)
}

/// Whether a tool's sentence says what to do, and not what is wrong.
pub(super) fn is_advice(text: &str) -> bool {
    ADVICE.is_match(text)
}

/// The sentences of a line, each with its full stop.
pub fn sentences(line: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for end in pattern!(sentence_end).find_iter(line.as_bytes()) {
        sentences.push(line[start..=end.start()].trim());
        start = end.start() + 1;
    }
    sentences.push(line[start..].trim());
    sentences
}

/// Whether a text has a word by which English says that something is wrong.
pub(super) fn complains(text: &str) -> bool {
    pattern!(complaint).is_match(text.as_bytes())
}

/// Whether a sentence says what is wrong, in words more exact than that something failed.
pub fn states_a_fault(sentence: &str) -> bool {
    let rest = FAILURE.replace_all(sentence, "");
    (complains(&rest) || RESTRICTION.is_match(sentence)) && !is_advice(sentence)
}

/// Whether a text has a word that says that something failed, whatever it was.
pub(super) fn mentions_failure(text: &str) -> bool {
    FAILURE.is_match(text)
}

/// Whether a sentence is about what went on, and so is no tool's.
pub(super) fn is_recollection(sentence: &str) -> bool {
    is_narration(sentence) || (PAST.is_match(sentence) && !ADDRESS.is_match(sentence))
}

/// The same for a clause, given with the comma before it.
pub(super) fn is_recalled_clause(clause: &str) -> bool {
    is_narration(clause) || PAST_CLAUSE.is_match(clause)
}

/// Whether a sentence turns to its reader, as only a tool's does.
pub(super) fn addresses_reader(sentence: &str) -> bool {
    (ADDRESS.is_match(sentence) || is_advice(sentence)) && !is_narration(sentence)
}
