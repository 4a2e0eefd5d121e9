//! What a change may not do to entries that readers already rely on.

use crate::base::source::Span;
use crate::check::revision::{self, Revision};
use crate::check::subject::finding_at;
use crate::entry::yaml::Node;
use crate::entry::{Entry, Field};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::Registry;

/// An entry keeps its id.
pub(super) fn changed_id(revision: &Revision) -> Option<Finding> {
    if !revision.has_lost_id {
        return None;
    }
    Some(finding_at(
        &revision.new,
        Field::Id,
        Rule::HistoryId,
        "the id changed, which breaks every link to this entry",
        format!("restore `{}`", revision.old?.id()),
    ))
}

/// An entry keeps the day of its creation, unless that day is in the future.
pub(super) fn changed_created(revision: &Revision) -> Option<Finding> {
    let created = revision.old?.created()?;
    if created > revision.today || revision.new.created()? == created {
        return None;
    }
    Some(finding_at(
        &revision.new,
        Field::Created,
        Rule::HistoryCreated,
        "`created` changed",
        format!("restore {created}, and set `updated` instead"),
    ))
}

/// A new entry has no verifications.
pub(super) fn initial_count(revision: &Revision) -> Option<Finding> {
    if revision.old.is_some() || revision.new.verified_count() == 0 {
        return None;
    }
    Some(finding_at(
        &revision.new,
        Field::VerifiedCount,
        Rule::HistoryCount,
        "a new entry starts with no verifications",
        "write `verified_count: 0`; others confirm it with `pitfall verify`",
    ))
}

/// A change adds one verification at most.
pub(super) fn raised_count(revision: &Revision) -> Option<Finding> {
    let before = revision.old?.verified_count();
    let after = revision.new.verified_count();
    let allowed = before.saturating_add(1);
    if after <= allowed {
        return None;
    }
    Some(finding_at(
        &revision.new,
        Field::VerifiedCount,
        Rule::HistoryCount,
        format!("the count rose from {before} to {after}"),
        format!("each change confirms once; write {allowed}"),
    ))
}

/// A change that takes verifications away gets a warning.
pub(super) fn lowered_count(revision: &Revision) -> Option<Finding> {
    let before = revision.old?.verified_count();
    let after = revision.new.verified_count();
    if after >= before || !revision.new.problems.is_empty() {
        return None;
    }
    let finding = finding_at(
        &revision.new,
        Field::VerifiedCount,
        Rule::HistoryCount,
        format!("the count fell from {before} to {after}"),
        "restore it, unless a confirmation was false; `pitfall refute` records a failure to reproduce",
    );
    Some(finding.into_warning())
}

/// A change of advice sets `updated`, where the schema has that field.
pub(super) fn undated_advice(revision: &Revision) -> Option<Finding> {
    let Revision { new, today, .. } = *revision;
    let old = revision.old?;
    let is_dated = new.text(Field::Updated) != old.text(Field::Updated)
        || new.date(Field::Updated) == Some(today)
        || new.created() == Some(today);
    let is_readable = old.problems.is_empty() && new.problems.is_empty();
    let can_be_dated = new.registry().policy.schema.has(Field::Updated.key());
    if is_dated || !is_readable || !can_be_dated {
        return None;
    }
    Some(Finding::new(
        Rule::HistoryUpdated,
        &new.source,
        changed_advice(&old, &new)?,
        "the advice changed, but `updated` did not",
        format!("write `updated: {today}`"),
    ))
}

/// Where the advice in `new` first differs, apart from its layout. A change in the body is placed
/// at the file as a whole.
fn changed_advice(old: &Entry, new: &Entry) -> Option<Span> {
    for field in Field::advice() {
        if words(old, field) != words(new, field) {
            return Some(new.span(field));
        }
    }
    let old_body = old.body_without_log().split_whitespace();
    let new_body = new.body_without_log().split_whitespace();
    old_body.ne(new_body).then_some(0..0)
}

fn words(entry: &Entry, field: Field) -> Vec<&str> {
    entry.node(field).map(words_in).unwrap_or_default()
}

/// The order of a mapping's keys is layout too, so they are read in that of the alphabet.
fn words_in(node: &Node) -> Vec<&str> {
    let mut pairs: Vec<_> = node.pairs().iter().collect();
    pairs.sort_by_key(|pair| &pair.key);
    let children = pairs
        .into_iter()
        .map(|pair| &pair.value)
        .chain(node.items());
    let own = node.text().unwrap_or_default().split_whitespace();
    own.chain(children.flat_map(words_in)).collect()
}

/// An entry leaves only by a takedown.
pub(super) fn deletions(base: &Registry, head: &Registry) -> Vec<Finding> {
    let mut findings = Vec::new();
    for old in base.entries() {
        let is_gone = old.id().uuid().is_some() && head.by_id(old.id()).is_none();
        if !is_gone || revision::is_taken_down(old, head) {
            continue;
        }
        // A file that is still there with a changed or unreadable id is for other rules.
        let in_place = head.by_path(old.path());
        if in_place.is_some_and(|new| base.by_id(new.id()).is_none()) {
            continue;
        }
        findings.push(Finding::about_path(
            Rule::HistoryDeleted,
            old.path(),
            format!("the entry {} was deleted", old.id()),
            "restore it and use `pitfall supersede` or `pitfall retire`; for a takedown, first merge its id into `takedowns` in .github/pitfall.yml",
        ));
    }
    findings
}
