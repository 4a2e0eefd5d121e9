//! The ranker's index, cut into files so that a browser fetches only what a query needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{File, Site};
use crate::entry::Status;
use crate::search::{self, Ranker, SCORING, tokens};
use crate::text;

const POSTINGS_A_FILE: usize = 8000;
const ENTRIES_A_FILE: usize = 32;

/// `search.js` computes the same.
fn file_of(term: &str, files: usize) -> usize {
    term.chars()
        .fold(0, |hash, c| (hash * 31 + c as usize) % 1_000_003)
        % files
}

pub(super) fn files(site: &Site) -> Vec<File<'_>> {
    let ranker = Arc::new(Ranker::lexical(site.registry.clone(), site.today));
    let (index, registry) = (&ranker.index, &site.registry);
    let term_files = index
        .terms
        .iter()
        .map(|term| term.postings.len())
        .sum::<usize>()
        / POSTINGS_A_FILE
        + 1;
    let mut members = vec![Vec::new(); term_files];
    index
        .terms
        .iter()
        .enumerate()
        .for_each(|(id, term)| members[file_of(&term.text, term_files)].push(id));
    let named = |ids: &[u32]| {
        ids.iter()
            .map(|&id| &index.terms[id as usize])
            .map(|term| json!([term.text, term.rarity]))
            .collect::<Value>()
    };
    let settings = json!({
        "version": 1,
        "scoring": SCORING,
        "stop_words": tokens::STOP_WORDS,
        "patterns": {"frame": tokens::FRAME, "python_frame": tokens::PYTHON_FRAME, "colour": tokens::COLOUR},
        "term_files": term_files,
        "entries_a_file": ENTRIES_A_FILE,
        "categories": index.categories.iter().map(|(entries, name)| json!([entries.start, entries.end, named(name)])).collect::<Value>(),
        "standing": ranker.standing.iter().map(|standing| (standing * 100.0).round() as u8).collect::<Value>(),
        "live": (0..registry.entries.len()).filter(|&entry| registry.live(entry) != entry).map(|entry| (entry, registry.live(entry))).collect::<BTreeMap<_, _>>(),
    });
    let mut files = vec![File::fixed("search/settings.json", settings.to_string())];
    for (number, ids) in members.into_iter().enumerate() {
        let ranker = ranker.clone();
        files.push(File::new(
            format!("search/terms-{number}.json"),
            move || {
                let term = |&id: &usize| {
                    let term = &ranker.index.terms[id];
                    let postings: Vec<u32> = term
                        .postings
                        .iter()
                        .flat_map(|&(entry, impact)| [entry, (impact * 100.0).round() as u32])
                        .collect();
                    (&term.text, (term.rarity, postings))
                };
                Ok(serde_json::to_string(
                    &ids.iter().map(term).collect::<BTreeMap<_, _>>(),
                )?)
            },
        ));
    }
    for first in (0..registry.entries.len()).step_by(ENTRIES_A_FILE) {
        let (ranker, entries) = (
            ranker.clone(),
            first..registry.entries.len().min(first + ENTRIES_A_FILE),
        );
        files.push(File::new(
            format!("search/entries-{}.json", first / ENTRIES_A_FILE),
            move || {
                Ok(entries
                    .clone()
                    .map(|entry| record(site, &ranker, entry))
                    .collect::<Value>()
                    .to_string())
            },
        ));
    }
    files
}

fn record(site: &Site, ranker: &Ranker, index: usize) -> Value {
    let entry = &site.registry.entries[index];
    let term = |&(id, parts): &(u32, u8)| {
        let term = &ranker.index.terms[id as usize];
        json!([
            term.text,
            (f64::from(term.rarity) / f64::from(parts) * 1e5).round() / 1e5
        ])
    };
    let phrases = search::phrases(entry)
        .zip(&ranker.index.phrases[index])
        .map(|(phrase, terms)| {
            json!([
                text::shorten(phrase, 140),
                terms.iter().map(term).collect::<Value>()
            ])
        });
    json!({
        "id": entry.id(),
        "title": text::shorten(entry.title(), 200),
        "unsafe": entry.is_unsafe(),
        "withdrawn": matches!(entry.status(), Status::Retired | Status::Superseded),
        "standing": crate::view::legacy::standing(&site.registry, index, site.today),
        "phrases": phrases.collect::<Value>(),
    })
}
