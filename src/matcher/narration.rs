//! Telling the error that somebody quotes from what they say around it.

use std::sync::LazyLock;

use regex::Regex;

use super::grammar::pattern;
use super::remedy::is_remedy;
use super::signature::Signature;
use super::symptom::Symptom;
use super::token::{Kind, RECOGNISABLE, SPECIFIC, Token};
use super::voice::{
    addresses_reader, complains, is_narration, is_recalled_clause, is_recollection, sentences,
    states_a_fault,
};
use crate::base::pattern::compile;

/// How many words may stand between a verb that introduces an error and the error's own mark.
const MAX_LABEL_WORDS: usize = 3;
const MIN_QUOTED_WORDS: usize = 3;
/// A first sentence of no more words may be a tool's heading, as in `Load failed.`
const MAX_HEADING_WORDS: usize = 6;

/// Where an error starts by its own words: an exception's class, a label or a code, with a colon.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"\b(?:[\w.:$]*(?:Error|Exception|Warning)(?: \[\w+\])?:|(?i:error|fatal|panic)(?:\[\w+\]| \w*\d+| \(\w+\))?:",
        r"|npm (?:error|ERR!)|[A-Z]{2,6}-?\d{3,6}:|E[A-Z]{4,}:|ERR_[A-Z_]+\b|[A-Z]{3,}(?:_[A-Z]{2,})+: |SQLSTATE\[)",
    ))
});

/// A verb after which people quote an error. The groups are the kinds of [`Verb`].
static INTRODUCTION: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"\b(?:(?<failure>(?i:fail|die|end|stop|crash|exit|abort|error|reject|refus|panick?|respond|repl|br[eo]a?k|bail)[a-z]*",
        r"(?: [^\s:]+){0,4}? (?:with|on|in|at)(?: (?:the|this|an?) (?:error|message))?|rais(?:es?|ed)|threw|throws?|g(?:ave|ives) me",
        r"|(?:logs?|stderr|console|terminal)(?: \w+){0,2}? (?:ha[sd]|shows?|says?|contain(?:s|ed)?|repeat(?:s|ed)?|full of))",
        r"|(?<speech>(?:said|saying|replied|t(?:old|ells)(?: me| us| it)?|reported|logg(?:ed|ing)|print(?:ed|ing)|warned|complain(?:s|ed|ing)|showed)(?: that)?)",
        r"|says?|show(?:s|ing)?|reads|return(?:s|ed)?|answer(?:s|ed)?|reports|logs?|[Gg](?:ave|ives?|ot|ets?|etting)|prints?|warns",
        r"|produce[sd]?|trigger(?:s|ed)?|[Hh]its?|saw|sees?|(?:error|message|output) (?:is|was)|the reason):? +",
    ))
});

/// A document as the subject of a verb. What that says is no error.
static DOCUMENT: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"(?i)\b(?:page|guide|docs?|documentation|readme|tutorial|changelog|reference|sample|example|post|nothing|nobody)s?(?: \w+){0,2} $",
    )
});

/// Words with which a teller's own sentence goes on after a verb.
static CONTINUATION: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"^(?:an?|to|in|on|at|as|by|for|from|with|about|out|up|so|and|how|what|which|where|why|nothing|only|no|the same|it|its|this)\b",
    )
});

/// How messages start that have no capital.
static LOWER_CASE_OPENING: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"^(?:can(?:not|'t)|could(?: not|n't)|unable|failed|invalid|unknown|unexpected|undefined|permission|no such|connection|\S+: |\w+ ['`\x22])",
    )
});

/// Where a teller goes on, after an error that they did not put in quotes. Tools use the group's words too.
static AFTERTHOUGHT: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"(, (?:which|and|but|because|as) |; )|, (?:so|although|though|even|with) | and (?:[a-z]{3,}ed|ran|left|then|quit) | (?:while|when|whenever|until|even though|as soon as|every time) | after \D| and nothing ",
    )
});

