//! YAML with byte spans. Scalars stay text here; the schema gives them their types.

mod fast_path;
mod parse;
mod syntax;
pub mod write;

pub use parse::parse;
pub use syntax::{is_drive, key_length};

use crate::base::source::Span;

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Scalar(Box<str>, Style),
    List(Box<[Node]>),
    Map(Box<[Pair]>),
    /// A value that could not be read. Its syntax error is reported, and other rules pass over it.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Block,
}

#[derive(Clone, Debug)]
pub struct Pair {
    pub key: Box<str>,
    pub key_span: Span,
    pub value: Node,
}

// LEGACY: use Pair
pub type Field = Pair;

impl Node {
    // LEGACY: use pairs
    pub fn fields(&self) -> &[Pair] {
        self.pairs()
    }

    // LEGACY: use pair
    pub fn field(&self, key: &str) -> Option<&Pair> {
        self.pair(key)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    pub fn style(&self) -> Option<Style> {
        match self.kind {
            Kind::Scalar(_, style) => Some(style),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Node] {
        match &self.kind {
            Kind::List(items) => items,
            _ => &[],
        }
    }

    pub fn pairs(&self) -> &[Pair] {
        match &self.kind {
            Kind::Map(fields) => fields,
            _ => &[],
        }
    }

    pub fn pair(&self, key: &str) -> Option<&Pair> {
        self.pairs().iter().find(|field| &*field.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.pair(key).map(|field| &field.value)
    }

    /// The node at a path of keys and list positions.
    pub fn at(&self, path: &[String]) -> Option<&Node> {
        path.iter().try_fold(self, |node, step| {
            node.get(step)
                .or_else(|| node.items().get(step.parse::<usize>().ok()?))
        })
    }

    /// Visits every scalar at or under this node.
    pub fn scalars<'a>(&'a self, visit: &mut impl FnMut(&'a Node, &'a str)) {
        match &self.kind {
            Kind::Scalar(text, _) => visit(self, text),
            Kind::List(items) => items.iter().for_each(|item| item.scalars(visit)),
            Kind::Map(fields) => fields.iter().for_each(|field| field.value.scalars(visit)),
            Kind::Broken => {}
        }
    }

    /// Whether two nodes say the same, however they are laid out.
    pub fn same_as(&self, other: &Node) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Scalar(a, _), Kind::Scalar(b, _)) => a == b,
            (Kind::List(a), Kind::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.same_as(b))
            }
            (Kind::Map(a), Kind::Map(b)) => {
                a.len() == b.len()
                    && a.iter()
                        .zip(b)
                        .all(|(a, b)| a.key == b.key && a.value.same_as(&b.value))
            }
            (Kind::Broken, Kind::Broken) => true,
            _ => false,
        }
    }

    /// For each byte of this scalar's decoded text, and for its end, the offset in `file` that it came from.
    pub fn origins(&self, file: &str) -> Vec<usize> {
        let Kind::Scalar(text, style) = &self.kind else {
            return vec![self.span.start];
        };
        let quote = usize::from(matches!(style, Style::SingleQuoted | Style::DoubleQuoted));
        let end = self.span.end.saturating_sub(quote).max(self.span.start);
        let mut at = (self.span.start + quote).min(end);
        let mut origins = Vec::with_capacity(text.len() + 1);
        for decoded in text.chars() {
            let mut length = 0;
            while let Some(raw) = file[at..end].chars().next() {
                if raw == '\\'
                    && *style == Style::DoubleQuoted
                    && !file[at + 1..].starts_with(['\r', '\n'])
                {
                    length = escape_length(&file[at..end], decoded);
                } else if raw == decoded || (raw.is_whitespace() && decoded.is_whitespace()) {
                    length = raw.len_utf8();
                } else if !decoded.is_whitespace() {
                    at += raw.len_utf8();
                    continue;
                }
                break;
            }
            origins.extend(std::iter::repeat_n(at, decoded.len_utf8()));
            at = file.ceil_char_boundary((at + length).min(end));
        }
        origins.push(at);
        origins
    }
}

/// Panics unless the short cut gives the full parser's answer, spans included. Says whether it gave any.
#[cfg(any(test, fuzzing))]
pub fn compare_parsers(text: &str) -> bool {
    let Some(simple) = fast_path::tree(text, 0..text.len()) else {
        return false;
    };
    assert_eq!(
        format!("{:?}", Some(simple)),
        format!("{:?}", parse::tree(text, 0..text.len()).ok()),
        "{text:?}"
    );
    true
}

fn escape_length(escape: &str, decoded: char) -> usize {
    match escape.as_bytes().get(1) {
        Some(b'x') => 4,
        Some(b'u') => 6 * decoded.len_utf16(),
        Some(b'U') => 10,
        _ => 2,
    }
}

/// The value of a boolean as any YAML version spells it.
pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

pub fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

/// What some YAML reader makes of this text when it stands without quotes, if not text.
pub fn other_reading(text: &str) -> Option<&'static str> {
    if boolean(text).is_some() {
        return Some("a boolean");
    }
    if is_null(text) {
        return Some("null");
    }
    let unsigned = text.trim_start_matches(['-', '+']);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let digits = unsigned.replace(['_', ':'], "");
    let in_base = |prefix, base| {
        digits
            .strip_prefix(prefix)
            .is_some_and(|rest| u128::from_str_radix(rest, base).is_ok())
    };
    let is_number = digits.parse::<f64>().is_ok()
        || [("0x", 16), ("0o", 8), ("0b", 2)]
            .into_iter()
            .any(|(prefix, base)| in_base(prefix, base))
        || [".inf", ".nan"]
            .iter()
            .any(|word| digits.eq_ignore_ascii_case(word));
    if is_number {
        Some("a number")
    } else {
        (text.len() >= 10 && text.parse::<jiff::civil::Date>().is_ok()).then_some("a date")
    }
}
