//! The parts of a Markdown text that rules look at.

use super::passage::Passage;
use crate::base::source::Span;

/// The parts of one Markdown text. Every span is into that text.
#[derive(Default)]
pub struct Outline {
    /// The code and the prose, in reading order.
    pub passages: Vec<Passage>,
    /// Raw HTML outside code, a block or a tag at a time.
    pub html: Vec<Span>,
    /// Each link and image, with its destination.
    pub links: Vec<(Span, String)>,
    /// Text in the source that rendering drops or tucks away.
    pub unseen: Vec<(Span, Unseen)>,
    /// Where the nesting passes its limit. If it does, the rest of the outline is empty.
    pub too_deep: Option<Span>,
}

/// A way for text to be in the source and not on the rendered page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unseen {
    /// A link definition or a footnote that nothing refers to.
    Definition,
    /// A sentence after a code fence's language.
    FenceInfo,
    /// Cells beyond those that a table's header has.
    ExtraCells,
    /// A link with no text.
    EmptyLink,
    /// A long title on a link, or a long description of an image.
    Tooltip,
    /// An entity for an invisible character, such as `&#x202E;`.
    Entity,
}
