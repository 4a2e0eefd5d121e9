//! What every command is given: the console, and the way to the registry.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use super::console::Console;
use crate::base::date;
use crate::base::lock::FolderLock;
use crate::git::{self, Git, holds_registry};
use crate::registry::{Registry, policy};
use crate::snapshot::layout::CONFIG_PATHS;
use crate::sources::{Library, Reach};

/// The global options, ready to use.
pub(super) struct Context {
    /// The folder that `--root` names.
    pub root: Option<PathBuf>,
    pub console: Console,
}

impl Context {
    /// The registry's folder.
    pub(super) fn root(&self) -> Result<PathBuf> {
        let root = self.root_or_here()?;
        if holds_registry(&root) {
            return Ok(root);
        }
        let place = match self.root {
            Some(_) => format!("in {}", root.display()),
            None => "here or above".to_owned(),
        };
        bail!(
            "there is no pitfalls/ folder {place}; run this in a clone of your registry, give it with --root, or start one with `pitfall init`"
        )
    }

    /// The registry's folder, or the current one if there is no registry.
    pub(super) fn root_or_here(&self) -> Result<PathBuf> {
        if let Some(root) = &self.root {
            ensure!(root.is_dir(), "--root {} is not a folder", root.display());
            return Ok(root.clone());
        }
        let here = current_folder()?;
        Ok(git::find_registry(&here).unwrap_or(here))
    }

    /// The registries to read: the one that `--root` names, or else all that apply here.
    pub(super) fn reach(&self) -> Result<Reach> {
        match self.root {
            Some(_) => Ok(Reach::Only(self.root()?)),
            None => Ok(Reach::Around(current_folder()?)),
        }
    }

    /// Opens those registries, and warns of each source that is missing or old.
    pub(super) fn library(&self) -> Result<Library> {
        Ok(self.with_warnings(Library::open(&self.reach()?, date::today()?)?))
    }

    /// The same, with the entries that were submitted from this machine and not merged.
    pub fn library_with_lessons(&self) -> Result<Library> {
        let library = Library::open_with_lessons(&self.reach()?, date::today()?)?;
        Ok(self.with_warnings(library))
    }

    fn with_warnings(&self, library: Library) -> Library {
        for warning in &library.warnings {
            self.console.note(&format!("warning: {warning}"));
        }
        library
    }

    /// The registry's folder, which need not exist if the entries come from elsewhere.
    pub(super) fn root_unless(&self, entries_are_elsewhere: bool) -> Result<PathBuf> {
        if entries_are_elsewhere {
            self.root_or_here()
        } else {
            self.root()
        }
    }

    /// Warns of each policy file whose encoding is a guess, or that is in the wrong place. One that
    /// cannot be read is left for the command that needs it to report.
    pub(super) fn warn_of_policy_files(&self) {
        let Ok(root) = self.root_or_here() else {
            return;
        };
        let warnings = policy::encoding_warnings(&root).unwrap_or_default();
        for warning in warnings.into_iter().chain(unread_configuration(&root)) {
            self.console.note(&format!("warning: {warning}"));
        }
    }

    /// Waits for other commands that change the registry. It is held from reading to writing.
    pub(super) fn lock(&self) -> Result<FolderLock> {
        FolderLock::acquire(&self.root()?)
    }

    /// Loads the registry.
    pub(super) fn registry(&self) -> Result<Registry> {
        git::load_registry(&self.root()?)
    }
}

pub(super) fn current_folder() -> Result<PathBuf> {
    std::env::current_dir().context("cannot tell the current folder; give --root")
}

/// A warning if the repository has a configuration at its top, where no registry is to read it.
fn unread_configuration(root: &Path) -> Option<String> {
    if !holds_registry(root) || root.join(".git").exists() {
        return None;
    }
    let git = Git::open(root).ok()?;
    let is_at_top = |path: &&str| git.top().join(path).exists();
    let path = CONFIG_PATHS.into_iter().find(is_at_top)?;
    (!holds_registry(git.top())).then(|| {
        format!(
            "{path} at the top of the repository is not read; put its settings in {}",
            git.prefix.join(path)
        )
    })
}
