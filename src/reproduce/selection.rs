//! Which entries are tried, and which of them may be run.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::trial::{Outcome, Trial};
use crate::base::date::Date;
use crate::check::{self, Options};
use crate::entry::Status;
use crate::entry::reproduction::Reproduction;
use crate::finding::Finding;
use crate::git::{self, Git};
use crate::registry::policy::Policy;
use crate::registry::policy::config::Reproduce;
use crate::registry::{EntryIndex, EntryRef, Registry};
use crate::view::EntryView;

/// Where the default branch may be. The current branch is not among them, as it may be anybody's.
const DEFAULT_BRANCHES: &[&str] = &[
    "refs/remotes/origin/HEAD",
    "refs/heads/main",
    "refs/heads/master",
];

/// Some entries of a registry, with what `check` says of them.
pub struct Selection {
    pub registry: Arc<Registry>,
    /// The default branch's settings.
    pub(super) settings: Reproduce,
    entries: Vec<EntryIndex>,
    /// Whether they were asked for by name, in which case even withdrawn ones are run.
    are_named: bool,
    /// The first error in each file.
    errors: FxHashMap<String, Finding>,
}

/// What is to be done about one entry.
pub(super) enum Task<'r> {
    Run(EntryView<'r>, Reproduction),
    Settled(Trial),
}

impl Selection {
    /// The entries with these names or, with no name, those changed since `base`, or else all.
    pub fn new(root: &Path, names: &[String], base: Option<&str>, today: Date) -> Result<Self> {
        let options = Options {
            today,
            draft: false,
        };
        let (registry, mut entries, mut findings): (_, Vec<EntryIndex>, _) = match base {
            Some(base) => {
                let change = git::change_since(root, base)?;
                let changed = change.entries().map(EntryRef::index).collect();
                let findings = change.verdict_without_similarity(options).findings;
                (change.head().clone(), changed, findings)
            }
            None => {
                let registry = Arc::new(git::load_registry(root)?);
                let all = registry.entries().map(EntryRef::index).collect();
                (registry, all, Vec::new())
            }
        };
        findings.extend(check::registry(&registry, options));
        if !names.is_empty() {
            let named = names.iter().map(|name| Ok(registry.find(name)?.index()));
            entries = named.collect::<Result<_>>()?;
            entries.sort();
            entries.dedup();
        }
        let errors = findings.into_iter().rev().filter(Finding::is_error);
        Ok(Self {
            settings: trusted_settings(root, base)?,
            errors: errors
                .map(|error| (error.path().to_owned(), error))
                .collect(),
            are_named: !names.is_empty(),
            registry,
            entries,
        })
    }

    pub(super) fn tasks(&self, today: Date) -> Vec<Task<'_>> {
        let entries = self.entries.iter().map(|&index| self.registry.get(index));
        entries.map(|entry| self.task(entry, today)).collect()
    }

    fn task<'r>(&self, entry: EntryRef<'r>, today: Date) -> Task<'r> {
        let read = Reproduction::read(entry.body());
        let view = match EntryView::of(entry, today) {
            Ok(view) => view,
            Err(withheld) => {
                let outcome = if matches!(read, Ok(None)) {
                    Outcome::None
                } else {
                    Outcome::Unavailable
                };
                let reason = withheld.to_string();
                return Task::Settled(Trial::new(
                    withheld.id.unwrap_or_default(),
                    withheld.path,
                    outcome,
                    reason,
                ));
            }
        };
        let settled = |outcome, reason: &str| {
            Task::Settled(Trial::new(
                entry.id().clone(),
                entry.path().clone(),
                outcome,
                reason,
            ))
        };
        let reproduction = match read {
            Ok(Some(reproduction)) => reproduction,
            Ok(None) => {
                return settled(
                    Outcome::None,
                    "it has no reproduction; add a `sh fails` block to its body",
                );
            }
            Err(malformed) => return settled(Outcome::Unavailable, &malformed.message),
        };
        if entry.is_unsafe() {
            return settled(
                Outcome::Unavailable,
                "an entry with `fix_unsafe` is never run",
            );
        }
        if let Some(error) = self.errors.get(entry.path().as_str()) {
            let reason = format!(
                "it fails `pitfall check`: {} [{}]",
                error.message, error.rule
            );
            return settled(Outcome::Unavailable, &reason);
        }
        if !self.are_named && !matches!(entry.status(), Status::Active | Status::Stale) {
            let reason = format!(
                "it is {}, and so is run only by name",
                entry.status().name()
            );
            return settled(Outcome::None, &reason);
        }
        Task::Run(view, reproduction)
    }
}

/// The settings as the default branch has committed them or, if none is known, `base`. Those in the
/// checkout could be a pull request's, and could mount anything.
fn trusted_settings(root: &Path, base: Option<&str>) -> Result<Reproduce> {
    let Some(git) = Git::find(root)? else {
        return Ok(Reproduce::default());
    };
    let mut revisions = DEFAULT_BRANCHES.iter().copied().chain(base);
    match revisions.find_map(|revision| git.resolve(revision).ok()) {
        Some(commit) => Ok(Policy::config_of(&git.policy_files(&commit)?)?.reproduce),
        None => Ok(Reproduce::default()),
    }
}
