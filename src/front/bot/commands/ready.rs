//! `/pitfall ready`.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::front::bot::arguments::Arguments;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;

pub(super) const READY: Command = Command {
    usage: Usage::new("ready", "", "Mark this draft ready for review"),
    handler: Handler::Run(ready),
};

fn ready(session: &mut Session, arguments: Arguments) -> Result<String> {
    let [] = arguments.words()?;
    let pull = session.open_pull()?;
    pull.assess_as_finished().require_passing()?;
    let review = &mut pull.review;
    if !review.pull.draft {
        return Ok("It is ready already.".to_owned());
    }
    review.run.write("marked the pull request ready", || {
        review.remote.client().mark_ready(&review.pull)
    })?;
    review.pull.draft = false;
    pull.mark_outdated();
    Ok("Ready for review.".to_owned())
}
