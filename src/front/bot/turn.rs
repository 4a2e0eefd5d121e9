//! What each command does, and who may give it.

use anyhow::Result;
use serde_json::json;

use super::command::{self, Amendment, Command, Line, USAGES};
use super::review::{self, Review};
use super::{Connection, amend};
use crate::base::refusal::{Refusal, refuse};
use crate::github::{Comment, IssueNumber, Merge, MergeOutcome, PullState, Thread};
use crate::plan::lifecycle::{Request, Step};
use crate::plan::marker::Marker;
use crate::publish::remote::Remote;
use crate::registry::policy::config::Role;
use crate::search::{Filter, Ranker};
use crate::text::{self, code_span, templates};
use crate::{git, plan};

const MAX_RACES: usize = 3;

/// An edit for the pull request's author to apply.
#[derive(Debug)]
pub(super) struct Patch(pub String);

impl std::fmt::Display for Patch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(
            "the bot cannot push to this branch, but its author can apply this with `git apply`",
        )
    }
}

impl std::error::Error for Patch {}

/// What is known while one comment is handled. Each part is fetched when a command first needs it.
pub(super) struct Turn<'a> {
    connection: &'a Connection<'a>,
    number: IssueNumber,
    is_pull: bool,
    comment: &'a Comment,
    by: String,
    pub thread: Thread,
    role: Option<Role>,
    remote: Option<Remote>,
    pub review: Option<Review<'a>>,
    /// The head that the commenter could have seen, moved along by this comment's own commits.
    seen: Option<String>,
    /// The status and the review comment need bringing up to date.
    is_stale: bool,
}

impl<'a> Turn<'a> {
    pub fn new(
        connection: &'a Connection<'a>,
        number: IssueNumber,
        is_pull: bool,
        comment: &'a Comment,
        thread: Thread,
    ) -> Self {
        let by = comment.user.clone().unwrap_or_default().login.to_string();
        Self {
            connection,
            number,
            is_pull,
            comment,
            by,
            thread,
            role: None,
            remote: None,
            review: None,
            seen: None,
            is_stale: false,
        }
    }

    pub fn carry_out(&mut self, batch: &[Line]) -> Result<String> {
        let mut commands = Vec::new();
        for line in batch {
            commands.push(
                line.command
                    .as_ref()
                    .map_err(|slip| Refusal(slip.clone()))?,
            );
            self.authorise(line.name)?;
        }
        let amendments: Vec<&Amendment> = commands
            .iter()
            .filter_map(|command| {
                if let Command::Amend(one) = command {
                    Some(one)
                } else {
                    None
                }
            })
            .collect();
        match commands[0].clone() {
            Command::Help => self.help(),
            Command::Search(query) => self.search(&query),
            Command::Check => self.check(),
            Command::Amend(_) => self.amend(&amendments),
            Command::Ready => self.ready(),
            Command::Merge { commit } => self.merge(commit.as_deref()),
            Command::AckUnsafe { commit } => self.acknowledge(commit.as_deref()),
            Command::Reject { reason } => self
                .close("rejected", &text::excerpt(&reason, 200))
                .map(|_| "Closed. The same report will not open another draft.".into()),
            Command::Duplicate { of } => self.duplicate(&of),
            Command::Supersede { old, new } => {
                self.propose(old, Step::Supersede { successor: new })
            }
            Command::Retire(entry) => self.propose(entry, Step::Retire),
            Command::Verify(entry) => self.propose(entry, Step::Verify { pull: None }),
            Command::Refute { entry, model } => self.propose(entry, Step::Refute { model }),
        }
    }

    fn needed_role(&self, name: &str) -> Role {
        let default = USAGES
            .iter()
            .find(|usage| usage.name == name)
            .map_or(Role::Admin, |usage| usage.role);
        self.connection
            .policy
            .config
            .bot
            .commands
            .get(name)
            .copied()
            .unwrap_or(default)
    }

    /// The one place where permission is decided.
    fn authorise(&mut self, name: &str) -> Result<()> {
        let needed = self.needed_role(name);
        if needed > Role::Anyone && self.role.is_none() {
            self.role = Some(self.connection.client.role(&self.by.as_str().into())?);
        }
        if self.role.unwrap_or(Role::Anyone) < needed {
            refuse!(
                "this takes the {} role in this repository; a maintainer can give the command for you",
                format!("{needed:?}").to_lowercase()
            );
        }
        Ok(())
    }

