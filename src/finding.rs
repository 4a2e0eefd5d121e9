//! A problem in a file, as plain data for the renderers.

pub mod render;
pub mod rule;

use std::sync::Arc;

use crate::base::source::{Position, Source, Span};
use crate::finding::rule::{Rule, Severity};
use crate::text;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub source: Arc<Source>,
    /// Empty at 0 when the finding is about the file as a whole.
    pub span: Span,
    pub message: String,
    pub help: String,
    pub fix: Option<Fix>,
}

/// A replacement that cannot change what the author meant.
#[derive(Clone, Debug)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

impl Finding {
    /// The wording is made harmless here, once, so that no renderer can echo a secret or an escape.
    pub fn new(
        rule: Rule,
        source: &Arc<Source>,
        span: Span,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) -> Self {
        let clean = |words: &str| text::harmless(words).replace(['\r', '\n'], " ");
        let (message, help) = (clean(message.as_ref()), clean(help.as_ref()));
        Self {
            rule,
            severity: rule.severity(),
            source: source.clone(),
            span,
            message,
            help,
            fix: None,
        }
    }

    pub fn about_path(
        rule: Rule,
        path: &str,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) -> Self {
        Self::new(rule, &Arc::new(Source::new(path, "")), 0..0, message, help)
    }

    /// For the milder cases of a rule that is otherwise an error.
    pub fn into_warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self
    }

    pub fn fixed_by(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.fix = Some(Fix {
            span,
            replacement: replacement.into(),
        });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn position(&self) -> Position {
        self.source.position(self.span.start)
    }

    /// `path:line:column: message (help)`, for places with no room for a source excerpt.
    pub fn sentence(&self) -> String {
        let Position { line, column } = self.position();
        format!(
            "{}:{line}:{column}: {} ({})",
            text::excerpt(self.path(), 200),
            self.message,
            self.help
        )
    }
}

pub fn sort(findings: &mut [Finding]) {
    findings
        .sort_by(|a, b| (a.path(), a.span.start, a.rule).cmp(&(b.path(), b.span.start, b.rule)));
}

/// `2 errors and 1 warning`, or `no problems`.
pub fn tally(findings: &[Finding]) -> String {
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    match (errors, findings.len() - errors) {
        (0, 0) => "no problems".to_owned(),
        (_, 0) => text::count(errors, "error"),
        (0, warnings) => text::count(warnings, "warning"),
        (_, warnings) => format!(
            "{} and {}",
            text::count(errors, "error"),
            text::count(warnings, "warning")
        ),
    }
}
