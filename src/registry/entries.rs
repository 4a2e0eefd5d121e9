//! A registry, and the handle to one of its entries.

use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chains::{Chains, End, Link};
use super::origin::Origin;
use super::policy::Policy;
use super::strays;
use crate::entry::{Entry, EntryId};
use crate::finding::Finding;
use crate::snapshot::Snapshot;

/// The entries of one snapshot, under one policy. Loading never stops at a bad file.
pub struct Registry {
    /// The schema and configuration that the entries are judged by. They need not be the
    /// snapshot's own: a change is judged by the policy of its base.
    pub policy: Arc<Policy>,
    snapshot: Snapshot,
    entries: Vec<Arc<Entry>>,
    /// The position of the first entry with each id.
    by_id: FxHashMap<uuid::Uuid, usize>,
    chains: OnceLock<Chains>,
    /// The registries that were combined into this one, if any were.
    origins: Vec<Origin>,
    /// Each entry's position in `origins`.
    ranks: Vec<usize>,
}

/// An entry's position in a registry, for indexes that are kept beside one.
/// It means nothing in any other registry; prefer [`EntryRef`], which knows its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryIndex(pub usize);

/// An entry together with its registry, so that its chain can be followed.
#[derive(Clone, Copy)]
pub struct EntryRef<'r> {
    registry: &'r Registry,
    position: usize,
}

impl Registry {
    /// Reads the registry in a folder, under the folder's own policy.
    pub fn load(root: &Path) -> Result<Self> {
        // Compiling the schema takes as long as reading some hundred entries.
        let (policy, snapshot) =
            rayon::join(|| Policy::from_folder(root), || Snapshot::from_folder(root));
        let policy = Arc::new(policy?);
        Ok(Self::new(snapshot?, policy))
    }

    /// Reads a snapshot as a registry.
    pub fn new(snapshot: Snapshot, policy: Arc<Policy>) -> Self {
        let files = snapshot.files().iter();
        let entries: Vec<Arc<Entry>> = files.filter_map(|file| file.entry()).cloned().collect();
        Self::of_entries(entries, snapshot, policy)
    }

    /// Reads several registries as one. Of entries with one id, that of the earliest is kept.
    ///
    /// Two entries may then have one path. The first registry's policy and snapshot stand for the
    /// whole, which is for reading only. `None` if there is no registry.
    pub fn combined(parts: Vec<(Origin, Snapshot)>) -> Option<Self> {
        let mut taken = FxHashMap::<&EntryId, usize>::default();
        let mut ranked = Vec::new();
        for (rank, (_, snapshot)) in parts.iter().enumerate() {
            for entry in snapshot.files().iter().filter_map(|file| file.entry()) {
                let holder = *taken.entry(entry.id()).or_insert(rank);
                if holder == rank || entry.id().is_empty() {
                    ranked.push((entry.clone(), rank));
                }
            }
        }
        ranked.sort_by(|(a, _), (b, _)| a.path().as_str().cmp(b.path()));
        let (entries, ranks) = ranked.into_iter().unzip();
        let (first, snapshot) = parts.first()?;
        let whole = Self::of_entries(entries, snapshot.clone(), first.policy.clone());
        Some(Self {
            origins: parts.into_iter().map(|(origin, _)| origin).collect(),
            ranks,
            ..whole
        })
    }

    fn of_entries(entries: Vec<Arc<Entry>>, snapshot: Snapshot, policy: Arc<Policy>) -> Self {
        let mut by_id = FxHashMap::default();
        by_id.reserve(entries.len());
        for (position, entry) in entries.iter().enumerate() {
            if let Some(uuid) = entry.id().uuid() {
                by_id.entry(uuid).or_insert(position);
            }
        }
        Self {
            policy,
            snapshot,
            entries,
            by_id,
            chains: OnceLock::new(),
            origins: Vec::new(),
            ranks: Vec::new(),
        }
    }

    /// The files that this registry was read from.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Findings about files that are among the entries, or look like one, and are not read.
    pub fn strays(&self) -> Vec<Finding> {
        strays::find(&self.snapshot)
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Every entry, sorted by path.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = EntryRef<'_>> + Clone {
        (0..self.len()).map(|position| self.at(position))
    }