    fn remote(&mut self) -> Result<&Remote> {
        let remote = self
            .remote
            .take()
            .map_or_else(|| self.connection.remote(), Ok)?;
        Ok(self.remote.insert(remote))
    }

    fn open_review(&mut self) -> Result<(&Remote, &mut Review<'a>, &Thread)> {
        if !self.is_pull {
            refuse!("this command works on a pull request, not on an issue");
        }
        let remote = self
            .remote
            .take()
            .map_or_else(|| self.connection.remote(), Ok)?;
        let remote = self.remote.insert(remote);
        let review = match self.review.take() {
            Some(review) => review,
            None => {
                let pull = self.connection.client.pull(self.number)?;
                // GitHub's own clock dates the comment that showed a commit; a commit's dates are whatever its author likes.
                let shown = self
                    .thread
                    .own(review::MARKER)?
                    .into_iter()
                    .filter(|(_, shown)| shown.updated_at <= self.comment.created_at)
                    .map(|(marker, _)| marker);
                let is_untouched = self.thread.own(review::MARKER)?.is_empty();
                let mut opened = pull.marker(&remote.client.repo).filter(|_| is_untouched);
                if opened.is_some() && !remote.client.is_self(pull.user.as_ref())? {
                    opened = None;
                }
                self.seen = shown
                    .chain(opened)
                    .find_map(|marker| marker.get("head").map(str::to_owned));
                Review::load(self.connection.bot, remote, pull)?
            }
        };
        let review = self.review.insert(review);
        if !review.pull.is_open() {
            refuse!(
                "this pull request is {}",
                if review.pull.state == PullState::Merged {
                    "merged already"
                } else {
                    "closed; reopen it first"
                }
            );
        }
        Ok((remote, review, &self.thread))
    }

