//! Which entry answers a report.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::matched::Matched;
use crate::base::date::Date;
use crate::entry::{EntryId, Field, Status};
use crate::intake::{self, Fingerprint, Observation};
use crate::matcher::{Problem, Signature};
use crate::plan::draft::{FINGERPRINT_LINE, FRICTION_LINE};
use crate::registry::policy::config::Routing;
use crate::registry::{EntryIndex, EntryRef, Registry, version};
use crate::search::{Filter, Hit, Ranker};
use crate::view;

/// How many hits are looked at. Strong ones come first, and few errors have more.
const MAX_HITS: usize = 8;
/// A search takes a text of more lines for a log, and reads only those that are marked as errors.
const MAX_LINES: usize = 3;

/// A registry's entries, by their errors and by the fingerprints of the reports that they came from.
pub struct Known {
    registry: Arc<Registry>,
    today: Date,
    by_fingerprint: FxHashMap<String, Vec<EntryIndex>>,
    /// Built at the first search, which routing by fingerprint never makes.
    ranker: OnceLock<Ranker>,
}

/// An entry that is a report's problem.
pub struct Recognised<'r> {
    /// The entry that matched, which may have been superseded.
    pub entry: EntryRef<'r>,
    pub matched: Matched,
}

/// Why an entry that is a report's problem is no answer to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    Retired,
    /// The sender says that it is not their problem.
    Disputed,
    /// The report is of a version that the entry calls fixed.
    Regression,
}

impl Known {
    pub fn new(registry: Arc<Registry>, today: Date) -> Self {
        let mut by_fingerprint = FxHashMap::<String, Vec<EntryIndex>>::default();
        for entry in registry.entries().filter(|entry| is_from_report(*entry)) {
            for fingerprint in lines_after(entry, FINGERPRINT_LINE) {
                let fingerprint = fingerprint.trim().trim_matches('`').to_owned();
                by_fingerprint
                    .entry(fingerprint)
                    .or_default()
                    .push(entry.index());
            }
        }
        Self {
            registry,
            today,
            by_fingerprint,
            ranker: OnceLock::new(),
        }
    }

    /// The registry that the entries are of.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Builds the index now, so that the first report does not wait for it.
    pub fn prepare(&self) {
        if self.registry.policy.config.intake.routing == Routing::Error {
            self.ranker();
        }
    }

