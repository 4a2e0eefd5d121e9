//! Where an entry is in its life.

use serde::{Serialize, Serializer};

/// The values of the `status` field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Current advice. An entry without the field is active.
    Active,
    /// The problem is gone from newer versions of the tool that it is about.
    FixedUpstream,
    /// Somebody has marked it as needing a new confirmation.
    Stale,
    /// Another entry replaces it.
    Superseded,
    /// Its advice was withdrawn, and nothing replaces it.
    Retired,
}

impl Status {
    const ALL: [Self; 5] = [
        Self::Active,
        Self::FixedUpstream,
        Self::Stale,
        Self::Superseded,
        Self::Retired,
    ];

    /// The status that the frontmatter spells this way.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.name() == name)
    }

    /// How the frontmatter and JSON spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::FixedUpstream => "fixed-upstream",
            Self::Stale => "unverified-stale",
            Self::Superseded => "superseded",
            Self::Retired => "retired",
        }
    }

    /// Whether the entry is kept only so that links to it still work.
    pub fn is_withdrawn(self) -> bool {
        matches!(self, Self::Superseded | Self::Retired)
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
