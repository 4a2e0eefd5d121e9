//! The registry as it stands on GitHub, with the local checkout as a cache, and pull requests against it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;

use crate::base::files::Content;
use crate::base::limits::{self, Limit};
use crate::git::{Blob, Git};
use crate::github::{Client, NewPull, Pull};
use crate::plan::marker::Marker;
use crate::plan::{FileChange, Plan};
use crate::registry::policy::{Policy, schema};
use crate::registry::{self, Registry};
use crate::text;

/// Each file that the checkout lacks costs a request, out of 1,000 an hour for a workflow's token.
const MAX_DOWNLOADS: usize = 300;

pub struct Remote {
    pub client: Client,
    /// Where branches go: the repository itself, or a fork.
    pub writer: Client,
    root: PathBuf,
    pub branch: String,
    pub commit: String,
    tree: String,
    blobs: FxHashMap<String, Blob>,
    pub registry: Arc<Registry>,
}

pub struct Proposed {
    pub pull: Pull,
    pub is_new: bool,
    /// The commit that this call made, unless the branch was there already.
    pub commit: Option<String>,
    /// A step that failed without spoiling the result.
    pub caveat: Option<String>,
}

impl Remote {
    /// The configuration stays the local one, as the operator's. The schema and the entries are GitHub's.
    pub fn open(
        client: Client,
        root: &Path,
        policy: Arc<Policy>,
        default_branch: Option<&str>,
    ) -> Result<Self> {
        let branch = match default_branch {
            Some(branch) => branch.to_owned(),
            None => client.repository()?.default_branch,
        };
        let registry = Arc::new(Registry::from_files(Vec::new(), policy));
        let mut remote = Self {
            writer: client.clone(),
            client,
            root: root.into(),
            branch,
            commit: String::new(),
            tree: String::new(),
            blobs: FxHashMap::default(),
            registry,
        };
        remote.refresh()?;
        Ok(remote)
    }

    /// Catches up with the default branch, and says whether it had moved. When it has not, this is one request.
    pub fn refresh(&mut self) -> Result<bool> {
        let tip = self.client.tip(&self.branch)?.with_context(|| {
            format!(
                "{} has no commit on {}; push a first one",
                self.client.repo,
                text::quote(&self.branch)
            )
        })?;
        if tip == self.commit {
            return Ok(false);
        }
        let git = Git::open(&self.root).ok();
        let (tree, blobs) = match git
            .as_ref()
            .and_then(|git| Some((git, git.revision(&tip).ok()?)))
        {
            Some((git, commit)) => (
                git.tree_id(commit)?,
                [
                    git.blobs(commit, registry::FOLDER)?,
                    git.blobs(commit, schema::ENTRY_PATH)?,
                ]
                .concat(),
            ),
            None => {
                let tree = self.client.tree_of(&tip)?;
                let blobs = self.listing(&tree)?;
                (tree, blobs)
            }
        };
        let blobs: FxHashMap<String, Blob> = blobs
            .into_iter()
            .map(|blob| (blob.path.clone(), blob))
            .collect();
        let mut changes: Vec<_> = self
            .blobs
            .keys()
            .filter(|path| !blobs.contains_key(*path))
            .map(|path| (path.clone(), None))
            .collect();
        let mut missing = Vec::new();
        for blob in blobs
            .values()
            .filter(|blob| self.blobs.get(&blob.path) != Some(blob))
        {
            match self.cached(git.as_ref(), blob) {
                Some(content) => changes.push((blob.path.clone(), Some(content))),
                None => missing.push(blob),
            }
        }
        if missing.len() > MAX_DOWNLOADS {
            bail!(
                "{} has {} entries that {} lacks; run this in an up-to-date clone of it (`git fetch` is enough)",
                self.client.repo,
                missing.len(),
                self.root.display()
            );
        }
        for blob in missing {
            changes.push((
                blob.path.clone(),
                Some(self.client.blob(&blob.id, limit_for(&blob.path))?),
            ));
        }
        let new_schema = changes
            .iter()
            .find(|(path, _)| path == schema::ENTRY_PATH)
            .map(|(_, content)| content.clone());
        let mut registry = self.registry.with(changes);
        if new_schema.is_some() || self.commit.is_empty() {
            let read = |path: &str| {
                if path == schema::ENTRY_PATH {
                    Ok(new_schema.clone().flatten())
                } else {
                    Content::read(&self.root.join(path), limits::DOCUMENT)
                }
            };
            registry.policy = Arc::new(Policy::load(read)?);
        }
        (self.commit, self.tree, self.blobs, self.registry) =
            (tip, tree, blobs, Arc::new(registry));
        Ok(true)
    }

