//! Looking for a few literal texts at once, to learn whether a passage is worth a closer reading.

use aho_corasick::packed::Searcher;

/// Texts, any of which makes a passage worth reading. One of under four bytes slows the search.
pub struct Clues {
    texts: &'static [&'static str],
    /// It looks at many bytes at once, and exists only on processors that can.
    searcher: Option<Searcher>,
}

impl Clues {
    pub fn new(texts: &'static [&'static str]) -> Self {
        Self {
            texts,
            searcher: Searcher::new(texts),
        }
    }

    pub fn occur_in(&self, passage: &str) -> bool {
        match &self.searcher {
            Some(searcher) => searcher.find(passage).is_some(),
            None => self.texts.iter().any(|text| passage.contains(text)),
        }
    }
}
