//! One id for each entry, and one entry for each pitfall.

use std::hash::Hasher;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};

use crate::entry::{Entry, Status};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::Registry;

/// The entry to blame, and the one that was there first.
fn blame<'a>(
    registry: &'a Registry,
    first: usize,
    later: usize,
    is_new: &dyn Fn(usize) -> bool,
) -> (&'a Entry, &'a Entry) {
    let (blamed, other) = if is_new(first) && !is_new(later) {
        (first, later)
    } else {
        (later, first)
    };
    (&registry.entries[blamed], &registry.entries[other])
}

fn at(entry: &Entry, key: &str, rule: Rule, message: String, help: &str) -> Finding {
    Finding::new(
        rule,
        &entry.source,
        entry.node(key).map_or(0..0, |node| node.span.clone()),
        message,
        help,
    )
}

pub(super) fn ids(registry: &Registry, is_new: &dyn Fn(usize) -> bool) -> Vec<Finding> {
    let mut seen = FxHashMap::default();
    let mut findings = Vec::new();
    for (index, entry) in registry
        .entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| !entry.id().is_empty())
    {
        // A registry's own schema may allow ids that are not UUIDs.
        let first = registry
            .index_of(entry.id())
            .unwrap_or_else(|| *seen.entry(entry.id().as_str()).or_insert(index));
        if first != index {
            let (blamed, other) = blame(registry, first, index, is_new);
            let message = format!("{} has this id too", other.path());
            findings.push(at(
                blamed,
                "id",
                Rule::DuplicateId,
                message,
                "give the newer of the two an id of its own; `pitfall new` makes one",
            ));
        }
    }
    findings
}

fn parts(entry: &Entry) -> impl Iterator<Item = &str> {
    entry.symptoms().chain([entry.root_cause(), entry.fix()])
}

/// What an entry says, apart from its title and layout.
fn substance(entry: &Entry) -> impl Iterator<Item = &str> {
    parts(entry).flat_map(str::split_ascii_whitespace)
}

pub(super) fn copies(registry: &Registry, is_new: &dyn Fn(usize) -> bool) -> Vec<Finding> {
    let digest = |entry: &std::sync::Arc<Entry>| {
        let is_advice = !matches!(entry.status(), Status::Superseded | Status::Retired)
            && !entry.fix().is_empty()
            && !entry.fix().starts_with("TODO");
        let mut hasher = FxHasher::default();
        // A sum is quick, and leaves spacing out. Entries with the same sums are then compared word by word.
        for part in parts(entry) {
            hasher.write_u32(
                part.bytes()
                    .map(|byte| {
                        if byte > b' ' {
                            u32::from(byte).pow(2)
                        } else {
                            0
                        }
                    })
                    .fold(0, u32::wrapping_add),
            );
        }
        is_advice.then(|| hasher.finish())
    };
    let digests: Vec<Option<u64>> = registry.entries.par_iter().map(digest).collect();
    let mut seen = FxHashMap::with_capacity_and_hasher(digests.len(), Default::default());
    let mut by_words = FxHashMap::<Vec<&str>, usize>::default();
    let mut findings = Vec::new();
    for (index, digest) in digests
        .into_iter()
        .enumerate()
        .filter_map(|(index, digest)| Some((index, digest?)))
    {
        let alike = *seen.entry(digest).or_insert(index);
        if alike == index {
            continue;
        }
        let [_, first] = [alike, index].map(|at| {
            *by_words
                .entry(substance(&registry.entries[at]).collect())
                .or_insert(at)
        });
        let (blamed, other) = blame(registry, first, index, is_new);
        if blamed.id() != other.id() {
            let message = format!(
                "this has the same symptoms, cause and fix as {}",
                other.path()
            );
            findings.push(at(
                blamed,
                "title",
                Rule::DuplicateEntry,
                message,
                "improve that entry instead, or supersede one with the other",
            ));
        }
    }
    findings
}
