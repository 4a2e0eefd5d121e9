//! One issue's reports, published within a budget of requests.
//!
//! What does not fit waits. The marker of the answer lists the problems that have been dealt with,
//! so a later run goes on from there. A run that dies before it answers is repeated, which is
//! harmless: a draft knows the reports that it has counted.

use std::collections::VecDeque;

use anyhow::Result;

use super::answer::{self, Answer, Wait};
use super::contents::{Contents, Reports, TurnedDown};
use super::publishing::Intake;
use super::recourse::Recourse;
use crate::front::bot::connection::Connection;
use crate::front::bot::failures::Failures;
use crate::front::bot::issue_report::{self, Offer};
use crate::github::{Issue, IssueState, Login};
use crate::plan::marker::{IntakeState, Marker};
use crate::publish::{Delivery, Outcome, Thread};
use crate::text::secret;

/// The most requests that one issue costs in one run.
pub(super) const MAX_REQUESTS: usize = 80;
/// What is kept back for the answer, and for closing or reopening the issue.
const ANSWER_REQUESTS: usize = 4;
/// What must be left to start on a problem: enough for a draft, its review and its evidence.
const PROBLEM_REQUESTS: usize = 16;

/// An issue that is being answered.
pub(super) struct ReportIssue<'a> {
    connection: &'a Connection<'a>,
    issue: &'a Issue,
    thread: Thread,
    sender: Option<Login>,
    /// The names in its `Not:` lines, until they have been looked up.
    not_entries: &'a [String],
    /// The problems that this run has not come to.
    untried: VecDeque<Reports>,
    /// Whether it holds more than one problem, so that each answer has to say which it is to.
    has_many: bool,
    state: IntakeState,
    answer: Answer,
    wait: Option<Wait>,
    /// Whether a report has been found to need a new draft while there is no room. The rest of
    /// those then wait without a request to learn whether theirs was closed.
    has_met_cap: bool,
    /// The requests that it has cost in this run.
    pub requests: usize,
}

impl<'a> ReportIssue<'a> {
    /// Reads how far earlier runs came. `None` if the issue needs no further answer.
    pub(super) fn load(
        connection: &'a Connection<'a>,
        issue: &'a Issue,
        offer: &'a Offer,
        contents: Contents,
    ) -> Result<Option<Self>> {
        let before = connection.client.requests_sent();
        let thread = Thread::load(&connection.client, issue.number)?;
        let version = offer.version();
        let is_open = issue.state == IssueState::Open;
        // An issue is answered once for each version of its reports, and again while any waits.
        let (state, answer) = match earlier_answer(&thread) {
            Some((state, _))
                if state.report != version && is_current(connection, issue, &version)? =>
            {
                Default::default()
            }
            Some((state, text)) if state.report == version && is_open && state.waiting > 0 => {
                (state, Answer::resume(text))
            }
            None if is_open => Default::default(),
            Some(_) | None => {
                let note = format!("Issue {} needs no further answer.", issue.number);
                connection.run.note(note);
                return Ok(None);
            }
        };
        let mut loaded = Self {
            connection,
            issue,
            thread,
            sender: contents.sender,
            not_entries: &offer.not_entries,
            has_many: contents.problems.len() + contents.turned_down.len() > 1,
            untried: contents.problems.into(),
            has_met_cap: state.waiting > 0,
            state: IntakeState {
                report: version,
                waiting: 0,
                ..state
            },
            answer,
            wait: None,
            requests: connection.client.requests_sent() - before,
        };
        let settled = &loaded.state.settled;
        loaded
            .untried
            .retain(|reports| !settled.contains(&reports.key));
        if !secret::find(&offer.text()).is_empty() {
            loaded.answer.add(answer::CREDENTIAL_WARNING);
        }
        for turned_down in &contents.turned_down {
            loaded.turn_down(turned_down);
        }
        Ok(Some(loaded))
    }

    /// Whether there are problems that this run has not come to.
    pub(super) fn has_untried(&self) -> bool {
        !self.untried.is_empty()
    }

    /// Publishes problems until one has opened a draft or failed, or none is left.
    pub(super) fn take_turn(&mut self, intake: &mut Intake, failures: &mut Failures) {
        for name in std::mem::take(&mut self.not_entries) {
            if let Some(advice) = answer::to_not_line(name, &intake.remote.registry) {
                self.answer.add(&advice);
            }
        }
        let client = &self.connection.client;
        while let Some(reports) = self.untried.pop_front() {
            let left = MAX_REQUESTS.saturating_sub(ANSWER_REQUESTS + self.requests);
            let before = client.requests_sent();
            let result = client.within(left, || self.publish(intake, &reports, left));
            self.requests += client.requests_sent() - before;
            match result {
                Ok(Ok(delivery)) => {
                    self.settle(intake, &reports, &delivery);
                    // An answer from memory says nothing about whether GitHub is back.
                    if delivery.branch.is_some() {
                        failures.note_success();
                    }
                    if delivery.outcome == Outcome::Drafted {
                        return;
                    }
                }
                Ok(Err(wait)) => {
                    self.state.waiting += reports.count();
                    self.wait.get_or_insert(wait);
                }
                Err(error) => {
                    self.state.waiting += reports.count();
                    self.wait = Some(Wait::Failure(format!("{error:#}")));
                    failures.record(&error);
                    return;
                }
            }
        }
    }

