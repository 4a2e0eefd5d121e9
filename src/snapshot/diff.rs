//! What differs between two snapshots.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::File;
use super::tree::Snapshot;
use crate::base::object_id::BlobId;

/// The files that differ between an older snapshot and a newer one, sorted by path.
#[derive(Clone, Debug, Default)]
pub struct Diff {
    files: Vec<FileDiff>,
}

/// What became of one file.
#[derive(Clone, Debug)]
pub enum FileDiff {
    Added(Arc<File>),
    Deleted(Arc<File>),
    /// Its contents or its mode changed.
    Modified {
        old: Arc<File>,
        new: Arc<File>,
    },
    /// It is at another path, and may have changed as well.
    Renamed {
        old: Arc<File>,
        new: Arc<File>,
    },
}

/// What shows a deleted file and an added one to be the same file under two names.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Entry(uuid::Uuid),
    Contents(BlobId),
}

impl Diff {
    /// Compares two snapshots. An entry is followed through a rename by its id, and any other
    /// file by its contents.
    pub fn between(old: &Snapshot, new: &Snapshot) -> Self {
        let mut files = Vec::new();
        let mut added = Vec::new();
        let mut deleted = Vec::new();
        // Both lists are sorted, so one pass along them pairs the files up.
        let mut old_files = old.files().iter().peekable();
        for new in new.files() {
            while let Some(old) = old_files.next_if(|old| old.path() < new.path()) {
                deleted.push(old.clone());
            }
            match old_files.next_if(|old| old.path() == new.path()) {
                Some(old) if old.is_same_version(new) => {}
                Some(old) => files.push(FileDiff::Modified {
                    old: old.clone(),
                    new: new.clone(),
                }),
                None => added.push(new.clone()),
            }
        }
        deleted.extend(old_files.cloned());
        files.extend(pair_renames(deleted, added));
        files.sort_by(|a, b| a.path().cmp(b.path()));
        Self { files }
    }

    pub fn files(&self) -> &[FileDiff] {
        &self.files
    }

    /// Every path at which something differs. A rename gives both of its paths.
    pub fn paths(&self) -> FxHashSet<&str> {
        self.files.iter().flat_map(FileDiff::paths).collect()
    }

    /// Another snapshot with the same changes made to it. A changed file replaces its namesake
    /// there whole, so this is what Git would merge only where `conflicts` finds none.
    pub fn apply_to(&self, snapshot: &Snapshot) -> Snapshot {
        let written = self
            .files
            .iter()
            .filter_map(FileDiff::new_file)
            .cloned()
            .collect();
        let replaced: Vec<&str> = self.paths().into_iter().collect();
        snapshot.with(written, &replaced)
    }

    /// The paths that both this and `other` change from one starting point, to different results.
    pub fn conflicts<'a>(&'a self, other: &Self) -> Vec<&'a str> {
        let theirs = other.results();
        let mut conflicts = Vec::new();
        for (path, own) in self.results() {
            let is_agreed = match (own, theirs.get(path)) {
                (_, None) | (None, Some(None)) => true,
                (Some(own), Some(Some(other))) => own.is_same_version(other),
                (Some(_), Some(None)) | (None, Some(Some(_))) => false,
            };
            if !is_agreed {
                conflicts.push(path);
            }
        }
        conflicts.sort_unstable();
        conflicts
    }

    /// What is at each changed path afterwards.
    fn results(&self) -> FxHashMap<&str, Option<&Arc<File>>> {
        let mut results = FxHashMap::default();
        for file in &self.files {
            if let Some(old) = file.old_file() {
                results.insert(old.path(), None);
            }
            if let Some(new) = file.new_file() {
                results.insert(new.path(), Some(new));
            }
        }
        results
    }
}

impl FileDiff {
    /// The file as it was, unless it was added.
    pub fn old_file(&self) -> Option<&Arc<File>> {
        match self {
            Self::Added(_) => None,
            Self::Deleted(old) | Self::Modified { old, .. } | Self::Renamed { old, .. } => {
                Some(old)
            }
        }
    }

    /// The file as it is, unless it was deleted.
    pub fn new_file(&self) -> Option<&Arc<File>> {
        match self {
            Self::Deleted(_) => None,
            Self::Added(new) | Self::Modified { new, .. } | Self::Renamed { new, .. } => Some(new),
        }
    }

    /// Where the file is, or where it last was.
    pub fn path(&self) -> &str {
        match self {
            Self::Added(file) | Self::Deleted(file) => file.path(),
            Self::Modified { new, .. } | Self::Renamed { new, .. } => new.path(),
        }
    }

