//! `/pitfall reject-sender`, which clears up after a flood.

use anyhow::Result;

use super::close;
use super::definition::{Command, Handler};
use crate::base::refusal::refuse;
use crate::front::bot::arguments::Arguments;
use crate::front::bot::connection::{Connection, OpenDrafts};
use crate::front::bot::issue_report;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::github::{IssueNumber, Login};
use crate::plan::marker::Closure;
use crate::publish::{Remote, Tally, Thread};
use crate::text::{self, code_span, quote};

pub(super) const REJECT_SENDER: Command = Command {
    usage: Usage::new(
        "reject-sender",
        "LOGIN REASON",
        "Close that sender's open drafts and waiting reports",
    )
    .echoing_words(2),
    handler: Handler::Run(reject_sender),
};

/// The most issues that one command closes. GitHub allows 500 writes of content in an hour.
const MAX_ISSUES: usize = 300;

/// What became of a sender's drafts.
#[derive(Default)]
struct Drafts {
    closed: usize,
    /// Those that others have reported too. Closing one would lose their reports.
    shared: Vec<IssueNumber>,
}

fn reject_sender(session: &mut Session, arguments: Arguments) -> Result<String> {
    let (name, rest) = arguments.first_word()?;
    let sender = Login::from(name.trim_start_matches('@'));
    let reason = close::reason(rest)?;
    if sender.as_str().is_empty() {
        refuse!("write the sender's login right after the `@`");
    }
    let connection = session.connection;
    let remote = session.remote()?.clone();

    // The issues go first, or a sweep could draft them as soon as there is room.
    let issues = issues_with_reports(connection, &sender)?;
    for &number in issues.iter().take(MAX_ISSUES) {
        connection.run.write("closed an issue with reports", || {
            connection.client.close_issue(number)
        })?;
    }
    let drafts = close_drafts(connection, &remote, &sender, &reason)?;
    if issues.is_empty() && drafts.closed == 0 && drafts.shared.is_empty() {
        refuse!(
            "{} has no open draft and no waiting report; give the login as the queue shows it",
            quote(sender.as_str())
        );
    }
    session.has_changed_others = true;
    Ok(answer(&sender, issues.len(), &drafts))
}

fn issues_with_reports(connection: &Connection, sender: &Login) -> Result<Vec<IssueNumber>> {
    let mut issues = connection.client.open_issues()?;
    issues.retain(|issue| issue.author() == *sender && issue_report::find(issue).is_some());
    Ok(issues.iter().map(|issue| issue.number).collect())
}

fn close_drafts(
    connection: &Connection,
    remote: &Remote,
    sender: &Login,
    reason: &str,
) -> Result<Drafts> {
    let mut drafts = Drafts::default();
    for draft in connection
        .publisher(remote, OpenDrafts::Capped)?
        .open_drafts()?
    {
        let is_theirs = Login::from(draft.first.sender.as_str()) == *sender;
        let Some(pull) = draft.pull.as_ref().filter(|_| is_theirs) else {
            continue;
        };
        let thread = Thread::load(&connection.client, pull.number)?;
        let comments = thread.own().iter().map(|own| own.comment.text());
        if Tally::of(&draft.first, comments).senders > 1 {
            drafts.shared.push(pull.number);
            continue;
        }
        let reason = reason.to_owned();
        close::close(
            connection.run,
            remote,
            pull,
            Closure::Dismissed { reason },
            Vec::new(),
        )?;
        drafts.closed += 1;
    }
    Ok(drafts)
}

fn answer(sender: &Login, issues: usize, drafts: &Drafts) -> String {
    let mut answer = format!(
        "Closed {} from {}, and {} with their reports. The same errors from anybody else still get drafts.",
        text::count(drafts.closed, "draft"),
        code_span(sender.as_str()),
        text::count(issues.min(MAX_ISSUES), "issue"),
    );
    if issues > MAX_ISSUES {
        let left = text::count(issues - MAX_ISSUES, "more issue");
        answer += &format!(" Give the command again in an hour for {left}.");
    }
    if !drafts.shared.is_empty() {
        let links: Vec<String> = drafts
            .shared
            .iter()
            .map(|number| format!("#{number}"))
            .collect();
        answer += &format!(
            "\n\nLeft open, since others have reported the same: {}.",
            links.join(", ")
        );
    }
    answer
        + "\n\nTo take no more of their reports, add the login to `intake.denied_senders` in `.github/pitfall.yml`."
}
