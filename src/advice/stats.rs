//! The history of this machine, counted.

use std::cmp::Reverse;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::history::{self, Event, Record};
use crate::base::date::Date;
use crate::entry::EntryId;

/// Which entries were of use, and which errors have none. Its JSON form is a contract.
#[derive(Serialize)]
pub struct Stats {
    /// The day of the oldest record.
    pub since: Option<Date>,
    /// Most helpful first.
    pub entries: Vec<EntryUse>,
    /// Most frequent first.
    pub unknown: Vec<UnknownError>,
}

#[derive(Default, Serialize)]
pub struct EntryUse {
    pub id: EntryId,
    /// Empty if the entry was confirmed without having been shown.
    pub title: String,
    pub shown: usize,
    pub helped: usize,
}

#[derive(Serialize)]
pub struct UnknownError {
    /// Its line, as it was last seen.
    pub error: String,
    pub count: usize,
    pub last_seen: Date,
}

impl Stats {
    pub fn read() -> Result<Self> {
        let records = history::read()?;
        let since = records.first().map(|record| record.day);
        let mut entries = FxHashMap::<EntryId, EntryUse>::default();
        let mut unknown = FxHashMap::<String, UnknownError>::default();
        for Record { day, event } in records {
            match event {
                Event::Shown { id, title } => {
                    let entry = entries.entry(id).or_default();
                    entry.title = title;
                    entry.shown += 1;
                }
                Event::Helped { id } => entries.entry(id).or_default().helped += 1,
                Event::Unknown { signature, error } => {
                    let count = 1 + unknown.get(&signature).map_or(0, |seen| seen.count);
                    let seen = UnknownError {
                        error,
                        count,
                        last_seen: day,
                    };
                    unknown.insert(signature, seen);
                }
            }
        }
        let mut entries: Vec<EntryUse> = entries
            .into_iter()
            .map(|(id, uses)| EntryUse { id, ..uses })
            .collect();
        entries.sort_by_cached_key(|it| (Reverse((it.helped, it.shown)), it.id.to_string()));
        let mut unknown: Vec<UnknownError> = unknown.into_values().collect();
        unknown.sort_by_cached_key(|it| (Reverse((it.count, it.last_seen)), it.error.clone()));
        Ok(Self {
            since,
            entries,
            unknown,
        })
    }

    /// Leaves out the errors of which `has_entry` holds by now.
    pub fn forget_answered(&mut self, has_entry: impl Fn(&str) -> bool) {
        self.unknown.retain(|unknown| !has_entry(&unknown.error));
    }
}
