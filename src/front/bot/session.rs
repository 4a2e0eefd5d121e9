//! What the commands of one comment share. Each part is fetched when a command first needs it.

use anyhow::Result;

use super::commented_pull::CommentedPull;
use super::connection::Connection;
use super::event::PostedComment;
use crate::base::refusal::refuse;
use crate::github::{Issue, IssueNumber, Login, PullState};
use crate::plan::branch;
use crate::plan::marker::{Marker, Purpose};
use crate::publish::{Remote, Thread};
use crate::registry::policy::config::Role;
use crate::text;

/// The state of answering one comment.
pub(super) struct Session<'a> {
    pub connection: &'a Connection<'a>,
    /// The comments of the issue or pull request.
    pub thread: Thread,
    /// Whether a command has opened or closed drafts or reports other than the one that the comment is on.
    pub has_changed_others: bool,
    posted: &'a PostedComment,
    role: Option<Role>,
    issue: Option<Issue>,
    remote: Option<Remote>,
    pull: Option<CommentedPull<'a>>,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        connection: &'a Connection<'a>,
        posted: &'a PostedComment,
        thread: Thread,
    ) -> Self {
        Self {
            connection,
            thread,
            has_changed_others: false,
            posted,
            role: None,
            issue: None,
            remote: None,
            pull: None,
        }
    }

    /// The issue or pull request that the comment is on.
    pub(super) fn number(&self) -> IssueNumber {
        self.posted.number
    }

    /// Who wrote the comment.
    pub(super) fn author(&self) -> Login {
        self.posted.comment.user.clone().unwrap_or_default().login
    }

    /// The line of a commit's message that names who asked for it.
    pub(super) fn requested_by(&self) -> String {
        let author = text::without_directives(&text::plain(self.author().as_str()));
        format!("Requested-by: {author}")
    }

    /// Whether the comment's author has at least this role. It is GitHub that says so.
    pub(super) fn author_has(&mut self, needed: Role) -> Result<bool> {
        let is_denied = self.connection.denies(&self.author());
        if needed == Role::Anyone && !is_denied {
            return Ok(true);
        }
        let role = match self.role {
            Some(role) => role,
            None => self.connection.client.role(&self.author())?,
        };
        self.role = Some(role);
        if is_denied {
            return Ok(role >= needed.max(Role::Triage));
        }
        Ok(role >= needed || (needed == Role::Author && self.is_own()?))
    }

    /// Whether the comment's author opened what it is on, or sent the report that it is a draft of.
    fn is_own(&mut self) -> Result<bool> {
        let author = self.author();
        let client = &self.connection.client;
        let issue = self.issue()?;
        if issue.user.as_ref().is_some_and(|user| user.login == author) {
            return Ok(true);
        }
        let Some(Marker::Pull(marker)) = Marker::of(issue.text()) else {
            return Ok(false);
        };
        let is_sender = matches!(
            marker.purpose,
            Purpose::Report(first) if !first.sender.is_empty() && Login::from(first.sender.as_str()) == author
        );
        Ok(is_sender && client.is_self(issue.user.as_ref())?)
    }

    /// What the comment is on, as an issue. GitHub counts a pull request as one too.
    pub(super) fn issue(&mut self) -> Result<&Issue> {
        let issue = match self.issue.take() {
            Some(issue) => issue,
            None => self.connection.client.issue(self.posted.number)?,
        };
        Ok(self.issue.insert(issue))
    }

    /// The default branch.
    pub(super) fn remote(&mut self) -> Result<&Remote> {
        let remote = match self.remote.take() {
            Some(remote) => remote,
            None => self.connection.remote()?,
        };
        Ok(self.remote.insert(remote))
    }

    /// Has the next command load the default branch again, since a merge has moved it.
    pub(super) fn forget_remote(&mut self) {
        self.remote = None;
    }

    /// The pull request that the comment is on. Anything but an open one is refused.
    pub(super) fn open_pull(&mut self) -> Result<&mut CommentedPull<'a>> {
        let pull = match self.pull.take() {
            Some(pull) => pull,
            None => self.load_pull()?,
        };
        let pull = self.pull.insert(pull);
        match pull.review.pull.state {
            PullState::Open => Ok(pull),
            PullState::Merged => refuse!(
                "this pull request is merged already; to change its entry, comment `/pitfall edit ID` with `set` lines under it"
            ),
            PullState::Closed => {
                refuse!("this pull request is closed; comment `/pitfall reopen` first")
            }
        }
    }

    /// Has the next command load the pull request again, and the queue renewed, since it was reopened.
    pub(super) fn forget_pull(&mut self) {
        self.pull = None;
        self.has_changed_others = true;
    }

    /// The pull request, if a command has needed it.
    pub(super) fn loaded_pull(&self) -> Option<&CommentedPull<'a>> {
        self.pull.as_ref()
    }

    /// Whether the commands have closed or merged something that the queue lists.
    pub(super) fn has_outdated_queue(&self) -> bool {
        let pull = self.pull.as_ref().map(|pull| &pull.review.pull);
        self.has_changed_others
            || pull.is_some_and(|pull| !pull.is_open() && branch::is_report(&pull.head.name))
    }

    /// Renews the pull request's status and review comment, if a command has outdated them.
    pub(super) fn publish_review(&mut self) -> Result<()> {
        match &self.pull {
            Some(pull) => pull.publish_review(&mut self.thread),
            None => Ok(()),
        }
    }

    fn load_pull(&mut self) -> Result<CommentedPull<'a>> {
        if !self.posted.is_on_pull {
            refuse!(
                "this command works on a pull request; comment on the one that you mean, or put `/pitfall edit ID` above `set` lines for a merged entry"
            );
        }
        let remote = self.remote()?.clone();
        let pull = self.connection.client.pull(self.posted.number)?;
        CommentedPull::load(
            self.connection.run,
            remote,
            pull,
            &self.thread,
            &self.posted.comment,
        )
    }
}
