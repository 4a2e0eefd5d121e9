//! The user's own folders: settings, and what pitfall remembers on this machine.

use std::fs::DirBuilder;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

/// Our folder among the user's settings. It need not exist.
pub fn settings() -> Result<PathBuf> {
    Ok(folders()?.config_dir().join("pitfall"))
}

/// The folder for what happened on this machine. It need not exist.
pub fn state() -> Result<PathBuf> {
    let folders = folders()?;
    let state = folders.state_dir().unwrap_or_else(|| folders.data_dir());
    Ok(state.join("pitfall"))
}

/// Makes a folder, and those above it, so that only this user can look inside.
pub fn create_private(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(folder)
        .with_context(|| format!("cannot make {}", folder.display()))
}

fn folders() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().context("there is no home folder; set HOME")
}
