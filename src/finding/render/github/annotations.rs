//! The workflow commands that make GitHub show findings beside a file's lines.

use std::fmt;

use crate::finding::problem::Finding;
use crate::finding::rule::Severity;
use crate::text;

/// GitHub shows this many annotations of each kind for a step, and drops the rest without a word.
const MAX_ANNOTATIONS: usize = 10;
const MAX_MESSAGE_CHARS: usize = 1000;
const MAX_HELP_CHARS: usize = 300;

/// A command for each finding that GitHub will show, and a notice of how many it will not.
///
/// `folder` leads from the top of the repository, where GitHub looks for files, to the registry.
pub fn annotations(findings: &[Finding], folder: &str) -> String {
    let mut lines = Vec::new();
    for severity in [Severity::Error, Severity::Warning] {
        let matching = findings.iter().filter(|each| each.severity == severity);
        for finding in matching.take(MAX_ANNOTATIONS) {
            lines.push(Annotation { finding, folder }.to_string());
        }
    }
    if findings.len() > lines.len() {
        let rest = text::count(findings.len() - lines.len(), "more finding");
        lines.push(format!(
            "::notice title=pitfall::{rest} did not fit here; \
             see the job's summary, or run `pitfall check`\n"
        ));
    }
    lines.concat()
}

/// The command for a notice that belongs to no file.
pub fn notice(title: &str, message: &str) -> String {
    format!(
        "::notice title={}::{}\n",
        escape_property(title),
        escape_data(message)
    )
}

/// A finding as one line of a workflow's log.
struct Annotation<'a> {
    finding: &'a Finding,
    folder: &'a str,
}

impl fmt::Display for Annotation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { finding, folder } = self;
        let path = text::harmless(&format!("{folder}{}", finding.path()));
        write!(f, "::{} file={}", finding.severity, escape_property(&path))?;

        let start = finding.position();
        let end = finding.end_position();
        write!(f, ",line={},col={}", start.line, start.column)?;
        if end.line == start.line {
            write!(f, ",endColumn={}", end.column)?;
        }

        let message = text::shorten(&finding.message, MAX_MESSAGE_CHARS);
        let help = text::shorten(&finding.help, MAX_HELP_CHARS);
        let data = escape_data(&format!("{message}\n{help}"));
        writeln!(f, ",title={}::{data}", finding.rule)
    }
}

fn escape_data(text: &str) -> String {
    text.replace("##[", "## [")
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
