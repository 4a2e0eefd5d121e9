//! The ranker's index, cut into files so that a browser fetches only what a query needs.
//!
//! Only `templates/site/search.js` reads them. An entry goes by its position in the catalog, and
//! what occurs many times is an array rather than an object, to keep the files small.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::assets;
use super::catalog::{self, Catalog};
use super::evidence::Evidence;
use super::file::File;
use super::ledger::short_digest;
use crate::base::date::Date;
use crate::entry::EntryId;
use crate::matcher::{self, GRAMMAR, Grammar};
use crate::registry::EntryIndex;
use crate::search::index::{Index, SymptomIndex, Table, rarity};
use crate::search::{SCORING, Scoring, tokens};
use crate::text;
use crate::view::{EntryView, Notice};

const VERSION: u32 = 3;
const NUMBERS_PER_FILE: usize = 8000;
const ENTRIES_PER_FILE: usize = 32;
const SYMPTOMS_PER_FILE: usize = 512;
const MAX_TITLE_LENGTH: usize = 200;
const MAX_SYMPTOM_LENGTH: usize = 140;

/// `settings.json`, which every search needs.
#[derive(Serialize)]
struct SearchSettings<'a> {
    version: u32,
    signature_version: u32,
    scoring: Scoring,
    grammar: Grammar,
    stop_words: &'static [&'static str],
    term_files: usize,
    key_files: usize,
    symptom_files: usize,
    entries_per_file: usize,
    symptoms_per_file: usize,
    categories: Vec<Category<'a>>,
    /// For each entry, the percentage of its score that its state leaves it.
    standing: Vec<u8>,
    /// For each superseded entry, the one to show instead.
    live: BTreeMap<usize, usize>,
    /// The entries for which there is no advice to show any more.
    withdrawn: Vec<usize>,
}

#[derive(Serialize)]
struct Category<'a> {
    entries: &'a Range<u32>,
    /// The terms of its name, each with its rarity.
    terms: Vec<(String, f64)>,
}

/// An item of `entries-N.json`: what it takes to show an entry as a hit.
#[derive(Serialize)]
struct EntryRecord<'a> {
    id: &'a EntryId,
    title: String,
    #[serde(rename = "unsafe")]
    is_unsafe: bool,
    standing: Option<Notice>,
    symptom: String,
    evidence: Evidence,
}

/// An item of `symptoms-N.json`: a symptom's entry, its text and its deciding words.
#[derive(Serialize)]
struct SymptomRecord<'a>(usize, &'a str, &'a str);

/// A file's name in the data's folder, without its extension, and its text.
type Document = (String, String);

/// The data's folder, and the files in it.
///
/// The folder is named by a digest of the data and the scripts. A page that was loaded before a
/// new build therefore finds the files that it knows, or none.
pub(super) fn files<'a>(catalog: &Catalog) -> Result<(String, Vec<File<'a>>)> {
    let documents = documents(catalog)?;
    let digests: String = documents
        .par_iter()
        .map(|(_, text)| short_digest(text))
        .collect();
    let folder = format!(
        "search/{}",
        short_digest(digests + assets::VERSION.as_str())
    );
    let files = documents
        .into_iter()
        .map(|(name, text)| File::with_text(format!("{folder}/{name}.json"), text))
        .collect();
    Ok((folder, files))
}

/// The settings, the two tables, the symptoms and the entries.
fn documents(catalog: &Catalog) -> Result<Vec<Document>> {
    let today = catalog.settings.today;
    // An index holds the words of whatever it was made from, so it never sees a withheld entry.
    let index = Index::new(&catalog.published_registry(), today);
    let term_files = table_files("terms", &index.words)?;
    let key_files = table_files("keys", &index.symptoms.by_key)?;
    let settings = settings(catalog, &index, term_files.len(), key_files.len());

    let mut files = vec![("settings".to_owned(), serde_json::to_string(&settings)?)];
    files.extend(term_files);
    files.extend(key_files);
    for number in 0..settings.symptom_files {
        let text = symptoms_text(&index.symptoms, number * SYMPTOMS_PER_FILE)?;
        files.push((format!("symptoms-{number}"), text));
    }
    let chunks = catalog.entries.par_chunks(ENTRIES_PER_FILE).enumerate();
    let entry_files = chunks
        .map(|(number, entries)| Ok((format!("entries-{number}"), entries_text(entries, today)?)));
    files.extend(entry_files.collect::<Result<Vec<_>>>()?);
    Ok(files)
}

