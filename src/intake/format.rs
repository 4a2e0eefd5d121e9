//! What an input format has to provide.

use serde_json::Value;

use super::observation::Item;
use crate::base::json_documents::Document;
use crate::registry::policy::config::Intake;

/// One format of report, as a row of the table of formats.
pub(super) struct Format {
    pub name: &'static str,
    /// Text that marks a document as meant for this format, even when it is not valid JSON.
    pub clue: &'static str,
    /// Whether the document means to be of this format, in any version.
    pub recognises: fn(&Value) -> bool,
    /// Gives the document's items, or why the whole of it is invalid.
    pub read: fn(&Document, &Intake) -> Result<Vec<Item>, String>,
}

/// The text of a top-level member, for telling format and version before a schema has been applied.
pub(super) fn claim<'a>(document: &'a Value, key: &str) -> Option<&'a str> {
    document.get(key)?.as_str()
}

pub(super) fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items_of(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
