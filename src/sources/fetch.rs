//! Reading a source itself, and telling whether what came is fit to replace its copy.

use anyhow::{Result, bail, ensure};

use super::clone;
use super::declaration::Location;
use crate::entry::path::FOLDER;
use crate::entry::{Entry, Field};
use crate::registry::policy::Policy;
use crate::snapshot::{Snapshot, published};
use crate::text::quote;

/// The source as it is now. `earlier` is its copy, which is empty if there is none.
pub(super) fn whole_snapshot(location: &Location, earlier: &Snapshot) -> Result<Snapshot> {
    let snapshot = match location {
        Location::Folder(root) => {
            ensure!(root.is_dir(), "there is no such folder");
            let snapshot = crate::git::load_snapshot(root)?;
            ensure!(
                root.join(FOLDER).is_dir(),
                "there is no pitfalls/ folder in it; name the folder that holds one"
            );
            snapshot
        }
        Location::Git(repository) => {
            let snapshot = clone::snapshot(repository)?;
            ensure!(
                snapshot.has_folder(FOLDER),
                "there is no pitfalls/ folder in it; name the folder that holds one with --folder"
            );
            snapshot
        }
        Location::Site(url) => {
            let snapshot = published::download(url)?;
            refuse_other_pages(&snapshot, earlier)?;
            snapshot
        }
    };
    Policy::of(&snapshot)?;
    if entries(earlier).any(is_entry) && !entries(&snapshot).any(is_entry) {
        bail!(
            "it has lost all its entries; if that is right, run `pitfall source add` for it again"
        );
    }
    Ok(snapshot)
}

/// Fails if a site gave something else for its entries, as a login page or a failed deployment does.
fn refuse_other_pages(snapshot: &Snapshot, earlier: &Snapshot) -> Result<()> {
    let has_entry = entries(snapshot).any(is_entry);
    for page in entries(snapshot).filter(|page| !is_entry(page)) {
        let before = earlier.get(page.path()).and_then(|file| file.entry());
        ensure!(
            has_entry && !before.is_some_and(|before| is_entry(before)),
            "it gave something other than an entry for {}",
            quote(page.path())
        );
    }
    Ok(())
}

fn entries(snapshot: &Snapshot) -> impl Iterator<Item = &Entry> {
    let files = snapshot.files().iter();
    files.filter_map(|file| file.entry()).map(|entry| &**entry)
}

/// Whether a file is an entry at all, however many findings it may have.
fn is_entry(file: &Entry) -> bool {
    file.has(Field::Id)
}
