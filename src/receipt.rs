//! Execution receipts: a run's [`journal`] of what it did, and the file that is written from it.

mod document;
pub mod journal;

use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;

use self::document::Document;
use self::journal::Record;
use crate::base::files;

/// Writes the receipt of a run that began at `started` and ends now.
pub fn save(path: &Path, record: &Record, started: Timestamp) -> Result<()> {
    let document = Document::new(record, started, Timestamp::now())?;
    let json = serde_json::to_string_pretty(&document)? + "\n";
    files::replace(path, json.as_bytes())
}
