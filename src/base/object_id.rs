//! The ids of Git's objects, as hex text, with a type for each kind so that they cannot be mixed up.

use std::fmt;

use git2::{ObjectType, Oid};
use serde::{Deserialize, Serialize};

macro_rules! object_id {
    ($(#[$documentation:meta])* $name:ident) => {
        $(#[$documentation])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            /// The id in full, in lower-case hex.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<Oid> for $name {
            fn from(id: Oid) -> Self {
                Self(id.to_string())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

object_id! {
    /// The id of a commit.
    CommitSha
}

object_id! {
    /// The id of a tree, which is one version of a folder.
    TreeId
}

object_id! {
    /// The id of a file's contents.
    BlobId
}

impl CommitSha {
    /// Reads an id that was written out in full, as in a marker or an event.
    pub fn parse(text: &str) -> Option<Self> {
        let is_full_length = matches!(text.len(), 40 | 64);
        let is_hex = text.bytes().all(|byte| byte.is_ascii_hexdigit());
        (is_full_length && is_hex).then(|| Self(text.to_ascii_lowercase()))
    }

    /// The first seven digits, which is how GitHub shows a commit.
    pub fn short(&self) -> &str {
        &self.0[..self.0.floor_char_boundary(7)]
    }
}

/// A tree lists its files and its folders alike, and only the mode tells which an id names.
impl From<BlobId> for TreeId {
    fn from(id: BlobId) -> Self {
        Self(id.0)
    }
}

impl BlobId {
    /// The id that Git gives these bytes. `None` for bytes crafted to collide, which Git refuses.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        Oid::hash_object(ObjectType::Blob, bytes)
            .ok()
            .map(Self::from)
    }
}
