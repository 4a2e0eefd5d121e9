//! `/pitfall check`.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::finding;
use crate::front::bot::arguments::Arguments;
use crate::front::bot::review::Review;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;

pub(super) const CHECK: Command = Command {
    usage: Usage::new("check", "", "Check this pull request again"),
    handler: Handler::Run(check),
};

fn check(session: &mut Session, arguments: Arguments) -> Result<String> {
    let [] = arguments.words()?;
    let pull = session.open_pull()?;
    pull.commit(Review::replan)?;
    pull.mark_outdated();
    let tally = finding::tally(&pull.assess().verdict.findings);
    Ok(format!(
        "Checked `{}`: {tally}.",
        pull.review.head().short()
    ))
}
