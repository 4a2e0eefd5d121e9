//! Merging a pull request at exactly the commit that was judged.

use http::Method;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::error::{Error, Reason};
use super::pulls::Pull;
use super::request::Request;
use super::write::{Write, Written};
use crate::base::object_id::CommitSha;
use crate::receipt::journal::Evidence;
use crate::registry::policy::config::MergeMethod;

/// How often a merge is tried again while GitHub's record of the head catches up.
const MAX_LAG_RETRIES: u32 = 3;

/// A merge to make. The title and message are ours, so no report's text reaches the history.
pub struct Merge<'a> {
    /// The pull request, which is merged only if its head is still at `pull.head.sha`.
    pub pull: &'a Pull,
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
    /// Something that a person must settle is in the way, such as a conflict or a required review.
    Blocked(Error),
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
                sha: self.send_merge(write, pull)?.sha,
                number: pull.number.0,
                url: pull.html_url.clone(),
            };
            Ok(Written::Done((), evidence))
        });
        let Err(error) = result else {
            return Ok(MergeOutcome::Merged);
        };
        if error.reason() == Some(Reason::BaseModified) {
            return Ok(MergeOutcome::BaseMoved);
        }
        match error.status() {
            Some(409) => Ok(MergeOutcome::HeadMoved),
            Some(405 | 422) => Ok(MergeOutcome::Blocked(error)),
            _ => Err(error),
        }
    }

    /// Sends the merge, and sends it again only while GitHub's record of the head lags.
    fn send_merge(&self, write: &mut Write<MergeBody>, pull: &Pull) -> Result<MergeCommit, Error> {
        let mut retries = 0;
        loop {
            match write.send_once(|| self.merge_commit(pull)) {
                Err(error) if retries < MAX_LAG_RETRIES && self.is_lag(&error, pull)? => {
                    self.transport.back_off(retries);
                    retries += 1;
                }
                result => return result,
            }
        }
    }

    /// Whether GitHub says that the head moved although the branch is where we expect it. That
    /// happens just after a push.
    fn is_lag(&self, error: &Error, pull: &Pull) -> Result<bool, Error> {
        if error.reason() != Some(Reason::HeadModified) || !pull.is_from(&self.repo) {
            return Ok(false);
        }
        Ok(self.tip(&pull.head.name)?.as_ref() == Some(&pull.head.sha))
    }

    /// The result of the pull request's merge, if it has been merged.
    fn merge_commit(&self, pull: &Pull) -> Result<Option<MergeCommit>, Error> {
        let route = self.route(format!("/pulls/{}", pull.number));
        let record: MergeRecord = self.transport.get("read the pull request", route)?;
        if record.merged_at.is_none() {
            return Ok(None);
        }
        Ok(Some(MergeCommit {
            sha: record.merge_commit_sha,
        }))
    }
}
