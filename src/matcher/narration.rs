//! Telling the error that somebody quotes from what they say around it.

use std::sync::LazyLock;

use regex::Regex;

use super::grammar::pattern;
use super::signature::Signature;
use super::token::{Kind, RECOGNISABLE, SPECIFIC};

/// How many words may stand between a verb that introduces an error and the error's own mark.
const MAX_LABEL_WORDS: usize = 3;
const MIN_QUOTED_WORDS: usize = 3;

/// Where an error starts by its own words: an exception's class, a label or a code, with a colon.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"\b(?:[\w.:$]*(?:Error|Exception|Warning)(?: \[\w+\])?:|(?i:error|fatal|panic)(?:\[\w+\]| \w*\d+| \(\w+\))?:",
        r"|npm (?:error|ERR!)|[A-Z]{2,6}-?\d{3,6}:|E[A-Z]{4,}:|ERR_[A-Z_]+\b)",
    ))
});

/// A verb after which people quote an error. The group is there for verbs that have other uses.
static INTRODUCTION: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(?:(?:fail|die|end|stop|crash|exit|abort|error|reject|refus|panick?|respond|repl)[a-z]*(?: \w+){0,2}? (?:with|on|in)",
        r"(?: (?:the|this|an?) (?:error|message))?|rais(?:es|ed)|threw|throws|g(?:ave|ives)(?: me)?|got|print(?:s|ed)",
        r"|(sa(?:ys|id|ying)|show(?:s|ed)|reads|return(?:s|ed)|answer(?:s|ed)|report(?:s|ed)|log(?:s|ged)|complain(?:s|ed)",
        r"|get|hit|saw|(?:error|message|output) (?:is|was)|the reason)):? +",
    ))
});

/// What tools do not say: the first person, and tales of trying.
static FIRST_PERSON: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"\b(?:I(?: |'[a-z])|[Mm]y |me\b|[Oo]ur )|^(?:We|Tried|Retried|Re-ran|Ran|Spent|Cleared|Had to|After) ",
    )
});

/// A sentence that says what made the problem go away.
static REMEDY: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(?:(?:fix|solv|resolv|clear|unblock)e[ds] (?:it|this|that|the \w+|by)|got (?:me |us )?(?:past|around)|work(?:ed|s) (?:after|once|around)",
        r"|made it (?:work|pass|go)|did the trick|(?:fix|solution|workaround)(?: is| was|:)|was the fix|ing .* (?:worked|helped)\W*$)",
    ))
});

static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"(?i)\b(?:nothing|neither|none of|no (?:fix|solution|workaround)|never)\b")
});

/// Where a teller goes on, after an error that they did not put in quotes.
static AFTERTHOUGHT: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r", (?:which|so|and|but|although|though|because) |; | (?:while|when|whenever|after|until|even though|as soon as|every time) ",
    )
});

static QUOTATION: LazyLock<Regex> =
    LazyLock::new(|| compile(r#"^(?:"(.+?)"|“(.+?)”|`(.+?)`|'(.+?)')(?:[.,;]?$|[.,;] | [a-z(])"#));

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns of narration are valid")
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

/// Whether a text is somebody's tale of what they did.
pub fn is_narration(text: &str) -> bool {
    FIRST_PERSON.is_match(text)
}

/// The first sentence of a text that says what fixed the problem.
pub fn claimed_remedy(text: &str) -> Option<&str> {
    let mut all = text.lines().flat_map(sentences);
    all.find(|sentence| REMEDY.is_match(sentence) && !DENIAL.is_match(sentence))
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
        let is_error = match mark {
            Some(mark) => word_count(&line[introduction.end()..mark]) <= MAX_LABEL_WORDS,
            None if introduction.as_str().trim_end().ends_with(':') => true,
            None => reads_as_error(rest, verb.get(1).is_none()),
        };
        if is_error && says(rest, RECOGNISABLE) {
            return Some((without_afterthought(rest), ""));
        }
    }
    let mark = mark?;
    let opening = line[..mark].rfind(['"', '“', '`']);
    let quoted = opening.and_then(|opening| quotation(&line[opening..]));
    match quoted {
        Some((error, rest)) if line.len() - rest.len() > mark => Some((error, rest)),
        _ => Some((without_afterthought(&line[mark..]), "")),
    }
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
fn reads_as_error(text: &str, is_verb_of_failure: bool) -> bool {
    let text = without_afterthought(text);
    let signature = Signature::of(text);
    let Some(first) = signature.tokens.first() else {
        return false;
    };
    let complains = pattern!(complaint).is_match(text.as_bytes())
        || signature.tokens.iter().any(|token| token.kind.is_anchor());
    let starts_anew = !text.starts_with(char::is_lowercase);
    if is_verb_of_failure {
        complains && (starts_anew || first.kind != Kind::Filler || text.starts_with(['c', 'e']))
    } else {
        complains && starts_anew
    }
}

/// A tool's line without the sentences that a teller added to it.
fn without_narration(line: &str) -> &str {
    let mut ends = pattern!(sentence_end).find_iter(line.as_bytes());
    let added = ends.find(|end| {
        let sentence = sentences(&line[end.start() + 1..])[0];
        is_narration(sentence) || REMEDY.is_match(sentence)
    });
    added.map_or(line, |end| &line[..=end.start()])
}

/// An error that was given without quotes, up to the first place where it may end.
fn without_afterthought(text: &str) -> &str {
    let sentence_ends = pattern!(sentence_end).find_iter(text.as_bytes());
    let mut ends: Vec<usize> = sentence_ends.map(|end| end.start()).collect();
    ends.extend(AFTERTHOUGHT.find_iter(text).map(|clause| clause.start()));
    ends.sort_unstable();
    let end = ends.into_iter().find(|&end| says(&text[..end], SPECIFIC));
    text[..end.unwrap_or(text.len())].trim_end_matches('.')
}

fn says(text: &str, weight: f64) -> bool {
    Signature::of(text).weight() >= weight
}

fn word_count(text: &str) -> usize {
    text.split_whitespace().count()
}
