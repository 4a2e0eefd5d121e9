//! Text that is in the source and not on the rendered page.

use percent_encoding::percent_decode_str;

use super::entities;
use super::sentence::Wording;
use crate::base::source::Span;

/// A stretch of the source that rendering drops or tucks away.
pub struct Aside {
    pub span: Span,
    pub place: Place,
    /// What it says, with entities decoded.
    pub text: String,
}

/// Where an aside is, which decides how much it may say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// An HTML comment.
    Comment,
    /// An HTML comment that is addressed to a formatter or a linter.
    Directive,
    /// A comment in a diagram or a formula.
    Diagram,
    /// The attributes of an element, other than those that have a place of their own here.
    Attributes,
    /// Where a link or a picture leads.
    Destination,
    /// The title of a link or an element.
    Title,
    /// A picture's description.
    Description,
    /// The name by which a link refers to its definition.
    Label,
    /// What follows the fence that opens a code block.
    FenceInfo,
    /// Cells beyond those that a table's header has.
    ExtraCells,
    /// Anywhere else, such as a footnote that nothing refers to.
    Other,
}

impl Aside {
    /// The aside that is spelled as `written`.
    pub(super) fn new(span: Span, place: Place, written: &str) -> Self {
        let mut text = entities::decode(written);
        if place == Place::Destination && text.contains('%') {
            text = percent_decode_str(&text).decode_utf8_lossy().into_owned();
        }
        Self { span, place, text }
    }

    /// Whether it says more than its place calls for, and so could instruct an agent.
    pub fn is_sentence(&self) -> bool {
        let wording = Wording::new(&self.text);
        if wording.addresses_agent() {
            return true;
        }
        // How many words are a sentence, and how many are if they read as an order.
        let (words, words_of_order) = match self.place {
            Place::Comment | Place::Diagram | Place::ExtraCells | Place::Other => (4, 2),
            Place::Directive | Place::Attributes | Place::FenceInfo => (6, 3),
            Place::Title | Place::Label => (8, 3),
            Place::Description => (60, 4),
            // The address of a page often spells out its headline.
            Place::Destination if self.is_address() => return wording.spaced_words() >= 12,
            Place::Destination => (5, 3),
        };
        let count = wording.words();
        count >= words || (count >= words_of_order && wording.is_order())
    }

    fn is_address(&self) -> bool {
        self.text.contains("://") || !self.text.contains(char::is_whitespace)
    }
}
