//! `/pitfall supersede`, `retire`, `verify` and `refute`, which each open a pull request.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::base::refusal::refuse;
use crate::front::bot::arguments::{Arguments, entry_name};
use crate::front::bot::review::Review;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::plan::lifecycle::{Request, Step};
use crate::publish::{Outcome, Publisher, PublisherOptions, Thread};

pub(super) const SUPERSEDE: Command = Command {
    usage: Usage::new(
        "supersede",
        "OLD NEW",
        "Propose sending OLD's readers to NEW",
    ),
    handler: Handler::Run(supersede),
};

pub(super) const RETIRE: Command = Command {
    usage: Usage::new("retire", "ID", "Propose withdrawing an entry"),
    handler: Handler::Run(retire),
};

pub(super) const VERIFY: Command = Command {
    usage: Usage::new("verify", "ID", "Record that you reproduced an entry"),
    handler: Handler::Run(verify),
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
        old,
        Step::Supersede {
            successor: entry_name(new)?.to_owned(),
        },
    )
}

fn retire(session: &mut Session, arguments: Arguments) -> Result<String> {
    let [entry] = arguments.words()?;
    propose(session, entry, Step::Retire)
}

fn verify(session: &mut Session, arguments: Arguments) -> Result<String> {
    let [entry] = arguments.words()?;
    propose(session, entry, Step::Verify { pull: None })
}

fn refute(session: &mut Session, arguments: Arguments) -> Result<String> {
    let (entry, rest) = arguments.first_word()?;
    propose(
        session,
        entry,
        Step::Refute {
            model: rest.value()?,
        },
    )
}

/// Opens the pull request for a step, and reviews it: no workflow starts by itself for one that
/// a workflow's token opened.
fn propose(session: &mut Session, entry: &str, step: Step) -> Result<String> {
    let run = session.connection.run;
    let remote = session.remote()?.clone();
    let request = Request {
        entry: entry_name(entry)?.to_owned(),
        step,
        by: session.author().to_string(),
    };
    let mut plan = request.plan(&remote.registry, run.today)?;
    plan.body += &format!("\n\nAsked for in #{}.", session.number());

    let options = PublisherOptions {
        caps_open_drafts: false,
        ..session.connection.publisher_options()
    };
    let delivery = Publisher::new(remote.clone().into(), options)?.submit_plan(&plan)?;
    let Some(pull) = delivery.pull else {
        run.note(format!("Would open a pull request: {}", plan.title));
        return Ok("A pull request would be opened.".to_owned());
    };
    let number = pull.number;
    if !pull.is_open() {
        refuse!(
            "this was proposed in pull request {number}, which is closed; reopen that, or edit the entry by hand"
        );
    }
    if delivery.outcome != Outcome::Drafted {
        return Ok(format!("This is proposed already, in #{number}."));
    }
    run.note(format!("Did open a pull request: {}", plan.title));
    if delivery.is_as_planned {
        let mut thread = Thread::empty(remote.client(), number);
        let mut review = Review::of_new_pull(run, remote, pull, &plan.files());
        review.replan()?;
        review.publish(&mut thread)?;
    }
    Ok(format!("Opened #{number}."))
}
