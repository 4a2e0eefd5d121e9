//! The files that the person at the keyboard is working on.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use crate::finding::Finding;
use crate::git;

/// The files that differ from the default branch. Git is asked only once a finding makes it matter.
pub(super) struct InProgress<'a> {
    root: &'a Path,
    paths: OnceLock<BTreeSet<String>>,
}

impl<'a> InProgress<'a> {
    pub(super) fn at(root: &'a Path) -> Self {
        Self {
            root,
            paths: OnceLock::new(),
        }
    }

    pub(super) fn contains(&self, path: &str) -> bool {
        self.paths().contains(path)
    }

    /// Whether a finding is a warning about somebody else's file. With nothing in progress, the
    /// whole registry is the reader's concern.
    pub(super) fn is_beside_the_point(&self, finding: &Finding) -> bool {
        !finding.is_error() && !self.paths().is_empty() && !self.contains(finding.path())
    }

    /// A registry need not be in Git, and then has none.
    fn paths(&self) -> &BTreeSet<String> {
        self.paths.get_or_init(|| {
            let paths = git::files_in_progress(self.root).unwrap_or_default();
            paths.into_iter().collect()
        })
    }
}
