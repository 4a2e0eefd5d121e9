//! The base schema for entries, which applies unless a registry has its own.

use std::sync::LazyLock;

use serde_json::Value;

use super::subschema::Subschema;
use crate::base::embed;
use crate::entry::Field;

/// The text of the base schema.
pub const ENTRY: &str = embed!("schemas/pitfall.schema.json");

static DOCUMENT: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(ENTRY).expect("the base schema is JSON"));

/// The pattern that the base schema has for a field.
pub(super) fn pattern_of(field: Field) -> Option<&'static str> {
    let property = Subschema::root(&DOCUMENT).property(field.key())?;
    property.keyword("pattern")?.as_str()
}
