//! One GitHub Actions event, handled to the end. Any number of these may run at once, and any may run twice.

mod amend;
mod command;
mod comment;
mod event;
mod reports;
mod review;
mod sweep;
mod turn;

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
pub use event::Event;
use event::Kind;
use review::Review;

use crate::base::date::Date;
use crate::check::Options;
use crate::finding::Finding;
use crate::git::Git;

use crate::github::{self, Client, RepoName, Thread};
use crate::plan::marker::Marker;
use crate::publish::remote::Remote;
use crate::receipt::journal::Journal;
use crate::registry::policy::Policy;

#[cfg(any(test, fuzzing))]
pub fn count_commands(comment: &str) -> usize {
    command::parse(comment).len()
}

pub struct Bot {
    /// A checkout of the default branch, or for a check, of what would be merged.
    pub root: PathBuf,
    pub today: Date,
    pub dry_run: bool,
    pub journal: Journal,
    /// What was done, or would be.
    pub log: RefCell<Vec<String>>,
}

pub enum Handled {
    Checked {
        findings: Vec<Finding>,
        entries: usize,
    },
    Done,
    /// A report that came by dispatch was invalid, and the run's result is the only way to tell its sender.
    Refused,
}

impl Bot {
    pub fn handle(&self, event: &Event) -> Result<Handled> {
        let connect = || -> Result<Connection> {
            let policy = Arc::new(Policy::from_folder(&self.root)?);
            let client =
                Client::connect(event.repo()?, &policy.config.github, self.journal.clone())?;
            Ok(Connection {
                bot: self,
                client,
                policy,
                default_branch: event.default_branch.clone(),
            })
        };
        match &event.kind {
            Kind::Check { base, head, draft } => return self.check(base, head, *draft),
            Kind::Checked {
                from,
                branch,
                commit,
            } => connect()?.review_run(from, branch, commit)?,
            Kind::Comment {
                number,
                is_pull,
                comment,
            } => match command::parse(comment.text()) {
                commands if commands.is_empty() => self.note("The comment holds no command."),
                commands => connect()?.obey(*number, *is_pull, comment, commands)?,
            },
            Kind::Issue(issue) if reports::in_issue(issue).is_none() => {
                self.note("The issue holds no report.")
            }
            Kind::Issue(issue) => {
                let connection = connect()?;
                connection.answer_issue(&mut connection.publisher()?, issue)?;
            }
            Kind::Dispatch(text) => return connect()?.take_dispatch(text),
            Kind::Sweep => connect()?.sweep()?,
            Kind::Other(why) => self.note(why),
        }
        Ok(Handled::Done)
    }

    /// Needs no token, so it works for a fork.
    fn check(&self, base: &str, head: &str, draft: bool) -> Result<Handled> {
        let git = Git::open(&self.root)?;
        // The checkout is GitHub's trial merge, whose first parent can be newer than the event's base.
        let is_trial_merge = git
            .resolve("HEAD^2")
            .is_ok_and(|second| git.resolve(head).is_ok_and(|head| head == second));
        let change =
            crate::git::change_since(&self.root, if is_trial_merge { "HEAD^1" } else { base })?;
        Ok(Handled::Checked {
            findings: change
                .verdict(Options {
                    today: self.today,
                    draft,
                })
                .findings,
            entries: change.head().len(),
        })
    }

    fn note(&self, line: impl Into<String>) {
        self.log.borrow_mut().push(line.into());
    }

    /// Every write goes through here, which is all that a dry run needs. `None` when it was one.
    fn act<T, E: Into<anyhow::Error>>(
        &self,
        what: &str,
        write: impl FnOnce() -> Result<T, E>,
    ) -> Result<Option<T>> {
        if self.dry_run {
            self.note(format!("Would {what}"));
            return Ok(None);
        }
        let result = write().map_err(Into::into)?;
        self.note(format!("Did {what}"));
        Ok(Some(result))
    }

    /// For a label, a reaction and the like, whose failure changes no answer.
    fn try_to(&self, what: &str, write: impl FnOnce() -> Result<(), github::Error>) {
        if let Err(error) = self.act(what, write) {
            self.note(format!("Warning: {error}"));
        }
    }

    fn keep_comment(&self, thread: &mut Thread, marker: &Marker, text: &str) -> Result<()> {
        self.act(
            &format!("keep the {} comment:\n{text}", marker.kind),
            || thread.keep(marker, text),
        )
        .map(drop)
    }
}

/// The bot, with a token for the event's repository.
struct Connection<'a> {
    bot: &'a Bot,
    client: Client,
    policy: Arc<Policy>,
    default_branch: Option<String>,
}

impl Connection<'_> {
    fn remote(&self) -> Result<Remote> {
        Remote::open(
            self.client.clone(),
            &self.bot.root,
            self.policy.clone(),
            self.default_branch.as_deref(),
        )
    }

    /// The pull request is found by its head, since nothing that the finished run left can be trusted.
    fn review_run(&self, from: &RepoName, branch: &str, commit: &str) -> Result<()> {
        let Some(pull) = self
            .client
            .pull_for(from, branch)?
            .filter(|pull| pull.is_open() && pull.head.sha.as_str() == commit)
        else {
            self.bot
                .note("No open pull request is at that commit any more.");
            return Ok(());
        };
        let (remote, mut thread) = (self.remote()?, Thread::load(&self.client, pull.number)?);
        let mut review = Review::load(self.bot, &remote, pull)?;
        review.replan(&remote)?;
        review.publish(&remote, &mut thread)
    }
}
