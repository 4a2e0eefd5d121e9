//! The registry as it stands on GitHub's default branch, and pull requests against it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::loader::{Listing, Loader};
use super::locate;
use crate::base::object_id::{CommitSha, TreeId};
use crate::github::{Client, FileEdit, NewCommit, NewPull, OpenedPull, Pull};
use crate::plan::FileChange;
use crate::plan::Plan;
use crate::plan::marker::{Marker, PullMarker, Purpose};
use crate::registry::Registry;
use crate::registry::policy::Policy;
use crate::registry::policy::config::Routing;
use crate::snapshot::Snapshot;
use crate::text::quote;

/// How often to look whether a new fork is ready, waiting a second longer each time.
const MAX_FORK_CHECKS: u64 = 5;

/// Whose configuration applies to a registry on GitHub. Its schema and entries are always its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConfigSource {
    /// The default branch's, by which pull requests are judged.
    DefaultBranch,
    /// The same, but the built-in schema or configuration stands in for a broken one. That may be
    /// looser, so whoever asks for this has to heed [`Remote::policy_error`].
    DefaultBranchEvenIfBroken,
    /// The one in the local folder, which is the choice of whoever runs the command.
    Operator,
}

/// A repository on GitHub, at one commit of its default branch. Cloning it is cheap.
#[derive(Clone)]
pub struct Remote {
    pub loader: Loader,
    /// The default branch's name.
    pub branch: String,
    /// The default branch's tip, when it was last looked at.
    pub commit: CommitSha,
    /// The registry at that commit.
    pub registry: Arc<Registry>,
    tree: TreeId,
    config_source: ConfigSource,
    /// The token's own fork, where branches go if it may not push to the repository.
    fork: Option<Client>,
}

/// The pull request of a plan.
pub(super) struct Proposed {
    pub pull: Pull,
    /// Whether this call opened the pull request.
    pub is_new: bool,
    /// Whether this call made the branch, which then holds exactly the plan.
    pub is_as_planned: bool,
}

impl Remote {
    /// Loads the default branch. Knowing its name already saves a request.
    ///
    /// The bot knows the registry's folder from its checkout. For an operator it is looked for.
    pub fn open(
        mut loader: Loader,
        branch: Option<&str>,
        config_source: ConfigSource,
    ) -> Result<Self> {
        let branch = match branch {
            Some(branch) => branch.to_owned(),
            None => look_up(&mut loader.client)?,
        };
        let commit = tip(&loader.client, &branch)?;
        let listing = match config_source {
            ConfigSource::DefaultBranch | ConfigSource::DefaultBranchEvenIfBroken => {
                loader.list(&commit, None)?
            }
            ConfigSource::Operator => locate::registry(&mut loader, &commit)?,
        };
        let (tree, registry) = load(&loader, listing, &Snapshot::default(), config_source)?;
        Ok(Self {
            loader,
            branch,
            commit,
            registry,
            tree,
            config_source,
            fork: None,
        })
    }

    /// Catches up with the default branch, and says whether it had moved. When it has not, this
    /// is one request.
    pub fn refresh(&mut self) -> Result<bool> {
        let redirects = self.client().redirects_followed();
        let commit = tip(self.client(), &self.branch)?;
        if self.client().redirects_followed() > redirects {
            look_up(&mut self.loader.client)?;
        }
        if commit == self.commit {
            return Ok(false);
        }
        let known = self.registry.snapshot();
        let listing = self.loader.list(&commit, None)?;
        (self.tree, self.registry) = load(&self.loader, listing, known, self.config_source)?;
        self.commit = commit;
        Ok(true)
    }

    /// What is wrong with the schema or the configuration, if a built-in one stands in for it.
    pub fn policy_error(&self) -> Option<anyhow::Error> {
        if self.config_source != ConfigSource::DefaultBranchEvenIfBroken {
            return None;
        }
        Policy::of(self.registry.snapshot()).err()
    }

    /// The client for the registry's own repository.
    pub fn client(&self) -> &Client {
        &self.loader.client
    }

