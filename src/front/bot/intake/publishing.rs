//! The publishing of reports in one run, under the registry's caps and each sender's.

use anyhow::Result;

use super::contents::Reports;
use super::senders::Senders;
use crate::front::bot::connection::{Connection, OpenDrafts};
use crate::front::bot::review::Review;
use crate::github::Login;
use crate::intake::{Item, Observation};
use crate::publish::{Cap, Delivery, Publisher, Remote};

/// A run's publisher, with what the run knows of senders.
pub(in crate::front::bot) struct Intake<'a> {
    pub connection: &'a Connection<'a>,
    /// The default branch, as the publisher has it.
    pub remote: Remote,
    pub publisher: Publisher,
    senders: Senders,
}

impl<'a> Intake<'a> {
    /// Loads the default branch, and lists the open drafts.
    pub fn open(connection: &'a Connection<'a>) -> Result<Self> {
        Self::open_for_request(connection, OpenDrafts::Capped)
    }

    /// The same, for a draft that somebody asks for. The cap on open drafts does not bind a maintainer.
    pub(super) fn open_for_request(
        connection: &'a Connection<'a>,
        drafts: OpenDrafts,
    ) -> Result<Self> {
        let remote = connection.remote()?;
        let publisher = connection.publisher(&remote, drafts)?;
        Ok(Self {
            connection,
            remote,
            publisher,
            senders: Senders::default(),
        })
    }

    /// The cap that allows this sender no further draft now, if one has been reached.
    pub(super) fn cap_on(&mut self, sender: Option<&Login>) -> Result<Option<Cap>> {
        if let Some(cap) = self.publisher.quota().reached() {
            return Ok(Some(cap));
        }
        let Some(sender) = sender else {
            return Ok(None);
        };
        let client = &self.connection.client;
        let has_share = self.senders.has_share(client, &self.publisher, sender)?;
        Ok((!has_share).then_some(Cap::Sender))
    }

    /// Keeps one draft of a sender's share for a report that another run may be publishing.
    pub(super) fn reserve(&mut self, sender: &Login) {
        self.senders.count_unlisted(sender);
    }

    /// Publishes the reports of one problem. The delivery is the first one's.
    pub(super) fn submit(&mut self, reports: &Reports, sender: Option<&Login>) -> Result<Delivery> {
        let may_draft = self.publisher.may_need_new_draft(&reports.first)?;
        let is_capped = may_draft && self.cap_on(sender)? == Some(Cap::Sender);
        let others: Vec<&Observation> = reports.others.iter().collect();
        self.publisher.quota_mut().cap_sender(is_capped);
        let result = self.publisher.submit(&reports.first, &others);
        self.publisher.quota_mut().cap_sender(false);
        match (&result, sender) {
            (Ok(delivery), _) => self.follow_up(delivery),
            // The failure may have left a branch behind.
            (Err(_), Some(sender)) if may_draft => self.senders.count_unlisted(sender),
            (Err(_), _) => {}
        }
        result
    }

    /// Publishes the reports of somebody with write access, and gives one delivery for each.
    pub(super) fn submit_all(&mut self, items: &[Item]) -> Vec<Delivery> {
        let deliveries = self.publisher.submit_all(items, |_| {});
        for delivery in &deliveries {
            self.follow_up(delivery);
        }
        deliveries
    }

    fn follow_up(&self, delivery: &Delivery) {
        let run = self.connection.run;
        run.note_delivery(delivery);
        Review::publish_for_new_draft(run, &self.remote, delivery);
    }
}
