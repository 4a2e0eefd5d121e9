//! What the fake GitHub stores.

use std::collections::{BTreeMap, BTreeSet};

use git2::{Oid, Repository};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::support::app;

/// The registry's repository.
pub const REPO: &str = "acme/registry";
/// A stranger's fork of it.
pub const FORK: &str = "outsider/registry";
/// The login behind a workflow's token.
pub const BOT: &str = "github-actions[bot]";

/// Whether a login is an App's, as that of a workflow's token is too.
pub fn is_app(login: &str) -> bool {
    login.ends_with("[bot]")
}

/// An issue, or the part of a pull request that it shares with one.
#[derive(Clone, Default)]
pub struct Issue {
    pub title: String,
    pub body: String,
    pub user: String,
    /// When it was opened, which [`Hub::open`] fills in.
    pub created_at: Timestamp,
    pub closed: bool,
    pub labels: Vec<String>,
    pub pull: Option<Pull>,
}

/// What a pull request has that an issue lacks.
#[derive(Clone)]
pub struct Pull {
    /// The repository that holds `branch`.
    pub repo: String,
    pub branch: String,
    /// The branch of [`REPO`] that it would be merged into.
    pub base: String,
    pub draft: bool,
    /// The commit that merged it.
    pub merge: Option<Oid>,
}

impl Default for Pull {
    fn default() -> Self {
        Self {
            repo: REPO.into(),
            branch: String::new(),
            base: "main".into(),
            draft: false,
            merge: None,
        }
    }
}

/// A commit status.
#[derive(Clone, Debug)]
pub struct Status {
    pub commit: Oid,
    /// `success`, `pending` or `failure`.
    pub state: String,
}

/// Everything that the fake GitHub knows. Tests read it, and change it as people would.
pub struct Hub {
    /// Every repository's objects. Forks share theirs, as on GitHub.
    pub git: Repository,
    /// What [`REPO`] is called now. If that is another name, requests for [`REPO`] are redirected.
    pub name: String,
    /// Each branch's tip, by repository and name.
    pub branches: BTreeMap<(String, String), Oid>,
    /// The commit that a pull request was finished at, which GitHub keeps whatever becomes of its branch.
    pub final_heads: BTreeMap<usize, Oid>,
    /// Issue N is at N - 1.
    pub issues: Vec<Issue>,
    /// The labels that the repository has.
    pub labels: BTreeSet<String>,
    /// Each with its issue's number.
    pub comments: Vec<(usize, Value)>,
    /// Every `pitfall` status that was posted, oldest first.
    pub statuses: Vec<Status>,
    /// The types of the `repository_dispatch` events that were sent.
    pub dispatches: Vec<String>,
    /// Whether a recursive listing is cut short, as that of a huge tree is.
    pub truncates_trees: bool,
    /// The App tokens given out. Only the last is good.
    pub grants: usize,
    /// The public key that the App's JWTs are checked with.
    pub app_key: Vec<u8>,
    /// A commit that reaches main just before the next merge, which is refused for that reason.
    pub racing_commit: Option<Oid>,
    /// What the routes for settings answer in place of the usual, by their path under the repository's.
    pub settings: BTreeMap<String, Value>,
    /// How many times a pull request is asked about after a push before GitHub knows whether it can
    /// be merged.
    pub lag: usize,
    /// What is left of that, for each branch that was pushed to since the last event.
    pub unsettled: BTreeMap<(String, String), usize>,
    /// Whether the default branch takes only signed commits.
    pub requires_signatures: bool,
    /// The commits that GitHub has signed.
    pub signed: BTreeSet<Oid>,
    /// Whether a comparison gives each file's `sha` as null, as GitHub's description allows.
    pub omits_compared_ids: bool,
    clock: Timestamp,
}

impl Hub {
    /// A GitHub with one repository, whose only branch is at `main`.
    pub fn new(git: Repository, main: Oid) -> Self {
        Self {
            git,
            name: REPO.into(),
            branches: [((REPO.into(), "main".into()), main)].into(),
            final_heads: BTreeMap::new(),
            issues: vec![],
            labels: BTreeSet::new(),
            comments: vec![],
            statuses: vec![],
            dispatches: vec![],
            truncates_trees: false,
            grants: 0,
            app_key: app::public_key(),
            racing_commit: None,
            settings: BTreeMap::new(),
            lag: 1,
            unsettled: BTreeMap::new(),
            requires_signatures: false,
            signed: BTreeSet::new(),
            omits_compared_ids: false,
            // Far enough back that the sweep takes a command for one that was missed.
            clock: Timestamp::now() - SignedDuration::from_hours(3),
        }
    }

    /// GitHub's time, which moves on by a second whenever it is read.
    pub fn tick(&mut self) -> Timestamp {
        self.clock += SignedDuration::from_secs(1);
        self.clock
    }

    /// Moves GitHub's time on.
    pub fn wait_minutes(&mut self, minutes: i64) {
        self.clock += SignedDuration::from_mins(minutes);
    }

    /// Lets a day pass for the issues and pull requests that there are.
    pub fn pass_a_day(&mut self) {
        for issue in &mut self.issues {
            issue.created_at -= SignedDuration::from_hours(24);
        }
    }

    /// What a repository is called now.
    pub fn name_of<'a>(&'a self, repo: &'a str) -> &'a str {
        if repo == REPO { &self.name } else { repo }
    }

    /// The commit that a branch is at.
    pub fn tip(&self, repo: &str, branch: &str) -> Option<Oid> {
        self.branches.get(&(repo.into(), branch.into())).copied()
    }

    /// Makes a branch, or moves one anywhere.
    pub fn set_tip(&mut self, repo: &str, branch: &str, commit: Oid) {
        self.branches.insert((repo.into(), branch.into()), commit);
        self.unsettled
            .insert((repo.into(), branch.into()), self.lag);
    }

    /// The commit that the default branch is at.
    pub fn main(&self) -> Oid {
        self.tip(REPO, "main").unwrap()
    }
}