    /// Runs a step that may commit. A commit of ours on top of what the commenter saw counts as seen.
    fn committing<T>(
        &mut self,
        step: impl FnOnce(&Remote, &mut Review<'a>) -> Result<T>,
    ) -> Result<T> {
        let (remote, review, _) = self.open_review()?;
        let before = review.pull.head.sha.to_string();
        let result = step(remote, review);
        let after = review.pull.head.sha.to_string();
        self.is_stale |= before != after;
        if self.seen.as_ref() == Some(&before) {
            self.seen = Some(after);
        }
        result
    }

    fn require_seen(&mut self, named: Option<&str>, command: &str) -> Result<()> {
        let review = self.open_review()?.1;
        let (head, short) = (review.pull.head.sha.to_string(), review.short_commit());
        // A short name could be matched by a commit made for the purpose, so it only narrows what was shown.
        let is_named = named.map(|named| head.starts_with(&named.to_lowercase()));
        if is_named != Some(false)
            && (self.seen.as_ref() == Some(&head)
                || named.is_some_and(|named| named.len() == head.len()))
        {
            self.seen = Some(head);
            return Ok(());
        }
        self.is_stale = true;
        refuse!(
            "the branch is at `{short}`, which had not been checked when you wrote this; look at it, then comment `/pitfall {command}` again"
        )
    }

    pub fn publish_review(&mut self) -> Result<()> {
        match (&self.remote, &self.review) {
            (Some(remote), Some(review)) if self.is_stale && review.pull.is_open() => {
                review.publish(remote, &mut self.thread)
            }
            _ => Ok(()),
        }
    }

    fn help(&self) -> Result<String> {
        let row = |usage: &command::Usage| {
            let role = format!("{:?}", self.needed_role(usage.name)).to_lowercase();
            json!({"command": format!("/pitfall {} {}", usage.name, usage.arguments), "effect": usage.effect, "role": role})
        };
        templates::render(
            "help.md",
            &json!({"commands": USAGES.iter().map(row).collect::<Vec<_>>()}),
        )
    }

    fn search(&mut self, query: &str) -> Result<String> {
        let today = self.connection.bot.today;
        let remote = self.remote()?;
        let hits =
            Ranker::lexical(remote.registry.clone(), today).search(query, &Filter::default(), 5)?;
        let is_answered = hits.iter().any(|hit| hit.is_strong);
        let shown = hits
            .iter()
            .filter(|hit| hit.is_strong == is_answered)
            .take(3)
            .map(|hit| super::reports::entry_line(remote, hit.entry, today));
        let heading = match () {
            () if is_answered => "These entries match.",
            () if hits.is_empty() => "Nothing known matches.",
            () => "Nothing known matches. These are guesses.",
        };
        Ok(format!(
            "{heading}\n{}",
            shown.map(|line| format!("\n- {line}")).collect::<String>()
        ))
    }

    fn check(&mut self) -> Result<String> {
        self.committing(|remote, review| review.replan(remote))?;
        self.is_stale = true;
        let (_, review, thread) = self.open_review()?;
        Ok(format!(
            "Checked `{}`: {}.",
            review.short_commit(),
            crate::finding::tally(&review.verdict(thread, review.pull.draft)?.findings)
        ))
    }

    fn amend(&mut self, amendments: &[&Amendment]) -> Result<String> {
        let by = text::without_directives(&text::plain(&self.by));
        for _ in 0..MAX_RACES {
            let answer = self.committing(|remote, review| {
                let amended = amend::plan(review, amendments)?;
                if amended.fields.is_empty() && amended.path == amended.old.path().as_str() {
                    return Ok(Some("The entry says so already.".to_owned()));
                }
                if !review.pull.is_from(&remote.client.repo)
                    || review.pull.head.name == remote.branch
                {
                    let patch = git::patch(
                        &amended.old,
                        &crate::entry::Entry::parse(
                            crate::entry::EntryPath::parse(&amended.path)
                                .unwrap_or(amended.old.path().clone()),
                            &*amended.text,
                        ),
                    )?;
                    return Err(Patch(patch).into());
                }
                let subject = text::without_directives(&text::plain(&format!(
                    "Change {} in {}",
                    amended.fields.join(", "),
                    amended.old.slug()
                )));
                let moved = if amended.path == amended.old.path().as_str() {
                    String::new()
                } else {
                    format!(" The file is now {}.", code_span(&amended.path))
                };
                let pushed = review.push(
                    remote,
                    &format!("{subject}\n\nRequested-by: {by}\n"),
                    &amended.files(),
                )?;
                Ok(pushed.then(|| format!("Committed as `{}`.{moved}", review.short_commit())))
            })?;
            if let Some(answer) = answer {
                return Ok(answer);
            }
            // The pull request's own record can lag behind a push, so the branch is asked.
            let (remote, review, _) = self.open_review()?;
            let mut pull = review.pull.clone();
            pull.head.sha = remote.client.tip(&pull.head.name)?.unwrap_or(pull.head.sha);
            let acknowledged = std::mem::take(&mut review.acknowledged);
            *review = Review::load(review.bot, remote, pull)?;
            review.acknowledged = acknowledged;
        }
        refuse!("the branch kept moving; comment again once the pushes have stopped")
    }

    fn ready(&mut self) -> Result<String> {
        let (remote, review, thread) = self.open_review()?;
        review.require_clean(thread)?;
        if !review.pull.draft {
            return Ok("It is ready already.".into());
        }
        review.bot.act("mark the pull request ready", || {
            remote.client.mark_ready(&review.pull)
        })?;
        review.pull.draft = false;
        self.is_stale = true;
        Ok("Ready for review.".into())
    }

    fn acknowledge(&mut self, commit: Option<&str>) -> Result<String> {
        self.require_seen(commit, "ack-unsafe")?;
        self.is_stale = true;
        let review = self.open_review()?.1;
        review.acknowledged = review.unsafe_digests();
        if review.acknowledged.is_empty() {
            refuse!("no entry here has new text under `fix_unsafe`");
        }
        Ok(format!(
            "The dangerous commands in `{}` are accepted. Changing them undoes this.",
            review.short_commit()
        ))
    }

    fn merge(&mut self, commit: Option<&str>) -> Result<String> {
        self.require_seen(commit, "merge")?;
        self.committing(|remote, review| review.replan(remote))?;
        let (by, is_stale) = (text::plain(&self.by), self.is_stale);
        let (remote, review, thread) = self.open_review()?;
        let verdict = review.require_clean(thread)?;
        review.require_unblended(remote)?;
        if review.pull.draft {
            refuse!("this is still a draft; comment `/pitfall ready` first");
        } else if !verdict.unacknowledged.is_empty() {
            refuse!("a dangerous command needs a maintainer's `/pitfall ack-unsafe` first");
        } else if is_stale {
            review.post_status(remote, &verdict);
        }
        let slugs: Vec<&str> = review.touched().map(|entry| entry.slug()).take(3).collect();
        let subject = if slugs.is_empty() {
            "pull request".to_owned()
        } else {
            text::shorten(&text::plain(&slugs.join(", ")), 200)
        };
        let title = format!(
            "Merge {} (#{})",
            text::without_directives(&subject),
            review.pull.number
        );
        let (client, pull, method) = (
            &remote.client,
            &review.pull,
            remote.registry.policy.config.bot.merge_method,
        );
        client
            .journal()
            .plan(&json!({"merge": pull.number, "commit": pull.head.sha, "method": method}));
        let merge = Merge {
            pull,
            method,
            title: &title,
            message: &format!("Requested-by: {by}"),
        };
        review.bot.act("merge", || -> Result<()> {
            match client.merge(&merge)? {
                MergeOutcome::Merged => Ok(()),
                MergeOutcome::HeadMoved => refuse!(
                    "the branch moved while it was being checked; look at it, then comment `/pitfall merge` again"
                ),
                MergeOutcome::BaseMoved => refuse!(
                    "the default branch moved while this was being checked; comment `/pitfall merge` again"
                ),
                MergeOutcome::Blocked(error) => {
                    refuse!("{error}; mend that, or merge from the pull request's page")
                }
            }
        })?;
        review
            .bot
            .try_to("announce the merge", || client.dispatch("pitfall-merged"));
        review.pull.state = PullState::Merged;
        let answer = format!("Merged `{}`.", review.short_commit());
        // A later command of this comment may be about the entry that has just arrived.
        self.remote = None;
        Ok(answer)
    }

    /// The decision goes in the body's marker, where any later run finds it with no further request.
    /// False when there is no marker to hold it.
    fn close(&mut self, key: &str, value: &str) -> Result<bool> {
        let (remote, review, _) = self.open_review()?;
        let body = review.pull.body.clone().unwrap_or_default();
        let marked = review
            .pull
            .marker(&remote.client.repo)
            .zip(Marker::split(&body))
            .map(|(marker, (_, rest))| marker.with(key, value).above(rest));
        review.bot.act("close the pull request", || {
            remote
                .client
                .close_pull(review.pull.number, marked.as_ref().unwrap_or(&body))
        })?;
        review.pull.state = PullState::Closed;
        Ok(marked.is_some())
    }

    fn duplicate(&mut self, name: &str) -> Result<String> {
        let registry = self.remote()?.registry.clone();
        let entry = &registry.entries[registry.live(registry.find_index(name)?)];
        let (is_recorded, title) = (
            self.close("duplicate", entry.id())?,
            code_span(entry.title()),
        );
        Ok(if is_recorded {
            format!("Closed. The same report will be answered with {title}.")
        } else {
            format!("Closed as a duplicate of {title}.")
        })
    }

    fn propose(&mut self, entry: String, step: Step) -> Result<String> {
        let (bot, by, number) = (self.connection.bot, self.by.clone(), self.number);
        let remote = self.remote()?;
        let mut plan = Request { entry, step, by }.plan(&remote.registry, bot.today)?;
        plan.body += &format!("\n\nAsked for in #{number}.");
        match remote.pull_for(&plan.branch)? {
            Some(pull) if pull.is_open() => {
                return Ok(format!("This is proposed already, in #{}.", pull.number));
            }
            Some(pull) => refuse!(
                "this was proposed in pull request {}, which is closed; reopen that, or edit the entry by hand",
                pull.number
            ),
            None => {}
        }
        let Some(proposed) = bot.act(&format!("open a pull request: {}", plan.title), || {
            remote.propose(&plan)
        })?
        else {
            return Ok("A pull request would be opened.".into());
        };
        let answer = format!("Opened #{}.", proposed.pull.number);
        if proposed.commit.is_some() {
            let mut thread = Thread::empty(&remote.client, proposed.pull.number);
            let mut review = Review::of_plan(
                bot,
                remote,
                proposed.pull,
                plan::applied(&remote.registry, &plan.files),
            );
            review.replan(remote)?;
            review.publish(remote, &mut thread)?;
        }
        Ok(answer)
    }
}
