//! Which of a repository's files matter to its registry.

use crate::base::limits::{self, Limit};
use crate::entry::path::{FOLDER, is_entry_path};

/// Where a registry may keep its own schema for entries.
pub const SCHEMA_PATH: &str = "schemas/pitfall.schema.json";

/// Where a registry may keep its configuration. The first that exists is used.
pub const CONFIG_PATHS: [&str; 2] = [".github/pitfall.yml", ".github/pitfall.yaml"];

/// The files that say how a registry is judged.
pub const POLICY_PATHS: [&str; 3] = [CONFIG_PATHS[0], CONFIG_PATHS[1], SCHEMA_PATH];

/// Whether this is the schema or the configuration.
pub fn is_policy_path(path: &str) -> bool {
    POLICY_PATHS.contains(&path)
}

/// Whether a change at this path can matter to the check.
pub fn is_registry_path(path: &str) -> bool {
    let top = top_folder(path);
    is_policy_path(path) || top == FOLDER || (is_misspelt_folder(top) && path.ends_with(".md"))
}

/// How much of the file at this path is read. `None` for a file of which only the name matters.
pub fn read_limit(path: &str) -> Option<Limit> {
    if has_undecodable_name(path) {
        None
    } else if is_entry_path(path) {
        Some(limits::ENTRY)
    } else if is_policy_path(path) {
        Some(limits::DOCUMENT)
    } else {
        None
    }
}

/// Whether the name was not UTF-8. Such a file cannot be opened by the spelling that we have.
pub fn has_undecodable_name(path: &str) -> bool {
    path.contains(char::REPLACEMENT_CHARACTER)
}

/// Whether a top-level folder's name is a slip for `pitfalls`, so that entries may be lost in it.
pub fn is_misspelt_folder(name: &str) -> bool {
    name != FOLDER
        && !name.starts_with('.')
        && strsim::osa_distance(&name.to_lowercase(), FOLDER) <= 1
}

/// The first part of a path.
pub fn top_folder(path: &str) -> &str {
    path.split_once('/').map_or(path, |(top, _)| top)
}
