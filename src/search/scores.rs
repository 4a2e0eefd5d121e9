//! Scoring every entry of an index for a query, and picking the hits.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::hit::{Closest, Hit};
use super::index::{Index, Posting, rarity};
use super::query::{Query, SCORING, Term};
use super::tokens;
use crate::matcher::{self, Line, Role, Symptom, Verdict};
use crate::registry::EntryIndex;

/// A symptom of which a line repeats less than this is not worth a word of explanation.
const MIN_EXPLAINED_SHARE: f64 = 0.5;
const MAX_LISTED_TERMS: usize = 6;

/// How well each entry answers a query.
pub(super) struct Scores<'a> {
    index: &'a Index,
    query: &'a Query,
    pub by_entry: Vec<f64>,
    /// For the entries that had a symptom compared, the one that came closest.
    matches: FxHashMap<EntryIndex, Match<'a>>,
}

/// One symptom beside one line.
pub(super) struct Match<'a> {
    symptom: usize,
    line: &'a Line,
    verdict: Verdict,
    share: f64,
    /// What it adds to its entry's score.
    credit: f64,
}

impl<'a> Scores<'a> {
    /// Scores by words and by symptoms.
    pub(super) fn new(index: &'a Index, query: &'a Query) -> Self {
        let mut scores = Self {
            index,
            query,
            by_entry: vec![0.0; index.len()],
            matches: FxHashMap::default(),
        };
        scores.score_words();
        scores.compare_symptoms();
        for (entry, found) in &scores.matches {
            scores.by_entry[entry.0] += found.credit;
        }
        scores.favour_named_categories();
        scores
    }

    /// Whether some entry is the same error.
    #[cfg(feature = "semantic")]
    pub(super) fn has_match(&self) -> bool {
        self.matches.values().any(Match::is_same)
    }

