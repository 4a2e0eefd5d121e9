//! Taking turns with other runs of pitfall that change the same folder.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};

/// The sole right to change a folder. It ends when this is dropped, or with the process.
#[must_use]
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Waits until no other run holds the folder.
    pub fn acquire(folder: &Path) -> Result<Self> {
        let lock = || -> io::Result<Self> {
            let file = open(folder)?;
            file.lock()?;
            Ok(Self { _file: file })
        };
        lock().with_context(|| format!("cannot lock {}", folder.display()))
    }
}

/// The folder itself is locked, which leaves no file in it.
#[cfg(unix)]
fn open(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows locks only files, so a temporary one stands for the folder.
#[cfg(not(unix))]
fn open(folder: &Path) -> io::Result<File> {
    let name = super::digest::hex(folder.canonicalize()?.as_os_str().as_encoded_bytes());
    File::create(std::env::temp_dir().join(format!("pitfall-{name:.32}.lock")))
}
