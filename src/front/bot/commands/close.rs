//! `/pitfall reject` and `duplicate`.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::front::bot::arguments::Arguments;
use crate::front::bot::review::Review;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::github::PullState;
use crate::plan::marker::{Closure, Marker};
use crate::{text, view};

pub(super) const REJECT: Command = Command {
    usage: Usage::new("reject", "REASON", "Close this pull request for good").echoing_words(1),
    handler: Handler::Run(reject),
};

pub(super) const DUPLICATE: Command = Command {
    usage: Usage::new(
        "duplicate",
        "ID",
        "Close it, and answer such reports with that entry",
    ),
    handler: Handler::Run(duplicate),
};

const MAX_REASON_CHARS: usize = 200;

fn reject(session: &mut Session, arguments: Arguments) -> Result<String> {
    let reason = text::excerpt(&arguments.value()?, MAX_REASON_CHARS);
    close(
        &mut session.open_pull()?.review,
        Closure::Rejected { reason },
    )?;
    Ok("Closed. The same report will not open another draft.".to_owned())
}

fn duplicate(session: &mut Session, arguments: Arguments) -> Result<String> {
    let [name] = arguments.words()?;
    let today = session.connection.run.today;
    let registry = session.remote()?.registry.clone();
    let entry = registry.find(name)?.live();
    let is_recorded = close(
        &mut session.open_pull()?.review,
        Closure::DuplicateOf(entry.id().clone()),
    )?;
    let title = text::code_span(view::label(entry, today));
    Ok(if is_recorded {
        format!("Closed. The same report will be answered with {title}.")
    } else {
        format!("Closed as a duplicate of {title}.")
    })
}

/// Closes the pull request with the decision in its marker, where any later run finds it with no
/// further request. False when it has no marker to hold it.
fn close(review: &mut Review, closure: Closure) -> Result<bool> {
    let mut body = review.pull.body.clone().unwrap_or_default();
    let mut is_recorded = false;
    if let Some(mut marker) = review.remote.marker_of(&review.pull)
        && let Some((_, description)) = Marker::split(&body)
    {
        marker.closure = Some(closure);
        body = Marker::Pull(marker).above(description);
        is_recorded = true;
    }
    review.run.write("close the pull request", || {
        review.remote.client().close_pull(review.pull.number, &body)
    })?;
    review.pull.state = PullState::Closed;
    Ok(is_recorded)
}
