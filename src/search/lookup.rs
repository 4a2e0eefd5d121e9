//! One search in a folder, as quickly as it can be done: with the index from the cache, and with
//! only the entries that were found read from the disk.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::cache::Slot;
use super::hit::Hit;
use super::index::Index;
use super::query::Query;
use super::scores::Scores;
use crate::base::date::Date;
use crate::registry::policy::Policy;
use crate::registry::{EntryIndex, Registry};
use crate::snapshot::{Snapshot, Stamp};

/// The hits of a search, and a registry that holds at least their entries.
pub struct Found {
    pub registry: Registry,
    pub hits: Vec<Hit>,
}

/// Searches the registry at `root` by words. The hits are those that a `Ranker` would give.
pub fn look_up(root: &Path, text: &str, today: Date, limit: usize) -> Result<Found> {
    let slot = Slot::for_registry(root, today);
    // Nearly every search finds the cache current, so it goes ahead while that is being confirmed.
    let (stamp, (query, cached)) = rayon::join(
        || Stamp::of_folder(root),
        || {
            let query = Query::read(text);
            let cached = query
                .as_ref()
                .ok()
                .and_then(|query| search_cached(root, &slot, query, limit));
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

    let registry = Registry::load(root)?;
    let index = Index::new(&registry, today);
    // An entry that was saved meanwhile may or may not be in the index.
    if stamp.is_settled && Stamp::of_folder(root)?.digest == stamp.digest {
        slot.store(stamp.digest, &index);
    }
    let hits = Scores::new(&index, &query).hits(|_| true, limit);
    Ok(Found { registry, hits })
}

/// What the cached index finds, with the stamp that it was made at. `None` if anything is amiss,
/// which reading the whole registry will either get round or explain.
fn search_cached(root: &Path, slot: &Slot, query: &Query, limit: usize) -> Option<(u64, Found)> {
    let (stamp, index) = slot.load()?;
    let mut hits = Scores::new(&index, query).hits(|_| true, limit);
    let chains = hits
        .iter()
        .flat_map(|hit| index.chain(hit.via.unwrap_or(hit.entry)));
    let paths: BTreeSet<&str> = chains.map(|entry| index.path(entry)).collect();
    let policy = Arc::new(Policy::from_folder(root).ok()?);
    let registry = Registry::new(Snapshot::of_files_in(root, paths).ok()?, policy);

    let renumbered = |entry: EntryIndex| Some(registry.by_path(index.path(entry))?.index());
    for hit in &mut hits {
        hit.entry = renumbered(hit.entry)?;
        if let Some(via) = &mut hit.via {
            *via = renumbered(*via)?;
        }
    }
    Some((stamp, Found { registry, hits }))
}
