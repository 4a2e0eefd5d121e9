//! The folder, outside any registry, that keeps downloads and computed results.
//!
//! Everything in it can be made again, so any of it may be deleted at any time.

use std::path::PathBuf;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

/// The cache's subfolder of this name, which is created if it is missing.
pub fn folder(name: &str) -> Result<PathBuf> {
    let folder = root()?.join(name);
    // It holds copies of private registries.
    super::home::create_private(&folder).with_context(|| {
        format!(
            "cannot use {}; set PITFALL_CACHE to a folder that can be written",
            folder.display()
        )
    })?;
    Ok(folder)
}

/// `PITFALL_CACHE`, or else our folder in the user's cache.
fn root() -> Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("PITFALL_CACHE")
        && !chosen.is_empty()
    {
        return Ok(chosen.into());
    }
    let folders =
        etcetera::choose_base_strategy().context("there is no home folder; set PITFALL_CACHE")?;
    Ok(folders.cache_dir().join("pitfall"))
}
