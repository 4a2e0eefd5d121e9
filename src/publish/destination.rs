//! Where plans go.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::loader::Loader;
use super::remote::{ConfigSource, Remote};
use crate::base::object_id::CommitSha;
use crate::git::{self, Git};
use crate::github::Client;
use crate::registry::Registry;
use crate::snapshot::Snapshot;

/// The registry that plans are made against, and the place that takes their branches.
pub enum Destination {
    /// Plans are only made and shown.
    Nowhere(Arc<Registry>),
    /// Each plan is committed to a branch of the repository that `root` is in.
    Local {
        root: PathBuf,
        git: Git,
        /// The commit that they start from.
        base: CommitSha,
        registry: Arc<Registry>,
    },
    /// Each plan is opened as a pull request.
    GitHub(Box<Remote>),
}

impl Destination {
    /// The client's repository on GitHub or, without a client, the one at `root`.
    /// Only a dry run can do without a repository.
    pub fn open(root: &Path, client: Option<Client>, is_dry_run: bool) -> Result<Self> {
        if let Some(client) = client {
            let loader = Loader::new(client, root.to_owned());
            return Ok(Remote::open(loader, None, ConfigSource::Operator)?.into());
        }
        let git = match Git::open(root) {
            Ok(git) => git,
            Err(_) if is_dry_run => return Ok(Self::Nowhere(Arc::new(git::load_registry(root)?))),
            Err(error) => return Err(error),
        };
        let base = match git.base_of_drafts() {
            Ok(base) => base,
            Err(_) if is_dry_run => return Ok(Self::Nowhere(Arc::new(git::load_registry(root)?))),
            Err(error) => return Err(error),
        };
        let registry = git::load_registry(root)?;
        let registry = if is_checked_out(&git, &base) {
            registry
        } else {
            Registry::new(git.snapshot(&base)?, registry.policy)
        };
        Ok(Self::Local {
            root: root.to_owned(),
            git,
            base,
            registry: Arc::new(registry),
        })
    }

    /// The repository on GitHub, if that is where plans go.
    pub(super) fn remote(&self) -> Option<&Remote> {
        match self {
            Self::GitHub(remote) => Some(remote),
            Self::Nowhere(_) | Self::Local { .. } => None,
        }
    }

    /// The registry that plans are made against.
    pub fn registry(&self) -> &Arc<Registry> {
        match self {
            Self::Nowhere(registry) | Self::Local { registry, .. } => registry,
            Self::GitHub(remote) => &remote.registry,
        }
    }

    /// Catches up with entries that were merged meanwhile, and says whether there may be any.
    pub(super) fn refresh(&mut self) -> Result<bool> {
        match self {
            Self::Nowhere(_) => Ok(false),
            Self::Local {
                root,
                git,
                base,
                registry,
            } => {
                *base = git.base_of_drafts()?;
                let snapshot = if is_checked_out(git, base) {
                    git::load_snapshot(root)?
                } else {
                    git.snapshot(base)?
                };
                if texts(&snapshot).eq(texts(registry.snapshot())) {
                    return Ok(false);
                }
                *registry = Arc::new(Registry::new(snapshot, registry.policy.clone()));
                Ok(true)
            }
            Self::GitHub(remote) => remote.refresh(),
        }
    }
}

/// Whether the work tree stands on this commit, and so may hold entries that are newer still.
fn is_checked_out(git: &Git, commit: &CommitSha) -> bool {
    git.resolve("HEAD").is_ok_and(|head| head == *commit)
}

/// Each file's path, with its text if it is an entry. Files in a folder have no blob to compare.
fn texts(snapshot: &Snapshot) -> impl Iterator<Item = (&str, Option<&str>)> {
    snapshot.files().iter().map(|file| {
        let text = file.entry().map(|entry| entry.source.text.as_str());
        (file.path(), text)
    })
}

impl From<Remote> for Destination {
    fn from(remote: Remote) -> Self {
        Self::GitHub(Box::new(remote))
    }
}
