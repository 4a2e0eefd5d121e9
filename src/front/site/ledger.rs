//! The list of what a build wrote, which is all that a later one may replace or delete.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::base::{digest, files};

const LEDGER_PATH: &str = ".pitfall-build.json";
const LEDGER_VERSION: u32 = 1;

/// Paths, each with the digest of a text.
pub(super) type Digests = BTreeMap<String, String>;

/// The files that are pitfall's own in a site's folder. It is a stored format.
#[derive(Deserialize, Serialize)]
pub(super) struct Ledger {
    version: u32,
    /// Each path with the digest of what was written there. An earlier release left it out while
    /// it was writing.
    files: BTreeMap<String, Option<String>>,
    /// What a build is putting in place. Until it ends, a path holds either this or the above.
    #[serde(default, skip_serializing_if = "Digests::is_empty")]
    pub pending: Digests,
}

impl Ledger {
    /// The ledger of a finished build.
    pub fn new(files: Digests) -> Self {
        let files = files.into_iter().map(|(path, digest)| (path, Some(digest)));
        Self {
            version: LEDGER_VERSION,
            files: files.collect(),
            pending: Digests::new(),
        }
    }

    /// The ledger in `out`, with nothing pending. It is empty if nothing has been built there.
    pub fn read(out: &Path) -> Result<Self> {
        let path = out.join(LEDGER_PATH);
        if !path.exists() {
            return Ok(Self::new(Digests::new()));
        }
        let advice = || format!("cannot use {}; build into a new folder", path.display());
        let bytes = fs::read(&path).with_context(advice)?;
        let mut ledger: Self = serde_json::from_slice(&bytes).with_context(advice)?;
        ensure!(ledger.version == LEDGER_VERSION, advice());
        let pending = std::mem::take(&mut ledger.pending);
        let paths = ledger.files.keys().chain(pending.keys());
        ensure!(paths.map(String::as_str).all(stays_inside), advice());
        for (path, digest) in pending {
            if holds(&out.join(&path), Some(&digest)) {
                ledger.files.insert(path, Some(digest));
            }
        }
        Ok(ledger)
    }

    pub fn save(&self, out: &Path) -> Result<()> {
        files::replace(&out.join(LEDGER_PATH), &serde_json::to_vec(self)?)
    }

    /// The paths that have been written.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Whether the file at `path` is listed here, and has not been edited since.
    pub fn owns(&self, out: &Path, path: &str) -> bool {
        let listed = self.files.get(path);
        listed.is_some_and(|digest| holds(&out.join(path), digest.as_deref()))
    }
}

/// Whether there is a regular file, with this digest if one is given.
fn holds(file: &Path, digest: Option<&str>) -> bool {
    let matches = |digest| fs::read(file).is_ok_and(|bytes| short_digest(bytes) == digest);
    file.symlink_metadata().is_ok_and(|found| found.is_file()) && digest.is_none_or(matches)
}

/// Whether a path, joined to a folder, names something inside that folder.
fn stays_inside(path: &str) -> bool {
    let mut parts = Path::new(path).components();
    parts.all(|part| matches!(part, Component::Normal(_)))
}

/// A text's digest, as the ledger lists it.
pub(super) fn short_digest(bytes: impl AsRef<[u8]>) -> String {
    digest::hex(bytes)[..16].to_owned()
}
