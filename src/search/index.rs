//! Everything that a search needs of a registry, in flat arrays that are quick to store and load.

mod symptoms;
mod table;
mod words;

use std::ops::Range;

use rkyv::{Archive, Deserialize, Serialize};

pub use self::symptoms::{SymptomIndex, symptoms_of};
pub use self::table::Table;
use self::table::Texts;
pub use self::words::{Posting, rarity};
use crate::base::date::Date;
use crate::entry::{SandboxRun, Status};
use crate::registry::standing::Staleness;
use crate::registry::{EntryIndex, EntryRef, Registry};

/// The index of one registry on one day.
#[derive(Archive, Deserialize, Serialize)]
pub struct Index {
    /// For each term, its [`Posting`]s.
    pub words: Table,
    pub symptoms: SymptomIndex,
    pub categories: Vec<Category>,
    states: Vec<State>,
    paths: Texts,
}

/// The entries in one folder, which are next to each other.
#[derive(Archive, Deserialize, Serialize)]
pub struct Category {
    pub name: String,
    pub entries: Range<u32>,
}

/// What an entry's life has come to.
#[derive(Clone, Copy, Archive, Deserialize, Serialize)]
struct State {
    /// The entry that `superseded_by` names, or else this one.
    successor: u32,
    /// The entry to read instead, or else this one.
    live: u32,
    /// The percentage of its score that the live entry's state leaves it.
    standing: u8,
    is_withdrawn: bool,
    /// The [`EntryRef::rank`] of its registry.
    rank: u8,
}

impl Index {
    pub fn new(registry: &Registry, today: Date) -> Self {
        let (words, symptoms) =
            rayon::join(|| words::index(registry), || SymptomIndex::new(registry));

        Self {
            words,
            symptoms,
            categories: categories(registry),
            states: registry
                .entries()
                .map(|entry| State::of(entry, today))
                .collect(),
            paths: registry
                .entries()
                .map(|entry| entry.entry().path().as_str())
                .collect(),
        }
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// The entry to read instead of this one, which is itself unless it is superseded.
    pub fn live(&self, entry: EntryIndex) -> EntryIndex {
        EntryIndex(self.states[entry.0].live as usize)
    }

    /// The percentage of its score that an entry keeps.
    pub fn standing(&self, entry: EntryIndex) -> u8 {
        self.states[entry.0].standing
    }

    /// Whether the entry to read for this one gives no advice any more.
    pub fn is_withdrawn(&self, entry: EntryIndex) -> bool {
        self.states[entry.0].is_withdrawn
    }

    pub fn path(&self, entry: EntryIndex) -> &str {
        self.paths.get(entry.0)
    }

    /// The position of an entry's registry among those that are read as one.
    pub fn rank(&self, entry: EntryIndex) -> usize {
        self.states[entry.0].rank.into()
    }

    /// An entry, and those that lead from it to its live one.
    pub fn chain(&self, mut entry: EntryIndex) -> Vec<EntryIndex> {
        let live = self.live(entry);
        let mut chain = vec![entry];
        while entry != live {
            entry = EntryIndex(self.states[entry.0].successor as usize);
            chain.push(entry);
        }
        chain
    }
}

fn categories(registry: &Registry) -> Vec<Category> {
    let mut categories: Vec<Category> = Vec::new();
    for (position, entry) in (0..).zip(registry.entries()) {
        match categories.last_mut() {
            Some(last) if last.name == entry.category() => last.entries.end += 1,
            _ => categories.push(Category {
                name: entry.category().to_owned(),
                entries: position..position + 1,
            }),
        }
    }
    categories
}

impl State {
    fn of(entry: EntryRef, today: Date) -> Self {
        let live = entry.live();
        let settings = &live.policy().config.stale;
        let standing = match live.status() {
            Status::Retired | Status::Superseded => 30,
            Status::FixedUpstream | Status::Stale => 70,
            Status::Active if Staleness::of(&live, settings, today).is_some() => 90,
            // Enough to decide a tie.
            Status::Active if SandboxRun::last_of(&live, today).is_some() => 101,
            Status::Active => 100,
        };
        Self {
            successor: entry.successor().unwrap_or(entry).index().0 as u32,
            live: live.index().0 as u32,
            standing,
            is_withdrawn: live.status().is_withdrawn(),
            rank: entry.rank() as u8,
        }
    }
}
