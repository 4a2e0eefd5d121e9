//! A file's text, and the way from byte offsets to lines and columns.

use std::ops::Range;
use std::sync::OnceLock;

/// A byte range into a whole file.
pub type Span = Range<usize>;

/// Characters are counted ahead at this spacing, so a column costs the same on an endless line.
const STRIDE: usize = 256;

/// A file's path and text.
#[derive(Debug)]
pub struct Source {
    /// The path from the registry's root, with `/` between folders.
    pub path: String,
    /// The whole text, with its byte-order mark if it has one.
    pub text: String,
    /// Built on first use, as most files have no finding to place.
    index: OnceLock<Box<Index>>,
}

/// A place in a file, as an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
}

impl Source {
    /// The file with this path and text.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            index: OnceLock::new(),
        }
    }

    /// The line and column of a byte offset. One past the end counts as the end.
    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        let starts = &self.index().line_starts;
        let line = starts.partition_point(|&start| start <= offset).max(1);
        let before_line = self.characters_before(starts[line - 1]);
        let column = self.characters_before(offset).saturating_sub(before_line) + 1;
        Position { line, column }
    }

    /// The span of the line with this number, without its line end.
    pub fn line(&self, number: usize) -> Span {
        let starts = &self.index().line_starts;
        let start = starts[number - 1];
        let end = starts.get(number).map_or(self.text.len(), |next| next - 1);
        start..start + self.text[start..end].trim_end_matches('\r').len()
    }

    fn characters_before(&self, offset: usize) -> usize {
        let stride = offset / STRIDE;
        let rest = &self.text.as_bytes()[stride * STRIDE..offset];
        self.index().characters_before_stride[stride] + count_characters(rest)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Box::new(Index::new(&self.text)))
    }
}

#[derive(Debug)]
struct Index {
    line_starts: Vec<usize>,
    characters_before_stride: Vec<usize>,
}

impl Index {
    fn new(text: &str) -> Self {
        let mut line_starts = vec![bom_length(text)];
        line_starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1));

        let mut characters_before_stride = vec![0];
        let mut total = 0;
        for stride in text.as_bytes().chunks(STRIDE) {
            total += count_characters(stride);
            characters_before_stride.push(total);
        }
        Self {
            line_starts,
            characters_before_stride,
        }
    }
}

/// How many characters start in these bytes of UTF-8, which may begin or end inside one.
fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

/// The length of the byte-order mark that the text starts with, or 0.
pub fn bom_length(text: &str) -> usize {
    const BOM: char = '\u{feff}';
    if text.starts_with(BOM) {
        BOM.len_utf8()
    } else {
        0
    }
}

/// Where the line holding `offset` starts.
pub fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// Where the line holding `offset` ends, before any `\r\n` or `\n`.
pub fn line_end(text: &str, offset: usize) -> usize {
    let rest = &text.as_bytes()[offset..];
    let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
    if rest[..length].ends_with(b"\r") {
        offset + length - 1
    } else {
        offset + length
    }
}

/// Where the line after the one holding `offset` starts, or else the end of the text.
pub fn next_line(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at + 1)
}

/// Each line with its offset, without its line end.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        if next == text.len() {
            return None;
        }
        let start = next;
        next = next_line(text, start);
        Some((start, text[start..next].trim_end_matches(['\r', '\n'])))
    })
}

/// The span, `by` bytes further on.
pub fn shift(span: Span, by: usize) -> Span {
    span.start + by..span.end + by
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_byte_order_mark_has_no_column() {
        let source = Source::new("a", "\u{feff}ab");
        assert_eq!(source.position(4), Position { line: 1, column: 2 });
    }

    #[test]
    fn columns_count_characters_on_a_long_line() {
        let source = Source::new("a", format!("\u{feff}ab\r\n{}x", "é".repeat(300)));
        let last = source.position(source.text.len() - 1);
        assert_eq!(
            last,
            Position {
                line: 2,
                column: 301
            }
        );
    }

    #[test]
    fn a_line_is_without_the_mark_and_its_end() {
        let source = Source::new("a", "\u{feff}ab\r\nc");
        assert_eq!(&source.text[source.line(1)], "ab");
    }
}
