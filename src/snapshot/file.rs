//! One file of a snapshot.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::layout;
use crate::base::files::Content;
use crate::base::limits::{self, Limit};
use crate::base::object_id::BlobId;
use crate::entry::{Entry, EntryPath};

/// What kind of thing is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Regular,
    /// Only Git tells this from `Regular`. In a folder it would cost a system call for each file.
    Executable,
    /// Links are never followed, since one could lead anywhere.
    Symlink,
    /// A submodule, a pipe, a device, or a whole folder outside the registry.
    Special,
}

impl Mode {
    /// Reads the mode of an item in a Git tree. `None` for a folder.
    pub fn from_git(mode: u32) -> Option<Self> {
        match mode {
            0o040_000 => None,
            0o100_644 | 0o100_664 => Some(Self::Regular),
            0o100_755 => Some(Self::Executable),
            0o120_000 => Some(Self::Symlink),
            _ => Some(Self::Special),
        }
    }

    /// Whether this is an ordinary file, which has contents to read.
    pub fn is_file(self) -> bool {
        matches!(self, Self::Regular | Self::Executable)
    }
}

/// A file as a Git tree lists it, locally or on GitHub.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeItem {
    /// From the registry's root, with `/` between folders. One that starts with `/` is outside it.
    pub path: String,
    pub mode: Mode,
    pub blob: BlobId,
}

/// A path, what kind of thing is there and, for an entry or a policy file, its contents.
#[derive(Debug)]
pub struct File {
    path: String,
    mode: Mode,
    /// Known for a file that came from a Git tree.
    blob: Option<BlobId>,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Unread,
    /// An entry is parsed once, and shared by every snapshot that has this version of it.
    Entry(Arc<Entry>),
    Policy(Vec<u8>),
    OversizedPolicy,
}

impl File {
    /// A file that has not been read.
    pub fn unread(path: String, mode: Mode) -> Self {
        Self {
            path,
            mode,
            blob: None,
            body: Body::Unread,
        }
    }

    /// An ordinary file with this text, as a plan or a site gives it.
    pub fn from_text(path: impl Into<String>, text: &str) -> Self {
        Self::from_bytes(path, text.as_bytes())
    }

    /// An ordinary file with these contents.
    pub fn from_bytes(path: impl Into<String>, bytes: &[u8]) -> Self {
        let file = Self::unread(path.into(), Mode::Regular);
        match file.pending_limit() {
            Some(limit) => file.with_content(Content::within(bytes, limit)),
            None => file,
        }
    }

    /// The limit to read this file with, if its contents matter and have not been read yet.
    pub fn pending_limit(&self) -> Option<Limit> {
        if self.mode.is_file() && matches!(self.body, Body::Unread) {
            layout::read_limit(&self.path)
        } else {
            None
        }
    }

    /// This file with its contents, which were read within its `pending_limit`.
    pub fn with_content(&self, content: Content) -> Self {
        let mut mode = self.mode;
        let body = match (content, EntryPath::parse(&self.path)) {
            (Content::Bytes(bytes), Some(path)) => Body::Entry(Arc::new(Entry::read(path, bytes))),
            (Content::TooLarge, Some(path)) => Body::Entry(Arc::new(Entry::too_large(path))),
            (Content::Bytes(bytes), None) => Body::Policy(bytes),
            (Content::TooLarge, None) => Body::OversizedPolicy,
            (Content::Special, _) => {
                mode = Mode::Special;
                Body::Unread
            }
        };
        Self {
            path: self.path.clone(),
            mode,
            blob: self.blob.clone(),
            body,
        }
    }

    /// The path from the registry's root, with `/` between folders.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The id of the contents, if the file came from a Git tree.
    pub fn blob(&self) -> Option<&BlobId> {
        self.blob.as_ref()
    }

    /// The entry in this file, if it is one and has been read.
    pub fn entry(&self) -> Option<&Arc<Entry>> {
        match &self.body {
            Body::Entry(entry) => Some(entry),
            Body::Unread | Body::Policy(_) | Body::OversizedPolicy => None,
        }
    }

    /// The contents of the schema or the configuration, or why they cannot be used.
    pub fn policy_bytes(&self) -> Result<&[u8]> {
        let path = &self.path;
        match &self.body {
            Body::Policy(bytes) => Ok(bytes),
            Body::OversizedPolicy => {
                bail!("{path} is larger than {}; shorten it", limits::DOCUMENT)
            }
            Body::Unread | Body::Entry(_) => bail!(
                "{path} is a link or a folder, and links are never followed; put the file itself there"
            ),
        }
    }

    /// Whether this is known to be the same version of a file as `other`: the very same value, or
    /// the same blob. In any doubt a file counts as changed, and so is checked.
    pub fn is_same_version(&self, other: &Self) -> bool {
        let is_same_blob = self.blob.is_some() && self.blob == other.blob;
        std::ptr::eq(self, other) || (is_same_blob && self.mode == other.mode)
    }
}

impl From<TreeItem> for File {
    fn from(item: TreeItem) -> Self {
        Self {
            blob: Some(item.blob),
            ..Self::unread(item.path, item.mode)
        }
    }
}
