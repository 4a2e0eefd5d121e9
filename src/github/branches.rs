//! Branches. They are created, fast-forwarded and deleted, but never forced.

use http::Method;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::error::{Error, Reason};
use super::request::{Request, escape_ref};
use super::write::Written;
use crate::base::object_id::CommitSha;
use crate::receipt::journal::Evidence;

#[derive(Deserialize)]
struct GitRef {
    object: RefTarget,
}

#[derive(Deserialize)]
struct ListedRef {
    #[serde(rename = "ref")]
    name: String,
    object: RefTarget,
}

#[derive(Deserialize)]
struct RefTarget {
    sha: CommitSha,
}

#[derive(Serialize)]
struct NewRef<'a> {
    #[serde(rename = "ref")]
    name: String,
    sha: &'a CommitSha,
}

#[derive(Serialize)]
struct RefUpdate<'a> {
    sha: &'a CommitSha,
    force: bool,
}

impl Client {
    /// The commit that a branch is at, or `None` if there is no such branch.
    pub fn tip(&self, branch: &str) -> Result<Option<CommitSha>, Error> {
        let route = self.route(format!("/git/ref/heads/{}", escape_ref(branch)));
        let found: Option<GitRef> = self.transport.find("read the branch", route)?;
        Ok(found.map(|found| found.object.sha))
    }

    /// The branches whose names start so, each with its tip. GitHub gives this list without pages.
    pub fn branches_under(&self, prefix: &str) -> Result<Vec<(String, CommitSha)>, Error> {
        let route = self.route(format!("/git/matching-refs/heads/{}", escape_ref(prefix)));
        let refs: Vec<ListedRef> = self.transport.get("list the branches", route)?;
        let branches = refs.into_iter().filter_map(|listed| {
            let name = listed.name.strip_prefix("refs/heads/")?;
            Some((name.to_owned(), listed.object.sha))
        });
        Ok(branches.collect())
    }

    /// Deletes a branch, which may be gone already.
    pub fn delete_branch(&self, branch: &str) -> Result<(), Error> {
        let route = self.route(format!("/git/refs/heads/{}", escape_ref(branch)));
        let request = Request::new("delete the branch", Method::DELETE, route);
        self.write(&request, |write| match write.send() {
            Ok(IgnoredAny) => Ok(Written::Done((), Evidence::None)),
            // A ruleset also answers 422, so the branch itself is the evidence.
            Err(error)
                if matches!(error.status(), Some(404 | 422)) && self.tip(branch)?.is_none() =>
            {
                Ok(Written::Skipped(()))
            }
            Err(error) => Err(error),
        })
    }

    /// Creates a branch at `commit`. Gives false if somebody else made the branch first.
    pub fn create_branch(&self, branch: &str, commit: &CommitSha) -> Result<bool, Error> {
        let body = NewRef {
            name: format!("refs/heads/{branch}"),
            sha: commit,
        };
        let request = Request::new("create the branch", Method::POST, self.route("/git/refs"));
        self.write(&request.json(body), |write| {
            let mut is_ours = true;
            let sent = write.send_once(|| {
                let Some(tip) = self.tip(branch)? else {
                    return Ok(None);
                };
                is_ours = tip == *commit;
                Ok(Some(IgnoredAny))
            });
            match sent {
                Ok(IgnoredAny) if is_ours => Ok(Written::Done(true, Evidence::None)),
                Ok(IgnoredAny) => Ok(Written::Skipped(false)),
                // A ruleset also answers 422, so the branch itself is the evidence.
                Err(error) if error.status() == Some(422) && self.tip(branch)?.is_some() => {
                    Ok(Written::Skipped(false))
                }
                // The token has just stored the commit there, so it does not lack `contents: write`.
                Err(error) if self.is_fork && matches!(error.status(), Some(403 | 404 | 422)) => {
                    Err(error.because(Reason::StaleFork))
                }
                Err(error) => Err(error),
            }
        })
    }

    /// Fast-forwards a branch to `commit`. Gives false if the branch has moved on.
    pub fn advance_branch(&self, branch: &str, commit: &CommitSha) -> Result<bool, Error> {
        let route = self.route(format!("/git/refs/heads/{}", escape_ref(branch)));
        let body = RefUpdate {
            sha: commit,
            force: false,
        };
        let request = Request::new("update the branch", Method::PATCH, route).json(body);
        self.write(&request, |write| match write.send() {
            Ok(IgnoredAny) => Ok(Written::Done(true, Evidence::None)),
            Err(error) if error.reason() == Some(Reason::NotFastForward) => {
                Ok(Written::Skipped(false))
            }
            Err(error) => Err(error),
        })
    }
}
