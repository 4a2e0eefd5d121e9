//! Pull requests.

use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::transport::Effect;
use super::{Client, Error, Label, RepoName, User, escaped};
use crate::plan::marker::Marker;
use crate::receipt::journal::{Ending, Evidence};

#[derive(Clone, Debug, Deserialize)]
pub struct Pull {
    pub number: u64,
    #[serde(default)]
    pub node_id: String,
    pub html_url: String,
    pub state: String,
    #[serde(default)]
    pub draft: bool,
    pub merged_at: Option<String>,
    pub body: Option<String>,
    pub user: Option<User>,
    #[serde(default)]
    pub labels: Vec<Label>,
    pub head: Branch,
    pub base: Branch,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Branch {
    #[serde(rename = "ref")]
    pub name: String,
    pub sha: String,
    /// `None` once a fork is deleted.
    pub repo: Option<BranchRepository>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct BranchRepository {
    pub full_name: String,
}

pub struct NewPull<'a> {
    pub title: &'a str,
    pub body: &'a str,
    pub from: &'a RepoName,
    pub branch: &'a str,
    pub base: &'a str,
    pub draft: bool,
}

impl Pull {
    pub fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub fn is_from(&self, repo: &RepoName) -> bool {
        self.head
            .repo
            .as_ref()
            .is_some_and(|head| repo.is(&head.full_name))
    }

    pub fn has_label(&self, name: &str) -> bool {
        self.labels
            .iter()
            .any(|label| label.name.eq_ignore_ascii_case(name))
    }

    /// The body's marker, on a branch of `repo`. Anybody can open a pull request from such a branch, so whatever
    /// leads to a commit or a merge also has to ask who did.
    pub fn marker(&self, repo: &RepoName) -> Option<Marker> {
        Marker::split(self.body.as_deref().filter(|_| self.is_from(repo))?)
            .map(|(marker, _)| marker)
    }

    fn evidence(&self) -> Ending {
        Ending::Done(Evidence::Pull {
            number: self.number,
            url: self.html_url.clone(),
            is_open: self.is_open(),
        })
    }
}

impl Client {
    pub fn pull(&self, number: u64) -> Result<Pull, Error> {
        self.transport.get(
            "read the pull request",
            &self.route(format!("/pulls/{number}")),
        )
    }

    pub fn open_pulls(&self) -> Result<Vec<Pull>, Error> {
        self.transport
            .list("list the pull requests", &self.route("/pulls?state=open&"))
    }

    /// The pull request that speaks for a branch: an open one, else a merged one, else the last one closed.
    pub fn pull_for(&self, from: &RepoName, branch: &str) -> Result<Option<Pull>, Error> {
        let route = self.route(format!(
            "/pulls?state=all&head={}:{}&",
            from.owner(),
            escaped(branch)
        ));
        let pulls: Vec<Pull> = self.transport.list("look for the pull request", &route)?;
        // GitHub ignores a filter that it does not like, so the answer is checked again.
        let matching = pulls
            .into_iter()
            .filter(|pull| pull.head.name == branch && pull.is_from(from));
        // Anybody can open another from an old branch, so among equals the first one holds the decision.
        Ok(matching.max_by_key(|pull| {
            (
                pull.is_open(),
                pull.merged_at.is_some(),
                std::cmp::Reverse(pull.number),
            )
        }))
    }

    /// The pull request, and whether this call opened it.
    pub fn create_pull(&self, new: &NewPull) -> Result<(Pull, bool), Error> {
        let head = if *new.from == self.repo {
            new.branch.to_owned()
        } else {
            format!("{}:{}", new.from.owner(), new.branch)
        };
        let body = json!({"title": new.title, "body": new.body, "head": head, "base": new.base, "draft": new.draft});
        let send = || {
            self.transport.write(
                "open the pull request",
                Method::POST,
                &self.route("/pulls"),
                body.clone(),
                Effect::Once,
            )
        };
        match self
            .transport
            .once::<Pull>(send, || self.pull_for(new.from, new.branch))
        {
            Ok(pull) => {
                self.journal().amend(pull.evidence());
                Ok((pull, true))
            }
            Err(error) if error.status() == Some(422) && error.says("already exists") => {
                self.journal().amend(Ending::Unneeded);
                self.pull_for(new.from, new.branch)?
                    .map(|pull| (pull, false))
                    .ok_or(error.worth_retrying())
            }
            Err(error) => Err(error),
        }
    }

    pub fn close_pull(&self, number: u64, body: &str) -> Result<Pull, Error> {
        let change = json!({"state": "closed", "body": body});
        let pull: Pull = self.transport.write(
            "close the pull request",
            Method::PATCH,
            &self.route(format!("/pulls/{number}")),
            change,
            Effect::Repeatable,
        )?;
        self.journal().amend(pull.evidence());
        Ok(pull)
    }

    pub fn mark_ready(&self, pull: &Pull) -> Result<(), Error> {
        const MUTATION: &str = "mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { pullRequest { isDraft } } }";
        self.transport
            .graphql(
                "mark the pull request ready",
                MUTATION,
                json!({"id": pull.node_id}),
                Effect::Repeatable,
            )
            .map(drop)
    }

    /// Merges only if the head is still `commit`. The message is ours, so no report text reaches the history.
    pub fn merge(
        &self,
        pull: &Pull,
        commit: &str,
        method: &str,
        title: &str,
        message: &str,
    ) -> Result<(), Error> {
        let body = json!({"sha": commit, "merge_method": method, "commit_title": title, "commit_message": message});
        let route = self.route(format!("/pulls/{}/merge", pull.number));
        let send = || {
            self.transport.write(
                "merge the pull request",
                Method::PUT,
                &route,
                body.clone(),
                Effect::Once,
            )
        };
        let landed = || {
            let now: Value = self.transport.get(
                "read the pull request",
                &self.route(format!("/pulls/{}", pull.number)),
            )?;
            Ok(now["merged_at"]
                .is_string()
                .then(|| json!({"sha": now["merge_commit_sha"]})))
        };
        let mut attempt = 1;
        let merged: Value = loop {
            match self.transport.once(send, landed) {
                // Just after a push, GitHub's record of the pull request can lag behind the branch.
                Err(error)
                    if attempt < 4
                        && error.to_string().contains("branch was modified")
                        && pull.is_from(&self.repo)
                        && self.tip(&pull.head.name)?.as_deref() == Some(commit) =>
                {
                    self.transport.back_off(attempt);
                    self.journal().retry();
                    attempt += 1;
                }
                other => break other?,
            }
        };
        let sha = merged["sha"].as_str().unwrap_or_default().to_owned();
        self.journal().amend(Ending::Done(Evidence::Merge {
            sha,
            number: pull.number,
            url: pull.html_url.clone(),
        }));
        Ok(())
    }
}
