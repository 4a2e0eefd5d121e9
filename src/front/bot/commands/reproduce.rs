//! `/pitfall reproduce`, which hands the commit that its author saw to the job that runs entries.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::base::refusal::refuse;
use crate::front::bot::arguments::Arguments;
use crate::front::bot::reproduction::{self, WORKFLOW};
use crate::front::bot::run::Stage;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;

pub(super) const REPRODUCE: Command = Command {
    usage: Usage::new(
        "reproduce",
        "[COMMIT]",
        "Run this pull request's reproductions in a sandbox",
    ),
    handler: Handler::Run(reproduce),
};

fn reproduce(session: &mut Session, arguments: Arguments) -> Result<String> {
    let commit = arguments.optional_commit()?;
    let run = session.connection.run;
    let Some(Stage::Prepare { folder }) = &run.stage else {
        if reproduction::is_switched_on(run) {
            refuse!(
                "`{WORKFLOW}` did not take this comment up; see in the Actions tab that it is enabled, then comment again"
            );
        }
        refuse!(
            "this registry does not run reproductions; to turn that on, run `pitfall init --reproduce` in its folder, and merge the workflow that it writes"
        );
    };
    let pull = session.open_pull()?;
    pull.require_seen(commit.as_deref(), REPRODUCE.usage.name)?;
    let commit = pull.review.head();
    let change = &pull.review.change;
    if change
        .entries()
        .all(|entry| reproduction::scripts_of(&entry).is_none())
    {
        refuse!(
            "there is nothing to run; that takes a changed entry with a `fails` block and without `fix_unsafe`"
        );
    }
    reproduction::prepare(run, folder, change.base(), change.head(), commit)?;
    Ok(format!(
        "Running `{}` in a sandbox. The result will be in the review, until the next push.",
        commit.short()
    ))
}
