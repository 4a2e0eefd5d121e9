//! The lists of rules, and running them over an entry or a registry.

use rayon::prelude::*;

use super::levels::{self, Options};
use super::subject::{Subject, Text};
use super::{
    dates, hidden, identity, lifecycle, links, location, lost_text, schema, secrets, shell,
    supersession, unfinished,
};
use crate::base::date::Date;
use crate::entry::{Entry, Field, Holds};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::Registry;
use crate::registry::policy::Policy;

/// The rules that look at one entry. A rule sees the findings of those before it.
const ENTRY_RULES: &[fn(&mut Subject)] = &[
    location::check,
    schema::check,
    lost_text::check,
    unfinished::check,
    dates::check,
    lifecycle::check,
    hidden::check,
    secrets::check,
    links::check,
    shell::check,
];

/// A rule about several entries. Where a problem takes two, the one that `is_new` gets the blame.
type RegistryRule = fn(&Registry, is_new: &dyn Fn(usize) -> bool) -> Vec<Finding>;

const REGISTRY_RULES: &[RegistryRule] = &[
    identity::ids,
    identity::copies,
    location::case_clashes,
    supersession::check,
];

/// Every problem in the registry, in order.
pub fn registry(registry: &Registry, options: Options) -> Vec<Finding> {
    selection(registry, &|_| true, options)
}

/// The problems of the files whose paths are selected, including those that they share with others.
pub fn selection(
    registry: &Registry,
    is_selected: &(dyn Fn(&str) -> bool + Sync),
    options: Options,
) -> Vec<Finding> {
    let check_each = || -> Vec<Finding> {
        registry
            .par_entries()
            .filter(|entry| is_selected(entry.path()))
            .flat_map_iter(|entry| run_entry_rules(&entry, &registry.policy, options.today))
            .collect()
    };
    let check_together = || {
        run_registry_rules(registry, &|index| {
            is_selected(registry.entries[index].path())
        })
    };
    let (mut findings, mut shared) = rayon::join(check_each, check_together);
    shared.retain(|finding| is_selected(finding.path()));
    findings.extend(shared);
    levels::apply(findings, &registry.policy, options)
}

/// The problems of one entry that need no other entry to be seen.
pub fn entry(entry: &Entry, policy: &Policy, options: Options) -> Vec<Finding> {
    levels::apply(
        run_entry_rules(entry, policy, options.today),
        policy,
        options,
    )
}

/// The first error that makes an entry unfit for any reader. No configuration can waive it.
pub fn reason_to_withhold(entry: &Entry, policy: &Policy, today: Date) -> Option<Finding> {
    let mut findings = run_entry_rules(entry, policy, today).into_iter();
    findings.find(|finding| finding.is_error() && is_grave(finding.rule))
}

/// The findings of the rules about several entries, and the stray files, at their default levels.
pub(super) fn run_registry_rules(
    registry: &Registry,
    is_new: &dyn Fn(usize) -> bool,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in REGISTRY_RULES {
        findings.extend(rule(registry, is_new));
    }
    findings.extend(registry.strays());
    findings
}

/// The findings of the rules about one entry, at their default levels.
pub(super) fn run_entry_rules(entry: &Entry, policy: &Policy, today: Date) -> Vec<Finding> {
    // The text of a file in an unknown encoding is a guess, and not worth checking or fixing.
    let is_garbled = |problem: &Finding| problem.rule == Rule::Encoding && problem.fix.is_none();
    if entry.problems.iter().any(is_garbled) {
        return entry.problems.clone();
    }
    let mut texts = Vec::with_capacity(3);
    for field in Field::holding(Holds::Markdown) {
        if let Some(node) = entry.node(field)
            && let Some(markdown) = node.text()
        {
            texts.push(Text::new(entry, Some(node), markdown));
        }
    }
    texts.push(Text::new(entry, None, entry.body()));
    let findings = entry.problems.clone();
    let mut subject = Subject {
        entry,
        policy,
        today,
        texts: &texts,
        findings,
    };
    for rule in ENTRY_RULES {
        rule(&mut subject);
    }
    subject.findings
}

// LEGACY: use Rule::withholds_entry
fn is_grave(rule: Rule) -> bool {
    rule.is_fixed()
        || rule.is_dangerous_shell()
        || matches!(
            rule,
            Rule::HiddenMarkup | Rule::HiddenCharacter | Rule::Secret | Rule::YamlDuplicateKey
        )
}
