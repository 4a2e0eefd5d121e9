//! Reading a file's JSON documents: one object, an array, or one after another as in JSON Lines.

mod split;

use serde_json::Value;

use self::split::{Fault, Part};
use crate::base::json;
use crate::base::limits;
use crate::base::source::{Position, Span};

/// One JSON value from a file or a request.
pub struct Document {
    pub value: Value,
    /// Its size as it was sent.
    pub bytes: usize,
}

impl Document {
    /// The one value that makes up the text. `Err` says why it is not read.
    pub fn parse(text: &str) -> Result<Self, String> {
        match json::parse(text) {
            Ok(value) => Ok(Self {
                value,
                bytes: text.len(),
            }),
            Err(json::Error::Invalid(error)) => Err(describe(error.column(), error.is_eof())),
            Err(error @ json::Error::TooManyValues) => Err(error.to_string()),
        }
    }
}

/// Each document, or why it could not be read, with the line that it starts on or fails at.
///
/// A broken document does not take the others with it. Each is parsed only when it is asked for.
pub fn documents(text: &str) -> impl Iterator<Item = (usize, Result<Document, String>)> {
    let mut cursor = Cursor::new(text);
    split::parts(text).into_iter().map(move |part| match part {
        Part::Json(span) => (cursor.advance(span.start).line, Document::parse(&text[span])),
        Part::Broken { span, fault } => {
            let (line, reason) = explain(&mut cursor, span, fault);
            (line, Err(reason))
        }
        Part::OverLimit { start } => {
            let reason = format!(
                "the file holds more than the limit of {} documents, and is not read from here on; split it",
                limits::JSON_DOCUMENTS
            );
            (cursor.advance(start).line, Err(reason))
        }
    })
}

/// The line of a fault, and words that also say what was skipped because of it.
fn explain(cursor: &mut Cursor, span: Span, fault: Fault) -> (usize, String) {
    let may_hide_document = cursor.text.as_bytes()[fault.offset..span.end].contains(&b'{');
    let first = cursor.advance(span.start).line;
    let Position { line, column } = cursor.advance(fault.offset);
    let last = cursor.advance(span.end).line;
    let mut reason = describe(column, fault.is_cut_short);
    if last > line {
        reason += &format!(" (lines {first} to {last} were not read)");
    } else if may_hide_document && !fault.is_cut_short {
        let end = cursor.position.column;
        reason += &format!(" (nothing was read from there to column {end})");
    }
    (line, reason)
}

fn describe(column: usize, is_cut_short: bool) -> String {
    let advice = if is_cut_short {
        "it ends before the last bracket or quote is closed; send the whole file"
    } else {
        "look for a missing or extra comma, a comment, quotes other than straight double ones, \
         or a backslash or line break that is not escaped"
    };
    format!("not valid JSON at column {}: {advice}", column.max(1))
}

/// A place in a text that only moves forward, and so needs no index of the lines.
struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    position: Position,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            offset: 0,
            position: Position { line: 1, column: 1 },
        }
    }

    fn advance(&mut self, to: usize) -> Position {
        let to = self.text.floor_char_boundary(to).max(self.offset);
        let passed = &self.text[self.offset..to];
        let last_line = match passed.rsplit_once('\n') {
            Some((_, last_line)) => {
                self.position.line += memchr::memchr_iter(b'\n', passed.as_bytes()).count();
                self.position.column = 1;
                last_line
            }
            None => passed,
        };
        self.position.column += last_line.chars().count();
        self.offset = to;
        self.position
    }
}

#[cfg(test)]
mod tests;
