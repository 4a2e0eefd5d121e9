//! What the check says of a change.

use crate::finding::Finding;
use crate::finding::rule::Rule;

/// Every finding that a change is to blame for, in order and at its configured level.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub findings: Vec<Finding>,
}

impl Verdict {
    /// Whether the change may be merged, as far as the rules go.
    pub fn passes(&self) -> bool {
        self.errors().next().is_none()
    }

    /// The findings that fail the change.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_error())
    }

    /// The number of placeholders that are still to be filled in.
    pub fn placeholders(&self) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.rule == Rule::Placeholder)
            .count()
    }
}
