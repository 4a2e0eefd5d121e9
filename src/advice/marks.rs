//! Small files in the cache that remember, from one process to the next, what has been said.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::brief::Brief;
use super::history::{self, Event};
use crate::base::date::Date;
use crate::base::{cache, digest};
use crate::entry::EntryId;

const LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);

/// One command in one folder, which may fail now and succeed later.
pub struct WatchedCommand {
    mark: Option<PathBuf>,
}

impl WatchedCommand {
    pub fn new(folder: &Path, command: &[impl AsRef<OsStr>]) -> Self {
        let words = command.iter().map(|word| word.as_ref().as_encoded_bytes());
        let mut parts = vec![b"attempt", folder.as_os_str().as_encoded_bytes()];
        parts.extend(words);
        Self { mark: path(&parts) }
    }

    /// Notes that the command failed, and that this entry was given for it.
    pub fn record_advice(&self, brief: &Brief, today: Date) {
        let (id, title) = (brief.id.clone(), brief.title.clone());
        history::record(Event::Shown { id, title }, today);
        if let Some(mark) = &self.mark {
            let _ = fs::write(mark, brief.id.as_str());
            delete_expired_beside(mark);
        }
    }

    /// Notes that the command succeeded, which is to the credit of any entry that it was given.
    pub fn record_success(&self, today: Date) {
        if let Some(mark) = &self.mark
            && let Ok(id) = fs::read_to_string(mark)
            && fs::remove_file(mark).is_ok()
        {
            let id = EntryId::new(&id);
            history::record(Event::Helped { id }, today);
        }
    }
}

/// Whether this entry is new to a conversation, which from now on it is not. Of two hooks that run
/// at once for one command, only one is told so.
pub fn is_first_mention(conversation: &str, id: &EntryId) -> bool {
    let parts = [b"mention", conversation.as_bytes(), id.as_str().as_bytes()];
    let created = path(&parts).map(File::create_new);
    !matches!(created, Some(Err(error)) if error.kind() == ErrorKind::AlreadyExists)
}

/// The name is a digest, so it tells nothing of a command and is safe whatever the parts hold.
fn path(parts: &[&[u8]]) -> Option<PathBuf> {
    let name = digest::hex(parts.join(&b'\0'));
    Some(cache::folder("marks").ok()?.join(format!("v1-{name:.32}")))
}

fn delete_expired_beside(mark: &Path) {
    let marks = mark.parent().and_then(|folder| fs::read_dir(folder).ok());
    for mark in marks.into_iter().flatten().flatten() {
        let written = mark.metadata().and_then(|it| it.modified());
        if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFETIME)) {
            let _ = fs::remove_file(mark.path());
        }
    }
}
