//! A second, faster parser for the small part of YAML that nearly every entry is written in.
//!
//! ```yaml
//! key: a bare value on one line
//! other: "a quoted value without escapes"
//! list:
//!   - values of those two kinds
//! ```
//!
//! It exists only for speed: the full parser would take a quarter of the time of `check`. It gives
//! up on anything else, including comments and blank lines, so it never reports an error. When it
//! gives a tree, that must be the full parser's, spans included. The property tests and the fuzzer
//! check this with `compare_parsers`.

use std::iter::Peekable;

use super::line::key_length;
use super::node::{Kind, Node, Pair, Style};
use crate::base::source::{self, Span};

/// The longest key that is read here, well within YAML's own limit.
const MAX_KEY_LENGTH: usize = 100;

/// The tree of `range` of the file, or `None` if it takes the full parser to read it.
pub(super) fn tree(file: &str, range: Span) -> Option<Node> {
    let text = &file[range.clone()];
    if !is_printable(text) {
        return None;
    }
    let mut lines = source::lines(text)
        .map(|(offset, line)| (range.start + offset, line))
        .peekable();
    let mut pairs = Vec::with_capacity(16);
    let mut item_buffer = Vec::new();
    while let Some((at, line)) = lines.next() {
        let key = key_of(line)?;
        let value = match &line[key.len() + ":".len()..] {
            "" => list(&mut lines, &mut item_buffer)?,
            rest => scalar(rest.strip_prefix(' ')?, at + key.len() + ": ".len())?,
        };
        pairs.push(Pair {
            key: key.into(),
            key_span: at..at + key.len(),
            value,
        });
    }
    Some(Node {
        span: range.start..pairs.last()?.value.span.end,
        // A copy of the right size, since shrinking in place would keep the spare room.
        kind: Kind::Map(pairs.drain(..).collect()),
    })
}

/// Whether the text has no control character, and no white space but spaces and line feeds.
fn is_printable(text: &str) -> bool {
    // Without an early exit, the compiler can test many bytes at once.
    let has_control = text.bytes().fold(false, |found, byte| {
        found | (byte < b' ' && byte != b'\n') | (byte == 0x7f)
    });
    !has_control && (text.is_ascii() || text.chars().all(is_ordinary))
}

/// Whether a character means nothing to YAML. Non-characters and the BOM lie from U+FDD0 up.
fn is_ordinary(c: char) -> bool {
    c.is_ascii() || (!c.is_control() && !c.is_whitespace() && c < '\u{fdd0}')
}

fn key_of(line: &str) -> Option<&str> {
    let key = &line[..key_length(line)?];
    (key.len() <= MAX_KEY_LENGTH && !key.starts_with('-')).then_some(key)
}

/// Takes the lines of one list. `buffer` is empty, and is shared between lists to save allocations.
fn list<'a>(
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    buffer: &mut Vec<Node>,
) -> Option<Node> {
    let &(first_at, first) = lines.peek()?;
    let indent = first.len() - first.trim_start_matches(' ').len();
    if !first[indent..].starts_with("- ") {
        return None;
    }
    let prefix = &first[..indent + "- ".len()];
    while let Some((at, line)) = lines.next_if(|(_, line)| line.starts_with(prefix)) {
        buffer.push(scalar(&line[prefix.len()..], at + prefix.len())?);
    }
    // The full parser starts a list at its first dash, or at its first item if it is not indented.
    let start = first_at + if indent == 0 { prefix.len() } else { indent };
    Some(Node {
        span: start..buffer.last()?.span.end,
        kind: Kind::List(buffer.drain(..).collect()),
    })
}

fn scalar(written: &str, at: usize) -> Option<Node> {
    let kind = if is_simple_bare(written) {
        Kind::Scalar(written.into(), Style::Plain)
    } else {
        Kind::Scalar(inside_quotes(written)?.into(), Style::DoubleQuoted)
    };
    let span = at..at + written.len();
    Some(Node { span, kind })
}

fn is_simple_bare(written: &str) -> bool {
    written.starts_with(|c: char| c.is_ascii_alphanumeric())
        && !written.ends_with([' ', ':'])
        && !written.contains('#')
        && !written.contains(": ")
}

/// The text between double quotes, if it has no escape.
fn inside_quotes(written: &str) -> Option<&str> {
    let text = written.strip_prefix('"')?.strip_suffix('"')?;
    let is_literal = memchr::memchr2(b'"', b'\\', text.as_bytes()).is_none();
    is_literal.then_some(text)
}

/// Panics if the fast path reads the text otherwise than the full parser. Returns whether it read it.
#[cfg(any(test, fuzzing))]
pub fn compare_parsers(text: &str) -> bool {
    let Some(fast) = tree(text, 0..text.len()) else {
        return false;
    };
    let full = super::full_parser::tree(text, 0..text.len()).ok();
    assert_eq!(Some(fast), full, "the parsers disagree on {text:?}");
    true
}
