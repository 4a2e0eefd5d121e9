//! `/pitfall reject`, and closing a pull request with the decision in its marker.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::front::bot::arguments::Arguments;
use crate::front::bot::finished_branches;
use crate::front::bot::run::Run;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::github::{Pull, PullState};
use crate::plan::branch;
use crate::plan::marker::{Closure, Marker};
use crate::publish::Remote;
use crate::registry::policy::config::Routing;
use crate::text;

pub(super) const REJECT: Command = Command {
    usage: Usage::new(
        "reject",
        "REASON",
        "Close this pull request; its error opens no draft while it stays closed",
    )
    .echoing_words(1),
    handler: Handler::Run(reject),
};

const MAX_REASON_CHARS: usize = 200;

fn reject(session: &mut Session, arguments: Arguments) -> Result<String> {
    let reason = reason(arguments)?;
    let later = close_commented(session, Closure::Rejected { reason }, Vec::new())?;
    Ok(match later {
        Some(reports) => format!(
            "Closed. {reports} will not open another draft. To undo this, comment `/pitfall reopen`."
        ),
        None => "Closed.".to_owned(),
    })
}

/// The rest of a command, as the reason that a marker keeps.
pub(super) fn reason(arguments: Arguments) -> Result<String> {
    Ok(text::excerpt(&arguments.value()?, MAX_REASON_CHARS))
}

/// Closes the pull request that the comment is on. If it is a report's draft, gives the words for
/// the reports that the decision holds for.
pub(super) fn close_commented(
    session: &mut Session,
    closure: Closure,
    carried: Vec<String>,
) -> Result<Option<&'static str>> {
    let review = &mut session.open_pull()?.review;
    let is_recorded = close(review.run, &review.remote, &review.pull, closure, carried)?;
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
pub(super) fn close(
    run: &Run,
    remote: &Remote,
    pull: &Pull,
    closure: Closure,
    carried: Vec<String>,
) -> Result<bool> {
    let mut body = pull.body.clone().unwrap_or_default();
    let mut is_recorded = false;
    if let Some(mut marker) = remote.marker_of(pull)
        && let Some((_, description)) = Marker::split(&body)
    {
        marker.closure = Some(closure);
        marker.carried = carried;
        body = Marker::Pull(marker).above(description);
        is_recorded = true;
    }
    run.write("closed the pull request", || {
        remote.client().close_pull(pull.number, &body)
    })?;
    Ok(is_recorded)
}
