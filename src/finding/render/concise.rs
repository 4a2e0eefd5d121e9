//! One line for each finding, in the form that editors and CI logs turn into a link.

use std::path::Path;

use crate::base::source::Position;
use crate::finding::list::listed;
use crate::finding::problem::Finding;

/// Lines of `file:line:column: severity: message (help) [rule]`.
///
/// `root` is the way from the reader's folder to the registry, so that each file can be opened.
pub fn findings(findings: &[Finding], root: &Path) -> String {
    listed(findings)
        .map(|finding| line(finding, root))
        .collect()
}

fn line(finding: &Finding, root: &Path) -> String {
    let file = root.join(finding.path());
    let file = file.to_string_lossy().replace(['\r', '\n'], " ");
    let Position { line, column } = finding.position();
    let severity = if finding.is_error() {
        "error"
    } else {
        "warning"
    };
    let Finding {
        message,
        help,
        rule,
        ..
    } = finding;
    format!("{file}:{line}:{column}: {severity}: {message} ({help}) [{rule}]\n")
}
