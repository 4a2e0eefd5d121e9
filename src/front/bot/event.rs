//! The few facts that the bot takes from an event's payload.

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::github::{Comment, Issue, IssueNumber, RepoName};
use crate::plan::marker::Marker;

pub struct Event {
    repo: Option<String>,
    pub(super) default_branch: Option<String>,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    /// Judge the checkout, by exit code and annotations.
    Check {
        base: String,
        head: String,
        draft: bool,
    },
    /// Such a check has finished for a pull request.
    Checked {
        from: RepoName,
        branch: String,
        commit: String,
    },
    Comment {
        number: IssueNumber,
        is_pull: bool,
        comment: Box<Comment>,
    },
    Issue(Issue),
    Dispatch(String),
    Sweep,
    /// Why there is nothing to do.
    Other(String),
}

impl Event {
    /// `repo` stands in where the payload names none, as on a schedule.
    pub fn parse(name: &str, payload: &Value, repo: Option<String>) -> Result<Self> {
        let text = |pointer: &str| member::<String>(payload, pointer, name);
        let action = payload["action"].as_str().unwrap_or_default();
        let report = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        let kind = match (name, action) {
            ("pull_request", "closed") => Kind::Other("The pull request is closed.".into()),
            ("pull_request", _) => Kind::Check {
                base: text("/pull_request/base/sha")?,
                head: text("/pull_request/head/sha")?,
                draft: payload["pull_request"]["draft"] == true,
            },
            ("merge_group", _) => Kind::Check {
                base: text("/merge_group/base_sha")?,
                head: text("/merge_group/head_sha")?,
                draft: false,
            },
            ("workflow_run", _) if payload["workflow_run"]["event"] == "pull_request" => {
                Kind::Checked {
                    from: text("/workflow_run/head_repository/full_name")?
                        .parse()
                        .map_err(|cause| anyhow!("in the event, {cause}"))?,
                    branch: text("/workflow_run/head_branch")?,
                    commit: text("/workflow_run/head_sha")?,
                }
            }
            ("issue_comment", "created") => {
                match member::<Box<Comment>>(payload, "/comment", name)? {
                    // With a personal token the bot shares a login with a person, so the marker tells them apart.
                    comment if Marker::split(comment.text()).is_some() => {
                        Kind::Other("The comment is the bot's own.".into())
                    }
                    comment => Kind::Comment {
                        number: member(payload, "/issue/number", name)?,
                        is_pull: payload["issue"]["pull_request"].is_object(),
                        comment,
                    },
                }
            }
            ("issues", "opened" | "edited" | "reopened") => {
                Kind::Issue(member(payload, "/issue", name)?)
            }
            ("repository_dispatch", "pitfall-merged") => {
                Kind::Other("The event is the bot's own.".into())
            }
            ("repository_dispatch", _) => Kind::Dispatch(report(
                payload["client_payload"]
                    .get("report")
                    .unwrap_or(&payload["client_payload"]),
            )),
            ("workflow_dispatch", _)
                if payload["inputs"]["report"]
                    .as_str()
                    .is_some_and(|text| !text.trim().is_empty()) =>
            {
                Kind::Dispatch(report(&payload["inputs"]["report"]))
            }
            ("workflow_dispatch" | "schedule", _) => Kind::Sweep,
            ("pull_request_target", _) => anyhow::bail!(
                "`pull_request_target` gives a fork's pull request a write token; use `pull_request`, as `pitfall init` does"
            ),
            _ => Kind::Other(format!(
                "There is nothing to do for {}.",
                crate::text::quote(format!("{name} {action}").trim())
            )),
        };
        Ok(Self {
            repo: text("/repository/full_name").ok().or(repo),
            default_branch: text("/repository/default_branch").ok(),
            kind,
        })
    }

    pub(super) fn repo(&self) -> Result<RepoName> {
        let name = self
            .repo
            .as_ref()
            .context("the event names no repository; set GITHUB_REPOSITORY")?;
        name.parse()
            .map_err(|cause| anyhow!("in GITHUB_REPOSITORY, {cause}"))
    }
}

fn member<T: DeserializeOwned>(payload: &Value, pointer: &str, name: &str) -> Result<T> {
    let found = payload
        .pointer(pointer)
        .and_then(|value| T::deserialize(value).ok());
    found.with_context(|| {
        format!(
            "the file in GITHUB_EVENT_PATH has no usable `{}`; is it a `{name}` event?",
            pointer[1..].replace('/', ".")
        )
    })
}
