//! Reading with a limit, and writing without ever leaving half a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use crate::base::encoding::{self, Decoded};
use crate::base::limits::Limit;

/// `None` when there is more than the limit allows.
pub fn read_within(reader: impl Read, limit: Limit) -> io::Result<Option<Vec<u8>>> {
    // Room for a typical entry, so that one read takes it all without asking for its size.
    let mut bytes = Vec::with_capacity(8192);
    reader
        .take(limit.bytes as u64 + 1)
        .read_to_end(&mut bytes)?;
    bytes.shrink_to_fit();
    Ok((bytes.len() <= limit.bytes).then_some(bytes))
}

/// A file's text, whatever encoding it was saved in.
pub fn read_text(path: &Path, limit: Limit) -> Result<Decoded> {
    let name = path.display();
    let bytes = File::open(path)
        .and_then(|file| read_within(file, limit))
        .with_context(|| format!("cannot read {name}"))?
        .ok_or_else(|| anyhow!("{name} is larger than {limit}; split or shorten it"))?;
    Ok(encoding::decode_document(bytes))
}

/// Writes beside the target and renames, so an interrupted write leaves the old file whole.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // The leading dot keeps a leftover from a killed process out of the registry.
        let mut file = tempfile::Builder::new()
            .prefix(".pitfall-")
            .make_in(folder, |name| File::create_new(name))?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {} (it is unchanged)", path.display()))
}

/// Refuses a path under `root` that passes through a symbolic link, which could lead anywhere.
pub fn refuse_links(root: &Path, relative: &str) -> Result<()> {
    for part in Path::new(relative)
        .ancestors()
        .filter(|part| !part.as_os_str().is_empty())
    {
        anyhow::ensure!(
            !root.join(part).is_symlink(),
            "{} is a symbolic link, and links are never followed; replace it with the real file or folder",
            part.display()
        );
    }
    Ok(())
}

/// What stands at a path, in a folder or in a Git tree.
#[derive(Clone, Debug)]
pub enum Content {
    Bytes(Vec<u8>),
    TooLarge,
    Symlink,
    /// A pipe, a device or a submodule.
    Special,
}

impl Content {
    /// `None` when nothing is there.
    pub fn read(path: &Path, limit: Limit) -> Result<Option<Self>> {
        match fs::symlink_metadata(path) {
            Ok(metadata) => Self::read_known(path, metadata.file_type(), limit).map(Some),
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(None)
            }
            Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    pub fn read_known(path: &Path, kind: fs::FileType, limit: Limit) -> Result<Self> {
        if !kind.is_file() {
            return Ok(if kind.is_symlink() {
                Self::Symlink
            } else {
                Self::Special
            });
        }
        let bytes = File::open(path).and_then(|file| read_within(file, limit));
        Ok(bytes
            .with_context(|| format!("cannot read {}", path.display()))?
            .map_or(Self::TooLarge, Self::Bytes))
    }

    pub fn within(bytes: impl Into<Vec<u8>>, limit: Limit) -> Self {
        let bytes = bytes.into();
        if bytes.len() > limit.bytes {
            Self::TooLarge
        } else {
            Self::Bytes(bytes)
        }
    }
}