    /// Every entry, sorted by path, for work on all threads.
    pub fn par_entries(&self) -> impl IndexedParallelIterator<Item = EntryRef<'_>> {
        (0..self.len())
            .into_par_iter()
            .map(|position| self.at(position))
    }

    /// The entry at an index that came from this registry.
    pub fn get(&self, index: EntryIndex) -> EntryRef<'_> {
        self.at(index.0)
    }

    /// The first entry with this id. Only a UUID identifies an entry.
    pub fn by_id(&self, id: &EntryId) -> Option<EntryRef<'_>> {
        let position = self.by_id.get(&id.uuid()?)?;
        Some(self.at(*position))
    }

    /// The entry at this path.
    pub fn by_path(&self, path: &str) -> Option<EntryRef<'_>> {
        let found = self
            .entries
            .binary_search_by(|entry| entry.path().as_str().cmp(path));
        found.ok().map(|position| self.at(position))
    }

    /// Whether this very version of an entry, which may be another registry's, is here too.
    pub fn holds(&self, entry: &Entry) -> bool {
        self.by_path(entry.path())
            .is_some_and(|own| std::ptr::eq(own.entry(), entry))
    }

    fn at(&self, position: usize) -> EntryRef<'_> {
        EntryRef {
            registry: self,
            position,
        }
    }

    fn chains(&self) -> &Chains {
        self.chains.get_or_init(|| {
            let link = |entry: EntryRef| match entry.successor_id() {
                None => Link::Absent,
                Some(id) => self
                    .by_id(&id)
                    .map_or(Link::Dangling, |next| Link::To(next.position)),
            };
            Chains::new(self.entries().map(link).collect())
        })
    }
}

impl<'r> EntryRef<'r> {
    /// The entry itself, for as long as the registry lives.
    pub fn entry(self) -> &'r Entry {
        &self.registry.entries[self.position]
    }

    pub fn registry(self) -> &'r Registry {
        self.registry
    }

    pub fn index(self) -> EntryIndex {
        EntryIndex(self.position)
    }

    /// The registry that the entry came from, if several were combined.
    pub fn origin(self) -> Option<&'r Origin> {
        self.registry.origins.get(self.rank())
    }

    /// The position of that registry among them. Zero is the most trusted.
    pub fn rank(self) -> usize {
        let ranks = &self.registry.ranks;
        ranks.get(self.position).copied().unwrap_or_default()
    }

    /// The schema and configuration that the entry is read by.
    pub fn policy(self) -> &'r Policy {
        self.origin()
            .map_or(&self.registry.policy, |origin| &origin.policy)
    }

    /// The entry that `superseded_by` names, if the registry has it.
    pub fn successor(self) -> Option<Self> {
        let successor = self.registry.chains().successor(self.position)?;
        Some(self.registry.at(successor))
    }

    /// Where the chain of successors stops.
    pub fn end(self) -> End<Self> {
        match self.registry.chains().end(self.position) {
            End::At(last) => End::At(self.registry.at(last)),
            End::Dangling => End::Dangling,
            End::Loop(member) => End::Loop(self.registry.at(member)),
        }
    }

    /// The entry to read instead of this one. It is the same one unless a sound chain leads elsewhere.
    pub fn live(self) -> Self {
        match self.end() {
            End::At(last) => last,
            End::Dangling | End::Loop(_) => self,
        }
    }

    /// This entry and its successors, each once.
    pub fn chain(self) -> Vec<Self> {
        self.siblings(&self.registry.chains().onward(self.position))
    }

    /// The entries that name this one as their successor.
    pub fn direct_predecessors(self) -> Vec<Self> {
        self.siblings(self.registry.chains().direct_predecessors(self.position))
    }

    /// Every entry whose chain leads to this one, nearest first.
    pub fn predecessors(self) -> Vec<Self> {
        self.siblings(&self.registry.chains().all_predecessors(self.position))
    }

    fn siblings(self, positions: &[usize]) -> Vec<Self> {
        positions
            .iter()
            .map(|&position| self.registry.at(position))
            .collect()
    }

    /// Every entry that leads to this one, oldest first, then this one and those that it leads to.
    pub fn lineage(self) -> Vec<Self> {
        let chain = self.chain();
        // In a loop, the entries ahead are behind as well.
        let ahead: FxHashSet<EntryIndex> = chain.iter().map(|member| member.index()).collect();
        let mut lineage = self.predecessors();
        lineage.retain(|member| !ahead.contains(&member.index()));
        lineage.reverse();
        lineage.extend(chain);
        lineage
    }
}

impl Deref for EntryRef<'_> {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        self.entry()
    }
}

/// Two handles are equal when they are to one entry of one registry.
impl PartialEq for EntryRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.registry, other.registry) && self.position == other.position
    }
}

impl Eq for EntryRef<'_> {}
