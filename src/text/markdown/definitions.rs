//! Finding the link definitions and footnotes that nothing refers to, and so are never rendered.
//!
//! The parser has no event for a link definition, and forgets one that repeats a label. So they are
//! looked for in the gaps between what it does report.

use rustc_hash::FxHashSet;

use crate::base::source::{self, Span};

/// The definitions and the references seen so far in one text.
#[derive(Default)]
pub(super) struct Definitions<'a> {
    text: &'a str,
    /// False for most texts, which saves looking at the gaps.
    may_have_links: bool,
    /// The end of the last thing rendered.
    rendered_end: usize,
    links: Vec<Span>,
    used_link_starts: FxHashSet<usize>,
    footnotes: Vec<Footnote>,
    used_footnote_labels: FxHashSet<String>,
}

struct Footnote {
    label: String,
    span: Span,
}

impl<'a> Definitions<'a> {
    /// Starts at the top of `text`.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            may_have_links: text.contains("]:"),
            ..Self::default()
        }
    }

    /// Moves past something that is rendered, noting the link definitions in the gap before it.
    pub fn pass_rendered(&mut self, span: Span) {
        if self.may_have_links && span.start > self.rendered_end {
            self.find_links(self.rendered_end..span.start);
        }
        self.rendered_end = self.rendered_end.max(span.end);
    }

    fn find_links(&mut self, gap: Span) {
        for (offset, line) in source::lines(&self.text[gap.clone()]) {
            if let Some(bracket) = line.find('[')
                && !line[..bracket].contains(char::is_alphabetic)
            {
                let link = source::shift(bracket..line.len(), gap.start + offset);
                self.links.push(link);
            }
        }
    }

    /// Notes a reference to the link definition that starts at this offset.
    pub fn use_link(&mut self, start: usize) {
        self.used_link_starts.insert(start);
    }

    /// Notes a footnote's definition.
    pub fn define_footnote(&mut self, label: &str, span: Span) {
        // Its label looks like that of a link definition.
        let label_length = self.text[span.clone()].find("]:").unwrap_or(0);
        self.pass_rendered(span.start..span.start + label_length);
        let label = label.to_lowercase();
        self.footnotes.push(Footnote { label, span });
    }

    /// Notes a reference to a footnote.
    pub fn use_footnote(&mut self, label: &str) {
        self.used_footnote_labels.insert(label.to_lowercase());
    }

    /// The unused link definitions, and then the unused footnotes.
    pub fn into_unused(mut self) -> Vec<Span> {
        self.pass_rendered(self.text.len()..self.text.len());
        let mut unused = self.links;
        unused.retain(|link| !self.used_link_starts.contains(&link.start));
        for footnote in self.footnotes {
            // Only the first footnote with a label is shown.
            let is_shown = self.used_footnote_labels.remove(&footnote.label);
            if !is_shown {
                unused.push(footnote.span);
            }
        }
        unused
    }
}