fn settings<'a>(
    catalog: &Catalog,
    index: &'a Index,
    term_files: usize,
    key_files: usize,
) -> SearchSettings<'a> {
    let mut settings = SearchSettings {
        version: VERSION,
        signature_version: matcher::VERSION,
        scoring: SCORING,
        grammar: GRAMMAR,
        stop_words: tokens::STOP_WORDS,
        term_files,
        key_files,
        symptom_files: index.symptoms.len().div_ceil(SYMPTOMS_PER_FILE),
        entries_per_file: ENTRIES_PER_FILE,
        symptoms_per_file: SYMPTOMS_PER_FILE,
        categories: categories(index),
        standing: Vec::new(),
        live: BTreeMap::new(),
        withdrawn: Vec::new(),
    };
    for (position, entry) in catalog.entries.iter().enumerate() {
        // The index's own chains break at a withheld entry, and the catalog's go on past it.
        let shown = catalog.position(entry.live()).unwrap_or(position);
        settings.standing.push(index.standing(EntryIndex(shown)));
        if shown != position {
            settings.live.insert(position, shown);
        }
        if index.is_withdrawn(EntryIndex(shown)) {
            settings.withdrawn.push(position);
        }
    }
    settings
}

fn categories(index: &Index) -> Vec<Category<'_>> {
    let mut categories = Vec::new();
    for category in &index.categories {
        let mut terms = Vec::new();
        for term in tokens::terms_of_text(&category.name) {
            let rarity = rarity(index.words.get(&term).len(), index.len());
            terms.push((term, rarity));
        }
        categories.push(Category {
            entries: &category.entries,
            terms,
        });
    }
    categories
}

/// A table as `NAME-N.json`, each an object with the rows whose keys hash to its number.
fn table_files(name: &str, table: &Table) -> Result<Vec<Document>> {
    let numbers: usize = table.rows().map(|(_, numbers)| numbers.len()).sum();
    let count = numbers / NUMBERS_PER_FILE + 1;
    let mut shards = vec![BTreeMap::new(); count];
    for (key, numbers) in table.rows() {
        shards[hash(key) % count].insert(key, numbers);
    }
    let mut files = Vec::new();
    for (number, rows) in shards.iter().enumerate() {
        files.push((format!("{name}-{number}"), serde_json::to_string(rows)?));
    }
    Ok(files)
}

/// The number that decides which file has a key. `search.js` computes the same.
fn hash(key: &str) -> usize {
    key.chars()
        .fold(0, |hash, c| (hash * 31 + c as usize) % 1_000_003)
}

fn symptoms_text(symptoms: &SymptomIndex, first: usize) -> Result<String> {
    let numbers = (first..symptoms.len()).take(SYMPTOMS_PER_FILE);
    let records = numbers.map(|number| {
        SymptomRecord(
            symptoms.entry(number).0,
            symptoms.text(number),
            symptoms.deciding_words(number),
        )
    });
    Ok(serde_json::to_string(&records.collect::<Vec<_>>())?)
}

fn entries_text(entries: &[EntryView], today: Date) -> Result<String> {
    let records = entries.iter().map(|entry| EntryRecord {
        id: entry.id(),
        title: text::shorten(entry.title(), MAX_TITLE_LENGTH),
        is_unsafe: entry.is_unsafe(),
        standing: catalog::standing(entry),
        evidence: Evidence::of(entry, today),
        symptom: text::shorten(
            entry.symptoms().next().unwrap_or_default(),
            MAX_SYMPTOM_LENGTH,
        ),
    });
    Ok(serde_json::to_string(&records.collect::<Vec<_>>())?)
}
