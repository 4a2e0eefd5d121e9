//! Chains of `superseded_by` that lead nowhere, in a circle, or to withdrawn advice.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::entry::Status;
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::{End, Registry};
use crate::text::quote;

pub(super) fn check(registry: &Registry, is_new: &dyn Fn(usize) -> bool) -> Vec<Finding> {
    let at = |index: usize, rule, message: String, help: &str| {
        let entry = &registry.entries[index];
        Finding::new(
            rule,
            &entry.source,
            entry
                .node("superseded_by")
                .map_or(0..0, |node| node.span.clone()),
            message,
            help,
        )
    };
    // A file that could not be read has its own error, and may be the one that is meant.
    let unread = || {
        registry
            .entries
            .iter()
            .filter(|entry| registry.index_of(entry.id()).is_none())
    };
    let unread_ids = LazyCell::new(|| {
        let words = unread().flat_map(|entry| {
            entry
                .source
                .text
                .split(|c: char| !c.is_ascii_hexdigit() && c != '-')
        });
        words
            .filter(|word| word.len() == 36)
            .chain(unread().map(|entry| entry.id().as_str()))
            .map(str::to_lowercase)
            .collect::<FxHashSet<_>>()
    });
    let has_unopened = LazyCell::new(|| {
        unread().any(|entry| {
            entry.source.text.is_empty()
                && entry
                    .problems
                    .iter()
                    .any(|problem| problem.rule == Rule::Limit)
        })
    });
    let slugs = LazyCell::new(|| {
        registry
            .entries
            .iter()
            .map(|entry| (entry.slug(), entry.id()))
            .collect::<rustc_hash::FxHashMap<_, _>>()
    });

    let mut findings = Vec::new();
    for (index, entry) in registry.entries.iter().enumerate() {
        let Some(target) = entry.successor_id() else {
            continue;
        };
        let target = target.as_str();
        match (registry.successor(index), registry.end(index)) {
            (None, _) if unread_ids.contains(&target.to_lowercase()) => {}
            (None, _) => {
                let named = slugs.get(
                    target
                        .rsplit('/')
                        .next()
                        .unwrap_or(target)
                        .trim_end_matches(".md"),
                );
                let help = named.map_or(
                    "give the full id of an entry in this registry".to_owned(),
                    |id| format!("write that entry's id, `{id}`"),
                );
                let finding = at(
                    index,
                    Rule::Supersession,
                    format!("no entry has the id {}", quote(target)),
                    &help,
                );
                findings.push(if *has_unopened {
                    finding.into_warning()
                } else {
                    finding
                });
            }
            (Some(next), _) if next == index => {
                findings.push(at(
                    index,
                    Rule::Supersession,
                    "the entry supersedes itself".into(),
                    "give the id of the entry that replaces it",
                ));
            }
            (_, End::Loop(member)) if member == index => {
                let mut members = registry.chain(index);
                let first = members
                    .iter()
                    .position(|&member| is_new(member))
                    .unwrap_or(0);
                members.rotate_left(first);
                let names: Vec<&str> = members
                    .iter()
                    .chain(&members[..1])
                    .map(|&member| registry.entries[member].slug())
                    .collect();
                let message = format!(
                    "these entries supersede each other in a loop: {}",
                    names.join(" -> ")
                );
                findings.push(at(
                    members[0],
                    Rule::Supersession,
                    message,
                    "remove `superseded_by` from the one that is current",
                ));
            }
            (Some(next), _) if target != target.to_lowercase() || target.len() != 36 => {
                let id = registry.entries[next].id().to_lowercase();
                let finding = at(
                    index,
                    Rule::Supersession,
                    "other tools will not match an id spelled this way".into(),
                    &format!("write `{id}`"),
                );
                findings.push(finding.clone().fixed_by(finding.span, id));
            }
            (Some(next), End::At(end))
                if next == end && registry.entries[end].status() == Status::Retired =>
            {
                let message = format!(
                    "this chain ends at {}, which is retired",
                    registry.entries[end].path()
                );
                findings.push(at(
                    index,
                    Rule::RetiredSuccessor,
                    message,
                    "point to a live entry with `pitfall supersede`, or remove this line and retire this one too",
                ));
            }
            _ => {}
        }
    }
    findings
}
