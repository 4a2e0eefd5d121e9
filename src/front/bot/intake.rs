//! Publishing the reports that arrive as issues or by dispatch, and answering their senders.

use anyhow::{Result, anyhow};

use super::connection::Connection;
use super::review::Review;
use super::{links, queue};
use crate::base::digest;
use crate::finding::render::github::{inert, sentence};
use crate::github::{Issue, IssueState};
use crate::intake::{self, Item};
use crate::plan::FileChange;
use crate::plan::marker::Marker;
use crate::publish::{Delivery, Outcome, Publisher, Remote, Thread};
use crate::receipt::journal::Recorded;
use crate::text::{self, secret};
use crate::view::EntryView;

const MAX_FIX_CHARS: usize = 4000;
const CREDENTIAL_WARNING: &str = "> [!WARNING]\n> This issue seems to hold a credential. It was kept out of any draft, but it is public here, so revoke it.";

/// The publishing of reports in one run, under one quota.
pub(super) struct Intake<'a> {
    connection: &'a Connection<'a>,
    /// The default branch, as the publisher has it.
    pub remote: Remote,
    publisher: Publisher,
}

impl<'a> Intake<'a> {
    /// Loads the default branch, and counts the open drafts.
    pub(super) fn open(connection: &'a Connection<'a>) -> Result<Self> {
        let remote = connection.remote()?;
        let publisher = Publisher::new(remote.clone().into(), connection.publisher_options())?;
        Ok(Self {
            connection,
            remote,
            publisher,
        })
    }

    /// Whether another draft may be opened.
    pub(super) fn has_quota(&self) -> bool {
        self.publisher.quota().reached().is_none()
    }

    /// Publishes the report that an issue holds as `json`, and closes the issue once it is settled.
    pub(super) fn answer_issue(&mut self, issue: &Issue, json: &str) -> Result<()> {
        let Connection { run, client, .. } = self.connection;
        let mut thread = Thread::load(client, issue.number)?;
        let version = format!("{:.16}", digest::hex(json));
        if !needs_answer(issue, &thread, &version) {
            run.note(format!("Issue {} needs no further answer.", issue.number));
            return Ok(());
        }
        let items = match queue::take(self.connection, issue, json)? {
            Some(report) => vec![Item::Accepted(report)],
            None => read(self.connection, json),
        };
        let deliveries = self.submit(&items);

        let mut answers: Vec<String> = deliveries
            .iter()
            .map(|delivery| self.answer(delivery))
            .collect();
        answers.dedup();
        if !secret::find(json).is_empty() {
            answers.push(CREDENTIAL_WARNING.to_owned());
        }
        let is_waiting = deliveries.iter().any(Delivery::is_pending);
        let marker = Marker::Intake {
            report: version,
            is_waiting,
        };
        run.upsert_comment(&mut thread, marker, &answers.join("\n\n"))?;

        let is_invalid = deliveries
            .iter()
            .any(|delivery| delivery.outcome == Outcome::Invalid);
        if issue.state == IssueState::Open && !is_waiting && !is_invalid {
            run.try_write("close the issue", || client.close_issue(issue.number));
        }
        require_no_failure(&deliveries)
    }

    fn submit(&mut self, items: &[Item]) -> Vec<Delivery> {
        let run = self.connection.run;
        let deliveries = self.publisher.submit_all(items, |_| {});
        for delivery in &deliveries {
            let address = delivery.pull_request.as_deref().unwrap_or_default();
            run.note(format!(
                "Report {}: {} {address}",
                delivery.outcome, delivery.reason
            ));
            if let Err(error) = self.review_new_draft(delivery) {
                run.warn(&error);
            }
        }
        deliveries
    }

    /// No workflow starts by itself for a pull request that a workflow's token opened.
    fn review_new_draft(&self, delivery: &Delivery) -> Result<()> {
        let Delivery {
            is_as_planned: true,
            pull: Some(pull),
            path: Some(path),
            markdown: Some(markdown),
            ..
        } = delivery
        else {
            return Ok(());
        };
        let files = [FileChange::write(path.clone(), markdown)];
        let review = Review::of_new_pull(
            self.connection.run,
            self.remote.clone(),
            pull.clone(),
            &files,
        );
        review.publish(&mut Thread::empty(&self.connection.client, pull.number))
    }

