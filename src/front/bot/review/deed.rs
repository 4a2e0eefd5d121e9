//! What a change does to each entry, for the review and for the title of its merge.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::check::Change;
use crate::entry::{Entry, Field, SandboxRun, Status};
use crate::registry::EntryRef;
use crate::text;

const MAX_NAMED_ENTRIES: usize = 3;
const MAX_SUBJECT_CHARS: usize = 200;

/// What a change does to an entry. It is serialised as the review's verb.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) enum Deed {
    Adds,
    Supersedes,
    Retires,
    Restores,
    Edits,
    Confirms,
    Refutes,
    Refreshes,
    Moves,
    Removes,
}

impl Deed {
    /// What the change does to one of the entries that it writes.
    pub(super) fn to(entry: EntryRef, change: &Change) -> Self {
        let base = change.base();
        let old = base.by_id(entry.id());
        let Some(old) = old.or_else(|| base.by_path(entry.path())) else {
            return Self::Adds;
        };
        let refutations = |entry: EntryRef| entry.list(Field::NotReproducedOn).count();
        match entry.status() {
            Status::Superseded if old.successor_id() != entry.successor_id() => Self::Supersedes,
            Status::Retired if old.status() != Status::Retired => Self::Retires,
            status if old.status().is_withdrawn() && !status.is_withdrawn() => Self::Restores,
            _ if !has_same_advice(&old, &entry) => Self::Edits,
            _ if confirmations(&entry) > confirmations(&old) => Self::Confirms,
            _ if refutations(entry) > refutations(old) => Self::Refutes,
            _ if entry.path() != old.path() => Self::Moves,
            _ if logs_a_run(&old, &entry) => Self::Refreshes,
            _ => Self::Edits,
        }
    }

    fn imperative(self) -> &'static str {
        match self {
            Self::Adds => "Add",
            Self::Supersedes => "Supersede",
            Self::Retires => "Retire",
            Self::Restores => "Restore",
            Self::Edits => "Edit",
            Self::Confirms => "Confirm",
            Self::Refutes => "Refute",
            Self::Refreshes => "Refresh",
            Self::Moves => "Move",
            Self::Removes => "Remove",
        }
    }
}

/// What the change does, as a commit's subject says it: `Add a; supersede b`. `None` if it touches
/// no entry.
pub fn subject(change: &Change) -> Option<String> {
    let mut slugs = BTreeMap::<Deed, Vec<&str>>::new();
    for entry in change.entries() {
        let deed = Deed::to(entry, change);
        slugs.entry(deed).or_default().push(entry.entry().slug());
    }
    let head = change.head();
    for old in change.base().entries() {
        if head.by_path(old.path()).is_none() && head.by_id(old.id()).is_none() {
            let removed = slugs.entry(Deed::Removes).or_default();
            removed.push(old.entry().slug());
        }
    }

    let mut clauses = Vec::new();
    for (deed, slugs) in slugs {
        let mut verb = deed.imperative().to_owned();
        if !clauses.is_empty() {
            verb.make_ascii_lowercase();
        }
        let object = match slugs.len() {
            ..=MAX_NAMED_ENTRIES => text::plain(&slugs.join(", ")),
            count => text::count(count, "entry"),
        };
        clauses.push(format!("{verb} {object}"));
    }
    let subject = text::shorten(&clauses.join("; "), MAX_SUBJECT_CHARS);
    (!subject.is_empty()).then(|| text::without_directives(&subject))
}

fn has_same_advice(old: &Entry, new: &Entry) -> bool {
    let is_same = |field| match (old.node(field), new.node(field)) {
        (Some(old), Some(new)) => old.same_as(new),
        (old, new) => old.is_none() && new.is_none(),
    };
    Field::advice().all(is_same) && old.body_without_log().trim() == new.body_without_log().trim()
}

/// Whether the log now ends in a sandbox's run that it did not have.
fn logs_a_run(old: &Entry, new: &Entry) -> bool {
    let last = new.confirmations().next_back();
    let run = last.and_then(|line| SandboxRun::last_of(new, line.date));
    run.is_some_and(|run| SandboxRun::last_of(old, run.date) != Some(run))
}

/// The count and the log together, since a schema may have no field for the count.
fn confirmations(entry: &Entry) -> u64 {
    let logged = entry.confirmations().filter(|line| line.is_reproduction());
    entry.verified_count().saturating_add(logged.count() as u64)
}
