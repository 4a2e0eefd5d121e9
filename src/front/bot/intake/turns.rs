//! The sweep's pass over the issues that hold reports, in which senders take turns.
//!
//! A turn is one new draft or one issue, whichever ends first. So whatever room there is goes round,
//! however many reports one sender has waiting, and however old they are.

use std::collections::VecDeque;

use anyhow::Result;

use super::contents::Contents;
use super::publishing::Intake;
use super::report_issue::ReportIssue;
use super::senders;
use crate::front::bot::connection::Connection;
use crate::front::bot::failures::Failures;
use crate::front::bot::issue_report::{self, Offer};
use crate::github::{Issue, Login};
use crate::text;

/// No turn starts after so many requests. A workflow's token has 1,000 an hour, for every run.
const MAX_REQUESTS: usize = 400;

/// One sender's open issues.
struct Sender<'a> {
    login: Login,
    /// The issue that their last turn ended in.
    current: Option<ReportIssue<'a>>,
    /// Those that have not been started, oldest first.
    issues: VecDeque<(&'a Issue, &'a Offer)>,
}

/// Publishes and answers as much of these open issues as one sweep may.
pub(in crate::front::bot) fn take_in_turns(
    intake: &mut Intake,
    issues: &[Issue],
    failures: &mut Failures,
) -> Result<()> {
    let connection = intake.connection;
    let offers: Vec<(&Issue, Offer)> = issues
        .iter()
        .filter_map(|issue| Some((issue, issue_report::find(issue)?)))
        .collect();
    let mut line = line_up(intake, &offers)?;
    let limit = connection.client.requests_sent() + MAX_REQUESTS;
    while !failures.is_stopped()
        && connection.client.requests_sent() < limit
        && let Some(mut sender) = line.pop_front()
    {
        let turn = sender.take_turn(connection, intake, failures);
        failures.tolerate(turn);
        if sender.current.is_some() || !sender.issues.is_empty() {
            line.push_back(sender);
        }
    }

    let unread: usize = line.iter().map(|sender| sender.issues.len()).sum();
    if unread > 0 {
        let issues = text::count(unread, "issue");
        connection
            .run
            .note(format!("Left {issues} with reports for the next sweep."));
    }
    for unfinished in line.into_iter().filter_map(|sender| sender.current) {
        if failures.is_rate_limited() || failures.tolerate(unfinished.finish()).is_none() {
            break;
        }
    }
    Ok(())
}

/// The senders, with whoever has gone longest without a draft first.
fn line_up<'a>(intake: &Intake, offers: &'a [(&'a Issue, Offer)]) -> Result<VecDeque<Sender<'a>>> {
    let mut line: Vec<Sender> = Vec::new();
    for (issue, offer) in offers {
        let login = issue.author();
        match line.iter_mut().find(|sender| sender.login == login) {
            Some(sender) => sender.issues.push_back((issue, offer)),
            None => line.push(Sender {
                login,
                current: None,
                issues: [(*issue, offer)].into(),
            }),
        }
    }
    let mut ranked = Vec::new();
    for sender in line {
        let latest = senders::latest_draft(&intake.publisher, &sender.login)?;
        ranked.push((latest, sender));
    }
    ranked.sort_by_key(|(latest, _)| *latest);
    Ok(ranked.into_iter().map(|(_, sender)| sender).collect())
}

impl<'a> Sender<'a> {
    fn take_turn(
        &mut self,
        connection: &'a Connection<'a>,
        intake: &mut Intake,
        failures: &mut Failures,
    ) -> Result<()> {
        let Some(mut reports) = self.next_issue(connection, intake)? else {
            return Ok(());
        };
        reports.take_turn(intake, failures);
        if reports.has_untried() || failures.is_stopped() {
            self.current = Some(reports);
            return Ok(());
        }
        reports.finish()
    }

    /// The issue for this turn. Those that can be passed over without a request cost no turn.
    fn next_issue(
        &mut self,
        connection: &'a Connection<'a>,
        intake: &mut Intake,
    ) -> Result<Option<ReportIssue<'a>>> {
        if let Some(current) = self.current.take() {
            return Ok(Some(current));
        }
        while let Some((issue, offer)) = self.issues.pop_front() {
            let contents = Contents::of(connection, issue, offer)?;
            if issue.comments == 0 || !only_waits_for_room(intake, &contents)? {
                return ReportIssue::load(connection, issue, offer, contents);
            }
        }
        Ok(None)
    }
}

/// Whether each of an issue's problems needs a new draft, and none can be opened for its sender.
fn only_waits_for_room(intake: &mut Intake, contents: &Contents) -> Result<bool> {
    if contents.problems.is_empty() || intake.cap_on(contents.sender.as_ref())?.is_none() {
        return Ok(false);
    }
    for reports in &contents.problems {
        if !intake.publisher.may_need_new_draft(&reports.first)? {
            return Ok(false);
        }
    }
    Ok(true)
}
