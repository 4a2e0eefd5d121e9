//! `/pitfall reject` and `duplicate`.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::base::refusal::refuse;
use crate::front::bot::arguments::{Arguments, is_short_number};
use crate::front::bot::finished_branches;
use crate::front::bot::run::Run;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::github::{IssueNumber, Pull, PullState};
use crate::plan::branch;
use crate::plan::marker::{Closure, Marker};
use crate::publish::Remote;
use crate::registry::policy::config::Routing;
use crate::{text, view};

pub(super) const REJECT: Command = Command {
    usage: Usage::new(
        "reject",
        "REASON",
        "Close this pull request; its error opens no draft while it stays closed",
    )
    .echoing_words(1),
    handler: Handler::Run(reject),
};

pub(super) const DUPLICATE: Command = Command {
    usage: Usage::new(
        "duplicate",
        "ID",
        "Close it, and send its reports to that entry, or to the draft #NUMBER",
    ),
    handler: Handler::Run(duplicate),
};

const MAX_REASON_CHARS: usize = 200;

fn reject(session: &mut Session, arguments: Arguments) -> Result<String> {
    let reason = reason(arguments)?;
    let later = close_commented(session, Closure::Rejected { reason })?;
    Ok(match later {
        Some(reports) => format!(
            "Closed. {reports} will not open another draft. To undo this, comment `/pitfall reopen`."
        ),
        None => "Closed.".to_owned(),
    })
}

fn duplicate(session: &mut Session, arguments: Arguments) -> Result<String> {
    let [name] = arguments.words()?;
    if let Some(Ok(number)) = name.strip_prefix('#').map(str::parse) {
        return duplicate_of_draft(session, number);
    }
    if is_short_number(name) {
        refuse!(
            "write `#{name}` for the draft with that number; for an entry, give its file name or its id"
        );
    }
    let today = session.connection.run.today;
    let registry = session.remote()?.registry.clone();
    let entry = registry.find(name)?.live();
    let later = close_commented(session, Closure::DuplicateOf(entry.id().clone()))?;
    let title = text::code_span(view::label(entry, today));
    Ok(match later {
        Some(reports) => format!("Closed. {reports} will be answered with {title}."),
        None => format!("Closed as a duplicate of {title}."),
    })
}

fn duplicate_of_draft(session: &mut Session, number: IssueNumber) -> Result<String> {
    if number == session.open_pull()?.review.pull.number {
        refuse!("that is this pull request; give the number of the draft that stays");
    }
    let remote = session.remote()?;
    let Some(twin) = remote.client().find_pull(number)? else {
        refuse!("there is no pull request {number}; give the number of the draft that stays");
    };
    if !branch::is_report(&twin.head.name) || !remote.is_ours(&twin)? {
        refuse!(
            "pull request {number} is not the draft of a report; merge it first, and then give its entry's id"
        );
    }
    if twin.state == PullState::Closed {
        refuse!(
            "the draft {number} is closed; comment `/pitfall reopen` there first, or reject this one too"
        );
    }
    let later = close_commented(session, Closure::DuplicateOfDraft(number.0))?;
    Ok(match later {
        Some(reports) if twin.is_open() => format!("Closed. {reports} will join #{number}."),
        Some(reports) => format!("Closed. {reports} will be answered with the entry of #{number}."),
        None => format!("Closed as a duplicate of #{number}."),
    })
}

/// The rest of a command, as the reason that a marker keeps.
pub(super) fn reason(arguments: Arguments) -> Result<String> {
    Ok(text::excerpt(&arguments.value()?, MAX_REASON_CHARS))
}

/// Closes the pull request that the comment is on. If it is a report's draft, gives the words for
/// the reports that the decision holds for.
fn close_commented(session: &mut Session, closure: Closure) -> Result<Option<&'static str>> {
    let review = &mut session.open_pull()?.review;
    let is_recorded = close(review.run, &review.remote, &review.pull, closure)?;
    review.pull.state = PullState::Closed;
    finished_branches::delete_after_command(review.run, &review.remote, &review.pull);
    if !is_recorded || !branch::is_report(&review.pull.head.name) {
        return Ok(None);
    }
    Ok(Some(
        match review.remote.registry.policy.config.intake.routing {
            Routing::Error => "Later reports of this error",
            Routing::Fingerprint => "Later reports of this kind from the same page",
        },
    ))
}

/// Closes a pull request with the decision in its marker, where any later run finds it with no
/// further request. False when it has no marker to hold it.
pub(super) fn close(run: &Run, remote: &Remote, pull: &Pull, closure: Closure) -> Result<bool> {
    let mut body = pull.body.clone().unwrap_or_default();
    let mut is_recorded = false;
    if let Some(mut marker) = remote.marker_of(pull)
        && let Some((_, description)) = Marker::split(&body)
    {
        marker.closure = Some(closure);
        body = Marker::Pull(marker).above(description);
        is_recorded = true;
    }
    run.write("closed the pull request", || {
        remote.client().close_pull(pull.number, &body)
    })?;
    Ok(is_recorded)
}
