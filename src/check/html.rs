//! The tags in a stretch of raw HTML, and which of them keep text from being seen.

use crate::base::source::Span;
use crate::text::markdown;

/// Elements whose contents are not rendered as text.
#[rustfmt::skip]
const HIDING_ELEMENTS: &[&str] = &[
    "script", "style", "template", "noscript", "iframe", "object", "embed", "svg", "math",
    "textarea", "select", "dialog", "datalist", "noembed", "noframes", "rp", "video", "audio",
    "canvas",
];

/// Attributes that only lay out or link.
#[rustfmt::skip]
const HARMLESS_ATTRIBUTES: &[&str] = &[
    "href", "src", "srcset", "media", "width", "height", "align", "valign", "colspan", "rowspan",
    "open", "start", "id", "name", "lang", "alt", "border", "rel", "target",
];

/// More words than this in the attributes of a known element are a message.
const MAX_ATTRIBUTE_WORDS: usize = 12;

/// Up to this many words after an unknown name are a placeholder, as in `<your api key>`.
const MAX_PLACEHOLDER_WORDS: usize = 2;

/// An opening tag, a closing tag or a comment.
pub(super) struct Tag<'a> {
    /// Where it is in the text, with its angle brackets.
    pub(super) span: Span,
    pub(super) name: &'a str,
    pub(super) attributes: &'a str,
    pub(super) is_closing: bool,
    /// Whether it starts with `<!` or `<?`.
    pub(super) is_comment: bool,
}

/// The tags in one block of a text. A tag that is never closed runs to the end of the block.
pub(super) fn tags(text: &str, block: Span) -> Vec<Tag<'_>> {
    let mut tags = Vec::new();
    let mut at = block.start;
    while let Some(offset) = text[at..block.end].find('<') {
        let start = at + offset;
        at = start + 1;
        let rest = &text[at..block.end];
        if !rest.starts_with(|c: char| c.is_ascii_alphabetic() || "!?/".contains(c)) {
            continue;
        }
        let closer = if rest.starts_with("!--") { "-->" } else { ">" };
        let inside = rest.split_once(closer).map_or(rest, |(inside, _)| inside);
        at = (at + inside.len() + closer.len()).min(block.end);
        tags.push(Tag::new(start..at, inside));
    }
    tags
}

impl<'a> Tag<'a> {
    fn new(span: Span, inside: &'a str) -> Self {
        let text = inside.trim_start_matches('/');
        let mut words = text.split(|c: char| c.is_whitespace() || c == '/');
        let name = words.find(|word| !word.is_empty()).unwrap_or_default();
        // After `</` and a space, a browser drops everything, so the name is hidden text too.
        let attributes = text.strip_prefix(name).unwrap_or(text);
        Self {
            span,
            name,
            attributes: attributes.trim_matches([' ', '/']),
            is_closing: inside.starts_with('/'),
            is_comment: inside.starts_with(['!', '?']),
        }
    }

    /// Whether what the element holds is not rendered.
    pub(super) fn hides_contents(&self) -> bool {
        is_among(self.name, HIDING_ELEMENTS)
    }

    /// Whether the attributes can hide the element, or carry text of their own.
    pub(super) fn has_hiding_attributes(&self) -> bool {
        let attributes = self.attributes;
        let words = attributes.split_whitespace().count();
        if !markdown::is_visible_element(self.name) {
            return attributes.contains('=')
                || attributes.eq_ignore_ascii_case("hidden")
                || words > MAX_PLACEHOLDER_WORDS;
        }
        let has_script = attributes.to_ascii_lowercase().contains("javascript:");
        let outside_quotes: String = attributes.split(['"', '\'']).step_by(2).collect();
        has_script
            || words > MAX_ATTRIBUTE_WORDS
            || !outside_quotes.split_whitespace().all(is_harmless)
    }
}

fn is_harmless(attribute: &str) -> bool {
    let name = attribute.split('=').next().unwrap_or_default();
    is_among(name, HARMLESS_ATTRIBUTES)
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}
