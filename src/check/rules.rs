//! The lists of rules, and running them over an entry, a registry or a change.
//!
//! A rule is a function in a module of `rules/`, and one line in a list here. Nothing else calls
//! it, so the compiler reports one that is not listed as dead code. What it reports under is a row
//! in `finding/rule.rs`.

mod conflict_markers;
mod dates;
mod hidden_characters;
mod hidden_markup;
mod history;
mod identity;
mod lifecycle;
mod links;
mod location;
mod lost_text;
pub(super) mod reproduction;
mod schema;
mod secrets;
mod shell;
mod supersession;
mod symptoms;
mod unfinished;
mod windows_paths;

use rayon::prelude::*;

use super::levels::{self, Options};
use super::revision::Revision;
use super::subject::{IsNew, Subject, Text};
use super::values;
use crate::base::date::Date;
use crate::entry::{Entry, Field, Holds};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::policy::Policy;
use crate::registry::{EntryRef, Registry};

/// A rule that looks at one entry. It sees the findings of those before it.
type EntryRule = fn(&mut Subject);

/// The rules about whether an entry is well made. None of them withholds it from readers.
const FORM_RULES: &[EntryRule] = &[
    location::file_name,
    location::reserved_name,
    location::category_folder,
    schema::check,
    lost_text::cut_by_hash,
    lost_text::joined_items,
    lost_text::dropped_lines,
    lost_text::field_in_body,
    windows_paths::check,
    unfinished::empty_values,
    unfinished::placeholder_values,
    unfinished::placeholder_paragraphs,
    symptoms::whole_output,
    conflict_markers::check,
    reproduction::check,
    dates::in_fields,
    dates::in_confirmations,
    lifecycle::verified_count,
    lifecycle::repeated_verifications,
    lifecycle::status,
    lifecycle::contradicting_models,
];

/// The rules about whether an entry could harm its reader. Every reader's view runs them.
const SAFETY_RULES: &[EntryRule] = &[
    hidden_characters::literal,
    hidden_characters::escaped,
    hidden_characters::in_names,
    hidden_markup::check,
    secrets::check,
    links::listed,
    links::in_markdown,
    shell::check,
];

/// The rules that look at several entries together.
const REGISTRY_RULES: &[fn(&Registry, IsNew) -> Vec<Finding>] = &[
    identity::duplicate_ids,
    identity::duplicate_entries,
    symptoms::general_or_shared,
    location::case_clashes,
    supersession::check,
];

/// The rules that compare an entry with its version before a change.
const REVISION_RULES: &[fn(&Revision) -> Option<Finding>] = &[
    history::changed_id,
    history::changed_created,
    history::initial_count,
    history::raised_count,
    history::lowered_count,
    history::undated_advice,
];

/// Every problem in the registry, in order.
pub fn registry(registry: &Registry, options: Options) -> Vec<Finding> {
    selected(registry, &|_| true, &|_| false, options)
}

/// The problems of the files whose paths are selected, including those that they share with others.
///
/// Of two files that share a problem, one whose path `is_new` is blamed.
pub(super) fn selected(
    registry: &Registry,
    is_selected: &(dyn Fn(&str) -> bool + Sync),
    is_new: &(dyn Fn(&str) -> bool + Sync),
    options: Options,
) -> Vec<Finding> {
    let check_each = || -> Vec<Finding> {
        registry
            .par_entries()
            .filter(|entry| is_selected(entry.path()))
            .flat_map_iter(|entry| run_entry_rules(&entry, &registry.policy, options.today))
            .collect()
    };
    let check_together = || run_registry_rules(registry, &|entry| is_new(entry.path()));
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
    let mut findings = run_rules(SAFETY_RULES, entry, policy, today).into_iter();
    findings.find(|finding| finding.is_error() && finding.rule.withholds_entry())
}

/// The findings of the rules about several entries, and the stray files, at their default levels.
pub(super) fn run_registry_rules(registry: &Registry, is_new: IsNew) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in REGISTRY_RULES {
        findings.extend(rule(registry, is_new));
    }
    findings.extend(registry.strays());
    findings
}

/// The findings of the rules about history, at their default levels. `changed` are the entries of
/// `head` that the change wrote.
pub(super) fn run_history_rules(
    base: &Registry,
    head: &Registry,
    changed: &[EntryRef],
    today: Date,
) -> Vec<Finding> {
    let mut findings = history::deletions(base, head);
    for &entry in changed {
        let revision = Revision::new(base, entry, today);
        findings.extend(REVISION_RULES.iter().filter_map(|rule| rule(&revision)));
    }
    findings
}

/// The findings of the rules about one entry, at their default levels.
pub(super) fn run_entry_rules(entry: &Entry, policy: &Policy, today: Date) -> Vec<Finding> {
    run_rules(FORM_RULES.iter().chain(SAFETY_RULES), entry, policy, today)
}

fn run_rules<'a>(
    rules: impl IntoIterator<Item = &'a EntryRule>,
    entry: &Entry,
    policy: &Policy,
    today: Date,
) -> Vec<Finding> {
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
    let values = values::of(entry);
    let findings = entry.problems.clone();
    let mut subject = Subject {
        entry,
        policy,
        today,
        texts: &texts,
        values: &values,
        findings,
    };
    for rule in rules {
        rule(&mut subject);
    }
    subject.findings
}
