//! The index of symptoms, which finds the few that are worth comparing with a line.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

use super::table::{Table, Texts};
use crate::entry::{Entry, Field};
use crate::matcher::{Advice, Signature, Symptom};
use crate::registry::{EntryIndex, Registry};

const MAX_SYMPTOMS_AN_ENTRY: usize = 30;
/// How many of its rarest words a symptom is filed under. A line that lacks them all is hardly it.
const KEYS_A_SYMPTOM: usize = 3;

/// Every symptom of a registry, by its number.
#[derive(Archive, Deserialize, Serialize)]
pub struct SymptomIndex {
    /// For each word, the symptoms that are filed under it.
    pub by_key: Table,
    entries: Vec<u32>,
    texts: Texts,
    /// Each symptom's deciding words, with spaces between.
    deciding: Texts,
}

/// The symptoms by which an entry is recognised.
pub fn symptoms_of(entry: &Entry) -> Vec<Symptom> {
    let texts = entry
        .symptoms()
        .chain(entry.list(Field::Aliases))
        .take(MAX_SYMPTOMS_AN_ENTRY);
    let written = texts.filter(|text| !text.starts_with("TODO"));
    Symptom::all(written, &Advice::of([entry.root_cause(), entry.fix()]))
}

impl SymptomIndex {
    pub(super) fn new(registry: &Registry) -> Self {
        let by_entry: Vec<Vec<Symptom>> = registry
            .par_entries()
            .map(|entry| symptoms_of(&entry))
            .collect();
        let mut index = Self {
            by_key: file_under_rarest_keys(&by_entry.iter().flatten().collect::<Vec<_>>()),
            entries: Vec::new(),
            texts: Texts::default(),
            deciding: Texts::default(),
        };
        for (entry, symptoms) in (0..).zip(&by_entry) {
            for symptom in symptoms {
                index.entries.push(entry);
                index.texts.push(&symptom.text);
                index
                    .deciding
                    .push(&symptom.deciding_words().collect::<Vec<_>>().join(" "));
            }
        }
        index
    }

    /// The number of symptoms.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The symptoms that a line may be, in order.
    pub fn candidates(&self, line: &Signature) -> BTreeSet<usize> {
        line.keys()
            .flat_map(|key| self.by_key.get(key))
            .map(|&number| number as usize)
            .collect()
    }

    /// The entry that lists a symptom.
    pub fn entry(&self, number: usize) -> EntryIndex {
        EntryIndex(self.entries[number] as usize)
    }

    pub fn text(&self, number: usize) -> &str {
        self.texts.get(number)
    }

    /// A symptom's deciding words, with spaces between.
    pub fn deciding_words(&self, number: usize) -> &str {
        self.deciding.get(number)
    }

    /// A symptom, ready to compare.
    pub fn symptom(&self, number: usize) -> Symptom {
        Symptom::new(
            self.text(number),
            &Advice::naming(self.deciding_words(number).split(' ')),
        )
    }
}

fn file_under_rarest_keys(symptoms: &[&Symptom]) -> Table {
    let mut counts = FxHashMap::<&str, usize>::default();
    for key in symptoms.iter().flat_map(|symptom| symptom.keys()) {
        *counts.entry(key).or_default() += 1;
    }
    let mut filed = FxHashMap::<&str, Vec<u32>>::default();
    for (number, symptom) in (0..).zip(symptoms) {
        let by_rarity: BTreeSet<(usize, &str)> =
            symptom.keys().map(|key| (counts[key], key)).collect();
        for (_, key) in by_rarity.into_iter().take(KEYS_A_SYMPTOM) {
            filed.entry(key).or_default().push(number);
        }
    }
    Table::new(filed.into_iter().collect())
}
