//! Reports that arrive as issues or by dispatch, and the answers to them.

use anyhow::{Result, anyhow};

use super::review::Review;
use super::{Connection, Handled};
use crate::base::date::Date;
use crate::base::digest;
use crate::finding::render::github::{file_url, inert, sentence};
use crate::github::{Issue, IssueState, MAX_BYTES, Thread};
use crate::intake::{self, Item, Observation};
use crate::plan::marker::Marker;
use crate::plan::{self, FileChange};
use crate::publish::remote::Remote;
use crate::publish::{Delivery, Destination, Outcome, Publisher};
use crate::receipt::journal::Recorded;
use crate::text;
use crate::text::{markdown, secret};

const ANSWER: &str = "intake";
/// An issue in which the bot keeps a dispatched report until there is room for it.
const QUEUED: &str = "queued";
/// The label of the field in the issue form.
const FORM_HEADING: &str = "### Report JSON";

/// The JSON that an issue offers as a report. Other JSON in an ordinary issue is none of the bot's business.
pub(super) fn in_issue(issue: &Issue) -> Option<String> {
    let body = issue.body.as_deref()?.trim_start_matches('\u{feff}');
    let marker = Marker::split(body).map(|(marker, _)| marker.kind);
    let from_form = body.split_once(FORM_HEADING).map(|(_, field)| field);
    let text = from_form.unwrap_or(body).trim();
    let is_json = |text: &str| {
        text.trim_start()
            .trim_start_matches('[')
            .trim_start()
            .starts_with('{')
    };
    let is_meant = |text: &str| {
        from_form.is_some()
            || marker.as_deref() == Some(QUEUED)
            || (marker.is_none() && intake::resembles_report(text))
    };
    if is_json(text) {
        // The bare JSON may have a sentence after it.
        let end = text.rfind(['}', ']']).map_or(text.len(), |at| at + 1);
        return (is_meant(text) || serde_json::from_str::<serde_json::Value>(text).is_ok())
            .then(|| text[..end].to_owned());
    }
    let blocks = markdown::outline(text)
        .passages
        .into_iter()
        .filter(|block| block.is_code && is_json(&block.text) && is_meant(&block.text));
    Some(
        blocks
            .map(|block| block.text)
            .collect::<Vec<_>>()
            .join("\n"),
    )
    .filter(|json| !json.is_empty())
    .or(from_form.map(|_| text.trim_matches('`').trim_start_matches("json").to_owned()))
}

/// A link to an entry, with what a reader must know first.
pub(super) fn entry_line(remote: &Remote, index: usize, today: Date) -> String {
    let entry = &remote.registry.entries[index];
    let url = file_url(
        &format!("{}/blob/{}", remote.client.web_address(), remote.commit),
        entry.path(),
    );
    let notices: String = crate::view::legacy::notices(&remote.registry, index, today)
        .iter()
        .map(|notice| format!(" **{}**", inert(notice)))
        .collect();
    format!(
        "[{}]({url}), {}.{notices}",
        text::code_span(entry.title()),
        text::code_span(entry.id().short())
    )
}

