//! Finding where each JSON document of a file starts and ends, also after a broken one.

use serde::de::IgnoredAny;

use crate::base::limits;
use crate::base::source::{self, Span};

const WHITESPACE: [char; 4] = [' ', '\t', '\r', '\n'];
/// A failed parse may read far past its document. Once they add up to the whole text this many
/// times, no further start is looked for.
const MAX_REREADINGS: usize = 8;
const MAX_OPENING_BYTES: usize = 100;

/// A stretch of a file.
pub(super) enum Part {
    /// A value at the top, or in an array that is at the top.
    Json(Span),
    /// Text that is skipped.
    Broken { span: Span, fault: Fault },
    /// All that follows the last part that the limit allows.
    OverLimit { start: usize },
}

/// Where a text stops being JSON.
#[derive(Clone, Copy)]
pub(super) struct Fault {
    pub offset: usize,
    pub is_cut_short: bool,
}

/// The parts of a text, in order. Only whitespace and an array's punctuation lie between them.
pub(super) fn parts(text: &str) -> Vec<Part> {
    let mut splitter = Splitter {
        text,
        offset: 0,
        parts: Vec::new(),
        last_object: None,
        wasted_bytes: 0,
        is_damaged: false,
    };
    while let Some(first) = splitter.peek() {
        match first {
            // These may be left of a broken array.
            b',' | b']' if splitter.is_damaged => splitter.offset += 1,
            b'{' => drop(splitter.value()),
            b'[' if splitter.is_at_array() => splitter.array(),
            _ => splitter.line(),
        }
    }
    splitter.parts
}

struct Splitter<'a> {
    text: &'a str,
    offset: usize,
    parts: Vec<Part>,
    /// How the latest object started. The next one is likely to start alike.
    last_object: Option<Opening<'a>>,
    /// How much the parses that failed have read.
    wasted_bytes: usize,
    is_damaged: bool,
}

/// How an object starts.
#[derive(Clone, Copy)]
struct Opening<'a> {
    indent: usize,
    /// The text up to its first comma, such as `{"schema_version": "0.1",`.
    first_member: Option<&'a str>,
}

impl<'a> Splitter<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// Skips whitespace, and gives the byte after it.
    fn peek(&mut self) -> Option<u8> {
        self.offset = self.text.len() - self.rest().trim_start_matches(WHITESPACE).len();
        self.rest().bytes().next()
    }

    /// Adds a part, and goes on from `end`.
    fn push(&mut self, part: Part, end: usize) {
        if self.parts.len() < limits::JSON_DOCUMENTS {
            self.parts.push(part);
            self.offset = end;
        } else if self.parts.len() == limits::JSON_DOCUMENTS {
            self.parts.push(Part::OverLimit { start: self.offset });
            self.offset = self.text.len();
        }
    }

    /// Where the value that starts here ends, if it is whole.
    fn end_of_value(&mut self) -> Option<usize> {
        let rest = self.rest();
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        match values.next()? {
            Ok(_) => Some(self.offset + values.byte_offset()),
            Err(error) => {
                self.wasted_bytes += offset_of(&error, rest);
                None
            }
        }
    }

    /// Takes one value, and says whether it was whole.
    fn value(&mut self) -> bool {
        if self.peek() == Some(b'{') {
            self.last_object = Some(Opening::at(self.text, self.offset));
        }
        let end = self.end_of_value();
        match end {
            Some(end) => self.push(Part::Json(self.offset..end), end),
            None => self.skip_broken(),
        }
        end.is_some()
    }

    /// Whether the bracket here starts an array, and not a log's line such as `[info] done`.
    fn is_at_array(&mut self) -> bool {
        starts_document(self.rest()) || self.end_of_value().is_some()
    }

    /// Takes an array's elements, up to its end or its first fault.
    fn array(&mut self) {
        self.offset += 1;
        if self.peek() == Some(b']') {
            self.offset += 1;
            return;
        }
        while self.value() {
            let offset = self.offset;
            match self.peek() {
                Some(b',') => self.offset += 1,
                Some(b']') => {
                    self.offset += 1;
                    return;
                }
                next => {
                    let is_cut_short = next.is_none();
                    let fault = Fault {
                        offset,
                        is_cut_short,
                    };
                    return self.push_broken(offset..offset, fault, self.offset);
                }
            }
        }
    }

    /// Takes a line that starts as no document does. It may still be a number or a string.
    fn line(&mut self) {
        match self.end_of_value() {
            Some(end) if is_line_end(&self.text[end..]) => {
                self.push(Part::Json(self.offset..end), end);
            }
            _ => self.skip_broken(),
        }
    }

    /// Skips from here to the next document.
    fn skip_broken(&mut self) {
        let start = self.offset;
        let next = self.next_start().unwrap_or(self.text.len());
        let skipped = self.text[start..next].trim_end_matches(WHITESPACE);
        // Parsed alone, a document that was cut short is not blamed for the one after it.
        let error = serde_json::from_str::<IgnoredAny>(skipped).err();
        let fault = Fault {
            offset: start + error.as_ref().map_or(0, |error| offset_of(error, skipped)),
            is_cut_short: error.is_some_and(|error| error.is_eof()),
        };
        self.push_broken(start..start + skipped.len(), fault, next);
    }

    fn push_broken(&mut self, span: Span, fault: Fault, next: usize) {
        self.is_damaged = true;
        self.push(Part::Broken { span, fault }, next);
    }

    /// Where the next document starts: on a line of its own, no deeper than the last one did, or
    /// anywhere with the same first member.
    fn next_start(&self) -> Option<usize> {
        if self.wasted_bytes > MAX_REREADINGS * self.text.len() {
            return None;
        }
        let max_indent = self.last_object.map_or(usize::MAX, |last| last.indent);
        let first_member = self.last_object.and_then(|last| last.first_member);
        let is_start = |&at: &usize| {
            let rest = &self.text[at..];
            let is_outermost = indent_at(self.text, at).is_some_and(|indent| indent <= max_indent);
            (is_outermost && starts_document(rest))
                || first_member.is_some_and(|member| rest.starts_with(member))
        };
        let brackets = memchr::memchr2_iter(b'{', b'[', self.rest().as_bytes());
        let later = brackets.filter(|&at| at > 0);
        later.map(|at| self.offset + at).find(is_start)
    }
}

impl<'a> Opening<'a> {
    fn at(text: &'a str, offset: usize) -> Self {
        let start = &text[offset..text.floor_char_boundary(offset + MAX_OPENING_BYTES)];
        Self {
            indent: indent_at(text, offset).unwrap_or(0),
            first_member: start.find(',').map(|comma| &start[..=comma]),
        }
    }
}

/// Whether the text starts with an object, or with an array of them.
fn starts_document(text: &str) -> bool {
    let inside = text.strip_prefix('[').unwrap_or(text);
    inside.trim_start_matches(WHITESPACE).starts_with('{')
}

/// How far `offset` is indented, if it is the first thing on its line.
fn indent_at(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with(['\n', '\r'])).then_some(offset - before.len())
}

fn is_line_end(rest: &str) -> bool {
    let rest = rest.trim_start_matches([' ', '\t']);
    rest.is_empty() || rest.starts_with(['\n', '\r'])
}

/// The offset in `text` of an error that came from parsing it.
fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let line_start = (1..error.line()).fold(0, |start, _| source::next_line(text, start));
    (line_start + error.column())
        .saturating_sub(1)
        .min(text.len())
}
