//! One search, as quickly as it can be done: with the index from the cache, and with
//! only the entries that were found read from the disk.

use std::collections::BTreeSet;

use anyhow::Result;

use super::cache::Slot;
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

/// Reads every entry and indexes it, and keeps the index for the next search.
pub(super) fn index_and_cache(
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

pub(super) fn find_place(registry: &Registry, place: Place) -> Option<EntryIndex> {
    let mut entries = registry.entries();
    let found = entries.find(|entry| (entry.rank(), entry.path().as_str()) == place);
    found.map(|entry| entry.index())
}

/// What the cached index finds, with the stamp that it was made at. `None` if anything is amiss,
/// which reading the whole registry will either get round or explain.
fn search_cached(
    store: &dyn Store,
    slot: &Slot,
    query: &Query,
    limit: usize,
) -> Option<(u64, Found)> {
    let (stamp, index) = slot.load()?;
    let mut hits = Scores::new(&index, query).hits(|_| true, limit);
    let chains = hits
        .iter()
        .flat_map(|hit| index.chain(hit.via.unwrap_or(hit.entry)));
    let place = |entry| (index.rank(entry), index.path(entry));
    let registry = store.load_only(&chains.map(place).collect()).ok()?;

    let renumbered = |entry| find_place(&registry, place(entry));
    for hit in &mut hits {
        hit.entry = renumbered(hit.entry)?;
        if let Some(via) = &mut hit.via {
            *via = renumbered(*via)?;
        }
    }
    Some((stamp, Found { registry, hits }))
}
