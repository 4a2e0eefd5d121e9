//! Reports of any format, read into one redacted form that the rest of the tool works from.

pub mod breadcrumb;
mod clean;
mod command_output;
mod drift;
pub mod execution_receipt;
mod fingerprint;
mod format;
mod headline;
mod language;
mod log;
mod observation;
mod policy;
mod quoted;
mod symptoms;
mod tool;
mod worth;
mod written;

use serde_json::Value;

use self::breadcrumb::Breadcrumb;
pub use self::clean::clean_lines as anonymise;
pub use self::command_output::observe as observe_output;
pub use self::fingerprint::Fingerprint;
use self::format::Format;
pub use self::log::read as read_log;
pub use self::observation::{Ground, Item, Observation};
pub use self::policy::late_objection;
pub use self::symptoms::find as find_symptoms;
pub use self::written::WrittenReport;
pub use crate::base::json_documents::Document;
use crate::base::json_documents::documents;
use crate::registry::policy::config::Intake;
use crate::text::{count, quote, secret};

/// The formats that are read. To add one, write a module that gives a [`Format`], and list it here.
const FORMATS: &[Format] = &[breadcrumb::FORMAT, execution_receipt::FORMAT, drift::FORMAT];

/// The members in which documents commonly name their format.
const SCHEMA_KEYS: &[&str] = &["schema", "$schema", "schemaVersion", "schema_version"];

/// How many invalid documents of one file get an item each. The rest share one.
const MAX_INVALID: usize = 1000;

/// Whether some JSON in an issue is meant as a report, rather than as an example of something else.
pub fn resembles_report(text: &str) -> bool {
    FORMATS.iter().any(|format| text.contains(format.clue))
}

/// Every item in a file's text, each with the line that its document starts on.
pub fn read_all(text: &str, policy: &Intake) -> Vec<(usize, Item)> {
    if text.trim().is_empty() {
        let reason = "it is empty, where a report in JSON was expected";
        return vec![(1, Item::Invalid(reason.to_owned()))];
    }
    let mut all = Vec::new();
    let mut invalid = 0;
    // The line of the first that is not listed, and the reason of the last.
    let mut unlisted = None;
    for (line, document) in documents(text) {
        match document.and_then(|document| read(&document, policy)) {
            Ok(items) => all.extend(items.into_iter().map(|item| (line, item))),
            Err(reason) => {
                invalid += 1;
                if invalid <= MAX_INVALID {
                    all.push((line, Item::Invalid(reason)));
                } else {
                    let first = unlisted.map_or(line, |(first, _)| first);
                    unlisted = Some((first, reason));
                }
            }
        }
    }
    if let Some((line, last_reason)) = unlisted {
        let reason = format!(
            "{} from here on, not listed one by one. The last: {last_reason}",
            count(invalid - MAX_INVALID, "more invalid document")
        );
        all.push((line, Item::Invalid(reason)));
    }
    all
}

/// The report in a document that may only be a Breadcrumb report, as the servers take them.
///
/// `Err` is why it is invalid, redacted.
pub fn parse_breadcrumb(document: &Document) -> Result<Breadcrumb, String> {
    breadcrumb::check_size_and_version(document)
        .and_then(|()| refuse_other_formats(&document.value))
        .and_then(|()| Breadcrumb::parse(document))
        .map_err(|reason| secret::redact(&reason))
}

/// The item in a document that may only be a Breadcrumb report.
pub fn read_breadcrumb(document: &Document, policy: &Intake) -> Item {
    match parse_breadcrumb(document) {
        Ok(breadcrumb) => breadcrumb.to_item(policy),
        Err(reason) => Item::Invalid(reason),
    }
}

fn refuse_other_formats(document: &Value) -> Result<(), String> {
    match format_of(document) {
        Some(other) if other.name != breadcrumb::FORMAT.name => Err(format!(
            "this is in the format {}, which only `pitfall ingest` and the bot take",
            other.name
        )),
        _ => Ok(()),
    }
}

fn format_of(document: &Value) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.recognises)(document))
}

fn read(document: &Document, policy: &Intake) -> Result<Vec<Item>, String> {
    let Some(format) = format_of(&document.value) else {
        return Err(unknown_format(&document.value));
    };
    if let Some(reason) = policy::format_objection(policy, format.id) {
        return Ok(vec![Item::skipped(reason)]);
    }
    (format.read)(document, policy).map_err(|reason| secret::redact(&reason))
}

fn unknown_format(document: &Value) -> String {
    let names: Vec<&str> = FORMATS.iter().map(|format| format.name).collect();
    let claim = SCHEMA_KEYS
        .iter()
        .find_map(|key| format::claim(document, key))
        .map(|claim| format!(" (it says {})", quote(claim)))
        .unwrap_or_default();
    format!(
        "unknown format{claim}; these are read: {}",
        names.join(", ")
    )
}