    /// What the sender is told, as Markdown.
    fn answer(&self, delivery: &Delivery) -> String {
        if let Some(answer) = self.answer_with_entry(delivery) {
            return answer;
        }
        let reason = inert(&delivery.reason);
        let pull = delivery.pull_request.as_deref().unwrap_or_default();
        match delivery.outcome {
            Outcome::Skipped if delivery.deferred => "Thank you. Many drafts are waiting for review, so this report waits here, and is taken up when there is room.".to_owned(),
            Outcome::Drafted => format!("Thank you. This is now a draft entry: {pull}"),
            Outcome::Duplicate => format!("Thank you. This has a draft entry already: {pull}"),
            Outcome::Known | Outcome::Rejected => format!("This was reported before, and {reason}: {pull}"),
            Outcome::Skipped => format!("No draft was made, because {reason}."),
            Outcome::Invalid => format!("This report could not be used. {}\n\nEdit the issue, and it is tried again.", sentence(&reason)),
            Outcome::Failed => format!("This report could not be published yet, and will be tried again. {}", sentence(&reason)),
        }
    }

    /// The answer to a report that an entry covers.
    fn answer_with_entry(&self, delivery: &Delivery) -> Option<String> {
        if delivery.outcome != Outcome::Known {
            return None;
        }
        let entry = self.remote.registry.by_path(delivery.path.as_ref()?)?;
        Some(match EntryView::of(entry, self.connection.run.today) {
            Ok(entry) => {
                let fix =
                    text::code_block(&text::shorten(entry.fix().trim(), MAX_FIX_CHARS), "text");
                format!(
                    "This is known: {}\n\nIts fix:\n\n{fix}",
                    links::to_entry(&self.remote, &entry)
                )
            }
            Err(withheld) => format!(
                "This is known, in {}",
                links::to_withheld(&self.remote, &withheld)
            ),
        })
    }
}

/// Publishes a dispatched report. A dispatch leaves nothing behind, so whatever cannot be
/// published now is queued for the sweep.
pub(super) fn take_dispatch(connection: &Connection, json: &str) -> Result<Vec<Delivery>> {
    let items = read(connection, json);
    let deliveries = match Intake::open(connection) {
        Ok(mut intake) => intake.submit(&items),
        Err(error) => Publisher::fail_all(&items, &connection.run.journal, &error),
    };
    let queued = queue_pending(connection, &items, &deliveries);
    require_no_failure(&deliveries)?;
    queued?;
    Ok(deliveries)
}

fn queue_pending(connection: &Connection, items: &[Item], deliveries: &[Delivery]) -> Result<()> {
    for (item, delivery) in items.iter().zip(deliveries) {
        if let Item::Accepted(report) = item
            && delivery.is_pending()
        {
            queue::add(connection, report)?;
        }
    }
    Ok(())
}

/// An open issue is answered once for each version of its report, and again while that waits.
fn needs_answer(issue: &Issue, thread: &Thread, version: &str) -> bool {
    for own in thread.own() {
        if let Marker::Intake { report, is_waiting } = &own.marker {
            return report != version || *is_waiting;
        }
    }
    issue.state == IssueState::Open
}

fn read(connection: &Connection, json: &str) -> Vec<Item> {
    let mut items = Vec::new();
    for (line, item) in intake::read_all(json, &connection.config.intake) {
        items.push(match item {
            Item::Invalid(reason) => Item::Invalid(format!("at line {line} of the JSON, {reason}")),
            item => item,
        });
    }
    items
}

fn require_no_failure(deliveries: &[Delivery]) -> Result<()> {
    match deliveries
        .iter()
        .find(|delivery| delivery.outcome == Outcome::Failed)
    {
        Some(failed) => Err(Recorded(anyhow!("{}", failed.reason)).into()),
        None => Ok(()),
    }
}