    fn listing(&self, tree: &str) -> Result<Vec<Blob>> {
        let is_wanted =
            |blob: &Blob| blob.path == schema::ENTRY_PATH || blob.path.starts_with("pitfalls/");
        let whole = self.client.tree(tree, true)?;
        if !whole.truncated {
            return Ok(whole
                .items("")
                .filter(|blob| !blob.is_folder() && is_wanted(blob))
                .collect());
        }
        // Too large for one answer, so it goes a folder at a time.
        let (mut blobs, mut folders) = (Vec::new(), vec![(String::new(), tree.to_owned())]);
        while let Some((inside, id)) = folders.pop() {
            for item in self.client.tree(&id, false)?.items(&inside) {
                if item.is_folder()
                    && (item.path == "schemas"
                        || item.path == registry::FOLDER
                        || inside == "pitfalls/")
                {
                    folders.push((format!("{}/", item.path), item.id));
                } else if !item.is_folder() && is_wanted(&item) {
                    blobs.push(item);
                }
            }
        }
        Ok(blobs)
    }

    fn cached(&self, git: Option<&Git>, blob: &Blob) -> Option<Content> {
        let limit = limit_for(&blob.path);
        let unread = (!registry::is_entry_path(&blob.path) && blob.path != schema::ENTRY_PATH)
            .then(|| Content::Bytes(Vec::new()));
        let in_work_tree = || {
            let content = Content::read(&self.root.join(&blob.path), limit).ok()??;
            matches!(&content, Content::Bytes(bytes) if crate::base::object_id::blob_id(bytes).as_ref() == Some(&blob.id)).then_some(content)
        };
        blob.without_bytes()
            .or(unread)
            .or_else(|| git?.content(blob, limit))
            .or_else(in_work_tree)
    }

    /// Sends branches to the token's own fork when it may not push here.
    pub fn fork_unless_writable(&mut self) -> Result<()> {
        if self
            .client
            .repository()?
            .permissions
            .is_some_and(|permissions| !permissions.push)
        {
            let fork = self
                .client
                .fork()?
                .full_name
                .parse()
                .map_err(|cause| anyhow::anyhow!("for the fork, {cause}"))?;
            self.writer = self.client.on(fork);
            // GitHub makes a fork in the background.
            let is_ready = |attempt: u64| {
                std::thread::sleep(std::time::Duration::from_secs(attempt));
                self.writer.tip(&self.branch).is_ok_and(|tip| tip.is_some())
            };
            anyhow::ensure!(
                (0..5).any(is_ready),
                "the fork {} is not ready yet; try again in a minute",
                self.writer.repo
            );
        }
        Ok(())
    }

    /// A commit with the default branch's files and these changes.
    pub fn commit_on_tip(
        &self,
        parents: &[&str],
        message: &str,
        files: &[FileChange],
    ) -> Result<String> {
        Ok(self.writer.create_commit(
            parents,
            &self.tree,
            message,
            files.iter().map(FileChange::parts),
        )?)
    }

    /// The repository's own comes first, so a fork does not propose again what was drafted or rejected there.
    pub fn pull_for(&self, branch: &str) -> Result<Option<Pull>> {
        match self.client.pull_for(&self.client.repo, branch)? {
            None if self.writer.repo != self.client.repo => {
                Ok(self.client.pull_for(&self.writer.repo, branch)?)
            }
            own => Ok(own),
        }
    }

    pub fn marker_of(&self, pull: &Pull) -> Marker {
        pull.marker(&self.client.repo)
            .or_else(|| pull.marker(&self.writer.repo))
            .unwrap_or_default()
    }

    /// Opens the plan's pull request, picking up from wherever an earlier run stopped. The caller found none.
    pub fn propose(&self, plan: &Plan) -> Result<Proposed> {
        self.client.journal().plan(plan);
        let mut commit = None;
        if self.writer.tip(&plan.branch)?.is_none() {
            let made = self.commit_on_tip(&[&self.commit], &plan.message(), &plan.files)?;
            commit = self
                .writer
                .create_branch(&plan.branch, &made)?
                .then_some(made);
        }
        // Whoever made the branch may have opened the pull request by now.
        if commit.is_none()
            && let Some(pull) = self.pull_for(&plan.branch)?
        {
            return Ok(Proposed {
                pull,
                is_new: false,
                commit,
                caveat: None,
            });
        }
        let marker = commit.iter().fold(plan.marker.clone(), |marker, commit| {
            marker.with("head", commit)
        });
        let draft = plan.draft && self.registry.policy.config.github.draft_pull_requests;
        let new = NewPull {
            title: &plan.title,
            body: &marker.above(&plan.body),
            from: &self.writer.repo,
            branch: &plan.branch,
            base: &self.branch,
            draft,
        };
        let (pull, is_new) = self.client.create_pull(&new)?;
        let caveat = if plan.draft { self.label(&pull) } else { None };
        Ok(Proposed {
            pull,
            is_new,
            commit,
            caveat,
        })
    }

    /// Labels a draft that has no label yet. A failure is only worth a mention.
    pub fn label(&self, pull: &Pull) -> Option<String> {
        if !pull.labels.is_empty() || self.writer.repo != self.client.repo {
            return None;
        }
        self.client
            .add_labels(pull.number, &[&self.registry.policy.config.labels.draft])
            .err()
            .map(|error| error.to_string())
    }
}

fn limit_for(path: &str) -> Limit {
    if path == schema::ENTRY_PATH {
        limits::DOCUMENT
    } else {
        limits::ENTRY
    }
}
