//! The few facts that the bot takes from an event's payload.
//!
//! Each is deserialised by its own path, so that a missing one is named in the error.

use anyhow::{Context, Result, anyhow, bail};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::base::object_id::CommitSha;
use crate::base::{files, json, limits};
use crate::github::{Comment, Issue, IssueNumber, RepoName};
use crate::plan::marker::Marker;
use crate::text::quote;

/// The type of the dispatch by which the bot announces a merge, to start the site's build.
pub(super) const MERGED_DISPATCH: &str = "pitfall-merged";

/// An event of GitHub Actions.
pub struct Event {
    /// Its name in a workflow, such as `issue_comment`.
    pub name: String,
    repo: Option<String>,
    pub(super) default_branch: Option<String>,
    pub(super) kind: Kind,
}

/// What an event asks of the bot.
pub(super) enum Kind {
    /// Check the checkout, and answer by exit code and annotations.
    Check {
        base: CommitSha,
        head: CommitSha,
        is_draft: bool,
    },
    /// Such a check has finished for a pull request's branch.
    CheckFinished(HeadBranch),
    Comment(Box<PostedComment>),
    /// An issue was opened, so its text is still its author's own.
    NewIssue(Issue),
    /// An issue that may hold a report was changed.
    Issue(Issue),
    /// A report was sent by dispatch, as this JSON.
    Dispatch(String),
    /// The scheduled run, which picks up whatever was dropped.
    Sweep,
    /// There is nothing to do, for this reason.
    Ignored(String),
}

/// A pull request's branch, at one commit.
pub(super) struct HeadBranch {
    pub repo: RepoName,
    pub branch: String,
    pub commit: CommitSha,
}

/// A person's comment, and where it is.
pub(super) struct PostedComment {
    pub comment: Comment,
    pub number: IssueNumber,
    pub is_on_pull: bool,
}

struct Payload<'a> {
    event_name: &'a str,
    json: &'a Value,
}

impl Event {
    /// Reads the event that this workflow run is for.
    pub fn from_environment() -> Result<Self> {
        let name = required_variable("GITHUB_EVENT_NAME")?;
        let path = required_variable("GITHUB_EVENT_PATH")?;
        let text = files::read_text(path.as_ref(), limits::DOCUMENT)?.text;
        let json = json::parse(&text).with_context(|| format!("cannot use {path}"))?;
        let payload = Payload {
            event_name: &name,
            json: &json,
        };
        // The payload of a schedule names no repository.
        let repo = std::env::var("GITHUB_REPOSITORY").ok();
        Ok(Self {
            repo: payload.get("/repository/full_name").or(repo),
            default_branch: payload.get("/repository/default_branch"),
            kind: payload.kind()?,
            name,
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

fn required_variable(name: &str) -> Result<String> {
    std::env::var(name).map_err(|_| {
        anyhow!("{name} is not set; `pitfall bot` runs inside a GitHub Actions workflow")
    })
}

impl Payload<'_> {
    fn kind(&self) -> Result<Kind> {
        let action: String = self.get("/action").unwrap_or_default();
        let checked_event: Option<String> = self.get("/workflow_run/event");
        Ok(match (self.event_name, action.as_str()) {
            ("pull_request", "closed") => Kind::Ignored("The pull request is closed.".into()),
            ("pull_request", _) => Kind::Check {
                base: self.require("/pull_request/base/sha")?,
                head: self.require("/pull_request/head/sha")?,
                is_draft: self.get("/pull_request/draft").unwrap_or(false),
            },
            ("merge_group", _) => Kind::Check {
                base: self.require("/merge_group/base_sha")?,
                head: self.require("/merge_group/head_sha")?,
                is_draft: false,
            },
            ("workflow_run", _) if checked_event.as_deref() == Some("pull_request") => {
                Kind::CheckFinished(self.checked_branch()?)
            }
            ("issue_comment", "created") => self.comment()?,
            ("issues", "opened") => Kind::NewIssue(self.require("/issue")?),
            ("issues", "edited" | "reopened") => Kind::Issue(self.require("/issue")?),
            ("repository_dispatch", MERGED_DISPATCH) => {
                Kind::Ignored("The event is the bot's own.".into())
            }
            ("repository_dispatch", _) => Kind::Dispatch(self.dispatched_report()),
            ("workflow_dispatch", _) => match self.get::<String>("/inputs/report") {
                Some(report) if !report.trim().is_empty() => Kind::Dispatch(report),
                _ => Kind::Sweep,
            },
            ("schedule", _) => Kind::Sweep,
            ("pull_request_target", _) => bail!(
                "`pull_request_target` gives a fork's pull request a write token; use `pull_request`, as `pitfall init` does"
            ),
            (name, action) => {
                let event = quote(format!("{name} {action}").trim());
                Kind::Ignored(format!("There is nothing to do for {event}."))
            }
        })
    }

    fn checked_branch(&self) -> Result<HeadBranch> {
        let repo: String = self.require("/workflow_run/head_repository/full_name")?;
        Ok(HeadBranch {
            repo: repo
                .parse()
                .map_err(|cause| anyhow!("in the event, {cause}"))?,
            branch: self.require("/workflow_run/head_branch")?,
            commit: self.require("/workflow_run/head_sha")?,
        })
    }

    fn comment(&self) -> Result<Kind> {
        let comment: Comment = self.require("/comment")?;
        // With a personal token the bot shares its login with a person, so the marker tells them apart.
        if Marker::of(comment.text()).is_some() {
            return Ok(Kind::Ignored("The comment is the bot's own.".into()));
        }
        let pull: Option<IgnoredAny> = self.get("/issue/pull_request").flatten();
        let number = self.require("/issue/number")?;
        Ok(Kind::Comment(Box::new(PostedComment {
            comment,
            number,
            is_on_pull: pull.is_some(),
        })))
    }

    /// The report is the payload's `report`, as JSON or as text, or else the payload itself.
    fn dispatched_report(&self) -> String {
        let report = self
            .get("/client_payload/report")
            .or_else(|| self.get("/client_payload"));
        match report.unwrap_or(Value::Null) {
            Value::String(json) => json,
            report => report.to_string(),
        }
    }

    /// The member at a JSON pointer, if it is there and has the right type.
    fn get<T: DeserializeOwned>(&self, pointer: &str) -> Option<T> {
        T::deserialize(self.json.pointer(pointer)?).ok()
    }

    fn require<T: DeserializeOwned>(&self, pointer: &str) -> Result<T> {
        self.get(pointer).with_context(|| {
            let member = pointer.trim_start_matches('/').replace('/', ".");
            let name = self.event_name;
            format!(
                "the file in GITHUB_EVENT_PATH has no usable `{member}`; is it a `{name}` event?"
            )
        })
    }
}
