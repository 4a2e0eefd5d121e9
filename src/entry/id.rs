//! The id that an entry keeps for life.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::base::digest;

/// An entry's id, as its file spells it.
///
/// It is normally a UUID, but it can be any text: the file may be wrong, and a registry's own
/// schema may allow other ids. Two spellings of one UUID are equal.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct EntryId {
    text: Box<str>,
    uuid: Option<Uuid>,
}

impl EntryId {
    /// The id that this text spells.
    pub fn new(text: &str) -> Self {
        let text = text.trim();
        Self {
            text: text.into(),
            uuid: Uuid::try_parse(text).ok(),
        }
    }

    /// A new id, which no other entry has.
    pub fn random() -> Self {
        Self::new(&Uuid::new_v4().to_string())
    }

    /// An id in the form of a version 4 UUID that is always the same for one seed, so that a
    /// retried request makes the same entry. Stored entries depend on how it is derived.
    pub fn derived_from(seed: &str) -> Self {
        let digest = digest::bytes(seed);
        let bytes = std::array::from_fn(|index| digest[index]);
        Self::new(
            &uuid::Builder::from_random_bytes(bytes)
                .into_uuid()
                .to_string(),
        )
    }

    /// The id as it is spelled.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Enough of the id to name the entry in a command.
    pub fn short(&self) -> &str {
        &self.text[..self.text.floor_char_boundary(8)]
    }

    /// The UUID that the id spells, if it is one.
    pub fn uuid(&self) -> Option<Uuid> {
        self.uuid
    }

    /// Whether the entry has no readable id at all.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

impl Hash for EntryId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.uuid {
            Some(uuid) => uuid.hash(state),
            None => self.text.hash(state),
        }
    }
}

impl PartialEq for EntryId {
    fn eq(&self, other: &Self) -> bool {
        match (self.uuid, other.uuid) {
            (Some(own), Some(other)) => own == other,
            _ => self.text == other.text,
        }
    }
}

impl Eq for EntryId {}

impl From<String> for EntryId {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<EntryId> for String {
    fn from(id: EntryId) -> Self {
        id.text.into()
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_spellings_of_a_uuid_are_one_id() {
        let id = EntryId::new("3f2b8c1e-5d4a-4b6f-9a7c-1e2d3c4b5a60");
        assert_eq!(id, EntryId::new(" 3F2B8C1E5D4A4B6F9A7C1E2D3C4B5A60"));
    }

    #[test]
    fn other_ids_are_compared_as_text() {
        assert_eq!(EntryId::new("KB-1"), EntryId::new("KB-1"));
        assert_ne!(EntryId::new("KB-1"), EntryId::new("kb-1"));
    }
}