    /// The entry whose fix the sender should get, if there is one.
    pub fn answer(&self, report: &Observation) -> Option<Recognised<'_>> {
        let mut entries = self.recognise(report).into_iter();
        entries.find(|found| Doubt::of(found.entry, report).is_none())
    }

    /// Every entry that is the report's problem, best first, whether or not it answers it.
    pub(super) fn recognise(&self, report: &Observation) -> Vec<Recognised<'_>> {
        let by_words = routes_by_words(&self.registry, report);
        let mut found = Vec::new();
        if by_words {
            for hit in self.search(&report.symptoms) {
                found.extend(self.confirm(hit, report));
            }
            if found.is_empty() {
                found = self.recognise_in_context(report);
            }
        }
        let problem = report.problem();
        for entry in self.with_fingerprint(&report.fingerprint) {
            let is_contradicted = by_words
                && problems_of(entry)
                    .iter()
                    .all(|own| own.contradicts(&problem));
            if !is_contradicted {
                found.push(Recognised {
                    entry,
                    matched: Matched::fingerprint(),
                });
            }
        }
        found
    }

    /// The live entries that have an error so like these symptoms that a maintainer should compare them.
    pub fn close_to(&self, symptoms: &[String]) -> Vec<EntryRef<'_>> {
        let problem = Problem::new(symptoms.iter().map(String::as_str));
        let mut close = Vec::new();
        for hit in self.search(symptoms) {
            let entry = self.registry.get(hit.entry);
            let is_close = entry
                .symptoms()
                .any(|symptom| Problem::new([symptom]).is_close_to(&problem));
            if (hit.is_strong || is_close) && !entry.status().is_withdrawn() {
                close.push(entry);
            }
        }
        close
    }

    fn ranker(&self) -> &Ranker {
        self.ranker
            .get_or_init(|| Ranker::lexical(self.registry.clone(), self.today))
    }

    fn search(&self, symptoms: &[String]) -> Vec<Hit> {
        let ranker = self.ranker();
        // A search fails only for its size or its filter, and then finds nothing.
        let lines = &symptoms[..symptoms.len().min(MAX_LINES)];
        let hits = ranker.search(&lines.join("\n"), &Filter::default(), MAX_HITS);
        hits.unwrap_or_default()
    }

    /// The entries whose symptom is the report's error together with what its sender says around it,
    /// as in "JSONDecodeError when parsing tool call arguments".
    fn recognise_in_context(&self, report: &Observation) -> Vec<Recognised<'_>> {
        let Some(error) = report.symptoms.first() else {
            return Vec::new();
        };
        let texts = report.obstacles.iter().chain([&report.summary]);
        let mut lines = texts.flat_map(|text| text.lines());
        let Some(context) = lines.find(|line| line.contains(error.as_str()) && line != error)
        else {
            return Vec::new();
        };
        let error = Signature::of(error);
        let is_of_error = |symptom: &str| {
            let symptom = Signature::of(symptom);
            let mut words = symptom.telling_words();
            words.any(|word| error.telling_words().any(|own| own == word))
        };
        let mut hits = self.search(&[context.to_owned()]);
        hits.retain(|hit| {
            hit.closest
                .as_ref()
                .is_some_and(|closest| is_of_error(&closest.symptom))
        });
        let confirmed = hits.into_iter().filter_map(|hit| self.confirm(hit, report));
        confirmed.collect()
    }

    /// A wrong answer hides a report, so it takes more than a strong hit does.
    fn confirm(&self, hit: Hit, report: &Observation) -> Option<Recognised<'_>> {
        let closest = hit.closest.filter(|_| hit.is_strong)?;
        let entry = self.registry.get(hit.via.unwrap_or(hit.entry));
        let is_sure = if is_from_report(entry) {
            // Nobody chose these symptoms, so they may hold a line that any failure prints.
            let problem = report.problem();
            let is_one_of_several = closest.line_number == 1
                && Problem::new([closest.symptom.as_str()])
                    .same_as(&problem)
                    .is_some();
            Problem::new(entry.symptoms()).same_as(&problem).is_some()
                || (is_one_of_several && report.symptoms.len() == 1)
        } else {
            true
        };
        let mut matched = Matched::error(&closest.line, &closest.symptom);
        if view::reference(entry, self.today).is_none() {
            // The symptom may be the very text for which the entry is withheld.
            matched.symptom = None;
        }
        is_sure.then_some(Recognised { entry, matched })
    }

    /// A draft's id is derived from its fingerprint, so its entry is found even after its evidence
    /// was deleted.
    fn with_fingerprint(&self, fingerprint: &Fingerprint) -> Vec<EntryRef<'_>> {
        let indices = self
            .by_fingerprint
            .get(fingerprint.as_str())
            .into_iter()
            .flatten();
        let mut entries: Vec<EntryRef> = indices.map(|&index| self.registry.get(index)).collect();
        entries.extend(
            self.registry
                .by_id(&EntryId::derived_from(fingerprint.as_str())),
        );
        entries
    }
}

impl Doubt {
    /// What keeps the live end of this entry's chain from answering the report.
    pub(super) fn of(entry: EntryRef, report: &Observation) -> Option<Self> {
        let live = entry.live();
        let is_named = |name: &String| {
            live.registry()
                .find(name)
                .is_ok_and(|named| named.live() == live)
        };
        if live.status() == Status::Retired {
            Some(Self::Retired)
        } else if report.not_entries.iter().any(is_named) {
            Some(Self::Disputed)
        } else if version::is_at_least(&report.version, live.text(Field::FixedIn)) {
            Some(Self::Regression)
        } else {
            None
        }
    }
}

/// Whether a report's words have a say in where it goes.
pub(super) fn routes_by_words(registry: &Registry, report: &Observation) -> bool {
    registry.policy.config.intake.routing == Routing::Error && !report.is_fingerprint_exact
}

fn is_from_report(entry: EntryRef) -> bool {
    // Searching a whole body is quicker than splitting it into lines.
    entry.body().contains(FINGERPRINT_LINE)
}

/// An entry's problem by its symptoms, and by the words of its report, which an editor leaves alone.
fn problems_of(entry: EntryRef) -> Vec<Problem> {
    let mut obstacles = Vec::new();
    for friction in lines_after(entry, FRICTION_LINE) {
        obstacles.extend(
            friction
                .split_once(". ")
                .map(|(_, words)| words.replace('\\', "")),
        );
    }
    let mut problems = vec![Problem::new(entry.symptoms())];
    if !obstacles.is_empty() {
        problems.push(Problem::new(
            intake::find_symptoms(&obstacles, &[])
                .iter()
                .map(String::as_str),
        ));
    }
    problems
}

fn lines_after<'r>(entry: EntryRef<'r>, start: &'r str) -> impl Iterator<Item = &'r str> {
    entry
        .entry()
        .body()
        .lines()
        .filter_map(move |line| line.strip_prefix(start))
}
