//! `/pitfall reopen`, which undoes a closing and brings the deleted branch back.

use anyhow::Result;

use super::definition::{Command, Handler};
use super::{close, propose};
use crate::base::refusal::refuse;
use crate::front::bot::arguments::Arguments;
use crate::front::bot::review::Review;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::front::bot::wording;
use crate::github::{IssueNumber, Pull, PullState};
use crate::plan::branch;
use crate::plan::lifecycle::{Rewrite, Step};
use crate::plan::marker::{Closure, Marker, Purpose, StepKind};
use crate::publish::{Draft, Gathering, Thread};
use crate::registry::EntryRef;

pub(super) const REOPEN: Command = Command {
    usage: Usage::new("reopen", "", "Undo `reject` or `duplicate`")
        .guarded_like(&["reject", "duplicate"]),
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

/// Reopens the closed pull request that the comment is on, and takes back what closing it did.
pub(super) fn reopen(session: &mut Session, pull: &Pull) -> Result<String> {
    let run = session.connection.run;
    let remote = session.remote()?.clone();
    let client = remote.client();
    let mut body = pull.body.clone().unwrap_or_default();
    let mut paragraphs = vec!["Reopened.".to_owned()];
    if let Some(mut marker) = remote.marker_of(pull)
        && let Some((_, description)) = Marker::split(&body)
    {
        let closure = marker.closure.take();
        let carried = std::mem::take(&mut marker.carried);
        // Anybody can type a marker, and this one leads to commits.
        if pull.is_from(&client.repo) && branch::is_ours(&pull.head.name) && remote.is_ours(pull)? {
            paragraphs.extend(take_back(session, pull, closure, &carried)?);
            run.write("restored the branch", || {
                client.create_branch(&pull.head.name, &pull.head.sha)
            })?;
        }
        body = Marker::Pull(marker).above(description);
    }
    run.write("reopened the pull request", || {
        client.reopen_pull(pull.number, &body)
    })?;
    session.forget_pull();
    Ok(paragraphs.join(" "))
}

/// Takes back what `duplicate` gave to an entry or a draft, and says so.
fn take_back(
    session: &mut Session,
    pull: &Pull,
    closure: Option<Closure>,
    carried: &[String],
) -> Result<Option<String>> {
    let remote = session.remote()?.clone();
    let entry = match closure {
        Some(Closure::DuplicateOf(id)) => Some(id),
        Some(Closure::DuplicateOfDraft(number)) => {
            let twin = remote.client().pull(IssueNumber(number))?;
            if twin.is_open() {
                return take_back_from_draft(session, pull, twin, carried).map(Some);
            }
            Draft::of_pull(&remote, twin).first.entry
        }
        _ => None,
    };
    match entry.and_then(|id| remote.registry.by_id(&id)) {
        Some(entry) if !carried.is_empty() => take_back_from_entry(session, entry.live(), carried),
        _ => Ok(None),
    }
}

fn take_back_from_draft(
    session: &mut Session,
    pull: &Pull,
    twin: Pull,
    carried: &[String],
) -> Result<String> {
    let run = session.connection.run;
    let remote = session.remote()?.clone();
    let mut thread = Thread::load(remote.client(), twin.number)?;
    let mut review = Review::load(run, remote.clone(), twin.clone())?;
    let edits = wording::added_entry(&review).map(|entry| wording::removing(&entry, carried));
    let message = format!(
        "Remove another problem's symptoms\n\n{}\n",
        session.requested_by()
    );
    if wording::commit(&mut review, &edits.unwrap_or_default(), &message)? {
        review.publish(&mut thread)?;
    }

    let number = twin.number;
    let own = Gathering {
        draft: &Draft::of_pull(&remote, pull.clone()),
        thread: &mut session.thread,
    };
    let mut twin = Gathering {
        draft: &Draft::of_pull(&remote, twin),
        thread: &mut thread,
    };
    run.write("moved the reports back", || twin.give_back(&own))?;
    Ok(format!(
        "Its symptoms and reports are taken out of #{number}."
    ))
}

/// Proposes to remove the symptoms if they were merged, and otherwise closes their pull request.
fn take_back_from_entry(
    session: &mut Session,
    entry: EntryRef,
    carried: &[String],
) -> Result<Option<String>> {
    let run = session.connection.run;
    let edits = wording::removing(&entry, carried);
    if !edits.is_empty() {
        let step = Step::Edit(Rewrite::new(entry, entry.apply(&edits)?, run.today));
        let opened = propose::propose(session, &[entry.id().as_str()], step)?;
        return Ok(Some(format!(
            "{opened} Until then the entry keeps this one's symptoms, and answers its reports."
        )));
    }

    let remote = session.remote()?.clone();
    let origin = propose::origin(session.number());
    for open in remote.client().open_pulls()? {
        let is_edit_of_entry = matches!(
            remote.marker_of(&open).map(|marker| marker.purpose),
            Some(Purpose::Lifecycle { step: StepKind::Edit, entry: id, .. }) if id == *entry.id()
        );
        let is_from_here = open
            .body
            .as_deref()
            .is_some_and(|body| body.contains(&origin));
        if is_edit_of_entry && is_from_here && remote.is_ours(&open)? {
            let reason = "the draft was no duplicate".to_owned();
            close::close(
                run,
                &remote,
                &open,
                Closure::Rejected { reason },
                Vec::new(),
            )?;
            let number = open.number;
            return Ok(Some(format!(
                "#{number}, which would have added its symptoms to the entry, is closed."
            )));
        }
    }
    Ok(None)
}
