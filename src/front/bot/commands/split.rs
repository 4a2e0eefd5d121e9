//! `/pitfall split`, which gives a wrongly grouped report a draft of its own.

use anyhow::Result;

use super::definition::{Command, Handler};
use super::{draft, reopen};
use crate::base::refusal::refuse;
use crate::front::bot::arguments::Arguments;
use crate::front::bot::connection::OpenDrafts;
use crate::front::bot::review::Review;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::front::bot::wording;
use crate::github::{Pull, PullState};
use crate::plan::branch;
use crate::plan::marker::Closure;
use crate::publish::{Draft, Gathering};

pub(super) const SPLIT: Command = Command {
    usage: Usage::new(
        "split",
        "[NAME]",
        "Give a report that does not belong with this draft a draft of its own",
    )
    .guarded_like(&["duplicate", "draft"]),
    handler: Handler::Run(split),
};

fn split(session: &mut Session, arguments: Arguments) -> Result<String> {
    let Some(pull) = session.connection.client.find_pull(session.number())? else {
        // The issue has the whole report, of which a draft quotes only the words.
        return draft::draft(session, arguments, true);
    };
    let name = match arguments.words() {
        Ok([]) => None,
        Err(_) => Some(arguments.words::<1>()?[0]),
    };
    let remote = session.remote()?.clone();
    let draft = Draft::of_pull(&remote, pull.clone());
    let is_duplicate = matches!(
        draft.closure,
        Some(Closure::DuplicateOf(_) | Closure::DuplicateOfDraft(_))
    );
    if pull.state == PullState::Closed && is_duplicate && name.is_none() {
        return reopen::reopen(session, &pull);
    }
    if !branch::is_report(&pull.head.name) || !remote.is_ours(&pull)? {
        refuse!(
            "this pull request is not the draft of a report; comment on the draft that the report joined, or on the report's issue"
        );
    }
    split_report(session, &draft, &pull, name)
}

fn split_report(
    session: &mut Session,
    draft: &Draft,
    pull: &Pull,
    name: Option<&str>,
) -> Result<String> {
    let run = session.connection.run;
    let remote = session.remote()?.clone();
    let subject = category_of(session, pull)?;
    let mut from = Gathering {
        draft,
        thread: &mut session.thread,
    };
    let wording = from.wording(name)?;
    let mut publisher = session
        .connection
        .publisher(&remote, OpenDrafts::Uncapped)?;
    let split = publisher.split(&mut from, &wording, &subject)?;
    session.has_changed_others = true;
    run.note_delivery(&split.delivery);
    Review::publish_for_new_draft(run, &remote, &split.delivery);

    // A draft that was once closed as a duplicate of this one has left its symptoms here.
    let mut foreign = split.symptoms;
    foreign.retain(|symptom| !draft.first.symptoms.contains(symptom));
    if pull.is_open() {
        let message = format!(
            "Remove another problem's symptoms\n\n{}\n",
            session.requested_by()
        );
        session.open_pull()?.commit(|review| {
            let edits =
                wording::added_entry(review).map(|entry| wording::removing(&entry, &foreign));
            wording::commit(review, &edits.unwrap_or_default(), &message)
        })?;
        // The description has changed, and a later `reject` or `duplicate` writes it back.
        session.open_pull()?.review.pull.body = remote.client().pull(pull.number)?.body;
    }
    Ok(match split.delivery.pull {
        Some(own) => format!(
            "That report now has the draft #{}, and will not join this one again.",
            own.number
        ),
        None => "That report would get a draft of its own.".to_owned(),
    })
}

/// The category of the entry that the pull request adds. Reports that were taken for one another
/// are mostly of one tool.
fn category_of(session: &mut Session, pull: &Pull) -> Result<String> {
    let category = |review: &Review| {
        let entry = review.change.entries().next();
        entry
            .map(|entry| entry.category().to_owned())
            .unwrap_or_default()
    };
    if pull.is_open() {
        return Ok(category(&session.open_pull()?.review));
    }
    let remote = session.remote()?.clone();
    let id = Draft::of_pull(&remote, pull.clone()).first.entry;
    match id.and_then(|id| remote.registry.by_id(&id)) {
        Some(merged) => Ok(merged.category().to_owned()),
        None => Ok(category(&Review::load(
            session.connection.run,
            remote.clone(),
            pull.clone(),
        )?)),
    }
}
