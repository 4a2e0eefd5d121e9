//! The scheduled run: whatever a dropped run missed, and the one issue that lists stale entries.

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::review::Review;
use super::{Connection, command, comment, reports};
use crate::finding::render::github::file_url;
use crate::github::{self, Issue, Thread};
use crate::plan::draft;
use crate::plan::marker::Marker;
use crate::publish::Destination;
use crate::publish::remote::Remote;
use crate::registry::standing;
use crate::text::templates;
use crate::{plan, text};

const STALE: &str = "stale";
const MAX_STALE: usize = 100;
/// A younger command's own run may still be at work; an older one is no longer what its author would want.
const COMMAND_AGES: std::ops::Range<SignedDuration> =
    SignedDuration::from_mins(30)..SignedDuration::from_hours(48);

impl Connection<'_> {
    pub(super) fn sweep(&self) -> Result<()> {
        let mut first_error = None;
        // One issue that cannot be answered must not keep the rest waiting.
        let mut attempt = |result: Result<()>| match result {
            Err(error)
                if error
                    .downcast_ref()
                    .is_some_and(|error: &github::Error| error.wait().is_some()) =>
            {
                Err(error)
            }
            Err(error) => {
                self.bot.note(format!("Warning: {error:#}"));
                first_error.get_or_insert(error);
                Ok(())
            }
            Ok(()) => Ok(()),
        };
        let listed = self.missed_commands(&mut attempt);
        attempt(listed)?;
        let (mut publisher, issues) = (self.publisher()?, self.client.open_issues()?);
        for issue in issues
            .iter()
            .filter(|issue| reports::in_issue(issue).is_some())
        {
            // With no room, one that has its answer would only get the same again.
            if publisher.room.0 > 0 || issue.comments == 0 {
                attempt(self.answer_issue(&mut publisher, issue))?;
            }
        }
        if let Destination::GitHub(remote) = &publisher.destination {
            attempt(self.own_edits(remote))?;
            attempt(self.stale_issue(remote, &issues))?;
        }
        first_error.map_or(Ok(()), Err)
    }

    fn missed_commands(&self, attempt: &mut impl FnMut(Result<()>) -> Result<()>) -> Result<()> {
        let now = Timestamp::now();
        let comments = self.client.comments_since(now - COMMAND_AGES.end)?;
        let mut answered = Vec::new();
        for comment in &comments {
            if let Some((marker, _)) =
                Marker::split(comment.text()).filter(|(marker, _)| marker.kind == comment::REPLY)
                && self.client.is_self(comment.user.as_ref())?
            {
                // Whoever was told of a failure may have moved on, so the sweep leaves it alone.
                answered.extend(marker.get("to").or(marker.get("failed")).map(str::to_owned));
            }
        }
        for comment in comments.iter().filter(|comment| {
            Marker::split(comment.text()).is_none() && !answered.contains(&comment.id.to_string())
        }) {
            // An edited comment may not be its author's words, since maintainers can edit anybody's.
            let is_due = comment.updated_at == comment.created_at
                && COMMAND_AGES.contains(&comment.created_at.duration_until(now));
            let number = comment.issue_number();
            let lines = command::parse(comment.text());
            if let Some(number) = number.filter(|_| is_due && !lines.is_empty()) {
                attempt(self.obey(number, comment.is_on_pull(), comment, lines))?;
            }
        }
        Ok(())
    }

    fn own_edits(&self, remote: &Remote) -> Result<()> {
        let is_edit = |branch: &str| {
            branch.starts_with(plan::BRANCHES) && !branch.starts_with(&draft::branch(""))
        };
        for pull in self
            .client
            .open_pulls()?
            .into_iter()
            .filter(|pull| pull.is_from(&self.client.repo) && is_edit(&pull.head.name))
        {
            let (number, before) = (pull.number, pull.head.sha.clone());
            let mut review = Review::load(self.bot, remote, pull)?;
            review.replan(remote)?;
            if review.pull.head.sha != before {
                review.publish(remote, &mut Thread::load(&self.client, number)?)?;
            }
        }
        Ok(())
    }

    fn stale_issue(&self, remote: &Remote, open: &[Issue]) -> Result<()> {
        let config = &self.policy.config;
        let stale = standing::stale_entries(&remote.registry, &config.stale, self.bot.today);
        let files = format!("{}/blob/HEAD", self.client.web_address());
        let rows = stale
            .iter()
            .take(MAX_STALE)
            .map(|(entry, why)| json!({"id": entry.id().short(), "title": text::excerpt(entry.title(), 80), "url": file_url(&files, entry.path()), "why": why.to_string()}));
        let context = json!({"entries": rows.collect::<Vec<_>>(), "more": stale.len().saturating_sub(MAX_STALE)});
        let body = Marker::new(STALE).above(&templates::render("stale.md", &context)?);
        let mut own = None;
        for issue in open.iter().filter(|issue| {
            Marker::split(issue.body.as_deref().unwrap_or_default())
                .is_some_and(|(marker, _)| marker.kind == STALE)
        }) {
            if own.is_none() && self.client.is_self(issue.user.as_ref())? {
                own = Some(issue);
            }
        }
        match own {
            None if stale.is_empty() => None,
            None => self.bot.act("open the issue of stale entries", || {
                self.client
                    .create_issue("Entries to verify again", &body, &[&config.labels.stale])
                    .map(drop)
            })?,
            Some(issue) if stale.is_empty() => {
                self.bot.act("close the issue of stale entries", || {
                    self.client.close_issue(issue.number)
                })?
            }
            Some(issue) if issue.body.as_deref().map(str::trim) == Some(body.trim()) => None,
            Some(issue) => self.bot.act("update the issue of stale entries", || {
                self.client.edit_issue(issue.number, &body)
            })?,
        };
        Ok(())
    }
}
