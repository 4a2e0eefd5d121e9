//! Making a draft of an issue because somebody asks for one, against an earlier answer if need be.

use anyhow::Result;

use super::answer;
use super::contents::{Contents, Reports};
use super::publishing::Intake;
use super::recourse::{DRAFT, Recourse};
use crate::base::refusal::refuse;
use crate::front::bot::connection::{Connection, OpenDrafts};
use crate::front::bot::issue_report;
use crate::github::{Issue, Login};
use crate::intake::{Ground, Observation};
use crate::plan::marker::Purpose;
use crate::publish::{Cap, Delivery, Thread};
use crate::text::{self, secret};

/// How many problems one command publishes, which keeps it to the requests that an issue may cost.
const MAX_PROBLEMS: usize = 4;
/// How many answers one report can be said not to be.
const MAX_DISPUTES: usize = 10;

/// A request for a draft of an issue.
pub(in crate::front::bot) struct DraftRequest<'a> {
    pub issue: &'a Issue,
    /// Its comments, which hold the answers that it has had.
    pub thread: &'a Thread,
    /// Who asks, unless it is a maintainer. The draft counts against their share.
    pub outsider: Option<Login>,
    /// Whether even an answer that the issue has not had yet is wrong.
    pub is_insistent: bool,
    /// The answer that is wrong, if they say which.
    pub not: Option<Answered>,
}

/// What a report can be answered with.
#[derive(PartialEq, Eq)]
pub(in crate::front::bot) enum Answered {
    /// The entry at this path.
    Entry(String),
    /// The draft in the pull request with this number.
    Draft(u64),
}

