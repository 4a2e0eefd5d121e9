//! Reading with a limit, and writing without ever leaving half a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempPath;

use crate::base::encoding::{self, Decoded};
use crate::base::limits::{self, Limit};

/// Enough for a typical entry, so that one read takes it all without asking for its size.
const INITIAL_CAPACITY: usize = 8192;

/// The outcome of reading a file within a limit, from a folder or from Git.
#[derive(Clone, Debug)]
pub enum Content {
    /// All that the file holds.
    Bytes(Vec<u8>),
    /// The file is over the limit.
    TooLarge,
    /// GitHub has no blob for the id, as with a submodule.
    Special,
}

impl Content {
    /// Reads the regular file at `path`. `None` if nothing is there, or a link or anything else.
    pub fn read(path: &Path, limit: Limit) -> Result<Option<Self>> {
        match fs::symlink_metadata(path) {
            Ok(metadata) if metadata.is_file() => Self::read_regular(path, limit).map(Some),
            Ok(_) => Ok(None),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(error).with_context(|| cannot_read(path)),
        }
    }

    /// Reads what is already known to be a regular file, which saves asking.
    pub fn read_regular(path: &Path, limit: Limit) -> Result<Self> {
        let bytes = read_path_within(path, limit)?;
        Ok(bytes.map_or(Self::TooLarge, Self::Bytes))
    }

    /// These bytes, if the limit allows them.
    pub fn within(bytes: impl Into<Vec<u8>>, limit: Limit) -> Self {
        let bytes = bytes.into();
        if bytes.len() > limit.bytes {
            Self::TooLarge
        } else {
            Self::Bytes(bytes)
        }
    }
}

/// All that the reader gives. `None` when that is more than the limit allows.
pub fn read_within(reader: impl Read, limit: Limit) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::with_capacity(INITIAL_CAPACITY);
    reader
        .take(limit.bytes as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > limit.bytes {
        return Ok(None);
    }
    bytes.shrink_to_fit();
    Ok(Some(bytes))
}

/// A file's text, whatever encoding it was saved in. Being over the limit is an error.
pub fn read_text(path: &Path, limit: Limit) -> Result<Decoded> {
    let name = path.display();
    let Some(bytes) = read_path_within(path, limit)? else {
        bail!("{name} is larger than {limit}; split or shorten it");
    };
    Ok(encoding::decode_document(bytes))
}

fn read_path_within(path: &Path, limit: Limit) -> Result<Option<Vec<u8>>> {
    File::open(path)
        .and_then(|file| read_within(file, limit))
        .with_context(|| cannot_read(path))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

/// Writes a file, making its folders if need be. An interrupted write leaves the old file whole.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    Staged::new(path, bytes)?.commit()
}

/// As [`replace`], without waiting for the disk, for a file that a power cut may take.
pub fn replace_quickly(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| cannot_write(path))
}

/// Writes a new file, and fails if its name has been taken.
pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let Staged { temporary, .. } = Staged::new(path, bytes)?;
    temporary
        .persist_noclobber(path)
        .map_err(|failure| failure.error)
        .with_context(|| format!("cannot create {}; choose another name", path.display()))
}

/// A file's next contents, which are on the disk but not yet in its place.
pub struct Staged {
    temporary: TempPath,
    path: PathBuf,
}

impl Staged {
    /// Writes the contents beside `path`. They are deleted again unless they are committed.
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        Ok(Self {
            temporary: write_beside(path, bytes).with_context(|| cannot_write(path))?,
            path: path.to_owned(),
        })
    }

    /// Puts the contents in place, in one step.
    pub fn commit(self) -> Result<()> {
        let renamed = self.temporary.persist(&self.path);
        renamed
            .map_err(|failure| failure.error)
            .with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {} (it is unchanged)", path.display())
}

/// Fails unless a file still has the text that was read from it. An editor takes no lock, so this
/// comes just before the file is replaced.
pub fn ensure_unchanged(path: &Path, text: &str) -> Result<()> {
    let is_unchanged = match Content::read(path, limits::DOCUMENT)? {
        Some(Content::Bytes(bytes)) => encoding::decode(bytes).0 == text,
        _ => false,
    };
    ensure!(
        is_unchanged,
        "{} was changed while this command ran, and is left as it was saved; run the command again",
        path.display()
    );
    Ok(())
}

/// Fails if writing to `path` would destroy anything but an empty file, or one that `is_ours`.
///
/// `kind` is what the message calls such a file.
pub fn ensure_replaceable(
    path: &Path,
    kind: &str,
    is_ours: impl FnOnce(File) -> bool,
) -> Result<()> {
    let found = match fs::symlink_metadata(path) {
        Err(error) if is_absent(&error) => return Ok(()),
        found => found.with_context(|| cannot_read(path))?,
    };
    ensure!(
        found.is_file() && (found.len() == 0 || File::open(path).is_ok_and(is_ours)),
        "{} is not {kind} that pitfall wrote, so it is not replaced; move it, or give another name",
        path.display()
    );
    Ok(())
}

/// Moves a file, with a new text if one is given, and removes the folder that this leaves empty.
///
/// The text is written first, so an interrupted move leaves one file, where it was.
pub fn relocate(from: &Path, to: &Path, text: Option<&str>) -> Result<()> {
    // Where case is ignored, both names may be one file's.
    ensure!(
        !to.exists() || to.canonicalize()? == from.canonicalize()?,
        "{} exists, so {} is not moved there; rename one of them",
        to.display(),
        from.display()
    );
    if let Some(text) = text {
        replace(from, text.as_bytes())?;
    }
    to.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::rename(from, to))
        .with_context(|| format!("cannot move {} to {}", from.display(), to.display()))?;
    if let Some(folder) = from.parent() {
        // This fails, as it should, while anything is left in the folder.
        let _ = fs::remove_dir(folder);
    }
    Ok(())
}

fn write_beside(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    };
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
    Ok(file.into_temp_path())
}

/// Refuses a path under `root` that passes through a symbolic link, which could lead anywhere.
pub fn refuse_links(root: &Path, relative: &str) -> Result<()> {
    let ancestors = Path::new(relative).ancestors();
    for part in ancestors.filter(|part| !part.as_os_str().is_empty()) {
        ensure!(
            !root.join(part).is_symlink(),
            "{} is a symbolic link, and links are never followed; \
             replace it with the real file or folder",
            part.display()
        );
    }
    Ok(())
}
