//! The severity of each finding, once the registry's configuration has had its say.

use crate::base::date::Date;
use crate::finding::rule::{Rule, Severity};
use crate::finding::{self, Finding};
use crate::registry::policy::Policy;
use crate::registry::policy::config::Level;

/// The circumstances of one check.
#[derive(Clone, Copy)]
pub struct Options {
    pub today: Date,
    /// Whether the entries are drafts, in which placeholders are expected and only warn.
    pub draft: bool,
}

/// Gives each finding its configured level, drops those that are switched off, and sorts.
pub(super) fn apply(findings: Vec<Finding>, policy: &Policy, options: Options) -> Vec<Finding> {
    let mut kept = Vec::with_capacity(findings.len());
    for mut finding in findings {
        match policy.config.level(finding.rule) {
            Some(Level::Off) => continue,
            Some(Level::Warning) => finding.severity = Severity::Warning,
            Some(Level::Error) if finding.rule.severity() == Severity::Warning => {
                finding.severity = Severity::Error;
            }
            // A rule that is an error by default keeps its milder cases, such as an acknowledged command.
            Some(Level::Error) | None => {}
        }
        if options.draft && finding.rule == Rule::Placeholder {
            finding.severity = Severity::Warning;
        }
        kept.push(finding);
    }
    finding::sort(&mut kept);
    kept
}
