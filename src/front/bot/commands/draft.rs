//! `/pitfall draft`.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::base::refusal::refuse;
use crate::front::bot::arguments::{Arguments, is_short_number};
use crate::front::bot::intake::{self, Answered, DraftRequest};
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::plan::marker::Marker;
use crate::registry::policy::config::Role;

pub(super) const DRAFT: Command = Command {
    usage: Usage::new(
        intake::DRAFT,
        "[not ID]",
        "Make a draft of this issue, also if it was skipped or the answer was wrong",
    ),
    handler: Handler::Run(|session, arguments| draft(session, arguments, false)),
};

/// Asks for a draft of the issue. An insistent request is answered with no entry and no other draft.
pub(super) fn draft(
    session: &mut Session,
    arguments: Arguments,
    is_insistent: bool,
) -> Result<String> {
    let not = match (arguments.words(), arguments.words()) {
        (Ok([]), _) => None,
        (_, Ok([not, name])) if not.eq_ignore_ascii_case("not") => {
            Some(answer_called(session, name)?)
        }
        _ => return Err(arguments.malformed()),
    };
    let issue = session.issue()?.clone();
    if issue.is_pull() {
        refuse!(
            "this command works on an issue; to part a draft's reports, comment `/pitfall split`"
        );
    }
    if Marker::of(issue.text()).is_some_and(|marker| !matches!(marker, Marker::Queued { .. })) {
        refuse!("this issue is one of the bot's lists; comment on the issue that holds the error");
    }
    let outsider = (!session.author_has(Role::Write)?).then(|| session.author());
    session.has_changed_others = true;
    let request = DraftRequest {
        issue: &issue,
        thread: &session.thread,
        outsider,
        is_insistent,
        not,
    };
    request.carry_out(session.connection)
}

fn answer_called(session: &mut Session, name: &str) -> Result<Answered> {
    let digits = name.trim_start_matches('#');
    if is_short_number(digits) {
        return Ok(Answered::Draft(digits.parse()?));
    }
    let entry = session.remote()?.registry.find(name)?;
    Ok(Answered::Entry(entry.live().path().as_str().to_owned()))
}
