//! Git's object ids.

use git2::{ObjectType, Oid};

/// The id that Git gives these bytes.
pub fn blob_id(bytes: &[u8]) -> Option<String> {
    Oid::hash_object(ObjectType::Blob, bytes)
        .ok()
        .map(|id| id.to_string())
}