/// A teller's words, up to a colon or a quotation mark after which they may quote.
static CUE: LazyLock<Regex> =
    LazyLock::new(|| compile(r#"[\w)]: +|\b(?:line|message|error), +| ["“]"#));

static QUOTATION: LazyLock<Regex> =
    LazyLock::new(|| compile(r#"^(?:"(.+?)"|“(.+?)”|`(.+?)`|'(.+?)')(?:[.,;]?$|[.,;] | [\w(])"#));

/// How surely a verb is followed by an error.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    /// It says that something failed, as "died with" does.
    Failure,
    /// It reports what something said on one occasion.
    Speech,
    /// It has other uses, as "returns" has.
    Other,
}

/// The errors in one line: all of it, if it is a tool's own, or else what it quotes.
pub(super) fn errors_in(line: &str) -> Vec<&str> {
    let mut errors = Vec::new();
    let mut rest = line;
    while let Some((error, after)) = first_error(rest) {
        errors.push(error);
        rest = after;
    }
    errors
}

/// A line's first error, and what follows its closing quote.
fn first_error(line: &str) -> Option<(&str, &str)> {
    let mark = MARK.find(line).map(|mark| mark.start());
    if starts_as_output(line, mark) {
        return Some((without_narration(line), ""));
    }
    for verb in INTRODUCTION.captures_iter(line) {
        let introduction = verb.get_match();
        if mark.is_some_and(|mark| mark < introduction.end()) {
            break;
        }
        let rest = &line[introduction.end()..];
        if let Some(quoted) = quotation(rest) {
            return Some(quoted);
        }
        let kind = if verb.name("failure").is_some() {
            Verb::Failure
        } else if verb.name("speech").is_some() && !DOCUMENT.is_match(&line[..introduction.start()])
        {
            Verb::Speech
        } else {
            Verb::Other
        };
        if line[..introduction.start()].ends_with("never ") {
            continue;
        }
        let is_error = match mark {
            Some(mark) => is_label(&line[introduction.end()..mark]),
            None if introduction.as_str().trim_end().ends_with(':') => true,
            None => reads_as_error(rest, kind),
        };
        if is_error && says(rest, RECOGNISABLE) {
            return Some((without_afterthought(rest), ""));
        }
    }
    let Some(mark) = mark else {
        return after_cue(line);
    };
    let opening = line[..mark].rfind(['"', '“', '`']);
    let quoted = opening.and_then(|opening| quotation(&line[opening..]));
    match quoted {
        Some((error, rest)) if line.len() - rest.len() > mark => Some((error, rest)),
        _ => Some((without_afterthought(&line[mark..]), "")),
    }
}

/// The complaint that a teller gives in quotes or after a colon, with no verb that introduces it.
fn after_cue(line: &str) -> Option<(&str, &str)> {
    for cue in CUE.find_iter(line) {
        if cue.as_str().starts_with(' ') {
            let quoted = quotation(&line[cue.start() + 1..]);
            if quoted.is_some_and(|(error, _)| complains(error) && says(error, SPECIFIC)) {
                return quoted;
            }
            continue;
        }
        let (tale, rest) = line.split_at(cue.end());
        let is_tale =
            is_recollection(tale) || tale.contains(", and ") || INTRODUCTION.is_match(tale);
        let error = without_afterthought(rest);
        if is_tale && complains(error) && !is_narration(error) && says(error, SPECIFIC) {
            return Some((error, ""));
        }
    }
    None
}

/// Whether nothing but labels, places and times stand before a line's mark or complaint.
fn starts_as_output(line: &str, mark: Option<usize>) -> bool {
    let Some(mark) = mark else {
        let has_label = line
            .split(' ')
            .next()
            .is_some_and(|word| word.ends_with(':'));
        return has_label && pattern!(complaint).is_match(line.as_bytes()) && !is_narration(line);
    };
    let before = &line[..mark];
    let opening = sentences(line)[0];
    if opening.ends_with(" failed.") && word_count(opening) <= MAX_HEADING_WORDS {
        return !opening.starts_with("The ") && !is_narration(opening);
    }
    let is_word =
        |word: &&str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_prose = before.split(' ').filter(is_word).count() > 1;
    !is_prose && !is_narration(before) && !INTRODUCTION.is_match(before) && !before.contains('"')
}

/// The message in quotes that a text starts with, and the rest of the text.
fn quotation(text: &str) -> Option<(&str, &str)> {
    let found = QUOTATION.captures(text)?;
    let inside = found.iter().skip(1).flatten().next()?;
    let is_message =
        word_count(inside.as_str()) >= MIN_QUOTED_WORDS || MARK.is_match(inside.as_str());
    is_message.then(|| (inside.as_str(), &text[inside.end()..]))
}

/// Whether the unmarked text after a verb is a message, and not the teller's own sentence going on.
fn reads_as_error(text: &str, verb: Verb) -> bool {
    let text = without_afterthought(text);
    let signature = Signature::of(text);
    let Some(first) = signature.tokens.first() else {
        return false;
    };
    let starts_anew = !text.starts_with(char::is_lowercase);
    // No sentence goes on with a word such as "The" or "Your".
    if starts_anew && first.kind == Kind::Filler && !is_narration(text) {
        return true;
    }
    if verb == Verb::Speech && !CONTINUATION.is_match(text) && says(text, SPECIFIC) {
        return true;
    }
    if verb == Verb::Failure
        && text
            .split(' ')
            .next()
            .is_some_and(|word| word.ends_with("()"))
    {
        return true;
    }
    // A program may get a signal and be none the worse.
    let names_an_error = |token: &Token| {
        token.kind.is_anchor() && (verb == Verb::Failure || !token.text.starts_with("sig"))
    };
    let is_wrong = complains(text) || signature.tokens.iter().any(names_an_error);
    let opens_as_message = starts_anew || LOWER_CASE_OPENING.is_match(text);
    is_wrong && (opens_as_message || (verb == Verb::Failure && first.kind != Kind::Filler))
}

/// A tool's line without the sentences that a teller added to it.
fn without_narration(line: &str) -> &str {
    let mut ends = pattern!(sentence_end).find_iter(line.as_bytes());
    let added = ends.find(|end| {
        let sentence = sentences(&line[end.start() + 1..])[0];
        is_recollection(sentence) || is_remedy(sentence)
    });
    added.map_or(line, |end| &line[..=end.start()])
}

/// An error that was given without quotes, up to the first place where its teller may go on.
fn without_afterthought(text: &str) -> &str {
    let sentence_ends = pattern!(sentence_end).find_iter(text.as_bytes());
    let mut ends: Vec<usize> = sentence_ends.map(|end| end.start()).collect();
    ends.retain(|&end| {
        let next = sentences(&text[end + 1..])[0];
        // Once the fault is stated, a sentence that starts with "The" or "This" comments on it.
        let is_comment = states_a_fault(&text[..end]) && next.starts_with("Th");
        let comes_to_the_point = states_a_fault(next) && !is_comment && !is_recollection(next);
        !addresses_reader(next) && !comes_to_the_point
    });
    // A tool's own sentence may have such clauses too. It is a teller who ends theirs with a full stop.
    if text.ends_with('.') {
        for clause in AFTERTHOUGHT.captures_iter(text) {
            let start = clause.get_match().start();
            if clause.get(1).is_none() || is_recalled_clause(sentences(&text[start..])[0]) {
                ends.push(start);
            }
        }
    }
    ends.sort_unstable();
    let end = ends.into_iter().find(|&end| says(&text[..end], SPECIFIC));
    text[..end.unwrap_or(text.len())].trim_end_matches('.')
}

/// Whether the words between a verb and an error's mark belong to the error.
fn is_label(words: &str) -> bool {
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    word_count(words) <= MAX_LABEL_WORDS && !words.split_whitespace().any(is_plain)
}

fn says(text: &str, weight: f64) -> bool {
    Symptom::reported(text).weight() >= weight
}

fn word_count(text: &str) -> usize {
    text.split_whitespace().count()
}
