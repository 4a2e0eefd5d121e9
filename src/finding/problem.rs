//! One problem in one file: which rule, where, and what to do about it.

use std::sync::Arc;

use super::rule::{Rule, Severity};
use crate::base::source::{Position, Source, Span};
use crate::text;

/// How much of a path is shown on one line with its message.
pub(super) const MAX_PATH_CHARS: usize = 200;

/// A problem that a rule found in a file.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The rule that found it.
    pub rule: Rule,
    /// The rule's severity, unless the case is a mild one or configuration says otherwise.
    pub severity: Severity,
    /// The file that it is in.
    pub source: Arc<Source>,
    /// Where it is. Empty at 0 when the finding is about the file as a whole.
    pub span: Span,
    /// What is wrong, on one line.
    pub message: String,
    /// What to do about it, on one line.
    pub help: String,
    /// What `--fix` would do.
    pub fix: Option<Fix>,
}

/// A replacement that cannot change what the author meant.
#[derive(Clone, Debug)]
pub struct Fix {
    /// The text to replace.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

impl Finding {
    /// A finding with its rule's severity and no fix.
    ///
    /// The wording is made harmless here, once, so that no renderer can echo a secret or an escape.
    pub fn new(
        rule: Rule,
        source: &Arc<Source>,
        span: Span,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) -> Self {
        Self {
            rule,
            severity: rule.severity(),
            source: Arc::clone(source),
            span,
            message: harmless_line(message.as_ref()),
            help: harmless_line(help.as_ref()),
            fix: None,
        }
    }

    /// A finding about a file's name or place, for which its text is not needed.
    pub fn about_path(
        rule: Rule,
        path: &str,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) -> Self {
        Self::new(rule, &Arc::new(Source::new(path, "")), 0..0, message, help)
    }

    /// This finding as a warning, for the milder cases of a rule that is otherwise an error.
    pub fn into_warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self
    }

    /// This finding with a fix that replaces `span`.
    pub fn fixed_by(mut self, span: Span, replacement: impl Into<String>) -> Self {
        let replacement = replacement.into();
        self.fix = Some(Fix { span, replacement });
        self
    }

    /// Whether it fails a check.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The file's path from the registry's root.
    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// The line and column where it starts.
    pub fn position(&self) -> Position {
        self.source.position(self.span.start)
    }

    /// The line and column just past its end.
    pub fn end_position(&self) -> Position {
        self.source.position(self.span.end)
    }

    /// The finding as `path:line:column: message (help)`, where no source can be shown.
    pub fn sentence(&self) -> String {
        let path = text::excerpt(self.path(), MAX_PATH_CHARS);
        let Position { line, column } = self.position();
        format!("{path}:{line}:{column}: {} ({})", self.message, self.help)
    }
}

fn harmless_line(words: &str) -> String {
    text::harmless(words).replace(['\r', '\n'], " ")
}
