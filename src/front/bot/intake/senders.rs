//! Each sender's share of new drafts. It is counted from the pull requests, which name their senders.

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use crate::github::{Client, IssueNumber, Login};
use crate::publish::{Draft, Publisher};
use crate::registry::policy::config::Role;

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// What one run has learnt about senders.
#[derive(Default)]
pub(super) struct Senders {
    roles: Vec<(Login, Role)>,
    /// The sender of each draft that counts, though no list shows it.
    unlisted: Vec<Login>,
}

impl Senders {
    /// Whether a sender may open another draft now.
    pub(super) fn has_share(
        &mut self,
        client: &Client,
        publisher: &Publisher,
        sender: &Login,
    ) -> Result<bool> {
        let since = Timestamp::now() - DAY;
        // Only a dry run's draft has no pull request.
        let is_recent = |draft: &&Draft| {
            let pull = draft.pull.as_ref();
            pull.is_none_or(|pull| pull.created_at > since)
        };
        let listed = drafts_of(publisher, sender)?.filter(is_recent).count();
        let unlisted = self.unlisted.iter().filter(|login| *login == sender);
        let config = &publisher.registry().policy.config;
        if listed + unlisted.count() < config.intake.max_drafts_per_sender {
            return Ok(true);
        }
        Ok(self.role(client, sender)? >= Role::Write)
    }

    /// Counts a draft that is half made, or that another run may be making.
    pub(super) fn count_unlisted(&mut self, sender: &Login) {
        self.unlisted.push(sender.clone());
    }

    fn role(&mut self, client: &Client, sender: &Login) -> Result<Role> {
        if let Some((_, role)) = self.roles.iter().find(|(login, _)| login == sender) {
            return Ok(*role);
        }
        let role = client.role(sender)?;
        self.roles.push((sender.clone(), role));
        Ok(role)
    }
}

/// The newest draft that a sender's report opened.
pub(super) fn latest_draft(publisher: &Publisher, sender: &Login) -> Result<Option<IssueNumber>> {
    let pulls = drafts_of(publisher, sender)?.filter_map(|draft| draft.pull.as_ref());
    Ok(pulls.map(|pull| pull.number).max())
}

/// Closed drafts count too, or rejecting a flood would make room for more of it.
fn drafts_of<'p>(
    publisher: &'p Publisher,
    sender: &Login,
) -> Result<impl Iterator<Item = &'p Draft>> {
    let open = publisher.open_drafts()?;
    let drafts = open.iter().chain(publisher.closed_drafts()?);
    Ok(drafts.filter(|draft| Login::from(draft.first.sender.as_str()) == *sender))
}
