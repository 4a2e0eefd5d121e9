//! Quoting other people's text in a message, a title or Markdown, so that it can only be read.

use std::sync::LazyLock;

use regex::Regex;

use super::layout::{one_line, shorten};
use super::{invisible, secret};
use crate::base::pattern::compile;

/// How much of a value a message quotes.
const MAX_QUOTED_CHARS: usize = 60;

/// How far past the end of an excerpt to look, to recognise a secret that starts inside it.
const LOOKAHEAD_BYTES: usize = 1024;

/// How far after an `&` the `;` of an HTML entity can be.
const MAX_ENTITY_CHARS: usize = 34;

/// The text with secrets masked and invisible characters spelled out.
pub fn harmless(text: &str) -> String {
    invisible::reveal(&secret::mask(text))
}

/// Only the words and mild punctuation, for a title or a commit's subject, which has no code spans.
///
/// The signs that an error needs are kept in a form that means nothing to Markdown.
pub fn plain(text: &str) -> String {
    let is_kept = |c: char| c.is_alphanumeric() || ".,:'()_-…/=+≥≤".contains(c);
    let text = harmless(text)
        .replace(">=", "≥")
        .replace("<=", "≤")
        .replace(['"', '`'], "'");
    one_line(&text.replace(|c| !is_kept(c), " "))
}

/// The start of the text, [`harmless`] and on one line.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    // Masking comes before shortening, as a cut secret is not recognised.
    let end = text.floor_char_boundary(max_chars * 4 + LOOKAHEAD_BYTES);
    let line = one_line(&harmless(&text[..end]));
    shorten(&line, max_chars)
}

/// A value as a message quotes it: an [`excerpt`] in backticks.
pub fn quote(text: &str) -> String {
    format!("`{}`", excerpt(text, MAX_QUOTED_CHARS).replace('`', "'"))
}

/// A Markdown code span, in which nothing mentions a person, links or closes an issue.
pub fn code_span(text: &str) -> String {
    let text = one_line(&harmless(text));
    let ticks = delimiter(&text, 1);
    if text.is_empty() || text.starts_with('`') || text.ends_with('`') {
        format!("{ticks} {text} {ticks}")
    } else {
        format!("{ticks}{text}{ticks}")
    }
}

/// A Markdown code block that the text cannot end.
pub fn code_block(text: &str, language: &str) -> String {
    verbatim_block(&harmless(text), language)
}

/// As [`code_block`], for an author's own code, in which the check is to see any secret.
pub fn verbatim_block(text: &str, language: &str) -> String {
    let fence = delimiter(text, 3);
    let code = text.trim_end_matches(['\r', '\n']);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// A run of backticks that is longer than any in `text`.
fn delimiter(text: &str, min_length: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(min_length.max(longest + 1))
}

/// Markdown that reads as `text` was typed, for use inside a line of an entry.
///
/// A file mentions nobody and closes no issue, so escaping is enough there.
pub fn prose(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let before = &text[..at];
        let after = &text[at + c.len_utf8()..];
        if is_markup(before, c, after) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// As [`prose`], but what the writer put between backticks stays code.
pub fn prose_with_code(text: &str) -> String {
    static DELIMITER: LazyLock<Regex> = LazyLock::new(|| compile("`+"));
    let parts: Vec<&str> = DELIMITER.split(text).collect();
    if parts.len().is_multiple_of(2) {
        return prose(text);
    }
    let markdown = parts.iter().enumerate().map(|(position, part)| {
        if position % 2 == 1 {
            code_span(part)
        } else {
            prose(part)
        }
    });
    markdown.collect()
}

/// Whether Markdown could give `c` a meaning, between these neighbours.
fn is_markup(before: &str, c: char, after: &str) -> bool {
    match c {
        '\\' | '`' | '*' | '[' | ']' | '<' | '~' | '$' => true,
        '_' => {
            !before.ends_with(char::is_alphanumeric) || !after.starts_with(char::is_alphanumeric)
        }
        '&' => {
            let mut rest = after.chars().take(MAX_ENTITY_CHARS);
            rest.find(|&c| !c.is_ascii_alphanumeric() && c != '#') == Some(';')
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_span_cannot_be_ended_from_inside() {
        assert_eq!(code_span("`a`` b"), "``` `a`` b ```");
    }

    #[test]
    fn a_code_block_cannot_be_ended_from_inside() {
        assert_eq!(code_block("````\n@x", "text"), "`````text\n````\n@x\n`````");
    }

    #[test]
    fn code_in_prose_stays_code_only_if_it_is_closed() {
        assert_eq!(prose_with_code("`a<b` or ``` c* ```"), "`a<b` or `c*`");
        assert_eq!(prose_with_code("<b> `a<b"), r"\<b> \`a\<b");
    }

    #[test]
    fn prose_escapes_only_what_would_be_markup() {
        assert_eq!(prose("_a_b [c] &amp; R&D"), r"\_a_b \[c\] \&amp; R&D");
    }
}
