//! The log of what lookups found on this machine. Nothing sends it anywhere.
//!
//! It is JSON Lines. Each line is one write, so runs side by side need no lock.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::base::date::Date;
use crate::base::home;
use crate::entry::EntryId;

/// A log of this size takes the place of the one before it, and a new one starts.
const MAX_BYTES: u64 = 1 << 20;

/// Something that is worth counting.
#[derive(Deserialize, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// An entry was given for an error.
    Shown { id: EntryId, title: String },
    /// The command that it was given for then succeeded, or an agent confirmed it.
    Helped { id: EntryId },
    /// An error had no entry. Those with one `signature` are the same error.
    Unknown { signature: String, error: String },
}

#[derive(Deserialize, Serialize)]
pub(super) struct Record {
    pub day: Date,
    #[serde(flatten)]
    pub event: Event,
}

/// Logs an event. A log that cannot be written is no reason to disturb anyone.
pub fn record(event: Event, day: Date) {
    let _ = append(&Record { day, event });
}

fn append(record: &Record) -> Result<()> {
    home::create_private(&home::state()?)?;
    let [older, newer] = paths()?;
    let mut log = OpenOptions::new().append(true).create(true).open(&newer)?;
    log.write_all((serde_json::to_string(record)? + "\n").as_bytes())?;
    if log.metadata()?.len() > MAX_BYTES {
        fs::rename(newer, older)?;
    }
    Ok(())
}

/// Every record, oldest first. A line that a crash cut short is left out.
pub(super) fn read() -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for path in paths()? {
        let bytes = fs::read(path).unwrap_or_default();
        let lines = bytes.split(|&byte| byte == b'\n');
        records.extend(lines.filter_map(|line| serde_json::from_slice(line).ok()));
    }
    Ok(records)
}

/// The older log and the newer one.
fn paths() -> Result<[PathBuf; 2]> {
    let state = home::state()?;
    Ok(["history-v1.old.jsonl", "history-v1.jsonl"].map(|name| state.join(name)))
}