    /// The best hits, one for each supersession chain. Strong ones come before any guess.
    pub(super) fn hits(&self, admits: impl Fn(EntryIndex) -> bool, limit: usize) -> Vec<Hit> {
        let mut ranked = Vec::new();
        for (position, score) in self.by_entry.iter().enumerate() {
            let entry = EntryIndex(position);
            let is_strong = self.is_strong(entry);
            if (*score > 0.0 || is_strong) && admits(self.index.live(entry)) {
                ranked.push((
                    is_strong,
                    score * f64::from(self.index.standing(entry)) / 100.0,
                    entry,
                ));
            }
        }
        // Of entries that are the very error, a team's own comes before a public one.
        let tier = |is_strong: bool, entry| {
            if is_strong {
                self.index.rank(self.index.live(entry))
            } else {
                usize::MAX
            }
        };
        ranked.sort_unstable_by(|a, b| {
            let by_tier = tier(a.0, a.2).cmp(&tier(b.0, b.2));
            by_tier.then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2))
        });

        let mut chains = FxHashSet::default();
        let distinct = ranked
            .into_iter()
            .filter(|&(_, _, entry)| chains.insert(self.index.live(entry)));
        let mut hits: Vec<Hit> = distinct
            .take(limit)
            .map(|(_, score, entry)| self.hit(entry, score))
            .collect();
        // A program may sort by score, which must not put a guess before a match.
        let mut least = 0.0;
        for hit in hits.iter_mut().rev() {
            hit.score = hit.score.max(least);
            least = hit.score;
        }
        hits
    }

    fn score_words(&mut self) {
        for term in &self.query.terms {
            let postings = self.index.words.get(&term.text);
            let weight = term.weight() * rarity(postings.len(), self.index.len());
            for posting in postings.iter().copied().map(Posting::unpack) {
                self.by_entry[posting.entry.0] += weight * f64::from(posting.impact) / 100.0;
            }
        }
    }

    fn compare_symptoms(&mut self) {
        let mut symptoms = FxHashMap::<usize, Symptom>::default();
        for line in self.query.lines_to_compare() {
            for number in self.index.symptoms.candidates(&line.signature) {
                let symptom = symptoms
                    .entry(number)
                    .or_insert_with(|| self.index.symptoms.symptom(number));
                let found = Match::new(number, symptom, line);
                let entry = self.index.symptoms.entry(number);
                if self
                    .matches
                    .get(&entry)
                    .is_none_or(|best| found.order(best).is_gt())
                {
                    self.matches.insert(entry, found);
                }
            }
        }
    }

    fn favour_named_categories(&mut self) {
        let asked: FxHashSet<&str> = self
            .query
            .terms
            .iter()
            .map(|term| term.text.as_str())
            .collect();
        for category in &self.index.categories {
            let mut named = 0.0;
            let mut total = 0.0;
            for term in tokens::terms_of_text(&category.name) {
                let rarity = rarity(self.index.words.get(&term).len(), self.index.len());
                total += rarity;
                if asked.contains(term.as_str()) {
                    named += rarity;
                }
            }
            if named > 0.0 {
                for entry in category.entries.clone() {
                    self.by_entry[entry as usize] *= 1.0 + SCORING.category * named / total;
                }
            }
        }
    }

    /// An entry that has been withdrawn answers nothing, whatever its symptoms.
    fn is_strong(&self, entry: EntryIndex) -> bool {
        self.matches.get(&entry).is_some_and(Match::is_same) && !self.index.is_withdrawn(entry)
    }

    fn hit(&self, matched: EntryIndex, score: f64) -> Hit {
        let entry = self.index.live(matched);
        let close = self
            .matches
            .get(&matched)
            .filter(|found| found.is_same() || found.share >= MIN_EXPLAINED_SHARE);
        Hit {
            entry,
            via: (entry != matched).then_some(matched),
            score,
            is_strong: self.is_strong(matched),
            closest: close.map(|found| found.closest(self.index.symptoms.text(found.symptom))),
            terms: self.top_terms(matched),
        }
    }

    fn top_terms(&self, entry: EntryIndex) -> Vec<String> {
        let terms = self.query.terms.iter();
        let mut gains: Vec<(f64, &str)> = terms
            .filter_map(|term| Some((self.gain(term, entry)?, term.word.as_str())))
            .collect();
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = FxHashSet::default();
        let words = gains
            .into_iter()
            .map(|(_, word)| word)
            .filter(|word| seen.insert(word.to_lowercase()));
        words.take(MAX_LISTED_TERMS).map(str::to_owned).collect()
    }

    /// What a term gave an entry, if the entry has it.
    fn gain(&self, term: &Term, entry: EntryIndex) -> Option<f64> {
        let postings = self.index.words.get(&term.text);
        let position = postings
            .binary_search_by_key(&entry, |&number| Posting::unpack(number).entry)
            .ok()?;
        let impact = f64::from(Posting::unpack(postings[position]).impact);
        Some(term.weight() * rarity(postings.len(), self.index.len()) * impact)
    }
}

impl<'a> Match<'a> {
    pub(super) fn new(number: usize, symptom: &Symptom, line: &'a Line) -> Self {
        let comparison = matcher::compare(symptom, &line.signature);
        let mut credit = SCORING.fit * comparison.fit;
        if line.role != Role::Error {
            credit *= SCORING.unmarked_line;
        }
        Self {
            symptom: number,
            line,
            verdict: comparison.verdict,
            share: comparison.share,
            credit,
        }
    }

    /// The comparison, as a hit tells of it. `symptom` is the symptom's text.
    pub(super) fn closest(&self, symptom: &str) -> Closest {
        Closest {
            symptom: symptom.to_owned(),
            line_number: self.line.number,
            line: self.line.text.clone(),
            verdict: self.verdict.clone(),
        }
    }

    pub(super) fn is_same(&self) -> bool {
        self.verdict == Verdict::Same
    }

    pub(super) fn order(&self, other: &Self) -> Ordering {
        self.is_same()
            .cmp(&other.is_same())
            .then(self.credit.total_cmp(&other.credit))
    }
}
