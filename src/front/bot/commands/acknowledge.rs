//! `/pitfall ack-unsafe`.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::base::refusal::refuse;
use crate::front::bot::arguments::Arguments;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;

pub(super) const ACK_UNSAFE: Command = Command {
    usage: Usage::new(
        "ack-unsafe",
        "[COMMIT]",
        "Accept the dangerous commands in this pull request",
    ),
    handler: Handler::Run(acknowledge),
};

fn acknowledge(session: &mut Session, arguments: Arguments) -> Result<String> {
    let commit = arguments.optional_commit()?;
    let pull = session.open_pull()?;
    pull.require_seen(commit.as_deref(), ACK_UNSAFE.usage.name)?;
    if !pull.accept_dangerous_commands() {
        refuse!(
            "there is nothing to accept, since no entry here has new text under `fix_unsafe`; go on with `/pitfall merge`"
        );
    }
    let commit = pull.review.head().short();
    Ok(format!(
        "The dangerous commands in `{commit}` are accepted. Changing them undoes this."
    ))
}
