//! One id for each entry, and one entry for each pitfall.

use std::hash::Hasher;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};

use crate::check::subject::{IsNew, finding_at};
use crate::entry::{Entry, Field};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::{EntryRef, Registry};

/// No two entries have the same id.
pub(super) fn duplicate_ids(registry: &Registry, is_new: IsNew) -> Vec<Finding> {
    // A registry's own schema may allow ids that are not UUIDs, which `by_id` does not know.
    let mut by_other_id = FxHashMap::default();
    let mut findings = Vec::new();
    for entry in registry.entries() {
        let id = entry.entry().id();
        if id.is_empty() {
            continue;
        }
        let first = match registry.by_id(id) {
            Some(first) => first,
            None => *by_other_id.entry(id.as_str()).or_insert(entry),
        };
        if first != entry {
            let (blamed, other) = blame(first, entry, is_new);
            findings.push(finding_at(
                &blamed,
                Field::Id,
                Rule::DuplicateId,
                format!("{} has this id too", other.path()),
                "delete this line from the newer of the two, and `pitfall check --fix` gives it an id of its own",
            ));
        }
    }
    findings
}

/// No two live entries have the same symptoms, cause and fix.
pub(super) fn duplicate_entries(registry: &Registry, is_new: IsNew) -> Vec<Finding> {
    let checksums: Vec<(EntryRef, u64)> = registry
        .par_entries()
        .filter(|entry| gives_advice(entry))
        .map(|entry| (entry, checksum(&entry)))
        .collect();
    let mut by_checksum = FxHashMap::default();
    by_checksum.reserve(checksums.len());
    // Only entries that share a checksum are compared word by word.
    let mut by_words = FxHashMap::default();
    let mut findings = Vec::new();
    for (entry, checksum) in checksums {
        let alike = *by_checksum.entry(checksum).or_insert(entry);
        if alike == entry {
            continue;
        }
        by_words.entry(words(alike.entry())).or_insert(alike);
        let first = *by_words.entry(words(entry.entry())).or_insert(entry);
        // Two with one id are reported as that.
        if first.id() == entry.id() {
            continue;
        }
        let (blamed, other) = blame(first, entry, is_new);
        let path = other.path();
        findings.push(finding_at(
            &blamed,
            Field::Title,
            Rule::DuplicateEntry,
            format!("this has the same symptoms, cause and fix as {path}"),
            "improve that entry instead, or supersede one with the other",
        ));
    }
    findings
}

/// Of two entries in the order of their paths, the one to blame and then the other.
fn blame<'r>(
    first: EntryRef<'r>,
    later: EntryRef<'r>,
    is_new: IsNew,
) -> (EntryRef<'r>, EntryRef<'r>) {
    if is_new(first) && !is_new(later) {
        (first, later)
    } else {
        (later, first)
    }
}

/// Whether [`duplicate_ids`] or [`duplicate_entries`] is the rule to report two entries, if they are two.
pub(super) fn is_copy(first: &Entry, second: &Entry) -> bool {
    first.id() == second.id() || (gives_advice(first) && words(first) == words(second))
}

/// Whether the entry is neither withdrawn nor a skeleton.
fn gives_advice(entry: &Entry) -> bool {
    let fix = entry.fix();
    !entry.status().is_withdrawn() && !fix.is_empty() && !fix.starts_with("TODO")
}

/// The texts that make two entries the same pitfall.
fn compared_texts(entry: &Entry) -> impl Iterator<Item = &str> {
    entry.symptoms().chain([entry.root_cause(), entry.fix()])
}

fn words(entry: &Entry) -> Vec<&str> {
    compared_texts(entry)
        .flat_map(str::split_ascii_whitespace)
        .collect()
}

/// A number that is the same for texts that differ only in spacing. Sums are quicker than a hash
/// of each word.
fn checksum(entry: &Entry) -> u64 {
    let weight = |byte: u8| {
        if byte > b' ' {
            u32::from(byte).pow(2)
        } else {
            0
        }
    };
    let mut hasher = FxHasher::default();
    for text in compared_texts(entry) {
        hasher.write_u32(text.bytes().map(weight).fold(0, u32::wrapping_add));
    }
    hasher.finish()
}
