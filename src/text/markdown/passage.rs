//! A stretch of rendered text, and the way back from it to the source.

use crate::base::source::Span;

/// A code block, a code span or a paragraph, as a reader would copy it.
#[derive(Default)]
pub struct Passage {
    /// Whether it is shown as code.
    pub is_code: bool,
    /// The text, without its markup.
    pub text: String,
    pieces: Vec<Piece>,
}

/// A part of a passage that is unbroken in the source.
struct Piece {
    /// Where it starts in the passage's text.
    start: usize,
    source: Span,
}

impl Passage {
    /// An empty passage of code.
    pub(super) fn code() -> Self {
        Self {
            is_code: true,
            ..Self::default()
        }
    }

    /// Appends text that came from `source`.
    pub(super) fn push(&mut self, text: &str, source: Span) {
        let start = self.text.len();
        self.pieces.push(Piece { start, source });
        self.text.push_str(text);
    }

    /// The source of a stretch of `text`.
    pub fn origin(&self, span: Span) -> Span {
        let first = self.piece_at(span.start);
        let last = self.piece_at(span.end.saturating_sub(1));
        let start = first.source_offset(span.start);
        let end = last.source_offset(span.end);
        start..end.max(start)
    }

    fn piece_at(&self, offset: usize) -> &Piece {
        let next = self.pieces.partition_point(|piece| piece.start <= offset);
        &self.pieces[next.saturating_sub(1)]
    }
}

impl Piece {
    fn source_offset(&self, offset: usize) -> usize {
        let distance = offset.saturating_sub(self.start);
        (self.source.start + distance).min(self.source.end)
    }
}
