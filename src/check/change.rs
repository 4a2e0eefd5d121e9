//! A change to a registry, and its verdict. `check --base`, the bot, MCP and every plan use it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::levels::{self, Options};
use super::rules;
use super::verdict::Verdict;
use crate::entry::path::is_entry_path;
use crate::finding::rule::Rule;
use crate::finding::{self, Finding};
use crate::registry::policy::Policy;
use crate::registry::{EntryRef, Registry};
use crate::search;
use crate::snapshot::{Diff, FileDiff, Snapshot, layout};

/// A registry before and after a change.
pub struct Change {
    base: Arc<Registry>,
    head: Arc<Registry>,
    diff: Diff,
}

impl Change {
    /// The change from `base` to `head`. Both are read under the base's policy, so that a change
    /// cannot loosen its own check.
    pub fn new(base: Arc<Registry>, head: Snapshot) -> Self {
        let diff = Diff::between(base.snapshot(), &head);
        let head = Arc::new(Registry::new(head, base.policy.clone()));
        Self { base, head, diff }
    }

    /// The registry before the change.
    pub fn base(&self) -> &Arc<Registry> {
        &self.base
    }

    /// The registry after the change.
    pub fn head(&self) -> &Arc<Registry> {
        &self.head
    }

    /// The entries that the change adds, edits or moves, as they are afterwards.
    pub fn entries(&self) -> impl Iterator<Item = EntryRef<'_>> {
        let written = self.diff.files().iter().filter_map(FileDiff::new_file);
        written.filter_map(|file| self.head.by_path(file.path()))
    }

    /// What the change does to files that are not entries, such as code or the configuration.
    pub fn other_files(&self) -> impl Iterator<Item = &FileDiff> {
        self.diff
            .files()
            .iter()
            .filter(|file| !file.paths().all(is_entry_path))
    }

    /// Whether it changes any of the registry's own files, and not just the code or pages around them.
    pub fn touches_registry(&self) -> bool {
        let mut paths = self.diff.files().iter().flat_map(FileDiff::paths);
        paths.any(layout::is_registry_path)
    }

    /// The problems that the change is to blame for.
    pub fn verdict(&self, options: Options) -> Verdict {
        let mut findings = self.verdict_without_similarity(options).findings;
        let similar = search::similar_entries(&self.base, &self.head);
        findings.extend(levels::apply(similar, &self.head.policy, options));
        finding::sort(&mut findings);
        Verdict { findings }
    }

    /// The verdict less the `similar-entry` rule, for a change that the tool itself proposes.
    /// Likeness is for its reviewer to weigh, and measuring it reads the whole registry.
    pub fn verdict_without_similarity(&self, options: Options) -> Verdict {
        let changed: Vec<EntryRef> = self.entries().collect();
        let policy = &self.head.policy;
        let mut findings: Vec<Finding> = changed
            .par_iter()
            .flat_map_iter(|entry| rules::run_entry_rules(entry, policy, options.today))
            .collect();
        findings.extend(self.new_shared_problems());
        findings.extend(rules::run_history_rules(
            &self.base,
            &self.head,
            &changed,
            options.today,
        ));
        let mut findings = levels::apply(findings, policy, options);
        findings.extend(self.policy_problems(options));
        finding::sort(&mut findings);
        Verdict { findings }
    }

    /// The problems between files, less those that an untouched file had in the base already.
    fn new_shared_problems(&self) -> Vec<Finding> {
        let changed = self.diff.paths();
        let is_changed = |entry: EntryRef| changed.contains(entry.path().as_str());
        let mut findings = rules::run_registry_rules(&self.head, &is_changed);
        if !findings.is_empty() {
            let before = rules::run_registry_rules(&self.base, &|_| false);
            let before: FxHashSet<_> = before.iter().map(place).collect();
            findings
                .retain(|found| changed.contains(found.path()) || !before.contains(&place(found)));
        }
        findings
    }

    /// What would break once a changed schema or configuration came into force.
    fn policy_problems(&self, options: Options) -> Vec<Finding> {
        let mut changed = self.diff.files().iter().flat_map(FileDiff::paths);
        let Some(path) = changed.find(|path| layout::is_policy_path(path)) else {
            return Vec::new();
        };
        let snapshot = self.head.snapshot();
        let proposed = match Policy::of(snapshot) {
            Ok(policy) => Registry::new(snapshot.clone(), Arc::new(policy)),
            Err(error) => {
                let help = "once merged, this would stop every check; fix it first";
                return vec![Finding::about_path(
                    Rule::Policy,
                    path,
                    format!("{error:#}"),
                    help,
                )];
            }
        };
        let before = rules::registry(&self.head, options);
        let known: FxHashSet<_> = before
            .iter()
            .filter(|found| found.is_error())
            .map(place)
            .collect();
        let mut broken = rules::registry(&proposed, options);
        broken.retain(|finding| finding.is_error() && !known.contains(&place(finding)));
        for finding in &mut broken {
            finding.message += &format!(" (under the changed {path})");
        }
        broken
    }
}

/// What identifies a finding across two checks of one version of a file.
fn place(finding: &Finding) -> (&str, Rule, usize) {
    (finding.path(), finding.rule, finding.span.start)
}