    /// Writes the answer, and leaves the issue open exactly if there is more to do about it.
    pub(super) fn finish(mut self) -> Result<()> {
        let Connection {
            run,
            client,
            config,
            ..
        } = self.connection;
        let number = self.issue.number;
        let is_open = self.issue.state == IssueState::Open;
        self.state.waiting += self.untried.iter().map(Reports::count).sum::<usize>();
        let waiting = self.state.waiting;
        let mut last_paragraph = String::new();
        if waiting > 0 {
            let wait = self.wait.unwrap_or(Wait::TooMany);
            let share = config.intake.max_drafts_per_sender;
            last_paragraph = answer::to_waiting(waiting, !self.has_many, &wait, share);
            if !is_open {
                // The sweep reads only open issues.
                run.write("reopened the issue", || client.reopen_issue(number))?;
            }
        }
        let is_done = waiting == 0 && !self.state.has_invalid;
        let text = self.answer.ending_with(&last_paragraph);
        run.upsert_comment(&mut self.thread, Marker::Intake(self.state), &text)?;
        if is_open && is_done {
            run.try_write("closed the issue", || client.close_issue(number));
        }
        Ok(())
    }

    /// Publishes one problem's reports, or says why they wait.
    fn publish(
        &mut self,
        intake: &mut Intake,
        reports: &Reports,
        requests_left: usize,
    ) -> Result<Result<Delivery, Wait>> {
        let is_free = intake.publisher.known().answer(&reports.first).is_some();
        if !is_free && requests_left < PROBLEM_REQUESTS {
            return Ok(Err(Wait::TooMany));
        }
        let sender = self.sender.as_ref();
        if self.has_met_cap
            && intake.publisher.may_need_new_draft(&reports.first)?
            && let Some(cap) = intake.cap_on(sender)?
        {
            return Ok(Err(Wait::Cap(cap)));
        }
        let delivery = intake.submit(reports, sender)?;
        if delivery.deferred {
            self.has_met_cap = true;
            return Ok(Err(intake.cap_on(sender)?.map_or(Wait::TooMany, Wait::Cap)));
        }
        Ok(Ok(delivery))
    }

    fn settle(&mut self, intake: &Intake, reports: &Reports, delivery: &Delivery) {
        self.state.settled.push(reports.key.clone());
        self.state.has_invalid |= delivery.outcome == Outcome::Invalid;
        let today = self.connection.run.today;
        let mut text = answer::to_routed(delivery, &intake.remote, today, self.recourse());
        if self.has_many {
            text = answer::titled(&reports.first.title, &text);
        }
        self.answer.add(&text);
    }

    fn recourse(&self) -> Recourse {
        Recourse::new(&self.connection.config, self.has_many)
    }

    fn turn_down(&mut self, turned_down: &TurnedDown) {
        let TurnedDown {
            line,
            delivery,
            skipped,
        } = turned_down;
        self.connection.run.note_delivery(delivery);
        self.state.has_invalid |= delivery.outcome == Outcome::Invalid;
        let mut text = answer::to_turned_down(delivery);
        if let Some((_, ground)) = skipped {
            text += &format!(" {}", self.recourse().against_skip(*ground));
        }
        // A skipped report is not called by its title, which may name a private host.
        if self.has_many && delivery.outcome == Outcome::Skipped {
            text = format!("**Line {line} of the JSON**: {text}");
        }
        self.answer.add(&text);
    }
}

/// Whether the issue still holds this version. A run that is behind an edit would otherwise replace
/// the newer answer, and close the issue while reports wait in it.
fn is_current(connection: &Connection, issue: &Issue, version: &str) -> Result<bool> {
    let offer = issue_report::find(&connection.client.issue(issue.number)?);
    Ok(offer.is_some_and(|offer| offer.version() == version))
}

/// The state and the text of the bot's answer.
fn earlier_answer(thread: &Thread) -> Option<(IntakeState, &str)> {
    thread
        .own()
        .iter()
        .find_map(|own| match Marker::split(own.comment.text())? {
            (Marker::Intake(state), text) => Some((state, text)),
            _ => None,
        })
}
