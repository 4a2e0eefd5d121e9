//! `/pitfall supersede`, `retire`, `restore`, `verify` and `refute`, which each open a pull request.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::base::refusal::refuse;
use crate::finding::render::github::{inert, sentence};
use crate::front::bot::arguments::{Arguments, entry_name};
use crate::front::bot::connection::OpenDrafts;
use crate::front::bot::review::Review;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::github::{IssueNumber, Login, Pull};
use crate::plan::Plan;
use crate::plan::lifecycle::{Planned, Request, Step};
use crate::plan::marker::Purpose;
use crate::publish::{Outcome, Thread};
use crate::registry::policy::config::Role;
use crate::text;

pub(super) const SUPERSEDE: Command = Command {
    usage: Usage::new(
        "supersede",
        "OLD NEW",
        "Propose sending OLD's readers to NEW",
    ),
    handler: Handler::Run(supersede),
};

pub(super) const RETIRE: Command = Command {
    usage: Usage::new("retire", "ID [REASON]", "Propose withdrawing an entry").echoing_words(2),
    handler: Handler::Run(retire),
};

pub(super) const RESTORE: Command = Command {
    usage: Usage::new("restore", "ID", "Propose undoing a retire or a supersede")
        .guarded_like(&["retire", "supersede"])
        .mistaken_for(&["unretire", "unsupersede", "undo", "revert"]),
    handler: Handler::Run(restore),
};

pub(super) const VERIFY: Command = Command {
    usage: Usage::new("verify", "ID…", "Record that you reproduced these entries"),
    handler: Handler::Confirm,
};

pub(super) const REFUTE: Command = Command {
    usage: Usage::new(
        "refute",
        "ID MODEL",
        "Record that it did not reproduce on a model or version",
    ),
    handler: Handler::Run(refute),
};

fn supersede(session: &mut Session, arguments: Arguments) -> Result<String> {
    let [old, new] = arguments.words()?;
    propose(
        session,
        &[old],
        Step::Supersede {
            successor: entry_name(new)?.to_owned(),
        },
    )
}

fn retire(session: &mut Session, arguments: Arguments) -> Result<String> {
    let (entry, rest) = arguments.first_word()?;
    let reason = rest.optional_paragraph()?;
    propose(session, &[entry], Step::Retire { reason })
}

fn restore(session: &mut Session, arguments: Arguments) -> Result<String> {
    let [entry] = arguments.words()?;
    propose(session, &[entry], Step::Restore)
}

/// Proposes the confirmations of all of a comment's `verify` lines together.
pub(super) fn verify(session: &mut Session, entries: &[&str]) -> Result<String> {
    propose(session, entries, Step::Verify { pull: None })
}

fn refute(session: &mut Session, arguments: Arguments) -> Result<String> {
    let (entry, rest) = arguments.first_word()?;
    propose(
        session,
        &[entry],
        Step::Refute {
            model: rest.value()?,
        },
    )
}

/// Plans a step, opens its pull request, and passes on the plan's remarks.
pub(super) fn propose(session: &mut Session, entries: &[&str], step: Step) -> Result<String> {
    let names = entries.iter().map(|name| Ok(entry_name(name)?.to_owned()));
    let request = Request {
        entries: names.collect::<Result<_>>()?,
        step,
        by: session.author().to_string(),
    };
    let today = session.connection.run.today;
    let Planned { mut plan, remarks } = request.plan(&session.remote()?.registry, today)?;
    plan.body += &format!("\n\n{}", origin(session.number()));
    keep_to_share(session, &plan)?;
    let mut answer = open(session, &plan)?;
    for remark in remarks {
        answer += &format!("\n- {}", inert(&sentence(&remark)));
    }
    Ok(answer)
}

/// Refuses an outsider who has as many proposals waiting as a sender may open drafts in a day.
fn keep_to_share(session: &mut Session, plan: &Plan) -> Result<()> {
    if session.author_has(Role::Write)? {
        return Ok(());
    }
    let author = session.author();
    let share = session.connection.config.intake.max_drafts_per_sender;
    let remote = session.remote()?;
    let is_theirs = |pull: &&Pull| match remote.marker_of(pull).map(|marker| marker.purpose) {
        Some(Purpose::Lifecycle { by, .. }) => Login::from(by.as_str()) == author,
        _ => false,
    };
    let pulls = remote.client().open_pulls()?;
    let others = pulls.iter().filter(|pull| pull.head.name != plan.branch);
    if others.filter(is_theirs).count() >= share {
        refuse!(
            "you have {} waiting for review; comment again once a maintainer has dealt with one",
            text::count(share, "pull request")
        );
    }
    Ok(())
}

/// The sentence by which a proposal says where it was asked for.
pub(super) fn origin(number: IssueNumber) -> String {
    format!("From a comment in #{number}.")
}

/// Opens a plan's pull request, and reviews it: no workflow starts by itself for one that a
/// workflow's token opened.
fn open(session: &mut Session, plan: &Plan) -> Result<String> {
    let run = session.connection.run;
    let remote = session.remote()?.clone();
    let delivery = session
        .connection
        .publisher(&remote, OpenDrafts::Uncapped)?
        .submit_step(plan, || session.author_has(Role::Write))?;
    let Some(pull) = delivery.pull else {
        run.note(format!("Would have opened a pull request: {}", plan.title));
        return Ok("A pull request would be opened.".to_owned());
    };
    let number = pull.number;
    if !pull.is_open() {
        refuse!(
            "this was proposed in pull request {number}, which was closed; ask a maintainer there to reopen it"
        );
    }
    if delivery.outcome != Outcome::Drafted {
        return Ok(format!("This is proposed already, in #{number}."));
    }
    run.note(format!("Opened a pull request: {}", plan.title));
    if delivery.is_as_planned {
        let mut thread = Thread::empty(remote.client(), number);
        let mut review = Review::of_new_pull(run, remote, pull, &plan.files());
        review.replan()?;
        review.publish(&mut thread)?;
    }
    Ok(format!(
        "Opened #{number}. It takes effect once a maintainer merges it there."
    ))
}
