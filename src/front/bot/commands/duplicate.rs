//! `/pitfall duplicate`, which closes a pull request and keeps what it knew.

use anyhow::Result;

use super::close::close_commented;
use super::definition::{Command, Handler};
use super::propose;
use crate::base::refusal::{Refusal, refuse};
use crate::entry::Entry;
use crate::finding::render::github::{inert, sentence};
use crate::front::bot::arguments::{Arguments, is_short_number};
use crate::front::bot::review::Review;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::front::bot::wording;
use crate::github::{IssueNumber, PullState};
use crate::plan::branch;
use crate::plan::lifecycle::{Rewrite, Step};
use crate::plan::marker::Closure;
use crate::publish::{Draft, Gathering, Thread};
use crate::registry::EntryRef;
use crate::{text, view};

pub(super) const DUPLICATE: Command = Command {
    usage: Usage::new(
        "duplicate",
        "ID",
        "Close it, and give its symptoms and reports to that entry, or to the draft #NUMBER",
    ),
    handler: Handler::Run(duplicate),
};

/// What has gone over to the entry or the draft that stays.
#[derive(Default)]
struct Carried {
    symptoms: Vec<String>,
    /// Paragraphs for the reply, each after an empty line.
    told: String,
}

fn duplicate(session: &mut Session, arguments: Arguments) -> Result<String> {
    let [name] = arguments.words()?;
    if let Some(Ok(number)) = name.strip_prefix('#').map(str::parse) {
        return duplicate_of_draft(session, number);
    }
    if is_short_number(name) {
        refuse!(
            "write `#{name}` for the draft with that number; for an entry, give its file name or its id"
        );
    }
    let today = session.connection.run.today;
    let registry = session.remote()?.registry.clone();
    let entry = registry.find(name)?.live();
    let Carried { symptoms, told } = carry_to_entry(session, entry)?;
    let later = close_commented(session, Closure::DuplicateOf(entry.id().clone()), symptoms)?;
    let title = text::code_span(view::label(entry, today));
    Ok(match later {
        Some(reports) => format!("Closed. {reports} will be answered with {title}.{told}"),
        None => format!("Closed as a duplicate of {title}.{told}"),
    })
}

fn duplicate_of_draft(session: &mut Session, number: IssueNumber) -> Result<String> {
    let twin = draft_that_stays(session, number)?;
    let registry = session.remote()?.registry.clone();
    let is_open = twin.state == PullState::Open;
    let merged = twin.first.entry.as_ref().and_then(|id| registry.by_id(id));
    let Carried { symptoms, told } = match merged {
        _ if is_open => carry_to_draft(session, &twin)?,
        Some(entry) => carry_to_entry(session, entry.live())?,
        None => Carried::default(),
    };
    let later = close_commented(session, Closure::DuplicateOfDraft(number.0), symptoms)?;
    Ok(match later {
        Some(reports) if is_open => format!("Closed. {reports} will join #{number}.{told}"),
        Some(reports) => {
            format!("Closed. {reports} will be answered with the entry of #{number}.{told}")
        }
        None => format!("Closed as a duplicate of #{number}.{told}"),
    })
}

fn draft_that_stays(session: &mut Session, number: IssueNumber) -> Result<Draft> {
    if number == session.open_pull()?.review.pull.number {
        refuse!("that is this pull request; give the number of the draft that stays");
    }
    let remote = session.remote()?;
    let Some(twin) = remote.client().find_pull(number)? else {
        refuse!("there is no pull request {number}; give the number of the draft that stays");
    };
    if !branch::is_report(&twin.head.name) || !remote.is_ours(&twin)? {
        refuse!(
            "pull request {number} is not the draft of a report; merge it first, and then give its entry's id"
        );
    }
    if twin.state == PullState::Closed {
        refuse!(
            "the draft {number} is closed; comment `/pitfall reopen` there first, or reject this one too"
        );
    }
    Ok(Draft::of_pull(remote, twin))
}

/// Proposes the symptoms that a merged entry lacks, since it changes only by a pull request.
fn carry_to_entry(session: &mut Session, entry: EntryRef) -> Result<Carried> {
    let symptoms = symptoms_unknown_to(session, &entry)?;
    if symptoms.is_empty() || entry.status().is_withdrawn() {
        return Ok(Carried::default());
    }
    let today = session.connection.run.today;
    let proposed = entry.apply(&wording::adding(&symptoms)).and_then(|edited| {
        let step = Step::Edit(Rewrite::new(entry, edited, today));
        propose::propose(session, &[entry.id().as_str()], step)
    });
    let told = proposed
        .map(|opened| format!("{opened} A search then finds the entry by these words too:"));
    Carried::unless_refused(symptoms, told)
}

/// Commits the symptoms that an open draft lacks, and counts this one's reports there.
fn carry_to_draft(session: &mut Session, twin: &Draft) -> Result<Carried> {
    let Some(pull) = twin.pull.clone() else {
        return Ok(Carried::default());
    };
    let run = session.connection.run;
    let remote = session.remote()?.clone();
    let number = pull.number;
    let mut thread = Thread::load(remote.client(), number)?;
    let mut review = Review::load(run, remote.clone(), pull)?;

    let mut carried = Carried::default();
    if let Some(entry) = wording::added_entry(&review) {
        let symptoms = symptoms_unknown_to(session, &entry)?;
        let message = format!(
            "Add the symptoms of a duplicate\n\n{}\n",
            session.requested_by()
        );
        match wording::commit(&mut review, &wording::adding(&symptoms), &message) {
            Ok(false) => {}
            committed => {
                let told = committed.map(|_| format!("The entry of #{number} now also lists:"));
                carried = Carried::unless_refused(symptoms, told)?;
                review.publish(&mut thread)?;
            }
        }
    }

    let own = session.open_pull()?.review.pull.clone();
    if branch::is_report(&own.head.name) && remote.is_ours(&own)? {
        let own = Gathering {
            draft: &Draft::of_pull(&remote, own),
            thread: &mut session.thread,
        };
        let mut twin = Gathering {
            draft: twin,
            thread: &mut thread,
        };
        run.write("counted the reports on the draft that stays", || {
            twin.take_in(&remote, &own)
        })?;
        let reports = text::count(twin.reports(), "report");
        carried.told += &format!("\n\nWith this one's, #{number} has {reports}.");
    }
    Ok(carried)
}

fn symptoms_unknown_to(session: &mut Session, entry: &Entry) -> Result<Vec<String>> {
    let own = wording::added_entry(&session.open_pull()?.review);
    Ok(own.map_or_else(Vec::new, |own| wording::unknown_to(entry, &own)))
}

impl Carried {
    /// Symptoms that the check refuses are no reason to leave a duplicate open.
    fn unless_refused(symptoms: Vec<String>, told: Result<String>) -> Result<Self> {
        match told {
            Ok(told) => Ok(Self {
                told: format!("\n\n{told}\n{}", wording::listed(&symptoms)),
                symptoms,
            }),
            Err(error) if error.is::<Refusal>() => Ok(Self {
                told: format!(
                    "\n\nIts symptoms were not carried over. {} Add what is worth keeping with `/pitfall add symptoms TEXT`.",
                    inert(&sentence(&error.to_string()))
                ),
                symptoms: Vec::new(),
            }),
            Err(error) => Err(error),
        }
    }
}
