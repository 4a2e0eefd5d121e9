//! One search, as quickly as it can be done: with the index from the cache, and with
//! only the entries that were found read from the disk.

use std::collections::BTreeSet;

use anyhow::Result;

use super::cache::{Extent, Slot};
use super::hit::Hit;
use super::index::Index;
use super::query::Query;
use super::scores::Scores;
use crate::base::date::Date;
use crate::registry::{EntryIndex, Registry};
use crate::snapshot::Stamp;

/// The hits of a search, and a registry that holds at least their entries.
pub struct Found {
    pub registry: Registry,
    pub hits: Vec<Hit>,
}

/// An entry's file: the rank of its registry among those that are read as one, and its path there.
pub type Place<'a> = (usize, &'a str);

/// Entries on this machine, which can be told to be unchanged without being read.
pub trait Store: Sync {
    /// What sets these entries' place apart from any other.
    fn identity(&self) -> Result<Vec<u8>>;
    fn stamp(&self) -> Result<Stamp>;
    fn load(&self) -> Result<Registry>;
    /// A registry of only these entries.
    fn load_only(&self, places: &BTreeSet<Place>) -> Result<Registry>;
}

/// Searches by words. The hits are those that a `Ranker` would give.
pub fn look_up(store: &dyn Store, text: &str, today: Date, limit: usize) -> Result<Found> {
    let slot = Slot::new(store.identity(), today);
    // Nearly every search finds the cache current, so it goes ahead while that is being confirmed.
    let (stamp, (query, cached)) = rayon::join(
        || store.stamp(),
        || {
            let query = Query::read(text);
            let cached = query
                .as_ref()
                .ok()
                .and_then(|query| search_cached(store, &slot, query, limit));
            (query, cached)
        },
    );
    let stamp = stamp?;
    let query = query?;
    if let Some((cached_stamp, found)) = cached
        && cached_stamp == stamp.digest
    {
        return Ok(found);
    }

    let (registry, index) = index_and_cache(store, &slot, stamp, today)?;
    let hits = Scores::new(&index, &query).hits(|_| true, limit);
    Ok(Found { registry, hits })
}

/// A search for only the entries that are the very error. It starts before the text is known, so
/// that the caller can read that meanwhile.
pub struct MatchFinder<S> {
    store: S,
    today: Date,
    /// The symptoms from the cache, if that is current.
    index: Option<Index>,
}

impl<S: Store> MatchFinder<S> {
    pub fn new(store: S, today: Date) -> Result<Self> {
        let stamp = store.stamp()?;
        let cached = Slot::new(store.identity(), today).load(Extent::Symptoms);
        let current = cached.filter(|(digest, _)| *digest == stamp.digest);
        Ok(Self {
            store,
            today,
            index: current.map(|(_, index)| index),
        })
    }

    /// The strong hits of [`look_up`], in its order.
    pub fn find(&self, text: &str, limit: usize) -> Result<Found> {
        if let Some(index) = &self.index {
            let query = Query::read(text)?;
            let mut hits = Scores::new(index, &query).hits(|_| true, limit);
            hits.retain(|hit| hit.is_strong);
            // It takes the words to put several in order.
            if hits.len() < 2
                && let Some(found) = with_entries(&self.store, index, hits)
            {
                return Ok(found);
            }
        }
        let mut found = look_up(&self.store, text, self.today, limit)?;
        found.hits.retain(|hit| hit.is_strong);
        Ok(found)
    }
}

/// Indexes the entries now, so that the next search need not.
pub fn prepare(store: &dyn Store, today: Date) -> Result<()> {
    let slot = Slot::new(store.identity(), today);
    index_and_cache(store, &slot, store.stamp()?, today).map(drop)
}

fn index_and_cache(
    store: &dyn Store,
    slot: &Slot,
    stamp: Stamp,
    today: Date,
) -> Result<(Registry, Index)> {
    let registry = store.load()?;
    let index = Index::new(&registry, today);
    // An entry that was saved meanwhile may or may not be in the index.
    if stamp.is_settled && store.stamp()?.digest == stamp.digest {
        slot.store(stamp.digest, &index);
    }
    Ok((registry, index))
}

/// What the cached index finds, with the stamp that it was made at. `None` if anything is amiss,
/// which reading the whole registry will either get round or explain.
fn search_cached(
    store: &dyn Store,
    slot: &Slot,
    query: &Query,
    limit: usize,
) -> Option<(u64, Found)> {
    let (stamp, index) = slot.load(Extent::Whole)?;
    let hits = Scores::new(&index, query).hits(|_| true, limit);
    Some((stamp, with_entries(store, &index, hits)?))
}

/// The hits in a cached index, with a registry of only their entries.
fn with_entries(store: &dyn Store, index: &Index, mut hits: Vec<Hit>) -> Option<Found> {
    let chains = hits
        .iter()
        .flat_map(|hit| index.chain(hit.via.unwrap_or(hit.entry)));
    let place = |entry| (index.rank(entry), index.path(entry));
    let registry = store.load_only(&chains.map(place).collect()).ok()?;

    let renumbered = |wanted: EntryIndex| {
        let mut entries = registry.entries();
        let found = entries.find(|entry| (entry.rank(), entry.path().as_str()) == place(wanted));
        found.map(|entry| entry.index())
    };
    for hit in &mut hits {
        hit.entry = renumbered(hit.entry)?;
        if let Some(via) = &mut hit.via {
            *via = renumbered(*via)?;
        }
    }
    Some(Found { registry, hits })
}
