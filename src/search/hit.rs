//! What a search finds.

use crate::matcher::Verdict;
use crate::registry::EntryIndex;

/// An entry that a search found.
pub struct Hit {
    /// The entry to read, at the live end of the one that matched.
    pub entry: EntryIndex,
    /// The superseded entry that matched, if it was one.
    pub via: Option<EntryIndex>,
    /// It orders the hits of one search, and means nothing beyond that.
    pub score: f64,
    /// Whether it is the error that was asked about, rather than a guess.
    pub is_strong: bool,
    /// The entry's symptom that came closest to a line of the query, if any came close.
    pub closest: Option<Closest>,
    /// The query's words that counted most.
    pub terms: Vec<String>,
}

/// A symptom beside a line of the query, and what the matcher made of the two.
pub struct Closest {
    pub symptom: String,
    /// The line's number in the query, from 1.
    pub line_number: usize,
    pub line: String,
    pub verdict: Verdict,
}
