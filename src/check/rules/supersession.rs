//! Chains of `superseded_by` that lead nowhere, in a circle, or to withdrawn advice.

use rustc_hash::{FxHashMap, FxHashSet};
use uuid::fmt::Hyphenated;

use crate::check::subject::{IsNew, finding_at};
use crate::entry::{Entry, EntryId, Field, Status};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::{End, EntryRef, Registry};
use crate::text::quote;

/// Each `superseded_by` leads to a live entry. An entry gets one finding at most, the gravest.
pub(super) fn check(registry: &Registry, is_new: IsNew) -> Vec<Finding> {
    let mut candidates = None;
    let mut findings = Vec::new();
    for entry in registry.entries() {
        let Some(target) = entry.successor_id() else {
            continue;
        };
        let finding = match entry.successor() {
            Some(successor) => own_successor(entry, successor)
                .or_else(|| in_loop(entry, is_new))
                .or_else(|| misspelt_id(entry, &target, successor))
                .or_else(|| retired_successor(entry, successor)),
            None => {
                let candidates = candidates.get_or_insert_with(|| Candidates::new(registry));
                unknown_id(entry, &target, candidates)
            }
        };
        findings.extend(finding);
    }
    findings
}

fn own_successor(entry: EntryRef, successor: EntryRef) -> Option<Finding> {
    if successor != entry {
        return None;
    }
    let help = "give the id of the entry that replaces it";
    Some(broken_link(entry, "the entry supersedes itself", help))
}

/// The one finding of a loop, which is placed at a new member if there is one.
fn in_loop(entry: EntryRef, is_new: IsNew) -> Option<Finding> {
    if entry.end() != End::Loop(entry) {
        return None;
    }
    let mut members = entry.chain();
    if let Some(position) = members.iter().position(|&member| is_new(member)) {
        members.rotate_left(position);
    }
    let blamed = members[0];
    members.push(blamed);
    let slugs: Vec<&str> = members.iter().map(|member| member.slug()).collect();
    let circle = slugs.join(" -> ");
    Some(broken_link(
        blamed,
        &format!("these entries supersede each other in a loop: {circle}"),
        "remove `superseded_by` from the one that is current",
    ))
}

/// An id in capitals or without hyphens, which this tool matches and a text search does not.
fn misspelt_id(entry: EntryRef, target: &EntryId, successor: EntryRef) -> Option<Finding> {
    let spelling = target.as_str();
    if spelling.len() == Hyphenated::LENGTH && !spelling.contains(char::is_uppercase) {
        return None;
    }
    let id = successor.id().as_str().to_lowercase();
    let message = "other tools will not match an id spelled this way";
    let finding = broken_link(entry, message, &format!("write `{id}`"));
    Some(finding.fixed_by(entry.span(Field::SupersededBy), id))
}

/// The last link of a chain that ends at a retired entry.
fn retired_successor(entry: EntryRef, successor: EntryRef) -> Option<Finding> {
    if successor.status() != Status::Retired {
        return None;
    }
    Some(finding_at(
        &entry,
        Field::SupersededBy,
        Rule::RetiredSuccessor,
        format!(
            "readers of this entry are sent on to {}, which is retired",
            successor.path()
        ),
        "point to a live entry with `pitfall supersede`, or remove this line and retire this one too",
    ))
}

fn unknown_id(entry: EntryRef, target: &EntryId, candidates: &Candidates) -> Option<Finding> {
    let target = target.as_str();
    // A file that could not be read has its own error.
    if candidates.unread_ids.contains(&target.to_lowercase()) {
        return None;
    }
    let file_name = target.rsplit('/').next().unwrap_or(target);
    let help = match candidates.by_slug.get(file_name.trim_end_matches(".md")) {
        Some(named) => format!("write that entry's id, `{}`", named.id()),
        None => "give the full id of an entry in this registry".to_owned(),
    };
    let message = format!("no entry has the id {}", quote(target));
    let finding = broken_link(entry, &message, &help);
    if candidates.has_unopened_file {
        Some(finding.into_warning())
    } else {
        Some(finding)
    }
}

fn broken_link(entry: EntryRef, message: &str, help: &str) -> Finding {
    let field = Field::SupersededBy;
    finding_at(&entry, field, Rule::Supersession, message, help)
}

/// What a `superseded_by` that matches no id may have been meant for.
#[derive(Default)]
struct Candidates<'r> {
    by_slug: FxHashMap<&'r str, EntryRef<'r>>,
    /// In lower case, whatever may be the id of a file that has no readable UUID.
    unread_ids: FxHashSet<String>,
    /// Whether a file was too large to open, and so may have any id.
    has_unopened_file: bool,
}

impl<'r> Candidates<'r> {
    fn new(registry: &'r Registry) -> Self {
        let mut candidates = Self::default();
        for entry in registry.entries() {
            candidates.by_slug.insert(entry.entry().slug(), entry);
            if entry.id().uuid().is_none() {
                let ids = possible_ids(&entry).map(str::to_lowercase);
                candidates.unread_ids.extend(ids);
                candidates.has_unopened_file |= is_unopened(&entry);
            }
        }
        candidates
    }
}

/// The entry's id as it was read, and every word in its file that has the shape of a UUID.
fn possible_ids(entry: &Entry) -> impl Iterator<Item = &str> {
    let is_boundary = |c: char| !c.is_ascii_hexdigit() && c != '-';
    let words = entry.source.text.split(is_boundary);
    words
        .filter(|word| word.len() == Hyphenated::LENGTH)
        .chain([entry.id().as_str()])
}

fn is_unopened(entry: &Entry) -> bool {
    let is_over_limit = |problem: &Finding| problem.rule == Rule::Limit;
    entry.source.text.is_empty() && entry.problems.iter().any(is_over_limit)
}
