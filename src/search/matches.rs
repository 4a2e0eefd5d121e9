//! Finding only the entries that are the very error, for those who wait on every command.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::cache::{self, Slot};
use super::hit::Hit;
use super::index::Index;
use super::lookup::{Found, Store, find_place, index_and_cache, look_up};
use super::query::Query;
use super::scores::{Match, Scores};
use super::symptom_file::SymptomFile;
use crate::base::date::Date;
use crate::registry::Registry;
use crate::snapshot::Stamp;

/// Some entries, and the place in the cache for their symptoms.
pub struct MatchFinder<S> {
    store: S,
    today: Date,
    stamp: Stamp,
    path: Option<PathBuf>,
}

/// What the file of symptoms says of a query.
enum Matched {
    Nothing,
    One(Box<Found>),
    /// It takes the whole index to put them in order.
    Several,
}

impl<S: Store> MatchFinder<S> {
    pub fn new(store: S, today: Date) -> Result<Self> {
        let path = store
            .identity()
            .and_then(|it| cache::path_for(&it, "symptoms", "db"));
        Ok(Self {
            stamp: store.stamp()?,
            path: path.ok(),
            store,
            today,
        })
    }

    /// The strong hits of [`look_up`], in its order. `None` if there is none.
    pub fn find(&self, text: &str, limit: usize) -> Result<Option<Found>> {
        let query = Query::read(text)?;
        let mut found = match self.in_cache(&query) {
            Ok(Matched::Nothing) => return Ok(None),
            Ok(Matched::One(found)) => *found,
            Ok(Matched::Several) => look_up(&self.store, text, self.today, limit)?,
            // A cache that is missing, outdated or damaged is made anew.
            Err(_) => {
                let (registry, index) = self.prepare()?;
                let hits = Scores::new(&index, &query).hits(|_| true, limit);
                Found { registry, hits }
            }
        };
        found.hits.retain(|hit| hit.is_strong);
        Ok((!found.hits.is_empty()).then_some(found))
    }

    /// Indexes the entries now, so that the next lookup or search need not.
    pub fn prepare(&self) -> Result<(Registry, Index)> {
        let slot = Slot::new(self.store.identity(), self.today);
        let (registry, index) = index_and_cache(&self.store, &slot, self.stamp, self.today)?;
        if index.len() >= cache::MIN_ENTRIES
            && self.stamp.is_settled
            && self.store.stamp()?.digest == self.stamp.digest
            && let Some(path) = &self.path
        {
            // Without it, the next lookup is only slower.
            let _ = SymptomFile::write(path, cache::maker_of(self.stamp.digest), &index);
        }
        Ok((registry, index))
    }

    fn in_cache(&self, query: &Query) -> Result<Matched> {
        let path = self.path.as_ref().context("there is no cache")?;
        let file = SymptomFile::open(path, cache::maker_of(self.stamp.digest))?;
        let mut read = BTreeMap::new();
        let mut matches = Vec::new();
        for line in query.lines_to_compare() {
            for number in file.candidates(&line.signature)? {
                let listed = match read.entry(number) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(unread) => unread.insert(file.get(number)?),
                };
                let found = Match::new(number as usize, &listed.symptom, line);
                if found.is_same() {
                    matches.push((number, found));
                }
            }
        }
        // Of equals, the first is taken.
        let Some((number, best)) = matches.iter().rev().max_by(|a, b| a.1.order(&b.1)) else {
            return Ok(Matched::Nothing);
        };
        let listed = &read[number];
        if matches
            .iter()
            .any(|(other, _)| read[other].chain != listed.chain)
        {
            return Ok(Matched::Several);
        }

        let places = listed
            .chain
            .iter()
            .map(|(rank, path)| (*rank, path.as_str()));
        let registry = self.store.load_only(&places.clone().collect())?;
        let chain: Option<Vec<_>> = places.map(|place| find_place(&registry, place)).collect();
        let chain = chain.unwrap_or_default();
        let (&matched, &live) = chain
            .first()
            .zip(chain.last())
            .context("an entry has gone")?;
        let hits = vec![Hit {
            entry: live,
            via: (matched != live).then_some(matched),
            score: 0.0,
            is_strong: true,
            closest: Some(best.closest(&listed.symptom.text)),
            terms: Vec::new(),
        }];
        Ok(Matched::One(Box::new(Found { registry, hits })))
    }
}
