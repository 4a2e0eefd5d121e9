//! Execution receipts: a run's [`journal`] of what it did, and the file that is written from it.

mod document;
pub mod journal;

use std::io::BufReader;
use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;

use self::document::Document;
use self::journal::Record;
use crate::base::files;

/// Writes the receipt of a run that began at `started` and ends now.
pub fn save(path: &Path, record: &Record, started: Timestamp) -> Result<()> {
    let document = Document::new(record, started, Timestamp::now())?;
    let json = serde_json::to_string_pretty(&document)? + "\n";
    ensure_replaceable(path)?;
    files::replace(path, json.as_bytes())
}

/// Fails if a receipt at `path` would replace anything but an earlier one of ours, or an empty file.
///
/// A run asks before it starts. In `--receipt reports/*.json`, the path is the first report's.
pub fn ensure_replaceable(path: &Path) -> Result<()> {
    files::ensure_replaceable(path, "a receipt", |file| {
        serde_json::from_reader(BufReader::new(file))
            .is_ok_and(|Signature { producer, .. }| producer.starts_with("pitfall "))
    })
}

/// The members that tell one of our receipts from other JSON.
#[derive(Deserialize)]
struct Signature {
    producer: String,
    #[serde(rename = "receipt")]
    _receipt: IgnoredAny,
}
