//! `/pitfall reopen`, which undoes a closing and brings the deleted branch back.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::base::refusal::refuse;
use crate::front::bot::arguments::Arguments;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::github::{Pull, PullState};
use crate::plan::branch;
use crate::plan::marker::Marker;

pub(super) const REOPEN: Command = Command {
    usage: Usage::new("reopen", "", "Undo `reject` or `duplicate`"),
    handler: Handler::Run(run),
};

fn run(session: &mut Session, arguments: Arguments) -> Result<String> {
    let [] = arguments.words()?;
    let Some(pull) = session.connection.client.find_pull(session.number())? else {
        refuse!("this command works on a pull request; an issue has a button for it");
    };
    match pull.state {
        PullState::Open => Ok("It is open already.".to_owned()),
        PullState::Merged => refuse!(
            "a merged pull request cannot be reopened; change its entry with `/pitfall edit ID`, or withdraw it with `/pitfall retire ID`"
        ),
        PullState::Closed => reopen(session, &pull),
    }
}

/// Reopens the closed pull request that the comment is on, and forgets why it was closed.
pub(super) fn reopen(session: &mut Session, pull: &Pull) -> Result<String> {
    let run = session.connection.run;
    let remote = session.remote()?.clone();
    let client = remote.client();
    let mut body = pull.body.clone().unwrap_or_default();
    if let Some(mut marker) = remote.marker_of(pull)
        && let Some((_, description)) = Marker::split(&body)
    {
        marker.closure = None;
        body = Marker::Pull(marker).above(description);
        if pull.is_from(&client.repo) && branch::is_ours(&pull.head.name) {
            run.write("restored the branch", || {
                client.create_branch(&pull.head.name, &pull.head.sha)
            })?;
        }
    }
    run.write("reopened the pull request", || {
        client.reopen_pull(pull.number, &body)
    })?;
    session.forget_pull();
    Ok("Reopened.".to_owned())
}
