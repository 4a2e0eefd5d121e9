//! The ranker's index, cut into files so that a browser fetches only what a query needs.
//!
//! Only `templates/site/search.js` reads them. An entry goes by its position in the catalog, and
//! what occurs many times is an array rather than an object, to keep the files small.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::catalog::{self, Catalog};
use super::file::File;
use crate::entry::EntryId;
use crate::search::{self, Index, Ranker, SCORING, Scoring, tokens};
use crate::text;
use crate::view::{EntryView, Notice};

const VERSION: u32 = 1;
const POSTINGS_PER_FILE: usize = 8000;
const ENTRIES_PER_FILE: usize = 32;
const MAX_TITLE_LENGTH: usize = 200;
const MAX_PHRASE_LENGTH: usize = 140;

/// `search/settings.json`, which every search needs.
#[derive(Serialize)]
struct SearchSettings<'a> {
    version: u32,
    scoring: Scoring,
    stop_words: &'static str,
    patterns: Patterns,
    term_files: usize,
    #[serde(rename = "entries_a_file")]
    entries_per_file: usize,
    categories: Vec<Category<'a>>,
    /// For each entry, the percentage of its score that its state leaves it.
    standing: Vec<u8>,
    /// For each superseded entry, the one to show instead.
    live: BTreeMap<usize, usize>,
}

#[derive(Serialize)]
struct Patterns {
    frame: &'static str,
    python_frame: &'static str,
    colour: &'static str,
}

/// A category's first entry, the entry after its last, and the terms of its name.
#[derive(Serialize)]
struct Category<'a>(usize, usize, Vec<WeightedTerm<'a>>);

/// A term, and what it counts for.
#[derive(Serialize)]
struct WeightedTerm<'a>(&'a str, f64);

/// A value of `search/terms-N.json`: a term's rarity, then each entry that has the term followed
/// by the term's weight there in hundredths.
#[derive(Serialize)]
struct TermRecord(f32, Vec<u32>);

/// An item of `search/entries-N.json`: what it takes to judge an entry as a hit, and to show it.
#[derive(Serialize)]
struct EntryRecord<'a> {
    id: &'a EntryId,
    title: String,
    #[serde(rename = "unsafe")]
    is_unsafe: bool,
    withdrawn: bool,
    standing: Option<Notice>,
    phrases: Vec<Phrase<'a>>,
}

/// What a query may repeat word for word, and its terms.
#[derive(Serialize)]
struct Phrase<'a>(String, Vec<WeightedTerm<'a>>);

/// The settings, the terms and the entries.
pub(super) fn files<'a>(catalog: &'a Catalog) -> Result<Vec<File<'a>>> {
    // An index holds the words of whatever it was made from, so it never sees a withheld entry.
    let ranker = Ranker::lexical(catalog.published_registry(), catalog.settings.today);
    let ranker = Arc::new(ranker);
    let terms_by_file = terms_by_file(&ranker.index);

    // A JSON value widens each `f32` exactly, so the browser gets the very numbers that we use.
    let settings = serde_json::to_value(settings(catalog, &ranker, terms_by_file.len()))?;
    let mut files = vec![File::with_text(
        "search/settings.json",
        settings.to_string(),
    )];
    for (number, terms) in terms_by_file.into_iter().enumerate() {
        let ranker = ranker.clone();
        let make = move || terms_text(&ranker.index, &terms);
        files.push(File::lazy(format!("search/terms-{number}.json"), make));
    }
    for (number, entries) in catalog.entries.chunks(ENTRIES_PER_FILE).enumerate() {
        let ranker = ranker.clone();
        let make = move || entries_text(&ranker.index, entries, number * ENTRIES_PER_FILE);
        files.push(File::lazy(format!("search/entries-{number}.json"), make));
    }
    Ok(files)
}

fn settings<'a>(catalog: &Catalog, ranker: &'a Ranker, term_files: usize) -> SearchSettings<'a> {
    let mut standing = Vec::new();
    let mut live = BTreeMap::new();
    for (position, entry) in catalog.entries.iter().enumerate() {
        // The ranker's own chains break at a withheld entry, and the catalog's go on past it.
        let shown = catalog.position(entry.live()).unwrap_or(position);
        standing.push((ranker.standing[shown] * 100.0).round() as u8);
        if shown != position {
            live.insert(position, shown);
        }
    }
    SearchSettings {
        version: VERSION,
        scoring: SCORING,
        stop_words: tokens::STOP_WORDS,
        patterns: Patterns {
            frame: tokens::FRAME,
            python_frame: tokens::PYTHON_FRAME,
            colour: tokens::COLOUR,
        },
        term_files,
        entries_per_file: ENTRIES_PER_FILE,
        categories: categories(&ranker.index),
        standing,
        live,
    }
}

fn categories(index: &Index) -> Vec<Category<'_>> {
    let mut categories = Vec::new();
    for (entries, name) in &index.categories {
        let terms = name.iter().map(|&id| &index.terms[id as usize]);
        let terms = terms.map(|term| WeightedTerm(&term.text, term.rarity.into()));
        categories.push(Category(entries.start, entries.end, terms.collect()));
    }
    categories
}

/// For each file of terms, the positions of its terms in the index.
fn terms_by_file(index: &Index) -> Vec<Vec<usize>> {
    let postings: usize = index.terms.iter().map(|term| term.postings.len()).sum();
    let file_count = postings / POSTINGS_PER_FILE + 1;
    let mut files = vec![Vec::new(); file_count];
    for (position, term) in index.terms.iter().enumerate() {
        files[hash(&term.text) % file_count].push(position);
    }
    files
}

/// The number that decides which file has a term. `search.js` computes the same.
fn hash(term: &str) -> usize {
    term.chars()
        .fold(0, |hash, c| (hash * 31 + c as usize) % 1_000_003)
}

fn terms_text(index: &Index, positions: &[usize]) -> Result<String> {
    let mut records = BTreeMap::new();
    for &position in positions {
        let term = &index.terms[position];
        let mut postings = Vec::new();
        for &(entry, weight) in &term.postings {
            postings.extend([entry, (weight * 100.0).round() as u32]);
        }
        records.insert(&term.text, TermRecord(term.rarity, postings));
    }
    Ok(serde_json::to_string(&records)?)
}

/// The records of `entries`, of which the first has the position `first`.
fn entries_text(index: &Index, entries: &[EntryView], first: usize) -> Result<String> {
    let mut records = Vec::new();
    for (position, entry) in (first..).zip(entries) {
        records.push(EntryRecord {
            id: entry.id(),
            title: text::shorten(entry.title(), MAX_TITLE_LENGTH),
            is_unsafe: entry.is_unsafe(),
            withdrawn: entry.status().is_withdrawn(),
            standing: catalog::standing(entry),
            phrases: phrases(index, entry, position),
        });
    }
    Ok(serde_json::to_string(&records)?)
}

fn phrases<'a>(index: &'a Index, entry: &EntryView, position: usize) -> Vec<Phrase<'a>> {
    let mut phrases = Vec::new();
    for (phrase, terms) in search::phrases(entry).zip(&index.phrases[position]) {
        let mut weighted = Vec::new();
        for &(id, terms_in_word) in terms {
            let term = &index.terms[id as usize];
            let weight = f64::from(term.rarity) / f64::from(terms_in_word);
            weighted.push(WeightedTerm(&term.text, (weight * 1e5).round() / 1e5));
        }
        phrases.push(Phrase(text::shorten(phrase, MAX_PHRASE_LENGTH), weighted));
    }
    phrases
}
