//! Ordering and counting findings.

use super::problem::Finding;
use super::rule::Rule;
use crate::text;

/// Sorts findings by file, then by place, then by rule.
pub fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| sort_key(a).cmp(&sort_key(b)));
}

fn sort_key(finding: &Finding) -> (&str, usize, Rule) {
    (finding.path(), finding.span.start, finding.rule)
}

/// The errors and then the warnings, each in their order, for a list that may be cut short.
pub fn errors_first(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    let errors = findings.iter().filter(|finding| finding.is_error());
    let warnings = findings.iter().filter(|finding| !finding.is_error());
    errors.chain(warnings)
}

/// How many there are, in words: `2 errors and 1 warning`, or `no problems`.
pub fn tally(findings: &[Finding]) -> String {
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let warnings = findings.len() - errors;
    match (errors, warnings) {
        (0, 0) => "no problems".to_owned(),
        (_, 0) => text::count(errors, "error"),
        (0, _) => text::count(warnings, "warning"),
        _ => format!(
            "{} and {}",
            text::count(errors, "error"),
            text::count(warnings, "warning")
        ),
    }
}
