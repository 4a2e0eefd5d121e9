//! Tracing a scalar's decoded text back to the file, so that a finding can point inside it.

use super::node::{Kind, Node, Style};
use crate::base::source::Span;

impl Node {
    /// The offset in `file` that each byte of this scalar's text came from, and then its end.
    pub fn origins(&self, file: &str) -> Vec<usize> {
        let Kind::Scalar(text, style) = &self.kind else {
            return vec![self.span.start];
        };
        let quote = usize::from(matches!(style, Style::SingleQuoted | Style::DoubleQuoted));
        let end = self.span.end.saturating_sub(quote).max(self.span.start);
        let mut at = (self.span.start + quote).min(end);
        let mut origins = Vec::with_capacity(text.len() + 1);
        for decoded in text.chars() {
            let spelling = find_spelling(file, at..end, decoded, *style);
            origins.extend(std::iter::repeat_n(spelling.start, decoded.len_utf8()));
            at = file.ceil_char_boundary(spelling.end.min(end));
        }
        origins.push(at);
        origins
    }
}

/// Where the next character of a scalar is written, in the `rest` of that scalar.
///
/// The span is empty for white space that the file does not have there.
fn find_spelling(file: &str, rest: Span, decoded: char, style: Style) -> Span {
    for (offset, written) in file[rest.clone()].char_indices() {
        let at = rest.start + offset;
        // A backslash at the end of a line only joins it to the next.
        let is_escape = written == '\\'
            && style == Style::DoubleQuoted
            && !file[at + 1..].starts_with(['\r', '\n']);
        if is_escape {
            return at..at + escape_length(&file[at..rest.end], decoded);
        }
        if written == decoded || (written.is_whitespace() && decoded.is_whitespace()) {
            return at..at + written.len_utf8();
        }
        if decoded.is_whitespace() {
            return at..at;
        }
    }
    rest.end..rest.end
}

fn escape_length(escape: &str, decoded: char) -> usize {
    match escape.as_bytes().get(1) {
        Some(b'x') => r"\x00".len(),
        Some(b'u') => r"\u0000".len() * decoded.len_utf16(),
        Some(b'U') => r"\U00000000".len(),
        _ => r"\n".len(),
    }
}
