//! The name of what an edit changes.

use crate::entry::field::Field;

/// A top-level key of the frontmatter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    /// A field that the tool knows.
    Field(Field),
    /// Any other key, which a registry's own schema may allow.
    Other(String),
}

impl Key {
    /// The key that is spelled this way, for a name that somebody typed.
    pub fn new(name: &str) -> Self {
        match Field::from_key(name) {
            Some(field) => Self::Field(field),
            None => Self::Other(name.to_owned()),
        }
    }

    /// How the frontmatter spells the key.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Field(field) => field.key(),
            Self::Other(name) => name,
        }
    }
}

impl From<Field> for Key {
    fn from(field: Field) -> Self {
        Self::Field(field)
    }
}
