//! Finding the registry that a folder belongs to.

use std::path::{Path, PathBuf};

use super::repository::Git;
use crate::entry::path::FOLDER;

/// The nearest registry at or above `here`, or else the only one in its repository.
pub fn find_registry(here: &Path) -> Option<PathBuf> {
    let above = here.ancestors().find(|folder| holds_registry(folder));
    above
        .map(Path::to_owned)
        .or_else(|| only_registry_beside(here))
}

/// Whether a folder is a registry's root. A link counts, so that the check can say what is wrong
/// with it.
pub fn holds_registry(folder: &Path) -> bool {
    folder
        .join(FOLDER)
        .symlink_metadata()
        .is_ok_and(|found| !found.is_file())
}

/// The registry in another folder of the same repository, if there is just one. It must have a
/// configuration, so that a test's data is not taken for it.
fn only_registry_beside(here: &Path) -> Option<PathBuf> {
    // Starting libgit2 is slow beside this test.
    here.ancestors()
        .find(|folder| folder.join(".git").exists())?;
    let git = Git::open(here).ok()?;
    let folders = git.configured_folders().ok()?;
    let mut roots = folders
        .iter()
        .map(|prefix| git.top().join(prefix.folder()))
        .filter(|root| holds_registry(root));
    let first = roots.next()?;
    roots.next().is_none().then_some(first)
}
