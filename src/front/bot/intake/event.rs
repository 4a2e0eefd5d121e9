//! The run that an issue's own event starts.

use anyhow::Result;

use super::contents::Contents;
use super::publishing::Intake;
use super::report_issue::{MAX_REQUESTS, ReportIssue};
use crate::front::bot::connection::Connection;
use crate::front::bot::failures::Failures;
use crate::front::bot::issue_report::{self, Offer};
use crate::front::bot::queue;
use crate::github::Issue;

/// Publishes what an issue offers, and answers its author.
pub(in crate::front::bot) fn take_issue(
    connection: &Connection,
    issue: &Issue,
    offer: &Offer,
) -> Result<()> {
    let client = &connection.client;
    let contents = Contents::of(connection, issue, offer)?;
    let Some(mut reports) = ReportIssue::load(connection, issue, offer, contents)? else {
        return Ok(());
    };
    if !reports.has_untried() {
        return reports.finish();
    }
    let mut intake = open_behind_earlier_issues(connection, issue)?;
    reports.requests = client.requests_sent();
    let mut failures = Failures::new(connection.run);
    while reports.has_untried() && !failures.is_stopped() {
        reports.take_turn(&mut intake, &mut failures);
    }
    if !failures.is_rate_limited() {
        failures.tolerate(reports.finish());
    }
    if !failures.is_stopped() {
        let left = MAX_REQUESTS.saturating_sub(client.requests_sent());
        queue::refresh(connection, &intake.publisher, left);
    }
    failures.finish()
}

/// An intake in which the sender's share is kept for the reports in their earlier issues.
///
/// A burst of issues starts as many runs, none of which sees the drafts of another. The issues are
/// listed before the drafts, so that a report that is drafted meanwhile is in one of the two lists.
fn open_behind_earlier_issues<'a>(
    connection: &'a Connection<'a>,
    issue: &Issue,
) -> Result<Intake<'a>> {
    let sender = issue.author();
    let issues = connection.client.oldest_open_issues_by(&sender)?;
    let mut intake = Intake::open(connection)?;
    let mut reserved = 0;
    for earlier in issues.iter().filter(|other| other.number < issue.number) {
        if reserved >= connection.config.intake.max_drafts_per_sender {
            break;
        }
        let Some(offer) = issue_report::find(earlier) else {
            continue;
        };
        for reports in Contents::of(connection, earlier, &offer)?.problems {
            if intake.publisher.may_need_new_draft(&reports.first)? {
                intake.reserve(&sender);
                reserved += 1;
            }
        }
    }
    Ok(intake)
}
