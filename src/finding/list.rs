//! Ordering and counting findings.

use rustc_hash::FxHashMap;

use super::problem::Finding;
use super::rule::Rule;
use crate::text;

/// More findings of one kind in one file tell nothing new, and could outgrow the file a hundredfold.
const MAX_LISTED_ALIKE: usize = 50;

/// The findings that any output lists: in each file, the first few of each rule and severity.
pub fn listed<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
) -> impl Iterator<Item = &'a Finding> {
    let mut counts = FxHashMap::<_, usize>::default();
    findings.into_iter().filter(move |&finding| {
        let kind = (finding.path(), finding.rule, finding.is_error());
        let count = counts.entry(kind).or_default();
        *count += 1;
        *count <= MAX_LISTED_ALIKE
    })
}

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
