//! The lines of a code block that are sentences, and whether they offer a command or warn of it.

use crate::shell::walk;

/// How many words before a command say what the sentence thinks of it.
const LEAD_WORDS: usize = 4;

/// What starts a line that is a comment.
const COMMENT_SIGNS: &[&str] = &["#", "//", "/*", "--", ";", "::", "REM ", "rem "];

/// Programs that only print, search for or explain their arguments.
#[rustfmt::skip]
const QUOTERS: &[&str] = &[
    "grep", "egrep", "rg", "ag", "man", "tldr", "which", "type", "whatis", "help", "logger",
];

#[rustfmt::skip]
const WARNINGS: &[&str] = &[
    "never", "not", "don't", "don’t", "dont", "avoid", "against", "instead", "than", "bad", "wrong",
    "dangerous", "danger", "unsafe", "insecure", "blocked", "blocks", "denied", "refused",
    "refusing", "prevent", "prevents",
];

/// Words that turn a warning round, as in "do not forget to run".
const REVERSALS: &[&str] = &["forget", "hesitate", "skip", "if", "found", "installed"];

#[rustfmt::skip]
const INVITATIONS: &[&str] = &[
    "run", "running", "rerun", "execute", "launch", "start", "try", "use", "type", "paste",
    "install", "fix", "usage", "then", "first",
];

/// The end of a line, to be read as prose.
pub struct Sentence<'a> {
    pub text: &'a str,
    is_comment: bool,
}

impl Sentence<'_> {
    /// Whether the reader is meant to run the command at `offset`. A comment has to ask for that.
    pub fn offers_command_at(&self, offset: usize) -> bool {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let is_warning = lead(before).any(is_warning_word)
            && !lead(before).any(|word| is_listed(REVERSALS, word));
        !is_warning && (!self.is_comment || invites(before))
    }
}

/// The sentence in `line`, if it has one that may hold a command.
pub fn in_line(line: &str) -> Option<Sentence<'_>> {
    if !walk::may_hold_command(line) {
        return None;
    }
    let line = line.trim_start();
    let is_comment = COMMENT_SIGNS.iter().any(|sign| line.starts_with(sign));
    if !is_comment && is_sentence(line) {
        return Some(Sentence {
            text: line,
            is_comment,
        });
    }
    let text = if is_comment {
        line.trim_start_matches(['#', '/', '*', '-', ';', ':'])
    } else {
        trailing_comment(line)?
    };
    names_program(text).then_some(Sentence {
        text,
        is_comment: true,
    })
}

/// Whether `text` ends by asking the reader to run what follows.
pub fn invites(text: &str) -> bool {
    lead(text).any(|word| is_listed(INVITATIONS, word))
}

/// Whether `word` speaks against a command near it.
pub fn is_warning_word(word: &str) -> bool {
    is_listed(WARNINGS, word)
}

/// The words of `text`, without a sentence's punctuation.
pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_punctuation = |c| matches!(c, ':' | ',' | '.' | '!' | '(' | ')' | '"' | '\'' | '`');
    text.split_ascii_whitespace()
        .map(move |word| word.trim_matches(is_punctuation))
}

/// The last few words of the last clause of `text`.
fn lead(text: &str) -> impl Iterator<Item = &str> {
    let last = text.split_ascii_whitespace().rev().take(LEAD_WORDS);
    last.take_while(|word| !word.ends_with([',', '.', ';']))
        .flat_map(words)
}

fn is_listed(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn names_program(text: &str) -> bool {
    text.split([' ', '\t', '(', '`', '"', '\''])
        .any(walk::starts_command)
}

/// Whether words lead up to a command in `line`. A line that is a command itself is no sentence,
/// and what it quotes is data.
fn is_sentence(line: &str) -> bool {
    let Some((first, rest)) = line.split_once(' ') else {
        return false;
    };
    if opens_sentence(first) {
        return names_program(rest);
    }
    if walk::starts_command(first) || QUOTERS.contains(&first) || first.contains(['=', '"', '\'']) {
        return false;
    }
    let is_plain = |word: &&str| {
        let is_option = word.starts_with('-') && word.len() > 1;
        !is_option && !word.starts_with(['"', '\'', '#', '|', '&']) && !word.contains(['=', '"'])
    };
    let mut plain_words = rest.split_ascii_whitespace().take_while(is_plain);
    plain_words.any(|word| walk::starts_command(word.trim_start_matches(['(', '`'])))
}

/// Whether `word` is a capitalised word, or a label that programs put before their messages.
fn opens_sentence(word: &str) -> bool {
    const LABELS: &[&str] = &["error", "warning", "hint", "help", "note", "tip", "info"];
    let word = word.trim_end_matches([':', ',']);
    let mut letters = word.chars().filter(|c| !matches!(c, '\'' | '’'));
    let is_capitalised =
        letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_lowercase);
    is_capitalised || is_listed(LABELS, word)
}

/// The comment at the end of a line of code, unless it may be inside quotes.
fn trailing_comment(line: &str) -> Option<&str> {
    let (code, comment) = line.split_once(" # ")?;
    (!code.contains(['"', '\''])).then_some(comment)
}
