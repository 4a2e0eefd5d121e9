//! What a site is made from: its settings, and the entries that may be shown.

use std::sync::Arc;

use rayon::iter::Either;
use rayon::prelude::*;

use super::repository::Repository;
use crate::base::date::Date;
use crate::entry::Field;
use crate::registry::{EntryRef, Registry};
use crate::view::{EntryView, Notice, Withheld};

/// The day of the last change to a registry that has no entries.
const NEVER_CHANGED: &str = "1970-01-01";

/// What a site needs besides its entries.
pub struct Settings {
    /// The site's name.
    pub title: String,
    /// Where the site will be, without a final slash. Pages link relatively, so only the feed,
    /// `llms.txt` and the page for a wrong address use it.
    pub base_url: Option<String>,
    /// Where readers can report, confirm and correct, if that is known.
    pub repository: Option<Repository>,
    /// The day by which entries are judged to be stale.
    pub today: Date,
}

/// A registry's entries, divided into those that are published and those that are withheld.
///
/// Every file of the site takes its entries from here, so none can quote or link a withheld one.
pub(super) struct Catalog<'r> {
    pub settings: Settings,
    /// The published entries, sorted by path.
    pub entries: Vec<EntryView<'r>>,
    pub withheld: Vec<Withheld>,
    registry: &'r Registry,
}

impl<'r> Catalog<'r> {
    /// Passes every entry of the registry through the view.
    pub fn new(registry: &'r Registry, settings: Settings) -> Self {
        let views = registry
            .par_entries()
            .map(|entry| EntryView::of(entry, settings.today));
        let (entries, withheld) =
            views.partition_map(|view| view.map_or_else(Either::Right, Either::Left));
        Self {
            settings,
            entries,
            withheld,
            registry,
        }
    }

    /// The entry's position among the published ones, unless it is withheld.
    pub fn position(&self, entry: EntryRef) -> Option<usize> {
        self.entries
            .binary_search_by_key(&entry.index(), |view| view.index())
            .ok()
    }

    /// The entry, unless it is withheld.
    pub fn view(&self, entry: EntryRef) -> Option<&EntryView<'r>> {
        Some(&self.entries[self.position(entry)?])
    }

    /// The published entry at this path.
    pub fn by_path(&self, path: &str) -> Option<&EntryView<'r>> {
        self.view(self.registry.by_path(path)?)
    }

    /// The published entry to read instead of this one, if there is one.
    pub fn replacement(&self, entry: &EntryView<'r>) -> Option<&EntryView<'r>> {
        let live = entry.live();
        if live == **entry {
            return None;
        }
        self.view(live)
    }

    /// A registry of the published entries alone, in which each has its [`Self::position`].
    pub fn published_registry(&self) -> Arc<Registry> {
        let withheld = self.withheld.iter().map(|entry| entry.path.as_str());
        let withheld: Vec<&str> = withheld.collect();
        let snapshot = self.registry.snapshot().with(Vec::new(), &withheld);
        Arc::new(Registry::new(snapshot, self.registry.policy.clone()))
    }

    /// The schema that the entries follow.
    pub fn schema(&self) -> &serde_json::Value {
        &self.registry.policy.schema.document
    }

    /// The last day on which any entry changed. The site goes by it and not by the clock, so that
    /// two builds agree.
    pub fn last_change(&self) -> &str {
        let days = self.entries.iter().map(last_change);
        days.max().unwrap_or(NEVER_CHANGED)
    }
}

/// The day on which the entry was last updated, or else written, as the entry spells it.
pub(super) fn last_change<'a>(entry: &'a EntryView) -> &'a str {
    entry.text(Field::Updated).max(entry.text(Field::Created))
}

/// The notice that says why the entry may not be current advice, if there is a reason.
pub(super) fn standing(entry: &EntryView) -> Option<Notice> {
    let mut notices = entry.notices().into_iter();
    notices.find(|notice| *notice != Notice::Unsafe)
}