impl DraftRequest<'_> {
    /// Publishes the drafts, and gives the reply as Markdown.
    pub fn carry_out(&self, connection: &Connection) -> Result<String> {
        let offer = issue_report::find_any(self.issue);
        let mut contents = Contents::of(connection, self.issue, &offer)?;
        let has_many = contents.problems.len() + contents.turned_down.len() > 1;
        let overruled = contents.overrule(match self.outsider {
            Some(_) => Ground::Wording,
            None => Ground::Policy,
        });
        if contents.problems.is_empty()
            && let Some(turned_down) = contents.turned_down.first()
        {
            let way = match turned_down.skipped {
                Some(_) => "only a maintainer can make an exception",
                None => "edit the issue, then comment again",
            };
            refuse!("{}; {way}", turned_down.delivery.reason);
        }

        let drafts = match self.outsider {
            Some(_) => OpenDrafts::Capped,
            None => OpenDrafts::Uncapped,
        };
        let mut intake = Intake::open_for_request(connection, drafts)?;
        let mut chosen = Vec::new();
        for mut reports in contents.problems {
            let is_meant = match &self.not {
                Some(named) => {
                    answered_from_memory(&intake, &reports.first)?.as_ref() == Some(named)
                }
                None if has_many => {
                    overruled.contains(&reports.key)
                        && intake.publisher.may_need_new_draft(&reports.first)?
                }
                None => true,
            };
            if is_meant && chosen.len() < MAX_PROBLEMS {
                self.dispute(&intake, &mut reports.first)?;
                chosen.push(reports);
            }
        }
        if chosen.is_empty() {
            self.refuse_as_unclear()?;
        }

        let mut paragraphs = Vec::new();
        if !secret::find(&offer.text()).is_empty() {
            paragraphs.push(answer::CREDENTIAL_WARNING.to_owned());
        }
        let recourse = Recourse::new(&connection.config, has_many).of_one_who_asks();
        for (position, reports) in chosen.iter().enumerate() {
            let text = match self.publish(&mut intake, reports, recourse)? {
                Ok(text) => text,
                Err(why) if position == 0 => refuse!("{why}"),
                Err(why) => format!("No draft was made, because {why}."),
            };
            let title = &reports.first.title;
            let text = if has_many {
                answer::titled(title, &text)
            } else {
                text
            };
            paragraphs.insert(position, text);
        }
        Ok(paragraphs.join("\n\n"))
    }

    fn refuse_as_unclear(&self) -> Result<()> {
        if self.not.is_some() {
            refuse!(
                "no report in this issue was answered with that; copy the command from the answer that is wrong"
            );
        }
        refuse!(
            "this issue holds several reports; say which answer is wrong, as in `/pitfall {DRAFT} not ID` for an entry or `/pitfall {DRAFT} not #12` for a draft"
        );
    }

    /// Rules out each answer that the issue has had. One that nobody has seen yet is given first.
    fn dispute(&self, intake: &Intake, report: &mut Observation) -> Result<()> {
        for _ in 0..MAX_DISPUTES {
            let Some(delivery) = intake.publisher.existing_answer(report)? else {
                break;
            };
            match Answered::by(&delivery) {
                Some(Answered::Entry(path)) if self.was_told(&path) => {
                    report.not_entries.push(path)
                }
                Some(Answered::Draft(number))
                    if delivery
                        .pull_request
                        .as_ref()
                        .is_some_and(|address| self.was_told(address))
                        && !is_made_from(intake, &delivery, report) =>
                {
                    report.not_drafts.push(number);
                }
                _ => break,
            }
        }
        Ok(())
    }

    /// Whether the asker knows of this answer, as when one of the bot's comments on the issue links to it.
    fn was_told(&self, address: &str) -> bool {
        self.is_insistent
            || self.thread.own().iter().any(|own| {
                let mut continuations = own.comment.text().split(address).skip(1);
                continuations.any(|rest| !rest.starts_with(char::is_alphanumeric))
            })
    }

    /// Publishes one problem, and gives the answer or else why it has to be asked for again.
    fn publish(
        &self,
        intake: &mut Intake,
        reports: &Reports,
        recourse: Recourse,
    ) -> Result<Result<String, String>> {
        let delivery = intake.submit(reports, self.outsider.as_ref())?;
        if delivery.deferred {
            let share = intake.connection.config.intake.max_drafts_per_sender;
            return Ok(Err(match intake.cap_on(self.outsider.as_ref())? {
                Some(Cap::Sender) => format!(
                    "one sender can open {} a day here; comment again tomorrow",
                    text::count(share, "draft")
                ),
                _ => "many drafts are waiting for review; comment again later".to_owned(),
            }));
        }
        let today = intake.connection.run.today;
        Ok(Ok(if is_made_from(intake, &delivery, &reports.first) {
            answer::to_own_draft(&delivery)
        } else {
            answer::to_routed(&delivery, &intake.remote, today, recourse)
        }))
    }
}

impl Answered {
    fn by(delivery: &Delivery) -> Option<Self> {
        match (&delivery.path, &delivery.pull) {
            (Some(path), _) => Some(Self::Entry(path.as_str().to_owned())),
            (None, Some(pull)) => Some(Self::Draft(pull.number.0)),
            (None, None) => None,
        }
    }
}

/// The entry or the open draft that answers a report. Finding a closed one would cost a request for each report.
fn answered_from_memory(intake: &Intake, report: &Observation) -> Result<Option<Answered>> {
    if intake.publisher.may_need_new_draft(report)? {
        return Ok(None);
    }
    let delivery = intake.publisher.existing_answer(report)?;
    Ok(delivery.as_ref().and_then(Answered::by))
}

/// Whether the delivery's draft was made from this very report, and so cannot be another problem's.
fn is_made_from(intake: &Intake, delivery: &Delivery, report: &Observation) -> bool {
    let marker = delivery
        .pull
        .as_ref()
        .and_then(|pull| intake.remote.marker_of(pull));
    delivery.path.is_none()
        && matches!(
            marker.map(|marker| marker.purpose),
            Some(Purpose::Report(first)) if first.seen.contains(&report.wording_key())
        )
}
