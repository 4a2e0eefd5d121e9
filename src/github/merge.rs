//! Merging a pull request at exactly the commit that was judged.

use http::Method;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::error::{Error, Reason};
use super::pulls::{Branch, Pull};
use super::request::Request;
use super::write::{Write, Written};
use crate::base::object_id::CommitSha;
use crate::receipt::journal::Evidence;
use crate::registry::policy::config::MergeMethod;

/// How often a merge is tried again while GitHub catches up. By default that is half a minute.
const MAX_LAG_RETRIES: u32 = 5;

/// A merge to make. The title and message are ours, so no report's text reaches the history.
pub struct Merge<'a> {
    /// The pull request, which is merged only if its head is still at `pull.head.sha`.
    pub pull: &'a Pull,
    /// The commit of the base branch that it was checked against.
    pub base: &'a CommitSha,
    pub method: MergeMethod,
    pub title: &'a str,
    pub message: &'a str,
}

/// GitHub's answer to a merge.
#[derive(Debug)]
#[must_use]
pub enum MergeOutcome {
    Merged,
    /// The pull request has a commit that was not judged.
    HeadMoved,
    /// The base branch moved, so the pull request has to be judged again before another try.
    BaseMoved,
    /// GitHub has still not worked out whether the pull request can be merged.
    Unsettled,
    /// It cannot be rebased, though another method may work.
    NotRebaseable(Error),
    /// It changes a workflow, which the token may not.
    ChangesWorkflow,
    /// Something that a person must settle is in the way, such as a conflict or a required review.
    Blocked(Error),
}

/// How a pull request stands after a refusal that may only be GitHub's lag.
enum Standing {
    HeadMoved,
    BaseMoved,
    Unsettled,
    Conflicting,
    Mergeable,
}

#[derive(Serialize)]
struct MergeBody<'a> {
    sha: &'a CommitSha,
    merge_method: MergeMethod,
    commit_title: &'a str,
    commit_message: &'a str,
}

#[derive(Deserialize)]
struct MergeCommit {
    sha: Option<CommitSha>,
}

/// The part of a pull request that tells of its merge.
#[derive(Deserialize)]
struct MergeRecord {
    head: Branch,
    /// `None` from a push until a job of GitHub's has tried the merge.
    mergeable: Option<bool>,
    merged_at: Option<IgnoredAny>,
    merge_commit_sha: Option<CommitSha>,
}

impl Client {
    /// Merges a pull request. An `Err` is a failure to ask, such as an outage or a bad token.
    pub fn merge(&self, merge: &Merge) -> Result<MergeOutcome, Error> {
        let pull = merge.pull;
        let body = MergeBody {
            sha: &pull.head.sha,
            merge_method: merge.method,
            commit_title: merge.title,
            commit_message: merge.message,
        };
        let route = self.route(format!("/pulls/{}/merge", pull.number));
        let request = Request::new("merge the pull request", Method::PUT, route).json(body);
        let result = self.write(&request, |write| {
            let evidence = Evidence::Merge {
                sha: self.send_merge(write, merge)?.sha,
                number: pull.number.0,
                url: pull.html_url.clone(),
            };
            Ok(Written::Done((), evidence))
        });
        let Err(error) = result else {
            return Ok(MergeOutcome::Merged);
        };
        if may_be_lag(&error) {
            return Ok(match self.standing(merge)? {
                Standing::HeadMoved => MergeOutcome::HeadMoved,
                Standing::BaseMoved => MergeOutcome::BaseMoved,
                Standing::Unsettled => MergeOutcome::Unsettled,
                Standing::Mergeable | Standing::Conflicting => MergeOutcome::Blocked(error),
            });
        }
        match (error.reason(), error.status()) {
            (Some(Reason::NotRebaseable), _) => Ok(MergeOutcome::NotRebaseable(error)),
            (Some(Reason::MayNotChangeWorkflow), _) => Ok(MergeOutcome::ChangesWorkflow),
            (_, Some(405 | 409 | 422)) => Ok(MergeOutcome::Blocked(error)),
            _ => Err(error),
        }
    }

    /// Sends the merge, and sends it again only while GitHub lags and neither branch has moved.
    fn send_merge(
        &self,
        write: &mut Write<MergeBody>,
        merge: &Merge,
    ) -> Result<MergeCommit, Error> {
        let mut retries = 0;
        loop {
            let error = match write.send_once(|| self.merge_commit(merge.pull)) {
                Err(error) if retries < MAX_LAG_RETRIES && may_be_lag(&error) => error,
                result => return result,
            };
            self.transport.back_off(retries);
            match self.standing(merge)? {
                Standing::Unsettled | Standing::Mergeable => retries += 1,
                Standing::HeadMoved | Standing::BaseMoved | Standing::Conflicting => {
                    return Err(error);
                }
            }
        }
    }

    /// Finds out what is behind a refusal. The branches are asked, since the record of them lags.
    fn standing(&self, merge: &Merge) -> Result<Standing, Error> {
        let pull = merge.pull;
        let record = self.merge_record(pull)?;
        let head = if pull.is_from(&self.repo) {
            self.tip(&pull.head.name)?
        } else {
            Some(record.head.sha.clone())
        };
        if head.as_ref() != Some(&pull.head.sha) {
            return Ok(Standing::HeadMoved);
        }
        if self.tip(&pull.base.name)?.as_ref() != Some(merge.base) {
            return Ok(Standing::BaseMoved);
        }
        let is_current = record.head.sha == pull.head.sha;
        Ok(match record.mergeable {
            Some(true) if is_current => Standing::Mergeable,
            Some(false) if is_current => Standing::Conflicting,
            _ => Standing::Unsettled,
        })
    }

    fn merge_record(&self, pull: &Pull) -> Result<MergeRecord, Error> {
        let route = self.route(format!("/pulls/{}", pull.number));
        self.transport.get("read the pull request", route)
    }

    /// The result of the pull request's merge, if it has been merged.
    fn merge_commit(&self, pull: &Pull) -> Result<Option<MergeCommit>, Error> {
        let record = self.merge_record(pull)?;
        if record.merged_at.is_none() {
            return Ok(None);
        }
        Ok(Some(MergeCommit {
            sha: record.merge_commit_sha,
        }))
    }
}

/// Whether GitHub also gives this refusal for a few seconds after a push, when nothing is wrong.
fn may_be_lag(error: &Error) -> bool {
    matches!(
        error.reason(),
        Some(Reason::HeadModified | Reason::BaseModified | Reason::NotMergeable)
    )
}
