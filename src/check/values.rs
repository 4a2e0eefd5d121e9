//! The texts of an entry besides its Markdown: every key, value and comment, and the file's name.
//!
//! They are found by walking the YAML and not from a list of fields, so that a field of a
//! registry's own schema is checked like any other.

use super::subject::{Origin, Text};
use crate::base::byte_set::ByteSet;
use crate::base::source::{self, Span};
use crate::entry::yaml::Node;
use crate::entry::{Entry, Field, Holds};
use crate::text::markdown::{self, Outline};

/// The texts that could say more than a search of the file finds.
pub(super) fn of(entry: &Entry) -> Vec<Text<'_>> {
    let yaml = &entry.source.text[entry.front.yaml.clone()];
    let mut values = Values {
        entry,
        texts: Vec::new(),
        end: entry.front.yaml.start,
        has_comments: memchr::memchr(b'#', yaml.as_bytes()).is_some(),
    };
    for name in [entry.category(), entry.slug()] {
        values.add(name, Origin::somewhere(entry, 0..0), false);
    }
    for pair in entry.front.root.pairs() {
        values.add_key(&pair.key, &pair.key_span);
        let is_markdown = Field::from_key(&pair.key).map(Field::holds) == Some(Holds::Markdown);
        if is_markdown && pair.value.text().is_some() {
            values.pass(&pair.value.span);
        } else {
            values.add_node(&pair.value);
        }
    }
    values.pass(&(entry.front.yaml.end..entry.front.yaml.end));
    values.texts
}

/// Whether the text is one word with no sign that a shell or Markdown acts on, as ids, tags, dates
/// and most addresses are.
pub(super) fn is_name(text: &str) -> bool {
    static PLAIN: ByteSet = ByteSet::alphanumeric_and(b"-_./:#?=@");
    PLAIN.covers(text)
}

struct Values<'a> {
    entry: &'a Entry,
    texts: Vec<Text<'a>>,
    /// The end of the last key or value.
    end: usize,
    has_comments: bool,
}

impl<'a> Values<'a> {
    fn add_node(&mut self, node: &'a Node) {
        if let Some(text) = node.text() {
            self.pass(&node.span);
            let is_code = self
                .entry
                .fix_code()
                .is_some_and(|code| std::ptr::eq(code, node));
            if !is_code {
                let origin = Origin::new(self.entry, Some(node));
                self.add(text, origin, is_respelled(text, &node.span));
            }
        }
        for item in node.items() {
            self.add_node(item);
        }
        for pair in node.pairs() {
            self.add_key(&pair.key, &pair.key_span);
            self.add_node(&pair.value);
        }
    }

    fn add_key(&mut self, key: &'a str, span: &Span) {
        self.pass(span);
        let origin = Origin::somewhere(self.entry, span.clone());
        self.add(key, origin, is_respelled(key, span));
    }

    /// Moves past a key or a value, and adds the comments before it.
    fn pass(&mut self, span: &Span) {
        let gap = self.end..span.start;
        self.end = self.end.max(span.end);
        if !self.has_comments {
            return;
        }
        let between = self.entry.source.text.get(gap.clone()).unwrap_or_default();
        for (start, line) in source::lines(between) {
            if let Some((before, comment)) = line.split_once('#') {
                let span = source::shift(before.len()..line.len(), gap.start + start);
                self.add(comment.trim(), Origin::somewhere(self.entry, span), false);
            }
        }
    }

    fn add(&mut self, text: &'a str, origin: Origin<'a>, is_respelled: bool) {
        if is_name(text) && !is_respelled {
            return;
        }
        // We show these as typed, but an agent's client may render them.
        let outline = if has_markup(text) {
            markdown::outline(text)
        } else {
            Outline::default()
        };
        self.texts.push(Text {
            text,
            outline,
            origin,
        });
    }
}

fn has_markup(text: &str) -> bool {
    static MARKUP: ByteSet = ByteSet::of(b"&\\*<");
    MARKUP.occurs_in(text) || text.contains("](")
}

/// Whether the file has more in this span than the text and its quotes, such as an escape.
fn is_respelled(text: &str, span: &Span) -> bool {
    span.len() > text.len() + "''".len()
}
