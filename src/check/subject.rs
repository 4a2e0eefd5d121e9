//! What a rule about one entry sees, and where it reports.

use crate::base::date::Date;
use crate::base::source::{self, Span};
use crate::entry::Entry;
use crate::entry::yaml::Node;
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::policy::Policy;
use crate::text::markdown::{self, Outline};

/// What an entry rule sees and reports to.
pub(super) struct Subject<'a> {
    pub(super) entry: &'a Entry,
    pub(super) policy: &'a Policy,
    pub(super) today: Date,
    /// `root_cause`, `fix` and the body, each parsed once.
    pub(super) texts: &'a [Text<'a>],
    pub(super) findings: Vec<Finding>,
}

impl Subject<'_> {
    pub(super) fn finding(
        &self,
        rule: Rule,
        span: Span,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) -> Finding {
        Finding::new(rule, &self.entry.source, span, message, help)
    }

    pub(super) fn report(
        &mut self,
        rule: Rule,
        span: Span,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) {
        self.findings.push(self.finding(rule, span, message, help));
    }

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

/// Markdown from the body or from a field.
pub(super) struct Text<'a> {
    pub(super) text: &'a str,
    pub(super) outline: Outline,
    pub(super) origin: Origin<'a>,
}

impl<'a> Text<'a> {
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
    pub(super) entry: &'a Entry,
    pub(super) field: Option<&'a Node>,
    offsets: std::cell::OnceCell<Vec<usize>>,
}

impl<'a> Origin<'a> {
    pub(super) fn new(entry: &'a Entry, field: Option<&'a Node>) -> Self {
        Self {
            entry,
            field,
            offsets: std::cell::OnceCell::new(),
        }
    }

    pub(super) fn of(&self, span: Span) -> Span {
        let file = &self.entry.source.text;
        let span = match self.field {
            None => source::shift(span, self.entry.front.body),
            Some(field) => {
                let offsets = self.offsets.get_or_init(|| field.origins(file));
                let at = |offset: usize| offsets[offset.min(offsets.len() - 1)];
                at(span.start)..at(span.end)
            }
        };
        file.floor_char_boundary(span.start)
            ..file.ceil_char_boundary(span.end.max(span.start).min(file.len()))
    }
}
