//! Which entry a report has already become.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::entry::EntryId;
use crate::intake::Fingerprint;
use crate::registry::{EntryIndex, EntryRef, Registry};

/// Starts the line of an entry's body that ties it to a report. It is a stored format.
const FINGERPRINT_LINE: &str = "- Fingerprint: ";

/// A registry's entries by the fingerprints of the reports that they were made from.
pub struct Covered {
    registry: Arc<Registry>,
    by_fingerprint: FxHashMap<String, EntryIndex>,
}

impl Covered {
    pub fn new(registry: Arc<Registry>) -> Self {
        let mut by_fingerprint = FxHashMap::default();
        // Searching a whole body is quicker than splitting it into lines.
        for entry in registry
            .entries()
            .filter(|entry| entry.body().contains(FINGERPRINT_LINE))
        {
            for line in entry.body().lines() {
                if let Some(fingerprint) = line.strip_prefix(FINGERPRINT_LINE) {
                    let fingerprint = fingerprint.trim().trim_matches('`');
                    by_fingerprint.insert(fingerprint.to_owned(), entry.index());
                }
            }
        }
        Self {
            registry,
            by_fingerprint,
        }
    }

    /// The entry that reports with this fingerprint have become. A draft's id is derived from the
    /// fingerprint, so the entry is found even after its evidence was deleted.
    pub fn entry(&self, fingerprint: &Fingerprint) -> Option<EntryRef<'_>> {
        match self.by_fingerprint.get(fingerprint.as_str()) {
            Some(&index) => Some(self.registry.get(index)),
            None => self
                .registry
                .by_id(&EntryId::derived_from(fingerprint.as_str())),
        }
    }
}