impl Connection<'_> {
    pub(super) fn publisher(&self) -> Result<Publisher> {
        let mut publisher = Publisher::new(
            Destination::GitHub(Box::new(self.remote()?)),
            self.bot.journal.clone(),
            self.bot.today,
        );
        publisher.dry_run = self.bot.dry_run;
        publisher.cap_open_drafts()?;
        Ok(publisher)
    }

    pub(super) fn answer_issue(&self, publisher: &mut Publisher, issue: &Issue) -> Result<()> {
        let Some(json) = in_issue(issue) else {
            return Ok(());
        };
        let mut thread = Thread::load(&self.client, issue.number)?;
        let version = digest::hex(&json)[..16].to_owned();
        let earlier = thread
            .own(ANSWER)?
            .into_iter()
            .next()
            .map(|(marker, _)| marker);
        if earlier
            .as_ref()
            .map_or(issue.state == IssueState::Closed, |marker| {
                marker.get("report") == Some(&version) && marker.get("waiting").is_none()
            })
        {
            self.bot
                .note(format!("Issue {} needs no further answer.", issue.number));
            return Ok(());
        }
        let is_queued = Marker::split(issue.body.as_deref().unwrap_or_default())
            .is_some_and(|(marker, _)| marker.kind == QUEUED);
        let items = match serde_json::from_str(&json) {
            Ok(observation) if is_queued && self.client.is_self(issue.user.as_ref())? => {
                vec![Item::Accepted(observation)]
            }
            _ => self.read(&json),
        };
        let results = self.submit(publisher, items)?;
        let is_waiting = results
            .iter()
            .any(|delivery| delivery.deferred || delivery.outcome == Outcome::Failed);
        let mut answers: Vec<String> = results
            .iter()
            .map(|delivery| self.answer(publisher, delivery))
            .collect();
        answers.dedup();
        if !secret::find(&json).is_empty() {
            answers.push("> [!WARNING]\n> This issue seems to hold a credential. It was kept out of any draft, but it is public here, so revoke it.".into());
        }
        let marker = Marker::new(ANSWER).with("report", version);
        self.bot.keep_comment(
            &mut thread,
            &if is_waiting {
                marker.with("waiting", 1)
            } else {
                marker
            },
            &answers.join("\n\n"),
        )?;
        if !is_waiting
            && issue.state == IssueState::Open
            && results
                .iter()
                .all(|delivery| delivery.outcome != Outcome::Invalid)
        {
            self.bot
                .try_to("close the issue", || self.client.close_issue(issue.number));
        }
        first_failure(&results)
    }

    pub(super) fn take_dispatch(&self, json: &str) -> Result<Handled> {
        let items = self.read(json);
        let reports: Vec<Option<Observation>> = items
            .iter()
            .map(|item| Delivery::unpublished(item).err().cloned())
            .collect();
        let results = self
            .publisher()
            .and_then(|mut publisher| self.submit(&mut publisher, items));
        let is_unsettled = |at: usize| {
            let delivery = results.as_ref().ok().and_then(|results| results.get(at));
            delivery.is_none_or(|delivery| delivery.deferred || delivery.outcome == Outcome::Failed)
        };
        let mut unsettled = reports
            .into_iter()
            .enumerate()
            .filter_map(|(at, report)| report.filter(|_| is_unsettled(at)));
        let queued = unsettled.try_for_each(|report| self.queue(report));
        let results = results?;
        first_failure(&results).and(queued)?;
        Ok(
            if results
                .iter()
                .any(|delivery| delivery.outcome == Outcome::Invalid)
            {
                Handled::Refused
            } else {
                Handled::Done
            },
        )
    }

    fn read(&self, json: &str) -> Vec<Item> {
        intake::read_all(json, &self.policy.config.intake)
            .into_iter()
            .map(|(line, item)| match item {
                Item::Invalid(reason) => {
                    Item::Invalid(format!("at line {line} of the JSON, {reason}"))
                }
                item => item,
            })
            .collect()
    }

    fn submit(&self, publisher: &mut Publisher, items: Vec<Item>) -> Result<Vec<Delivery>> {
        let results = publisher.submit_all(items, |_, _, _| {});
        for delivery in &results {
            self.bot.note(format!(
                "Report {}: {} {}",
                delivery.outcome,
                delivery.reason,
                delivery.pull_request.as_deref().unwrap_or_default()
            ));
            // No workflow starts by itself for a pull request that a workflow's token opened.
            if let (Destination::GitHub(remote), Some(pull), Some(path), Some(text)) = (
                &publisher.destination,
                &delivery.opened,
                &delivery.path,
                &delivery.markdown,
            ) {
                let head =
                    plan::applied(&remote.registry, &[FileChange::write(path, text.clone())]);
                if let Err(error) = Review::of_plan(self.bot, remote, pull.clone(), head)
                    .publish(remote, &mut Thread::empty(&self.client, pull.number))
                {
                    self.bot.note(format!("Warning: {error:#}"));
                }
            }
        }
        Ok(results)
    }

    fn answer(&self, publisher: &Publisher, delivery: &Delivery) -> String {
        let (reason, pull) = (
            inert(&delivery.reason),
            delivery.pull_request.as_deref().unwrap_or_default(),
        );
        if let (Destination::GitHub(remote), Some(entry)) =
            (&publisher.destination, &delivery.entry)
            && let Some(index) = remote.registry.index_of(&entry.id)
        {
            let fix = text::shorten(remote.registry.entries[index].fix().trim(), 4000);
            return format!(
                "This is known: {}\n\nIts fix:\n\n{}",
                entry_line(remote, index, self.bot.today),
                text::code_block(&fix, "text")
            );
        }
        match delivery.outcome {
            _ if delivery.deferred => "Thank you. Many drafts are waiting for review, so this report waits here, and is taken up when there is room.".to_owned(),
            Outcome::Drafted => format!("Thank you. This is now a draft entry: {pull}"),
            Outcome::Duplicate => format!("Thank you. This has a draft entry already: {pull}"),
            Outcome::Known | Outcome::Rejected => format!("This was reported before, and {reason}: {pull}"),
            Outcome::Skipped => format!("No draft was made, because {reason}."),
            Outcome::Invalid => format!("This report could not be used. {}\n\nEdit the issue, and it is tried again.", sentence(&reason)),
            Outcome::Failed => format!("This report could not be published yet, and will be tried again. {}", sentence(&reason)),
        }
    }

    /// A dispatch leaves nothing behind, so the redacted report is kept in an issue for the sweep.
    fn queue(&self, mut report: Observation) -> Result<()> {
        let marker = Marker::new(QUEUED)
            .with("fingerprint", &report.fingerprint)
            .with("seen", report.wording_key());
        for issue in self.client.open_issues()? {
            if Marker::split(issue.body.as_deref().unwrap_or_default())
                .is_some_and(|(own, _)| own == marker)
                && self.client.is_self(issue.user.as_ref())?
            {
                return Ok(());
            }
        }
        // The facts repeat the symptoms, so they are what gives way to GitHub's limit.
        for most in [300, 40] {
            if serde_json::to_string(&report)?.len() > MAX_BYTES {
                report
                    .facts
                    .iter_mut()
                    .for_each(|(_, value)| *value = text::shorten(value, most));
                report.links.truncate(2);
            }
        }
        let body = format!(
            "This report waits here until a draft can be opened for it.\n\n{}",
            text::code_block(&serde_json::to_string(&report)?, "json")
        );
        let title = text::without_directives(&format!(
            "Waiting report: {}",
            text::plain(&text::shorten(&report.title, 120))
        ));
        self.bot
            .act("keep the report in an issue", || {
                self.client.create_issue(&title, &marker.above(&body), &[])
            })
            .map(drop)
    }
}

fn first_failure(results: &[Delivery]) -> Result<()> {
    match results
        .iter()
        .find(|delivery| delivery.outcome == Outcome::Failed)
    {
        Some(failed) => Err(Recorded(anyhow!("{}", failed.reason)).into()),
        None => Ok(()),
    }
}
