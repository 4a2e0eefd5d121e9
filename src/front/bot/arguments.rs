//! Reading the words after a command's name. What does not fit is refused with the right form.

use anyhow::Result;

use super::syntax::Line;
use super::usage::Usage;
use crate::base::refusal::{Refusal, refuse};
use crate::text::quote;

/// How many hex digits may name a commit.
const COMMIT_DIGITS: std::ops::RangeInclusive<usize> = 7..=64;
/// How many digits of an id the tool prints.
const SHORT_ID_DIGITS: usize = 8;

/// The arguments of one command.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    usage: &'a Usage,
    /// The part of the line that has not been read yet.
    rest: &'a str,
    line: &'a Line,
}

impl<'a> Arguments<'a> {
    /// The arguments of a line that names this command.
    pub(super) fn new(usage: &'a Usage, line: &'a Line) -> Self {
        let (_name, rest) = split_first_word(&line.text);
        Self { usage, rest, line }
    }

    /// Exactly so many words, without any backticks around them.
    pub(super) fn words<const COUNT: usize>(self) -> Result<[&'a str; COUNT]> {
        let words: Vec<&str> = self
            .rest
            .split_whitespace()
            .map(without_backticks)
            .collect();
        words.try_into().map_err(|_| self.malformed())
    }

    /// One word or more, with spaces or commas between them.
    pub(super) fn list(self) -> Result<Vec<&'a str>> {
        let words = self.rest.split(|c: char| c.is_whitespace() || c == ',');
        let mut words: Vec<&str> = words.map(without_backticks).collect();
        words.retain(|word| !word.is_empty());
        if words.is_empty() {
            return Err(self.malformed());
        }
        Ok(words)
    }

    /// The first word, and the arguments after it.
    pub(super) fn first_word(self) -> Result<(&'a str, Self)> {
        match split_first_word(self.rest) {
            ("", _) => Err(self.malformed()),
            (word, rest) => Ok((without_backticks(word), Self { rest, ..self })),
        }
    }

    /// Nothing, or the start of a commit's id in lower case.
    pub(super) fn optional_commit(self) -> Result<Option<String>> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let [commit] = self.words()?;
        let is_hex = commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !is_hex || !COMMIT_DIGITS.contains(&commit.len()) {
            return Err(self.malformed());
        }
        Ok(Some(commit.to_lowercase()))
    }

    /// Free text that may be left out, and that runs on to the end of its paragraph.
    pub(super) fn optional_paragraph(self) -> Result<String> {
        let Line {
            text, block, below, ..
        } = self.remainder();
        if text.is_empty() && block.is_some() {
            return self.value();
        }
        let further = below.lines().skip(1).map(str::trim);
        let further = further.take_while(|line| !line.is_empty());
        let lines: Vec<&str> = std::iter::once(text.as_str()).chain(further).collect();
        Ok(without_quotes(lines.join(" ").trim()).to_owned())
    }

    /// Free text: the rest of the line without quotes around it, or else the block under it.
    pub(super) fn value(self) -> Result<String> {
        let value = match &self.line.block {
            Some(block) if self.rest.is_empty() => block
                .text
                .replace("\r\n", "\n")
                .trim_matches('\n')
                .to_owned(),
            _ => without_quotes(self.rest).to_owned(),
        };
        if value.trim().is_empty() {
            return Err(self.malformed());
        }
        Ok(value)
    }

    /// The rest of the line, with all that stands under it.
    pub(super) fn remainder(self) -> Line {
        Line {
            text: self.rest.to_owned(),
            ..self.line.clone()
        }
    }

    /// The refusal that shows how the command is written.
    pub(super) fn malformed(self) -> anyhow::Error {
        Refusal(format!("write it as `{}`", self.usage.synopsis())).into()
    }
}

/// A word that is to name an entry. On GitHub a short number is a pull request's, so it is never
/// taken for the start of an id.
pub(super) fn entry_name(word: &str) -> Result<&str> {
    if is_short_number(word.trim_start_matches('#')) {
        refuse!(
            "{} is a short number, which does not name an entry; give its file name, or {SHORT_ID_DIGITS} characters of its id",
            quote(word)
        );
    }
    Ok(word)
}

/// Whether a word is a number with fewer digits than an id is printed with.
pub(super) fn is_short_number(word: &str) -> bool {
    (1..SHORT_ID_DIGITS).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The first word, and the rest without the space around it.
pub(super) fn split_first_word(text: &str) -> (&str, &str) {
    match text.split_once(char::is_whitespace) {
        Some((word, rest)) => (word, rest.trim()),
        None => (text, ""),
    }
}

pub(super) fn without_backticks(word: &str) -> &str {
    word.trim_matches('`')
}

pub(super) fn without_quotes(text: &str) -> &str {
    match text
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
    {
        Some(inner) if !inner.contains('"') => inner,
        _ => text,
    }
}
