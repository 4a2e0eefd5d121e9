//! The parts of a Markdown text that rules look at.

use super::aside::Aside;
use super::html::Tag;
use super::passage::Passage;
use crate::base::source::Span;

/// The parts of one Markdown text. Every span is into that text.
#[derive(Default)]
pub struct Outline {
    /// The code and the prose as they are rendered, in reading order.
    pub passages: Vec<Passage>,
    /// Other ways to take some of those, such as a paragraph with the signs that rendering drops.
    pub rereadings: Vec<Passage>,
    /// The text that is in the source and not on the rendered page.
    pub asides: Vec<Aside>,
    /// The HTML tags outside code.
    pub tags: Vec<Tag>,
    /// Each link and image, with its destination.
    pub links: Vec<(Span, String)>,
    /// The entities for invisible characters, such as `&#x202E;`.
    pub invisible_entities: Vec<Span>,
    /// Where the nesting passes its limit. If it does, the rest of the outline is empty.
    pub too_deep: Option<Span>,
}