    /// The address under which the default branch's files are shown, as they are at `commit`.
    pub fn entries_url(&self) -> String {
        self.client().files_url(&self.commit)
    }

    /// Whether branches go to a fork, because the token may not push.
    pub(super) fn is_forked(&self) -> bool {
        self.fork.is_some()
    }

    /// The client for the repository where branches go.
    fn writer(&self) -> &Client {
        self.fork.as_ref().unwrap_or(self.client())
    }

    /// Sends branches to the token's own fork, if it may not push to the repository.
    pub fn fork_unless_writable(&mut self) -> Result<()> {
        if !self.client().repository()?.is_read_only() {
            return Ok(());
        }
        let fork = self
            .client()
            .on_fork(self.client().fork()?.full_name.parse()?);
        // GitHub makes a fork in the background.
        for seconds in 0..MAX_FORK_CHECKS {
            std::thread::sleep(Duration::from_secs(seconds));
            if let Ok(Some(_)) = fork.tip(&self.branch) {
                self.fork = Some(fork);
                return Ok(());
            }
        }
        bail!(
            "the fork {} is not ready yet; try again in a minute",
            fork.repo
        )
    }

    /// Makes a commit that has the default branch's files with these changes.
    pub fn commit_on_tip(
        &self,
        parents: &[&CommitSha],
        message: &str,
        files: &[FileChange],
    ) -> Result<CommitSha> {
        let commit = NewCommit {
            parents,
            base_tree: &self.tree,
            files: &file_edits(files),
            message,
        };
        Ok(self.writer().create_commit(&commit)?)
    }

    /// The pull request of one of our branches. The repository's own comes first, so that a fork
    /// does not propose again what was drafted or rejected there.
    pub(super) fn pull_for(&self, branch: &str) -> Result<Option<Pull>> {
        let client = self.client();
        match (client.pull_for(&client.repo, branch)?, &self.fork) {
            (None, Some(fork)) => Ok(client.pull_for(&fork.repo, branch)?),
            (own, _) => Ok(own),
        }
    }

    /// The marker of a pull request from a branch that we could have made.
    ///
    /// Anybody can open a pull request from such a branch, so whatever leads to a commit or a
    /// merge also has to ask who did.
    pub fn marker_of(&self, pull: &Pull) -> Option<PullMarker> {
        if !pull.is_from(&self.client().repo) && !pull.is_from(&self.writer().repo) {
            return None;
        }
        match Marker::of(pull.body.as_deref()?) {
            Some(Marker::Pull(marker)) => Some(marker),
            _ => None,
        }
    }

    /// Whether a pull request was opened by this tool, under whichever token, and not by a stranger
    /// who found one of its branches.
    pub fn is_ours(&self, pull: &Pull) -> Result<bool> {
        let client = self.client();
        let is_by_app = pull
            .user
            .as_ref()
            .is_some_and(|user| user.login.as_str().ends_with("[bot]"));
        if pull.is_from(&client.repo) && (is_by_app || pull.is_by_member) {
            return Ok(true);
        }
        let is_from_ours = pull.is_from(&client.repo) || pull.is_from(&self.writer().repo);
        Ok(is_from_ours && client.is_self(pull.user.as_ref())?)
    }

    /// Opens a plan's pull request, going on from wherever an earlier run stopped.
    /// `None` when its branch holds the half-made draft of another problem.
    pub(super) fn propose(&self, plan: &Plan) -> Result<Option<Proposed>> {
        self.client().journal().plan(plan);
        let head = self.create_branch(plan)?;
        let is_as_planned = head.is_some();
        // Whoever else made the branch may have opened the pull request by now.
        if !is_as_planned && let Some(pull) = self.pull_for(&plan.branch)? {
            return Ok(Some(Proposed {
                pull,
                is_new: false,
                is_as_planned,
            }));
        }
        if !is_as_planned && self.holds_another_problem(plan)? {
            return Ok(None);
        }
        let marker = Marker::Pull(PullMarker {
            head,
            ..PullMarker::new(plan.purpose.clone())
        });
        let new = NewPull {
            title: &plan.title,
            body: &marker.above(&plan.body),
            from: &self.writer().repo,
            branch: &plan.branch,
            base: &self.branch,
            draft: plan.is_draft && self.registry.policy.config.github.draft_pull_requests,
        };
        let OpenedPull { pull, is_new } = self.client().create_pull(&new)?;
        Ok(Some(Proposed {
            pull,
            is_new,
            is_as_planned,
        }))
    }

