//! Amending the entries that a change touches, and checking the result.

use anyhow::Result;

use super::amended::Amended;
use super::request::Amendment;
use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::check::{Change, Options};
use crate::finding::Finding;
use crate::front::bot::arguments::entry_name;
use crate::plan::{self, FileChange};
use crate::registry::EntryRef;
use crate::text::quote;

/// How many entries a refusal names.
const MAX_NAMED_ENTRIES: usize = 10;
const MAX_NAMED_PROBLEMS: usize = 5;

/// Applies each amendment to the entry that it names, or else to the change's own.
///
/// They are checked together, so that one may allow another, as `fix_unsafe` does.
pub fn plan_change<'c>(
    change: &'c Change,
    amendments: &[Amendment],
    today: Date,
) -> Result<Vec<Amended<'c>>> {
    let head = change.head();
    let mut groups: Vec<(EntryRef, Vec<Amendment>)> = Vec::new();
    for amendment in amendments {
        let request = amendment.read(&head.policy.schema, |name| head.find(name).is_ok())?;
        let entry = match request.entry {
            Some(name) => named_entry(change, name)?,
            None => only_entry(change)?,
        };
        match groups.iter_mut().find(|(known, _)| *known == entry) {
            Some((_, group)) => group.push(amendment.clone()),
            None => groups.push((entry, vec![amendment.clone()])),
        }
    }

    let mut all: Vec<Amended> = Vec::new();
    for (entry, group) in groups {
        let amended = Amended::plan(entry, change.base(), &group, today)?;
        let path = amended.new.path();
        if all.iter().any(|other| other.new.path() == path) {
            refuse!(
                "two entries would both be {}; give each its own name",
                quote(path)
            );
        }
        all.push(amended);
    }
    let files: Vec<FileChange> = all.iter().flat_map(Amended::files).collect();
    require_no_new_error(change, &files, today)?;
    Ok(all)
}

fn named_entry<'c>(change: &'c Change, name: &str) -> Result<EntryRef<'c>> {
    match change.head().find(entry_name(name)?) {
        Ok(entry) if change.entries().any(|own| own == entry) => Ok(entry),
        _ => refuse!(
            "{} is no field, and no entry of this pull request; its entries are {}",
            quote(name),
            names(change)
        ),
    }
}

/// The one entry that the change touches, or else the one that it adds.
fn only_entry(change: &Change) -> Result<EntryRef<'_>> {
    let touched: Vec<EntryRef> = change.entries().collect();
    let mut added = touched.clone();
    added.retain(|entry| change.base().by_id(entry.id()).is_none());
    match (touched.as_slice(), added.as_slice()) {
        ([entry], _) | (_, [entry]) => Ok(*entry),
        ([], _) => refuse!(
            "this pull request has no entry to edit; for a merged one, start with `/pitfall edit ID`"
        ),
        _ => refuse!(
            "this pull request changes {} entries, so put the name of one before the field, as in `/pitfall set NAME FIELD VALUE`; they are {}",
            touched.len(),
            names(change)
        ),
    }
}

fn names(change: &Change) -> String {
    let entries = change.entries().take(MAX_NAMED_ENTRIES);
    let names: Vec<String> = entries.map(|entry| quote(entry.slug())).collect();
    match change.entries().count() {
        0 => "none".to_owned(),
        1..=MAX_NAMED_ENTRIES => names.join(", "),
        _ => format!("{} and more", names.join(", ")),
    }
}

/// Refuses files that would add an error to a change. Those that it has may stay, so that they can
/// be fixed one at a time.
pub fn require_no_new_error(change: &Change, files: &[FileChange], today: Date) -> Result<()> {
    let options = Options { today, draft: true };
    let amended_head = plan::snapshot_with(change.head().snapshot(), files);
    let before = change.verdict_without_similarity(options);
    let after =
        Change::new(change.base().clone(), amended_head).verdict_without_similarity(options);
    let mut known: Vec<&Finding> = before.errors().collect();
    let mut problems = Vec::new();
    for error in after.errors() {
        // An edit moves lines and even files, so an error is known by its rule and by the
        // text that it points at.
        let is_same = |old: &&Finding| old.rule == error.rule && excerpt(old) == excerpt(error);
        match known.iter().position(is_same) {
            Some(position) => drop(known.swap_remove(position)),
            None => problems.push(format!("{} ({})", error.message, error.help)),
        }
    }
    // They are told together, since each slip costs the whole comment again.
    problems.truncate(MAX_NAMED_PROBLEMS);
    if !problems.is_empty() {
        refuse!("nothing was changed, because {}", problems.join(", and "));
    }
    Ok(())
}

/// The first line of what a finding points at.
fn excerpt(finding: &Finding) -> Option<&str> {
    let text = finding.source.text.get(finding.span.clone())?;
    text.lines().next()
}
