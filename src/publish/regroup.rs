//! Moving reports between drafts on GitHub, when a maintainer groups them otherwise than routing did.
//!
//! Every step can be repeated, so a run that fails part-way is finished by the next.

use anyhow::{Result, bail};

use super::delivery::Delivery;
use super::drafts::{self, Draft};
use super::evidence::{Evidence, accounts_in, name_of};
use super::publisher::{Created, Publisher};
use super::remote::Remote;
use super::thread::Thread;
use super::{existing, routing};
use crate::base::refusal::refuse;
use crate::github::{Pull, PullState};
use crate::intake::Observation;
use crate::plan::marker::{Marker, Purpose};
use crate::plan::{branch, draft};
use crate::text::{self, quote};

/// A draft on GitHub with its comments.
pub struct Gathering<'a> {
    pub draft: &'a Draft,
    pub thread: &'a mut Thread,
}

/// The draft that a report got by being split from another.
pub struct Split {
    pub delivery: Delivery,
    pub symptoms: Vec<String>,
}

impl Gathering<'_> {
    /// The key of the quoted wording that has this name, or of the only one.
    pub fn wording(&self, name: Option<&str>) -> Result<String> {
        let seen = self.evidence().later.seen;
        let commands = seen
            .iter()
            .map(|key| quote(&format!("/pitfall split {}", name_of(key))));
        let commands = commands.collect::<Vec<_>>().join(", ");
        let named = seen
            .iter()
            .find(|key| name.is_some_and(|name| name.eq_ignore_ascii_case(name_of(key))));
        match (named, name, seen.as_slice()) {
            (Some(key), ..) | (None, None, [key]) => Ok(key.clone()),
            (None, _, []) => refuse!(
                "no report with other words has joined this draft, so there is nothing to split; to correct the draft itself, use `/pitfall set`"
            ),
            (None, ..) => refuse!(
                "say which report, by the name above its words in the comment that counts them: {commands}"
            ),
        }
    }

    /// Counts and quotes all reports of a draft that is closed as a duplicate of this one.
    pub fn take_in(&mut self, remote: &Remote, other: &Gathering) -> Result<()> {
        let theirs = other.evidence();
        let mut evidence = Evidence::in_thread(&self.draft.first, self.thread);
        let first = &other.draft.first;
        let first_wording = first.seen.first();
        if !first.report.is_empty() {
            evidence.count(&first.report, first_wording.map(String::as_str));
        }
        let description = other.pull()?.body.as_deref().unwrap_or_default();
        if let Some((wording, account)) = first_wording.zip(accounts_in(description).next()) {
            evidence.quote(wording, account);
        }
        for report in &theirs.later.reports {
            evidence.count(
                report,
                theirs.later.wordings.get(report).map(String::as_str),
            );
        }
        for wording in &theirs.later.seen {
            if let Some(account) = theirs.accounts.get(wording) {
                evidence.quote(wording, account.clone());
            }
        }
        self.save(&evidence)?;
        let wordings = other.wordings();
        self.edit_splits(remote, |split| split.retain(|key| !wordings.contains(key)))
    }

    /// Undoes `take_in`.
    pub fn give_back(&mut self, other: &Gathering) -> Result<()> {
        let mut reports = other.evidence().later.reports;
        reports.push(other.draft.first.report.clone());
        let mut evidence = Evidence::in_thread(&self.draft.first, self.thread);
        evidence.remove(&other.wordings(), &reports);
        self.save(&evidence)
    }

    /// How many reports it has, the first included.
    pub fn reports(&self) -> usize {
        self.evidence().tally().reports
    }

    fn evidence(&self) -> Evidence<'_> {
        Evidence::in_thread(&self.draft.first, self.thread)
    }

    fn wordings(&self) -> Vec<String> {
        [self.draft.first.seen.clone(), self.evidence().later.seen].concat()
    }

    fn pull(&self) -> Result<&Pull> {
        match &self.draft.pull {
            Some(pull) => Ok(pull),
            None => bail!("the draft on {} has no pull request", self.draft.branch),
        }
    }

    fn save(&mut self, evidence: &Evidence) -> Result<()> {
        if evidence.later != self.evidence().later {
            self.thread.upsert(evidence.marker(), &evidence.text())?;
        }
        Ok(())
    }

    /// Changes the list of the wordings that may not join the draft. It is in the description,
    /// which routing has without a request.
    fn edit_splits(&self, remote: &Remote, edit: impl FnOnce(&mut Vec<String>)) -> Result<()> {
        let pull = self.pull()?;
        if let Some((Marker::Pull(mut marker), description)) =
            pull.body.as_deref().and_then(Marker::split)
            && let Purpose::Report(first) = &mut marker.purpose
        {
            edit(&mut first.split);
            if first.split != self.draft.first.split {
                let body = Marker::Pull(marker).above(description);
                remote.client().edit_issue(pull.number, &body)?;
            }
        }
        Ok(())
    }
}

