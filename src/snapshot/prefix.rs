//! Where a registry is in its repository, and the translation between the paths of the two.
//!
//! Only `git/` and `github/` see a repository's paths. Everywhere else a path starts at the
//! registry's root, and one that starts with `/` is outside it and starts at the repository's top.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use super::file::{Mode, TreeItem};
use super::layout::CONFIG_PATHS;
use crate::base::object_id::{BlobId, TreeId};
use crate::entry::path::is_entry_path;

/// The way from the top of a repository to its registry: empty, or ending in `/`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Prefix(String);

/// A file or folder that is directly in a Git tree.
pub struct Child {
    pub name: String,
    /// `None` for a folder.
    pub mode: Option<Mode>,
    pub id: BlobId,
}

/// A commit's tree, divided at the registry's root.
pub struct Division {
    /// The registry's tree, unless the commit lacks its folder.
    pub root: Option<TreeId>,
    /// Everything else. A folder is one item with its tree's id, which changes when anything in it
    /// does. So the rest of the repository costs nothing to compare, however large it is.
    pub outside: Vec<TreeItem>,
}

impl Prefix {
    /// Whether the registry is the whole repository.
    pub fn is_top(&self) -> bool {
        self.0.is_empty()
    }

    /// The folder as people write it, without the final slash.
    pub fn folder(&self) -> &str {
        self.0.trim_end_matches('/')
    }

    /// The repository's path for one of the registry's.
    pub fn join(&self, path: &str) -> String {
        format!("{self}{path}")
    }

    /// The registry's path for one of the repository's, if that is inside the registry.
    pub fn strip<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(&self.0)
    }

    /// Walks from a commit's tree down to the registry, calling `list` for each folder on the way.
    pub fn divide<E>(
        &self,
        top: &TreeId,
        mut list: impl FnMut(&TreeId) -> Result<Vec<Child>, E>,
    ) -> Result<Division, E> {
        let mut outside = Vec::new();
        let mut next = Some(top.clone());
        let mut here = "/".to_owned();
        for step in self.0.split_terminator('/') {
            let Some(tree) = next.take() else { break };
            for child in list(&tree)? {
                if child.name == step && child.mode.is_none() {
                    next = Some(child.id.into());
                } else {
                    outside.push(child.into_item(&here));
                }
            }
            here += &format!("{step}/");
        }
        Ok(Division {
            root: next,
            outside,
        })
    }

    /// The folders in which these paths of a repository have a registry's configuration.
    pub fn of_configurations<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<Self> {
        Self::of_files(paths, |path| CONFIG_PATHS.contains(&path))
    }

    /// The folders in which these paths of a repository have entries.
    pub fn of_entries<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<Self> {
        Self::of_files(paths, is_entry_path)
    }

    /// The folders below the top from which the rest of some path is wanted, sorted.
    fn of_files<'a>(
        paths: impl Iterator<Item = &'a str>,
        is_wanted: fn(&str) -> bool,
    ) -> Vec<Self> {
        let splits = paths.flat_map(|path| {
            let slashes = path.match_indices('/');
            slashes.map(move |(slash, _)| path.split_at(slash + 1))
        });
        let folders: BTreeSet<Self> = splits
            .filter(|(_, rest)| is_wanted(rest))
            .map(|(folder, _)| Self(folder.to_owned()))
            .collect();
        folders.into_iter().collect()
    }
}

impl Child {
    fn into_item(self, folder: &str) -> TreeItem {
        let slash = if self.mode.is_none() { "/" } else { "" };
        TreeItem {
            path: format!("{folder}{}{slash}", self.name),
            mode: self.mode.unwrap_or(Mode::Special),
            blob: self.id,
        }
    }
}

/// Joins the names of the folders on the way.
impl<S: AsRef<str>> FromIterator<S> for Prefix {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let steps = names.into_iter().map(|name| format!("{}/", name.as_ref()));
        Self(steps.collect())
    }
}

impl FromStr for Prefix {
    type Err = &'static str;

    fn from_str(folder: &str) -> Result<Self, Self::Err> {
        let names = folder.split_terminator('/');
        if names.clone().any(|name| matches!(name, "" | "." | "..")) {
            return Err("write the folder from the top of the repository, as in docs/kb");
        }
        Ok(names.collect())
    }
}

impl fmt::Display for Prefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_not_taken_for_one_whose_name_it_starts() {
        let prefix: Prefix = "docs/kb".parse().unwrap();
        assert_eq!(prefix.strip(&prefix.join("a.md")), Some("a.md"));
        assert_eq!(prefix.strip("docs/kb-old/a.md"), None);
    }

    #[test]
    fn a_folder_cannot_lead_out_of_the_repository() {
        for folder in ["..", "docs/../..", "/docs", "docs//kb", "./docs"] {
            assert!(folder.parse::<Prefix>().is_err(), "{folder}");
        }
    }
}