    /// The file's path before and after, as far as it had one.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let versions = [self.old_file(), self.new_file()];
        versions.into_iter().flatten().map(|file| file.path())
    }
}

fn identity(file: &File) -> Option<Identity> {
    match file.entry() {
        Some(entry) => entry.id().uuid().map(Identity::Entry),
        None => file.blob().cloned().map(Identity::Contents),
    }
}

/// Turns each deleted file that was added again elsewhere into a rename.
fn pair_renames(deleted: Vec<Arc<File>>, added: Vec<Arc<File>>) -> Vec<FileDiff> {
    let mut files = Vec::new();
    let mut unpaired = FxHashMap::<Identity, Vec<Arc<File>>>::default();
    for old in deleted {
        match identity(&old) {
            Some(identity) => unpaired.entry(identity).or_default().push(old),
            None => files.push(FileDiff::Deleted(old)),
        }
    }
    for new in added {
        match identity(&new).and_then(|identity| unpaired.get_mut(&identity)?.pop()) {
            Some(old) => files.push(FileDiff::Renamed { old, new }),
            None => files.push(FileDiff::Added(new)),
        }
    }
    files.extend(unpaired.into_values().flatten().map(FileDiff::Deleted));
    files
}

#[cfg(test)]
mod tests {
    use super::super::file::{Mode, TreeItem};
    use super::*;

    fn item(path: &str, mode: Mode, contents: &str) -> TreeItem {
        TreeItem {
            path: path.into(),
            mode,
            blob: BlobId::of(contents.as_bytes()).unwrap(),
        }
    }

    fn tree(files: &[(&str, &str)]) -> Snapshot {
        let items = files
            .iter()
            .map(|(path, contents)| item(path, Mode::Regular, contents));
        Snapshot::from_tree(items.collect())
    }

    fn summary(diff: &Diff) -> Vec<String> {
        let line = |file: &FileDiff| match file {
            FileDiff::Added(new) => format!("added {}", new.path()),
            FileDiff::Deleted(old) => format!("deleted {}", old.path()),
            FileDiff::Modified { new, .. } => format!("modified {}", new.path()),
            FileDiff::Renamed { old, new } => format!("renamed {} to {}", old.path(), new.path()),
        };
        diff.files().iter().map(line).collect()
    }

    #[test]
    fn each_kind_of_difference_is_found() {
        let old = tree(&[("a", "1"), ("b", "2"), ("c", "3"), ("z", "4")]);
        let new = tree(&[("a", "1"), ("b", "two"), ("d", "3"), ("e", "5")]);
        let expected = ["modified b", "renamed c to d", "added e", "deleted z"];
        assert_eq!(summary(&Diff::between(&old, &new)), expected);
    }

    #[test]
    fn a_new_mode_is_a_change_though_the_contents_stay() {
        let link = Snapshot::from_tree(vec![item("a", Mode::Symlink, "1")]);
        assert_eq!(
            summary(&Diff::between(&tree(&[("a", "1")]), &link)),
            ["modified a"]
        );
    }

    #[test]
    fn an_entry_is_followed_by_its_id_through_an_edit() {
        let text = "---\nid: 3f2b8c1e-5d4a-4b6f-9a7c-1e2d3c4b5a60\n---\n";
        let old = Snapshot::from_texts(vec![("pitfalls/a/x.md", text)]);
        let new = Snapshot::from_texts(vec![("pitfalls/b/x.md", &format!("{text}More."))]);
        let expected = ["renamed pitfalls/a/x.md to pitfalls/b/x.md"];
        assert_eq!(summary(&Diff::between(&old, &new)), expected);
    }

    #[test]
    fn a_move_conflicts_with_an_edit_but_the_same_edit_does_not() {
        let start = tree(&[("a", "1"), ("b", "2")]);
        let ours = Diff::between(&start, &tree(&[("moved", "1"), ("b", "same")]));
        let theirs = Diff::between(&start, &tree(&[("a", "edited"), ("b", "same")]));
        assert_eq!(ours.conflicts(&theirs), ["a"]);
        assert_eq!(theirs.conflicts(&ours), ["a"]);
    }

    #[test]
    fn a_diff_applies_on_top_of_other_work() {
        let diff = Diff::between(&tree(&[("a", "1")]), &tree(&[("b", "1")]));
        let merged = diff.apply_to(&tree(&[("a", "1"), ("c", "3")]));
        let paths: Vec<&str> = merged.files().iter().map(|file| file.path()).collect();
        assert_eq!(paths, ["b", "c"]);
    }
}
