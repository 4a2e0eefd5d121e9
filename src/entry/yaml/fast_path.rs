//! A short cut for the YAML that nearly every entry is written in: one-line values, and lists of them.
//!
//! The full parser costs a quarter of a check. This gives up on anything else, so it never has to report an error, and
//! `invariants` holds it to the full parser's answer.

use super::syntax::key_length;
use super::{Kind, Node, Pair, Style};
use crate::base::source::{self, Span};

pub(super) fn tree(file: &str, range: Span) -> Option<Node> {
    if !is_printable(&file[range.clone()]) {
        return None;
    }
    let mut lines = source::lines(&file[range.clone()])
        .map(|(at, line)| (range.start + at, line))
        .peekable();
    let (mut fields, mut items) = (Vec::with_capacity(16), Vec::new());
    while let Some((at, line)) = lines.next() {
        let key =
            &line[..key_length(line).filter(|&length| length <= 100 && !line.starts_with('-'))?];
        let value = match &line[key.len() + 1..] {
            "" => {
                let first = lines.peek()?.1;
                let dash = &first[..first
                    .find("- ")
                    .filter(|&at| first[..at].bytes().all(|byte| byte == b' '))?
                    + 2];
                // The full parser starts a list that is not indented at its first item.
                let start = lines.peek()?.0 + if dash == "- " { 2 } else { dash.len() - 2 };
                while let Some((at, line)) = lines.next_if(|(_, line)| line.starts_with(dash)) {
                    items.push(scalar(&line[dash.len()..], at + dash.len())?);
                }
                Node {
                    span: start..items.last()?.span.end,
                    kind: Kind::List(items.drain(..).collect()),
                }
            }
            rest => scalar(rest.strip_prefix(' ')?, at + key.len() + 2)?,
        };
        fields.push(Pair {
            key: key.into(),
            key_span: at..at + key.len(),
            value,
        });
    }
    Some(Node {
        span: range.start..fields.last()?.value.span.end,
        kind: Kind::Map(fields.into()),
    })
}

fn is_printable(text: &str) -> bool {
    let has_control = text.bytes().fold(false, |found, byte| {
        found | (byte < b' ' && byte != b'\n') | (byte == 0x7f)
    });
    let is_ordinary =
        |c: char| c.is_ascii() || (!c.is_control() && !c.is_whitespace() && c < '\u{fdd0}');
    !has_control && (text.is_ascii() || text.chars().all(is_ordinary))
}

fn scalar(written: &str, at: usize) -> Option<Node> {
    let (text, style) = match written.strip_prefix('"') {
        Some(rest) => {
            let is_literal = |text: &&str| memchr::memchr2(b'"', b'\\', text.as_bytes()).is_none();
            (
                rest.strip_suffix('"').filter(is_literal)?,
                Style::DoubleQuoted,
            )
        }
        None => {
            let is_bare = written.starts_with(|c: char| c.is_ascii_alphanumeric())
                && !written.ends_with([' ', ':'])
                && !written.contains('#')
                && !written.contains(": ");
            (is_bare.then_some(written)?, Style::Plain)
        }
    };
    Some(Node {
        span: at..at + written.len(),
        kind: Kind::Scalar(text.into(), style),
    })
}
