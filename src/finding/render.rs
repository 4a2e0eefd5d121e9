//! Findings as text for a terminal, as JSON, as GitHub annotations and as SARIF. Nothing here prints.

pub mod github;
pub mod human;
pub mod json;
pub mod sarif;

use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::secret;

/// A file's text with every secret starred out, at the same offsets. `findings` are those of that one file.
fn masked(findings: &[Finding]) -> String {
    let mut text = findings
        .first()
        .map(|finding| secret::mask(&finding.source.text))
        .unwrap_or_default();
    // The rule also finds secrets that show only once YAML's escapes are decoded.
    for finding in findings
        .iter()
        .filter(|finding| finding.rule == Rule::Secret)
    {
        secret::mask_span(&mut text, finding.span.clone());
    }
    text
}

fn by_file(findings: &[Finding]) -> impl Iterator<Item = &[Finding]> {
    findings.chunk_by(|a, b| std::sync::Arc::ptr_eq(&a.source, &b.source))
}
