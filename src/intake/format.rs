//! What an input format has to provide, and the steps that all formats share.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::observation::Item;
use crate::base::json_documents::Document;
use crate::registry::policy::config::{Intake, ReportFormat};
use crate::registry::policy::schema::Schema;

/// One format of report, as a row of the table of formats.
pub(super) struct Format {
    /// What the configuration calls the format.
    pub id: ReportFormat,
    /// What messages call the format.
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

/// The document as a `T`, once it has passed the schema. `Err` lists its violations.
pub(super) fn deserialize<T: DeserializeOwned>(
    schema: &Schema,
    document: &Value,
) -> Result<T, String> {
    schema.require(document)?;
    T::deserialize(document).map_err(|error| error.to_string())
}

/// Reads a member that the schema leaves open, taking one of another shape as absent.
pub(super) fn or_none<'de, D, T>(member: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    Ok(T::deserialize(Value::deserialize(member)?).ok())
}
