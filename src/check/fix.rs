//! Applying the safe fixes to entries.

use std::path::Path;

use anyhow::Result;

use super::levels::Options;
use super::rules;
use crate::base::{files, source};
use crate::entry::Entry;
use crate::entry::yaml::{Kind, Pair};
use crate::finding::{Finding, Fix};
use crate::registry::Registry;
use crate::registry::policy::Policy;

/// Each pass gets the parser past one more line of every field that it could not read.
const MAX_PASSES: usize = 200;

/// An entry's text with its safe fixes applied.
pub struct Fixed {
    pub text: String,
    /// How many fixes went into it.
    pub count: usize,
}

/// Rewrites each file under `root` that has a fixable finding, and returns the number of fixes.
///
/// The findings of one file must be next to each other, as they are when sorted.
/// `on_written` gets those of each file as soon as it is written.
pub fn apply_to_files(
    root: &Path,
    registry: &Registry,
    findings: &[Finding],
    options: Options,
    on_written: impl Fn(&[Finding]),
) -> Result<usize> {
    let mut count = 0;
    for of_one_file in findings.chunk_by(|a, b| a.path() == b.path()) {
        if let Some(entry) = registry.by_path(of_one_file[0].path())
            && let Some(fixed) = apply(&entry, of_one_file, &registry.policy, options)
        {
            let path = root.join(entry.path());
            let staged = files::Staged::new(&path, fixed.text.as_bytes())?;
            files::ensure_unchanged(&path, &entry.source.text)?;
            staged.commit()?;
            count += fixed.count;
            on_written(of_one_file);
        }
    }
    Ok(count)
}

/// Applies the fixes of an entry's findings, and then those that come to light, until none is left.
///
/// `None` if nothing could be fixed.
pub fn apply(
    entry: &Entry,
    findings: &[Finding],
    policy: &Policy,
    options: Options,
) -> Option<Fixed> {
    // The first pass counts even if the text stays the same: writing it back converts its encoding.
    let fixes = disjoint_fixes(findings);
    let mut current = with_fixes(entry, &fixes)?;
    let mut count = fixes.len();
    for _ in 1..MAX_PASSES {
        let findings = rules::entry(&current, policy, options);
        let fixes = disjoint_fixes(&findings);
        match with_fixes(&current, &fixes) {
            Some(next) if next.source.text != current.source.text => current = next,
            _ => break,
        }
        count += fixes.len();
    }
    Some(Fixed {
        text: current.source.text.clone(),
        count,
    })
}

/// The fixes in the order of the file. Of two that overlap, the later waits for another pass.
fn disjoint_fixes(findings: &[Finding]) -> Vec<&Fix> {
    let mut fixes: Vec<&Fix> = findings
        .iter()
        .filter_map(|finding| finding.fix.as_ref())
        .collect();
    fixes.sort_by_key(|fix| (fix.span.start, fix.span.end));
    fixes.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    fixes
}

/// The entry after one pass. `None` if there are no fixes, or if they would damage it.
fn with_fixes(entry: &Entry, fixes: &[&Fix]) -> Option<Entry> {
    if fixes.is_empty() {
        return None;
    }
    let file = &entry.source.text;
    let mut text = String::with_capacity(file.len());
    let mut copied = 0;
    for fix in fixes {
        text.push_str(&file[copied..fix.span.start]);
        text.push_str(&fix.replacement);
        copied = fix.span.end;
    }
    text.push_str(&file[copied..]);
    let fixed = entry.with_text(text);
    keeps_the_rest(entry, &fixed, fixes).then_some(fixed)
}

/// Whether no field has become unreadable, and every one that no fix touched says the same.
fn keeps_the_rest(old: &Entry, new: &Entry, fixes: &[&Fix]) -> bool {
    let old_pairs = old.front.root.pairs();
    let new_pairs = new.front.root.pairs();
    if old_pairs.is_empty() {
        return true;
    }
    let is_broken = |pair: &&Pair| matches!(pair.value.kind, Kind::Broken);
    let mut was_broken = old_pairs.iter().filter(is_broken);
    let mut broken = new_pairs.iter().filter(is_broken);
    let breaks_nothing = broken.all(|after| was_broken.any(|before| before.key == after.key));

    let mut untouched = old_pairs
        .iter()
        .filter(|pair| !is_touched(old, pair, fixes));
    let mut left = new_pairs.iter();
    let keeps_untouched = untouched.all(|before| {
        left.any(|after| {
            before.key == after.key && (is_broken(&before) || before.value.same_as(&after.value))
        })
    });
    breaks_nothing && keeps_untouched && !matches!(new.front.root.kind, Kind::Broken)
}

/// Whether a fix falls on one of the pair's lines.
fn is_touched(entry: &Entry, pair: &Pair, fixes: &[&Fix]) -> bool {
    let pair_end = pair.value.span.end.max(pair.key_span.end);
    let line_end = source::line_end(&entry.source.text, pair_end);
    let first = fixes.partition_point(|fix| fix.span.end < pair.key_span.start);
    fixes
        .get(first)
        .is_some_and(|fix| fix.span.start <= line_end)
}
