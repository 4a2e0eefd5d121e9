//! Symptoms that the matcher cannot use well: whole output, too few words, or another entry's error.

use std::hash::Hasher;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};

use super::identity::is_copy;
use crate::check::subject::{IsNew, Subject};
use crate::entry::edit::Edit;
use crate::entry::yaml::{Node, Style};
use crate::entry::{Entry, Field, output_section};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::matcher::{self, Advice, Signature, Symptom, Verdict};
use crate::registry::{EntryRef, Registry};
use crate::text::quote;

/// How many symptoms are filed under one word. It bounds the work when many say the same.
const MAX_FILED_UNDER_A_KEY: usize = 8;

/// Room for this many words saves growing the list for most symptoms.
const USUAL_KEYS: usize = 8;

/// One symptom of a live entry.
struct Listed<'r> {
    entry: EntryRef<'r>,
    node: &'r Node,
    text: &'r str,
    /// The hashes of its fixed words, without case.
    keys: Vec<u64>,
    mask: Mask,
}

/// One bit for each key, which tells at a glance that two symptoms have little in common.
#[derive(Clone, Copy)]
struct Mask {
    bits: u128,
    count: u32,
}

/// Symptoms under a key of theirs, each beside its mask so that most need not be looked at.
type Filed<'a, 'r> = FxHashMap<u64, Vec<(Mask, &'a Listed<'r>)>>;

/// A symptom that is a whole traceback or log.
pub(super) fn whole_output(subject: &mut Subject) {
    let mut has_fix = false;
    for node in subject.items(Field::Symptoms) {
        let output = node.text().unwrap_or_default();
        let Some(lines) = matcher::error_lines(output) else {
            continue;
        };
        let message = format!(
            "this symptom is whole output, in which the error is {}",
            quote(&lines[0])
        );
        let help = "list only the error's lines, and put the rest in the body";
        let mut finding = subject.finding(Rule::SymptomOutput, node.span.clone(), message, help);
        // A fix rewrites the file, so the next one waits for another pass.
        if !has_fix && let Some(text) = with_output_in_body(subject.entry, output, lines) {
            finding = finding.fixed_by(0..subject.entry.source.text.len(), text);
            has_fix = true;
        }
        subject.findings.push(finding);
    }
}

/// Symptoms that are too general, and those that are the same error as another entry's.
/// They share a pass, since most of the work is reading each symptom.
pub(super) fn general_or_shared(registry: &Registry, is_new: IsNew) -> Vec<Finding> {
    let live = registry
        .par_entries()
        .filter(|entry| !entry.status().is_withdrawn());
    let symptoms: Vec<Listed> = live.flat_map_iter(listed_symptoms).collect();
    let mut findings: Vec<Finding> = symptoms.par_iter().filter_map(too_general).collect();

    let filed = file_under_rarest_key(&symptoms);
    let pairs = symptoms
        .par_iter()
        .filter_map(|symptom| Some((symptom, twin(symptom, &filed)?)));
    let mut reported = Vec::new();
    for (symptom, other) in pairs.collect::<Vec<_>>() {
        // Each finds the other, and the new or else the later one gets the finding, once.
        let is_blamed = (is_new(symptom.entry), symptom.entry.index())
            > (is_new(other.entry), other.entry.index());
        if is_blamed && reported.last() != Some(&(symptom.entry, other.entry)) {
            reported.push((symptom.entry, other.entry));
            let message = format!(
                "this is the same error as {} in {}",
                quote(other.text),
                other.entry.path()
            );
            let help = "if it is the same trap, add to that entry or supersede it; if not, add the words that tell the two apart";
            findings.push(symptom.finding(Rule::SymptomShared, message, help));
        }
    }
    findings
}

fn with_output_in_body(entry: &Entry, output: &str, lines: Vec<String>) -> Option<String> {
    let mut edits = Vec::new();
    for line in lines {
        if !entry.symptoms().any(|symptom| symptom == line) {
            edits.push(Edit::add(Field::Symptoms, line));
        }
    }
    edits.push(Edit::remove(Field::Symptoms, output));
    edits.push(Edit::Section(output_section(output)));
    Some(entry.apply(&edits).ok()?.source.text.clone())
}

