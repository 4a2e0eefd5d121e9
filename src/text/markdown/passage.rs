//! A stretch of rendered text, and the way back from it to the source.

use crate::base::source::Span;

/// A code block, a code span or a paragraph, as a reader would copy it.
#[derive(Clone, Default)]
pub struct Passage {
    /// Whether it is shown as code.
    pub is_code: bool,
    /// The text, without its markup.
    pub text: String,
    pieces: Vec<Piece>,
}

/// A part of a passage that is unbroken in the source.
#[derive(Clone)]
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

    /// Whether the source has this very text, so that a search of the source covers it.
    pub fn is_verbatim(&self, source: &str) -> bool {
        self.pieces.is_empty() || source.get(self.origin(0..self.text.len())) == Some(&self.text)
    }

    /// The source of a stretch of `text`.
    pub fn origin(&self, span: Span) -> Span {
        let first = self.piece_at(span.start);
        let last = self.piece_at(span.end.saturating_sub(1));
        let start = first.source_offset(span.start);
        let next = self.pieces.partition_point(|piece| piece.start < span.end);
        let last_end = self
            .pieces
            .get(next)
            .map_or(self.text.len(), |piece| piece.start);
        // An entity is longer in the source than in the text.
        let end = if span.end == last_end && !self.is_code {
            last.source.end
        } else {
            last.source_offset(span.end)
        };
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
