//! A search's hits as a reader gets them.

use serde::Serialize;

use super::entry::EntryView;
use super::notice::Notice;
use super::withheld::Withheld;
use crate::base::date::Date;
use crate::entry::{EntryId, EntryPath, Reference, SandboxRun, Status};
use crate::matcher::Verdict;
use crate::registry::Registry;
use crate::search::Hit;

/// What a search found, best first, with the entries that may not be shown set apart.
pub struct Answer<'r> {
    pub hits: Vec<HitView<'r>>,
    pub withheld: Vec<WithheldHit>,
}

/// What an answer comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// An entry that may be shown is a strong match.
    Known,
    /// Only a withheld entry is a strong match. Any hits are guesses.
    KnownButWithheld,
    /// Nothing matches, and the hits are guesses.
    Guesses,
    /// Nothing matches, and there is nothing to guess from.
    Nothing,
}

/// Whether a hit is the error that was asked about, or only resembles it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    Strong,
    Weak,
}

/// A hit whose entry may be shown.
pub struct HitView<'r> {
    /// The entry to read, at the live end of the one that matched.
    pub entry: EntryView<'r>,
    /// The superseded entry that matched, if it was one.
    pub replaced: Option<Result<EntryView<'r>, Withheld>>,
    pub score: f64,
    pub confidence: Confidence,
    pub matched: Matched,
}

/// A hit whose entry may not be shown.
pub struct WithheldHit {
    pub entry: Withheld,
    pub confidence: Confidence,
}

/// Why an entry was found.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Matched {
    /// The symptom that the query repeats.
    pub symptom: Option<String>,
    /// The line of the query that is that symptom or, for a guess, that came close to one.
    pub line: Option<MatchedLine>,
    /// What the matcher made of that line, as a clause.
    pub reason: Option<String>,
    /// The query's words that counted most.
    pub terms: Vec<String>,
}

/// A line of the query, without escapes.
#[derive(Clone, Debug, Serialize)]
pub struct MatchedLine {
    /// From 1.
    pub number: usize,
    pub text: String,
}

/// The JSON form of a hit, which is a contract.
#[derive(Serialize)]
pub struct HitRecord<'a> {
    id: &'a EntryId,
    title: &'a str,
    path: &'a EntryPath,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    score: f64,
    confidence: Confidence,
    category: &'a str,
    status: Status,
    fix_unsafe: bool,
    notices: Vec<Notice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reproduced: Option<SandboxRun>,
    supersedes: Option<Replaced>,
    matched: &'a Matched,
    fix: &'a str,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Replaced {
    Shown(Reference),
    Withheld { id: Option<EntryId> },
}

impl<'r> Answer<'r> {
    /// Passes the hits of a search in `registry` through the view.
    pub fn new(registry: &'r Registry, hits: Vec<Hit>, today: Date) -> Self {
        let view = |index| EntryView::of(registry.get(index), today);
        let mut answer = Self {
            hits: Vec::new(),
            withheld: Vec::new(),
        };
        for hit in hits {
            let confidence = if hit.is_strong {
                Confidence::Strong
            } else {
                Confidence::Weak
            };
            let entry = match view(hit.entry) {
                Ok(entry) => entry,
                Err(entry) => {
                    answer.withheld.push(WithheldHit { entry, confidence });
                    continue;
                }
            };
            let replaced = hit.via.map(view);
            let mut matched = Matched {
                terms: hit.terms,
                ..Matched::default()
            };
            if let Some(closest) = hit.closest {
                matched.line = Some(MatchedLine {
                    number: closest.line_number,
                    text: closest.line,
                });
                // Both quote the entry that matched, which may be a superseded one that is withheld.
                if !matches!(replaced, Some(Err(_))) {
                    matched.reason = Some(closest.verdict.to_string());
                    matched.symptom = (closest.verdict == Verdict::Same).then_some(closest.symptom);
                }
            }
            answer.hits.push(HitView {
                entry,
                replaced,
                score: hit.score,
                confidence,
                matched,
            });
        }
        answer
    }

    /// Leaves out the guesses.
    pub fn keep_strong(&mut self) {
        self.hits.retain(|hit| hit.confidence == Confidence::Strong);
        self.withheld
            .retain(|hit| hit.confidence == Confidence::Strong);
    }

    /// Whether the error is a known one.
    pub fn conclusion(&self) -> Conclusion {
        if self
            .hits
            .iter()
            .any(|hit| hit.confidence == Confidence::Strong)
        {
            Conclusion::Known
        } else if self
            .withheld
            .iter()
            .any(|hit| hit.confidence == Confidence::Strong)
        {
            Conclusion::KnownButWithheld
        } else if self.hits.is_empty() {
            Conclusion::Nothing
        } else {
            Conclusion::Guesses
        }
    }
}

impl HitView<'_> {
    /// The hit as JSON.
    pub fn record(&self) -> HitRecord<'_> {
        let entry = &self.entry;
        let supersedes = self.replaced.as_ref().map(|replaced| match replaced {
            Ok(old) => Replaced::Shown(old.reference()),
            Err(old) => Replaced::Withheld { id: old.id.clone() },
        });
        HitRecord {
            id: entry.id(),
            title: entry.title(),
            path: entry.path(),
            source: entry.source(),
            score: (self.score * 1000.0).round() / 1000.0,
            confidence: self.confidence,
            category: entry.category(),
            status: entry.status(),
            fix_unsafe: entry.is_unsafe(),
            notices: entry.notices(),
            reproduced: entry.reproduced(),
            supersedes,
            matched: &self.matched,
            fix: entry.fix(),
        }
    }
}
