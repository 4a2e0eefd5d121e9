//! Noticing that the spool's files have been deleted, replaced or damaged under a running server.
//!
//! SQLite does not: it goes on writing to the files that it opened, and reading from its cache.

use std::fs::{self, File, Metadata};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OpenFlags};

const MAGIC: &[u8; 16] = b"SQLite format 3\0";
/// Reading through a larger spool at each change would hold up the reports that arrive.
const MAX_REREAD_BYTES: u64 = 8 << 20;

/// The spool's files as they were when last found whole.
pub struct Watch {
    path: PathBuf,
    /// Never closed while the spool is in use, since that would drop SQLite's locks on the file.
    file: File,
    /// The identities of the file and of its write-ahead log.
    identities: [Option<Identity>; 2],
    checked: Stamp,
}

/// A device, and a file's number on it.
type Identity = (u64, u64);

#[derive(PartialEq)]
struct Stamp {
    bytes: u64,
    modified: SystemTime,
}

impl Watch {
    /// Starts to watch a spool that is open and has been read from. A damaged one is refused.
    pub fn start(path: &Path) -> Result<Self> {
        let path = path.canonicalize()?;
        let file = File::open(&path)?;
        let checked = Stamp::of(&file)?;
        read_through(&path).with_context(|| damaged(&path))?;
        Ok(Self {
            identities: identities(&path),
            path,
            file,
            checked,
        })
    }

    /// Fails unless what is stored now would be found by the next server to open the spool.
    pub fn ensure_intact(&mut self) -> Result<()> {
        ensure!(
            identities(&self.path) == self.identities,
            "the spool {} or its -wal file was deleted or replaced; restart the server",
            self.path.display()
        );
        self.check_contents().with_context(|| damaged(&self.path))
    }

    /// The file changes only at a checkpoint, so there is seldom anything to read.
    fn check_contents(&mut self) -> Result<()> {
        let stamp = Stamp::of(&self.file)?;
        if stamp == self.checked {
            return Ok(());
        }
        let mut magic = [0; MAGIC.len()];
        self.file.rewind()?;
        let has_header = self.file.read_exact(&mut magic).is_ok() && magic == *MAGIC;
        ensure!(has_header, "it is not a database");
        if stamp.bytes <= MAX_REREAD_BYTES || stamp.bytes < self.checked.bytes {
            read_through(&self.path)?;
        }
        self.checked = stamp;
        Ok(())
    }
}

impl Stamp {
    fn of(file: &File) -> Result<Self> {
        let metadata = file.metadata()?;
        Ok(Self {
            bytes: metadata.len(),
            modified: metadata.modified()?,
        })
    }
}

/// Has SQLite check every page, on a new connection, which has none of them cached.
fn read_through(path: &Path) -> Result<()> {
    let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "{}", verdict.replace('\n', " "));
    Ok(())
}

fn damaged(path: &Path) -> String {
    format!(
        "the spool {} is damaged; move it and its -wal file aside, and restart the server",
        path.display()
    )
}

fn identities(path: &Path) -> [Option<Identity>; 2] {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    [path, log.as_ref()].map(|path| fs::metadata(path).ok().as_ref().map(identity))
}

#[cfg(unix)]
fn identity(metadata: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

/// Windows lets nobody delete or replace a file that SQLite has open.
#[cfg(not(unix))]
fn identity(_: &Metadata) -> Identity {
    (0, 0)
}
