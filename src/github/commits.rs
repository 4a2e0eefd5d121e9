//! Commits: making them, comparing them, and marking them with a status.

use std::fmt;

use http::Method;
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::error::Error;
use super::request::{Request, escape, escape_ref};
use super::trees::FileEdit;
use super::write::Written;
use crate::base::object_id::{CommitSha, TreeId};
use crate::receipt::journal::Evidence;
use crate::text;

/// The name of our commit status, which a branch's protection can require.
pub const STATUS_CONTEXT: &str = "pitfall";
/// GitHub refuses a status with a longer description.
const MAX_DESCRIPTION_LENGTH: usize = 140;

/// A commit to make.
pub struct NewCommit<'a> {
    pub parents: &'a [&'a CommitSha],
    /// The tree that `files` are applied to.
    pub base_tree: &'a TreeId,
    pub files: &'a [FileEdit<'a>],
    pub message: &'a str,
}

/// What one commit changed since it left another.
#[derive(Deserialize)]
#[serde(from = "ComparisonJson")]
pub struct Comparison {
    /// The last commit that both have in common.
    pub merge_base: CommitSha,
    pub commits: Vec<Commit>,
}

/// A commit in a comparison.
pub struct Commit {
    pub sha: CommitSha,
    pub message: String,
    pub tree: TreeId,
    /// Whether it was committed at another time than it was written, as an amended one is.
    pub is_rewritten: bool,
}

/// The verdict to show beside a commit.
pub struct CommitStatus<'a> {
    pub state: CommitState,
    pub description: &'a str,
    /// The page that the status links to.
    pub link: &'a str,
}

/// The states of a commit status that we post.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CommitState {
    Success,
    Pending,
    Failure,
}

impl fmt::Display for CommitState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Success => "success",
            Self::Pending => "pending",
            Self::Failure => "failure",
        })
    }
}

/// GitHub's way of pointing to a commit or a tree.
#[derive(Deserialize)]
struct Pointer<Id> {
    sha: Id,
}

#[derive(Deserialize)]
struct CommitDetails {
    #[serde(default)]
    message: String,
    tree: Pointer<TreeId>,
    author: Option<Dated>,
    committer: Option<Dated>,
}

#[derive(Deserialize, PartialEq, Eq)]
struct Dated {
    date: Option<String>,
}

#[derive(Deserialize)]
struct ListedCommit {
    sha: CommitSha,
    commit: CommitDetails,
}

#[derive(Deserialize)]
struct ComparisonJson {
    merge_base_commit: Pointer<CommitSha>,
    #[serde(default)]
    commits: Vec<ListedCommit>,
}

impl From<ComparisonJson> for Comparison {
    fn from(json: ComparisonJson) -> Self {
        let commits = json.commits.into_iter().map(|listed| Commit {
            is_rewritten: listed.commit.author != listed.commit.committer,
            sha: listed.sha,
            message: listed.commit.message,
            tree: listed.commit.tree.sha,
        });
        Self {
            merge_base: json.merge_base_commit.sha,
            commits: commits.collect(),
        }
    }
}

/// It names no author, because only then does GitHub sign the commit for an App or for Actions.
#[derive(Serialize)]
struct CommitBody<'a> {
    message: &'a str,
    tree: TreeId,
    parents: &'a [&'a CommitSha],
}

#[derive(Deserialize)]
struct CreatedCommit {
    sha: CommitSha,
    html_url: Option<String>,
}

#[derive(Serialize)]
struct StatusBody<'a> {
    state: CommitState,
    context: &'static str,
    description: &'a str,
    target_url: &'a str,
}

impl Client {
    /// The id of a commit's root tree.
    pub fn tree_of(&self, commit: &CommitSha) -> Result<TreeId, Error> {
        let route = self.route(format!("/git/commits/{}", escape(commit.as_str())));
        let details: CommitDetails = self.transport.get("read the commit", route)?;
        Ok(details.tree.sha)
    }

    /// What `head` changed since it left `base`, which is a branch's name or a commit's id.
    pub fn compare(&self, base: &str, head: &CommitSha) -> Result<Comparison, Error> {
        let route = self.route(format!(
            "/compare/{}...{}",
            escape_ref(base),
            escape(head.as_str())
        ));
        self.transport.get("list the changed files", route)
    }

    /// Makes a commit that no branch points to yet.
    pub fn create_commit(&self, new: &NewCommit) -> Result<CommitSha, Error> {
        let body = CommitBody {
            message: new.message,
            tree: self.create_tree(new.base_tree, new.files)?,
            parents: new.parents,
        };
        let request = Request::new(
            "create the commit",
            Method::POST,
            self.route("/git/commits"),
        );
        self.write(&request.json(body), |write| {
            let created: CreatedCommit = write.send()?;
            let evidence = Evidence::Commit {
                sha: created.sha.clone(),
                url: created.html_url,
            };
            Ok(Written::Done(created.sha, evidence))
        })
    }

    /// Sets our status on a commit, in place of any earlier one.
    pub fn post_status(&self, commit: &CommitSha, status: &CommitStatus) -> Result<(), Error> {
        let body = StatusBody {
            state: status.state,
            context: STATUS_CONTEXT,
            description: &text::shorten(status.description, MAX_DESCRIPTION_LENGTH),
            target_url: status.link,
        };
        let route = self.route(format!("/statuses/{}", escape(commit.as_str())));
        self.apply(&Request::new("post the commit status", Method::POST, route).json(body))
    }
}