fn listed_symptoms(entry: EntryRef<'_>) -> impl Iterator<Item = Listed<'_>> {
    let nodes = entry
        .entry()
        .node(Field::Symptoms)
        .map(Node::items)
        .unwrap_or_default();
    nodes.iter().filter_map(move |node| {
        let text = node.text()?;
        // Other rules report what is empty, unfinished, cut short by a `#`, or whole output.
        let is_cut = entry.source.text[node.span.end..].starts_with(" #")
            && node.style() == Some(Style::Plain);
        if text.trim().is_empty()
            || text.starts_with("TODO")
            || is_cut
            || matcher::error_lines(text).is_some()
        {
            return None;
        }
        let mut keys = Vec::with_capacity(USUAL_KEYS);
        keys.extend(matcher::fixed_words(text).map(hash_without_case));

        Some(Listed {
            entry,
            node,
            text,
            mask: Mask::of(&keys),
            keys,
        })
    })
}

fn hash_without_case(word: &str) -> u64 {
    let mut hasher = FxHasher::default();
    for byte in word.bytes() {
        hasher.write_u8(byte.to_ascii_lowercase());
    }
    hasher.finish()
}

fn too_general(listed: &Listed) -> Option<Finding> {
    if matcher::is_plainly_specific(listed.text) {
        return None;
    }
    let symptom = listed.with_advice();
    let message = if symptom.is_bare_class() {
        "this symptom is only an exception's class, so every error of that class gets this fix"
    } else if symptom.is_too_general() {
        "this symptom is too general to identify an error, so it never matches"
    } else {
        return None;
    };
    Some(listed.finding(
        Rule::SymptomGeneral,
        message,
        "paste the whole line, with the message that says what failed",
    ))
}

fn file_under_rarest_key<'a, 'r>(symptoms: &'a [Listed<'r>]) -> Filed<'a, 'r> {
    let mut counts = FxHashMap::<u64, usize>::default();
    for key in symptoms.iter().flat_map(|symptom| &symptom.keys) {
        *counts.entry(*key).or_default() += 1;
    }
    let mut filed = Filed::default();
    for symptom in symptoms {
        // A word that no other symptom has cannot lead to a twin.
        let counted = symptom.keys.iter().map(|key| (key, counts[key]));
        let shared = counted.filter(|&(_, count)| count > 1);
        if let Some((rarest, _)) = shared.min_by_key(|&(_, count)| count) {
            let list = filed.entry(*rarest).or_default();
            if list.len() < MAX_FILED_UNDER_A_KEY {
                list.push((symptom.mask, symptom));
            }
        }
    }
    filed
}

/// The first symptom of another entry that is the same error, whichever of the two is searched for.
fn twin<'a, 'r>(symptom: &Listed, filed: &Filed<'a, 'r>) -> Option<&'a Listed<'r>> {
    let candidates = symptom
        .keys
        .iter()
        .filter_map(|key| filed.get(key))
        .flatten();
    let mut others = candidates
        .filter(|(mask, _)| symptom.mask.shares_most(*mask))
        .map(|&(_, other)| other);
    others.find(|other| {
        symptom.shares_most(other)
            && !is_copy(&symptom.entry, &other.entry)
            && other.matches(symptom.text)
            && symptom.matches(other.text)
    })
}

impl Mask {
    fn of(keys: &[u64]) -> Self {
        let bits: u128 = keys.iter().fold(0, |bits, key| bits | 1 << (key % 128));
        Self {
            bits,
            count: bits.count_ones(),
        }
    }

    /// A quick test that spares nearly all pairs the comparison.
    fn shares_most(self, other: Self) -> bool {
        2 * (self.bits & other.bits).count_ones() > self.count.max(other.count)
    }
}

impl Listed<'_> {
    /// Whether most of the words are the same, which the masks can only suggest.
    fn shares_most(&self, other: &Self) -> bool {
        let shared = self.keys.iter().filter(|key| other.keys.contains(key));
        2 * shared.count() > self.keys.len().max(other.keys.len())
    }

    fn with_advice(&self) -> Symptom {
        Symptom::new(
            self.text,
            &Advice::of([self.entry.root_cause(), self.entry.fix()]),
        )
    }

    fn matches(&self, line: &str) -> bool {
        matcher::compare(&self.with_advice(), &Signature::of(line)).verdict == Verdict::Same
    }

    fn finding(&self, rule: Rule, message: impl AsRef<str>, help: &str) -> Finding {
        Finding::new(
            rule,
            &self.entry.source,
            self.node.span.clone(),
            message,
            help,
        )
    }
}
