//! What a rule sees, and where it reports.

use std::cell::OnceCell;

use crate::base::date::Date;
use crate::base::source::{self, Span};
use crate::entry::yaml::Node;
use crate::entry::{Entry, Field};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::EntryRef;
use crate::registry::policy::Policy;
use crate::text::markdown::{self, Outline};

/// Tells a rule about several entries which of them are new. Where a problem takes two entries,
/// a new one gets the blame.
pub(super) type IsNew<'a> = &'a dyn Fn(EntryRef) -> bool;

/// A finding at a field's value, or at the whole file if the entry lacks the field.
pub(super) fn finding_at(
    entry: &Entry,
    field: Field,
    rule: Rule,
    message: impl AsRef<str>,
    help: impl AsRef<str>,
) -> Finding {
    Finding::new(rule, &entry.source, entry.span(field), message, help)
}

/// Whether one of the spans, which are in order, holds the offset.
pub(super) fn covers(spans: &[Span], offset: usize) -> bool {
    let first = spans.partition_point(|span| span.end <= offset);
    spans.get(first).is_some_and(|span| span.contains(&offset))
}

/// What an entry rule sees and reports to.
pub(super) struct Subject<'a> {
    pub(super) entry: &'a Entry,
    pub(super) policy: &'a Policy,
    pub(super) today: Date,
    /// The fields that hold Markdown and then the body, each parsed once.
    pub(super) texts: &'a [Text<'a>],
    /// Every other text that a reader gets, unless it is only a name.
    pub(super) values: &'a [Text<'a>],
    pub(super) findings: Vec<Finding>,
}

impl<'a> Subject<'a> {
    /// The entry's body, parsed.
    pub(super) fn body(&self) -> Option<&'a Text<'a>> {
        self.texts.last()
    }

    /// The items of a field that is a list.
    pub(super) fn items(&self, field: Field) -> &'a [Node] {
        self.entry.node(field).map(Node::items).unwrap_or_default()
    }

    /// A finding in this entry, for a rule that has more to add before it reports it.
    pub(super) fn finding(
        &self,
        rule: Rule,
        span: Span,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) -> Finding {
        Finding::new(rule, &self.entry.source, span, message, help)
    }

    /// Reports a finding at its rule's severity.
    pub(super) fn report(
        &mut self,
        rule: Rule,
        span: Span,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) {
        self.findings.push(self.finding(rule, span, message, help));
    }

    /// Reports a milder case of a rule.
    pub(super) fn warn(
        &mut self,
        rule: Rule,
        span: Span,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) {
        self.findings
            .push(self.finding(rule, span, message, help).into_warning());
    }
}

/// The body or a decoded value, with its outline as Markdown.
pub(super) struct Text<'a> {
    pub(super) text: &'a str,
    pub(super) outline: Outline,
    pub(super) origin: Origin<'a>,
}

impl<'a> Text<'a> {
    /// Whether this is the body, and not a field.
    pub(super) fn is_body(&self) -> bool {
        matches!(self.origin.place, Whence::Body)
    }

    /// Parses the text of a field, or of the body if there is no `field`.
    pub(super) fn new(entry: &'a Entry, field: Option<&'a Node>, text: &'a str) -> Self {
        Self {
            text,
            outline: markdown::outline(text),
            origin: Origin::new(entry, field),
        }
    }
}

/// The way back from a decoded field, or from the body, to the file.
pub(super) struct Origin<'a> {
    entry: &'a Entry,
    place: Whence<'a>,
    offsets: OnceCell<Vec<usize>>,
}

enum Whence<'a> {
    Body,
    Value(&'a Node),
    Somewhere(Span),
}

impl<'a> Origin<'a> {
    /// The origin of a field's text, or of the body if there is no `field`.
    pub(super) fn new(entry: &'a Entry, field: Option<&'a Node>) -> Self {
        Self {
            entry,
            place: field.map_or(Whence::Body, Whence::Value),
            offsets: OnceCell::new(),
        }
    }

    /// The origin of a text whose parts cannot be told apart in the file, such as a key.
    pub(super) fn somewhere(entry: &'a Entry, span: Span) -> Self {
        Self {
            place: Whence::Somewhere(span),
            ..Self::new(entry, None)
        }
    }

    /// Whether the file has the text just as it is, so that a search of the file covers it.
    pub(super) fn is_verbatim(&self, text: &str, file: &str) -> bool {
        let span = match &self.place {
            Whence::Body => return true,
            Whence::Value(node) => &node.span,
            Whence::Somewhere(span) => span,
        };
        span.is_empty() || file[span.clone()].trim_matches(['"', '\'']) == text
    }

    /// Where a span of the text is in the file.
    pub(super) fn of(&self, span: Span) -> Span {
        let file = &self.entry.source.text;
        let span = match &self.place {
            Whence::Body => source::shift(span, self.entry.front.body),
            Whence::Somewhere(whole) => whole.clone(),
            Whence::Value(field) => {
                let offsets = self.offsets.get_or_init(|| field.origins(file));
                let at = |offset: usize| offsets[offset.min(offsets.len() - 1)];
                at(span.start)..at(span.end)
            }
        };
        let end = span.end.max(span.start).min(file.len());
        file.floor_char_boundary(span.start)..file.ceil_char_boundary(end)
    }
}
