//! A file's text, and the way from byte offsets to lines and columns.

use std::ops::Range;
use std::sync::OnceLock;

/// A byte range into a whole file.
pub type Span = Range<usize>;

/// Characters are counted ahead at this spacing, so a column costs the same on an endless line.
const STRIDE: usize = 256;

#[derive(Debug)]
pub struct Source {
    /// Relative to the registry's root, with `/` between folders.
    pub path: String,
    pub text: String,
    index: OnceLock<Box<Index>>,
}

#[derive(Debug)]
struct Index {
    line_starts: Vec<usize>,
    characters_before: Vec<usize>,
}

/// Both count from 1; columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            index: OnceLock::new(),
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        let starts = &self.index().line_starts;
        let line = starts.partition_point(|&start| start <= offset).max(1);
        let column = self
            .characters_before(offset)
            .saturating_sub(self.characters_before(starts[line - 1]));
        Position {
            line,
            column: column + 1,
        }
    }

    /// The span of a line, without its line end.
    pub fn line(&self, number: usize) -> Span {
        let starts = &self.index().line_starts;
        let start = starts[number - 1];
        let end = starts.get(number).map_or(self.text.len(), |next| next - 1);
        start..start + self.text[start..end].trim_end_matches('\r').len()
    }

    fn characters_before(&self, offset: usize) -> usize {
        let stride = offset / STRIDE;
        self.index().characters_before[stride]
            + characters(&self.text.as_bytes()[stride * STRIDE..offset])
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let mut line_starts = vec![bom_length(&self.text)];
            line_starts.extend(memchr::memchr_iter(b'\n', bytes).map(|at| at + 1));
            let mut characters_before = vec![0];
            let mut total = 0;
            for chunk in bytes.chunks(STRIDE) {
                total += characters(chunk);
                characters_before.push(total);
            }
            Box::new(Index {
                line_starts,
                characters_before,
            })
        })
    }
}

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

pub fn bom_length(text: &str) -> usize {
    if text.starts_with('\u{feff}') { 3 } else { 0 }
}

pub fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// Where the line holding `offset` ends, before any `\r\n` or `\n`.
pub fn line_end(text: &str, offset: usize) -> usize {
    let end =
        memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at);
    if end > offset && text.as_bytes()[end - 1] == b'\r' {
        end - 1
    } else {
        end
    }
}

pub fn next_line(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at + 1)
}

/// Each line with its offset, without its line end.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    ends.chain((!text.is_empty() && !text.ends_with('\n')).then_some(text.len()))
        .scan(0, |next, end| {
            let start = std::mem::replace(next, end);
            Some((start, text[start..end].trim_end_matches(['\r', '\n'])))
        })
}

pub fn shift(span: Span, by: usize) -> Span {
    span.start + by..span.end + by
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_skip_the_bom() {
        let source = Source::new("a", format!("\u{feff}ab\r\n{}x", "é".repeat(300)));
        assert_eq!(source.position(4), Position { line: 1, column: 2 });
        assert_eq!(
            source.position(source.text.len() - 1),
            Position {
                line: 2,
                column: 301
            }
        );
        assert_eq!(&source.text[source.line(1)], "ab");
    }
}
