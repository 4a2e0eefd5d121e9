//! A snapshot's files, sorted by path.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::file::{File, TreeItem};
use crate::base::files::Content;
use crate::base::limits::Limit;

/// Fewer files are parsed sooner than threads are started.
const MIN_FILES_FOR_THREADS: usize = 32;

/// One version of a repository's files, with their modes.
///
/// Only entries and policy files are ever read. Snapshots share the files that they have in
/// common, so deriving one from another is cheap, and so is telling what changed.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    files: Vec<Arc<File>>,
}

impl Snapshot {
    /// The files of a Git tree, none of them read yet.
    pub fn from_tree(items: Vec<TreeItem>) -> Self {
        Self::from_files(
            items
                .into_iter()
                .map(|item| Arc::new(item.into()))
                .collect(),
        )
    }

    /// Ordinary files with these paths and texts, as a published site gives them.
    pub fn from_texts<Text: AsRef<[u8]> + Send>(texts: Vec<(&str, Text)>) -> Self {
        let parse = |(path, text): (&str, Text)| Arc::new(File::from_bytes(path, text.as_ref()));
        if texts.len() < MIN_FILES_FOR_THREADS {
            return Self::from_files(texts.into_iter().map(parse).collect());
        }
        Self::from_files(texts.into_par_iter().map(parse).collect())
    }

    pub(super) fn from_files(mut files: Vec<Arc<File>>) -> Self {
        files.sort_by(|a, b| a.path().cmp(b.path()));
        Self { files }
    }

    /// Every file, sorted by path.
    pub fn files(&self) -> &[Arc<File>] {
        &self.files
    }

    /// The file at this path.
    pub fn get(&self, path: &str) -> Option<&Arc<File>> {
        let found = self.files.binary_search_by(|file| file.path().cmp(path));
        found.ok().map(|index| &self.files[index])
    }

    /// Whether any file is under this folder.
    pub fn has_folder(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        let first = self
            .files
            .partition_point(|file| file.path() < prefix.as_str());
        self.files
            .get(first)
            .is_some_and(|file| file.path().starts_with(&prefix))
    }

    /// This snapshot without the files at `deleted`, and with `written` added or replacing others.
    pub fn with(&self, written: Vec<Arc<File>>, deleted: &[&str]) -> Self {
        let mut gone: FxHashSet<&str> = deleted.iter().copied().collect();
        gone.extend(written.iter().map(|file| file.path()));
        let kept = self.files.iter().filter(|file| !gone.contains(file.path()));
        let mut files: Vec<Arc<File>> = kept.cloned().collect();
        files.extend(written);
        Self::from_files(files)
    }

    /// Takes over every file that `known` has in the same version, so it is not read again.
    pub fn reuse(&mut self, known: &Self) {
        for file in &mut self.files {
            if let Some(same) = known.get(file.path())
                && same.is_same_version(file)
            {
                *file = same.clone();
            }
        }
    }

    /// How many files have contents that matter and have not been read.
    pub fn unread_count(&self) -> usize {
        self.files
            .iter()
            .filter(|file| file.pending_limit().is_some())
            .count()
    }

    /// Reads each of those files through `read`. One for which it gives `None` stays unread, for
    /// another source to supply.
    pub fn read_with(
        &mut self,
        mut read: impl FnMut(&File, Limit) -> Result<Option<Content>>,
    ) -> Result<()> {
        let mut contents = Vec::new();
        for file in &mut self.files {
            if let Some(limit) = file.pending_limit()
                && let Some(content) = read(file, limit)?
            {
                contents.push((file, content));
            }
        }
        // The sources serve one thread at a time, but parsing can use them all.
        contents
            .into_par_iter()
            .for_each(|(file, content)| *file = Arc::new(file.with_content(content)));
        Ok(())
    }
}