    fn holds_another_problem(&self, plan: &Plan) -> Result<bool> {
        let Purpose::Report(first) = &plan.purpose else {
            return Ok(false);
        };
        let by_words = self.registry.policy.config.intake.routing == Routing::Error;
        let Some(tip) = self.writer().tip(&plan.branch)?.filter(|_| by_words) else {
            return Ok(false);
        };
        let commits = self.writer().compare(&self.branch, &tip)?.commits;
        let mut problems = commits
            .iter()
            .filter_map(|commit| Plan::problem_in(&commit.message));
        Ok(problems.any(|problem| problem != first.problem))
    }

    /// Commits a plan to its branch. `None` when the branch was there already.
    fn create_branch(&self, plan: &Plan) -> Result<Option<CommitSha>> {
        if self.writer().tip(&plan.branch)?.is_some() {
            return Ok(None);
        }
        let commit = self.commit_on_tip(&[&self.commit], &plan.commit_message(), &plan.files())?;
        let is_created = self.writer().create_branch(&plan.branch, &commit)?;
        Ok(is_created.then_some(commit))
    }

    /// Labels a draft that has no label yet. From a fork that is not allowed, so it is not tried.
    pub(super) fn label_draft(&self, pull: &Pull, further: &[String]) -> Result<()> {
        if pull.labels.is_empty() && self.fork.is_none() {
            let mut labels = vec![self.registry.policy.config.labels.draft.as_str()];
            labels.extend(further.iter().map(String::as_str));
            self.client().add_labels(pull.number, &labels)?;
        }
        Ok(())
    }
}

/// Planned changes as the files of a commit on GitHub.
pub fn file_edits(files: &[FileChange]) -> Vec<FileEdit<'_>> {
    files
        .iter()
        .map(|file| FileEdit {
            path: &file.path,
            text: file.text.as_deref(),
        })
        .collect()
}

/// Gives the client the name that its repository has now, and finds the default branch.
///
/// A former name still leads there, but GitHub's answers and filters know only the new one.
fn look_up(client: &mut Client) -> Result<String> {
    let repository = client.repository()?;
    client.repo = repository.full_name.parse()?;
    Ok(repository.default_branch)
}

fn tip(client: &Client, branch: &str) -> Result<CommitSha> {
    let missing = || {
        format!(
            "{} has no commit on {}; push a first one",
            client.repo,
            quote(branch)
        )
    };
    client.tip(branch)?.with_context(missing)
}

/// The tree and the registry of a commit. Files that are in `known` are not read again.
fn load(
    loader: &Loader,
    listing: Listing,
    known: &Snapshot,
    config_source: ConfigSource,
) -> Result<(TreeId, Arc<Registry>)> {
    let Listing { tree, mut snapshot } = listing;
    snapshot.reuse(known);
    loader.read(&mut snapshot)?;
    if snapshot.unread_count() > 0 {
        bail!(
            "{} has {} entries that {} lacks; run this in an up-to-date clone of it (`git fetch` is enough)",
            loader.client.repo,
            snapshot.unread_count(),
            loader.root.display()
        );
    }
    let policy = match config_source {
        ConfigSource::DefaultBranch => Policy::of(&snapshot)?,
        ConfigSource::DefaultBranchEvenIfBroken => Policy::usable_part_of(&snapshot),
        ConfigSource::Operator => Policy {
            config: Policy::config_of(&Snapshot::of_policy_in(&loader.root)?)?,
            schema: Policy::schema_of(&snapshot)?,
        },
    };
    Ok((tree, Arc::new(Registry::new(snapshot, Arc::new(policy)))))
}