impl Publisher {
    /// Gives the reports with one wording a draft of their own. `subject` names what the problem is in.
    pub fn split(&mut self, from: &mut Gathering, wording: &str, subject: &str) -> Result<Split> {
        let draft = from.draft;
        let mut evidence = Evidence::in_thread(&draft.first, from.thread);
        let account = evidence.accounts.get(wording).map_or("", String::as_str);
        let report = reread(account, wording, subject);
        if report.symptoms.is_empty() && report.obstacles.is_empty() {
            refuse!("that report's words have been deleted; ask its sender to send it again");
        }
        let reports = evidence.reports_of(wording);
        let delivery = self.draft_apart(from.pull()?, &report, wording, &reports)?;
        if let Some(remote) = self.destination().remote().filter(|_| !self.is_dry_run()) {
            from.edit_splits(remote, |split| {
                split.retain(|key| key != wording);
                split.push(wording.to_owned());
            })?;
            evidence.remove(&[wording.to_owned()], &reports);
            from.save(&evidence)?;
        }
        Ok(Split {
            delivery,
            symptoms: report.symptoms,
        })
    }

    /// Opens the draft of a wording whatever routing would say, with the reports that had it.
    fn draft_apart(
        &mut self,
        from: &Pull,
        report: &Observation,
        wording: &str,
        reports: &[String],
    ) -> Result<Delivery> {
        let key = routing::split_key(wording);
        let mut open = self.open_drafts()?.iter();
        let earlier = match open.find(|draft| draft.first.seen.iter().any(|key| key == wording)) {
            Some(draft) => Some(draft.clone()),
            None => drafts::on_branch(self.destination(), &branch::of_report(&key))?,
        };
        if let Some(earlier) = earlier {
            if let Some(pull) = &earlier.pull
                && pull.state == PullState::Closed
            {
                refuse!(
                    "that report has had a draft of its own, pull request {}; comment `/pitfall reopen` there",
                    pull.number
                );
            }
            return Ok(existing::describe(&earlier, self.registry(), self.today()));
        }
        let mut plan = self.plan_apart(report, &key)?;
        plan.body = format!("Split from #{}. {}", from.number, plan.body);
        if let Purpose::Report(first) = &mut plan.purpose {
            first.seen = vec![wording.to_owned()];
            first.report = reports.first().unwrap_or(&first.report).clone();
        }
        let (delivery, draft) = match self.create(&plan)? {
            Created::New(delivery, draft) => (*delivery, draft),
            Created::Existing(draft) => (
                existing::describe(&draft, self.registry(), self.today()),
                draft,
            ),
            Created::Occupied => bail!(
                "the branch {} holds another change; delete it, and try again",
                plan.branch
            ),
        };
        if let (Some(remote), Some(pull)) = (self.destination().remote(), &draft.pull)
            && reports.len() > 1
        {
            let mut thread = Thread::load(remote.client(), pull.number)?;
            let mut evidence = Evidence::in_thread(&draft.first, &thread);
            for key in reports {
                evidence.count(key, Some(wording));
            }
            thread.upsert(evidence.marker(), &evidence.text())?;
        }
        Ok(delivery)
    }
}

/// The report behind a quoted account. Quoting puts a space after `@` and `#`, and the wording key
/// shows whether one was the sender's own.
fn reread(account: &str, wording: &str, subject: &str) -> Observation {
    let read = |text: &str| Observation::from_account(text, subject, routing::split_key(wording));
    let quoted = draft::unwrapped(account);
    let restored = read(&text::with_references(&quoted));
    if restored.wording_key() == wording {
        restored
    } else {
        read(&quoted)
    }
}
