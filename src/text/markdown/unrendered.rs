//! Finding the asides that the parser does not report, in the gaps between what it does.
//!
//! Whatever is not known to be rendered counts as not rendered. So a new way to hide text needs no
//! new case here.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::aside::{Aside, Place};
use crate::base::pattern::compile;
use crate::base::source::{self, Span};

/// The label of a link definition or a footnote, and the destination that follows it.
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| compile(r"\[((?:[^\[\]\\]|\\.)*)\]:\s*(<[^>\n]*>|\S*)"));

/// The parts of one text that nothing has accounted for so far.
#[derive(Default)]
pub(super) struct Unrendered<'a> {
    text: &'a str,
    /// The end of the last thing accounted for.
    end: usize,
    gaps: Vec<(Span, Place)>,
    used_definition_starts: FxHashSet<usize>,
    footnotes: Vec<(String, Span)>,
    used_footnote_labels: FxHashSet<String>,
}

impl<'a> Unrendered<'a> {
    /// Starts at the top of `text`.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    /// Moves past something that is rendered, or that is an aside already.
    pub fn pass(&mut self, span: Span) {
        self.skip_to(span.start, Place::Other);
        self.end = self.end.max(span.end);
    }

    /// Moves to an offset. What lies before it is not rendered.
    pub fn skip_to(&mut self, offset: usize, place: Place) {
        if offset <= self.end {
            return;
        }
        if self.text[self.end..offset].contains(char::is_alphabetic) {
            self.gaps.push((self.end..offset, place));
        }
        self.end = offset;
    }

    /// Moves to the end of a link, and gives what follows its text.
    pub fn link_tail(&mut self, link: &Span) -> Span {
        let start = self.end.clamp(link.start, link.end);
        self.end = self.end.max(link.end);
        start..link.end
    }

    /// Notes a reference to the link definition that starts at this offset.
    pub fn use_definition(&mut self, start: usize) {
        self.used_definition_starts.insert(start);
    }

    /// Notes a footnote's definition.
    pub fn define_footnote(&mut self, label: &str, span: Span) {
        self.footnotes.push((label.to_lowercase(), span));
    }

    /// Notes a reference to a footnote.
    pub fn use_footnote(&mut self, label: &str) {
        self.used_footnote_labels.insert(label.to_lowercase());
    }

    /// Adds the asides in the gaps, and the footnotes that nothing refers to.
    pub fn finish(mut self, asides: &mut Vec<Aside>) {
        self.skip_to(self.text.len(), Place::Other);
        for (gap, place) in &self.gaps {
            self.split_gap(gap.clone(), *place, asides);
        }
        for (label, span) in self.footnotes {
            // Only the first footnote with a label is shown.
            if !self.used_footnote_labels.remove(&label) {
                asides.push(Aside::new(span.clone(), Place::Other, &self.text[span]));
            }
        }
    }

    /// Takes apart the link definitions in a gap, since each of their parts may say so much.
    fn split_gap(&self, gap: Span, mut place: Place, asides: &mut Vec<Aside>) {
        let written = &self.text[gap.clone()];
        let mut add = |part: Span, place| {
            let text = written[part.clone()].trim_start();
            let span = source::shift(part.end - text.len()..part.end, gap.start);
            if text.contains(char::is_alphabetic) {
                asides.push(Aside::new(span, place, text));
            }
        };
        let mut from = 0;
        if place == Place::Other && written.contains("]:") {
            for found in DEFINITION.captures_iter(written) {
                let whole = found.get_match();
                let destination = whole.end() - found[2].len()..whole.end();
                add(from..whole.start(), place);
                // A definition that leads nowhere is a way to write a comment.
                let is_comment = matches!(&found[2], "#" | "<>");
                if !self
                    .used_definition_starts
                    .contains(&(gap.start + whole.start()))
                {
                    let place = if is_comment {
                        Place::Other
                    } else {
                        Place::Label
                    };
                    add(whole.start()..destination.start, place);
                }
                add(destination, Place::Destination);
                place = if is_comment {
                    Place::Other
                } else {
                    Place::Title
                };
                from = whole.end();
            }
        }
        add(from..written.len(), place);
    }
}
