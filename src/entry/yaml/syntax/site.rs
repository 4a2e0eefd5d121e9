//! The line that a syntax error is blamed on, and the findings and fixes that point at it.

use std::sync::Arc;

use crate::base::source::{self, Source, Span};
use crate::entry::yaml::full_parser::{self, Cause, SyntaxError};
use crate::entry::yaml::line::value_span;
use crate::finding::Finding;
use crate::finding::rule::Rule;

/// A stretch of the file, with its text.
pub(super) struct Excerpt<'a> {
    pub span: Span,
    pub text: &'a str,
}

/// Where a syntax error is.
pub(super) struct Site<'a> {
    pub source: &'a Arc<Source>,
    pub cause: Cause,
    /// All that failed to parse: one top-level pair, or the whole document.
    pub part: Excerpt<'a>,
    /// The line to blame.
    pub line: Excerpt<'a>,
    /// The white space that starts the line.
    pub indent: Excerpt<'a>,
    /// What follows the line's key or dash, or else all of the line.
    pub value: Excerpt<'a>,
}

impl<'a> Site<'a> {
    /// The site of the error that parsing `part` of the file gave.
    pub fn new(source: &'a Arc<Source>, part: Span, error: &SyntaxError) -> Self {
        let file = source.text.as_str();
        let excerpt = |span: Span| Excerpt {
            text: &file[span.clone()],
            span,
        };
        let part = excerpt(part);
        let at = offset_to_blame(&part, error);
        let start = source::line_start(file, at).max(part.span.start);
        let line = excerpt(start..source::line_end(file, at));
        Self {
            source,
            cause: error.cause,
            indent: excerpt(start..line.span.end - line.text.trim_start().len()),
            value: excerpt(value_span(file, line.span.clone())),
            part,
            line,
        }
    }

    /// A finding about the value.
    pub fn finding(&self, message: &str, help: &str) -> Finding {
        self.finding_of(Rule::YamlSyntax, &self.value, message, help)
    }

    /// A finding of any rule, about any excerpt.
    pub fn finding_of(&self, rule: Rule, about: &Excerpt, message: &str, help: &str) -> Finding {
        Finding::new(rule, self.source, about.span.clone(), message, help)
    }

    /// The finding with a fix that replaces `old`, provided that the line then parses.
    pub fn with_fix(&self, finding: Finding, old: &Excerpt, new: String) -> Finding {
        let start = old.span.start - self.part.span.start;
        let mut fixed = self.part.text.to_owned();
        fixed.replace_range(start..start + old.text.len(), &new);
        if parses_past_line(&fixed, start) {
            finding.fixed_by(old.span.clone(), new)
        } else {
            finding
        }
    }
}

fn offset_to_blame(part: &Excerpt, error: &SyntaxError) -> usize {
    // A parser notices a line without a key only on the line after it.
    if error.cause == Cause::LineWithoutKey {
        for (offset, line) in source::lines(part.text).skip(1) {
            if line.starts_with(|c| !matches!(c, ' ' | '\t' | '#' | '-')) {
                return part.span.start + offset;
            }
        }
    }
    error.at.min(part.span.start + part.text.trim_end().len())
}

/// Whether the parser gets past the line that holds the offset `at`. Later lines may still be wrong.
fn parses_past_line(text: &str, at: usize) -> bool {
    let parses_up_to = |end| full_parser::tree(text, 0..end).is_ok();
    if parses_up_to(text.len()) {
        return true;
    }
    let next_line = source::next_line(text, at);
    let rest = &text[next_line..];
    let value_goes_on = rest.starts_with([' ', '\t']) && !rest.trim_start().starts_with("- ");
    !value_goes_on && parses_up_to(next_line)
}
