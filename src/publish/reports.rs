//! Carrying out where a report was routed.

use anyhow::Result;

use super::delivery::{Delivery, Outcome};
use super::drafts::Draft;
use super::publisher::{Created, Publisher};
use super::remote::Remote;
use super::routing::Route;
use super::{evidence, existing};
use crate::base::refusal::Refusal;
use crate::github::{self, PullState};
use crate::intake::{Fingerprint, Observation};
use crate::plan::Plan;
use crate::plan::draft::{self, Surroundings};
use crate::receipt::journal::Class;
use crate::text;

/// What became of reports of one problem.
pub(super) struct Submitted {
    /// The first one's delivery.
    pub delivery: Delivery,
    /// Whether the others reached the draft that the first one made.
    pub others: Result<()>,
}

impl Publisher {
    /// Publishes reports that share one [`Observation::problem_key`]. The delivery is the first
    /// one's, and [`Delivery::repeated`] gives that of the others.
    pub fn submit(&mut self, first: &Observation, others: &[&Observation]) -> Result<Delivery> {
        let submitted = self.submit_group(first, others)?;
        submitted.others?;
        Ok(submitted.delivery)
    }

    /// Whether a report is neither answered by an entry nor a repeat of an open draft. It asks
    /// GitHub nothing once the open drafts have been listed.
    pub fn may_need_new_draft(&self, report: &Observation) -> Result<bool> {
        Ok(self.route_without_asking(report)?.is_none())
    }

    /// The entry or the draft that a report would be answered with. Nothing is written.
    pub fn existing_answer(&self, report: &Observation) -> Result<Option<Delivery>> {
        Ok(match self.route(report, &[])? {
            Route::Entry(entry, _) => {
                Some(Delivery::known(self.registry().get(entry), self.today()))
            }
            Route::Draft(draft, _) => {
                Some(existing::describe(&draft, self.registry(), self.today()))
            }
            Route::New(_) => None,
        })
    }

    pub(super) fn submit_group(
        &mut self,
        first: &Observation,
        others: &[&Observation],
    ) -> Result<Submitted> {
        let mut submitted = match self.deliver(first, others) {
            Ok(submitted) => submitted,
            Err(error) if error.is::<Refusal>() => {
                Delivery::new(Outcome::Invalid, format!("no draft could be made: {error}")).into()
            }
            Err(error) => return Err(error),
        };
        submitted.delivery = submitted.delivery.of(first);
        Ok(submitted)
    }

    fn deliver(&mut self, first: &Observation, others: &[&Observation]) -> Result<Submitted> {
        // Another run may take a branch after it was found free. Each one is tried once.
        let mut taken = Vec::new();
        loop {
            let delivery = match self.route(first, &taken)? {
                Route::Entry(entry, matched) => {
                    Delivery::known(self.registry().get(entry), self.today()).matched_by(matched)
                }
                Route::Draft(draft, matched) => self
                    .join(&draft, &[&[first], others].concat())?
                    .matched_by(matched),
                Route::New(key) => match self.draft(first, others, &key, &mut taken)? {
                    Some(submitted) => return Ok(submitted),
                    None => continue,
                },
            };
            return Ok(delivery.into());
        }
    }

    /// Adds reports to a draft if it is open, and gives it the label that an interrupted run left off.
    fn join(&self, draft: &Draft, reports: &[&Observation]) -> Result<Delivery> {
        let mut delivery = existing::describe(draft, self.registry(), self.today());
        if draft.state != PullState::Open || self.is_dry_run() {
            return Ok(delivery);
        }
        let remote = self.destination().remote();
        let added = match evidence::add(self.destination(), draft, reports) {
            // An outsider's token may be unable to comment, and trying again would not change that.
            Err(error) if remote.is_some_and(Remote::is_forked) && is_forbidden(&error) => {
                delivery.reason += ", but this token may not add the report to it";
                None
            }
            added => added?,
        };
        if let Some(added) = added {
            let senders = text::count(added.tally.senders, "sender");
            delivery.reason += &format!(", with {} reports from {senders}", added.tally.reports);
            if added.has_new_wording {
                delivery.reason += ", and has this one as new evidence";
            }
        }
        if let (Some(remote), Some(pull)) = (remote, &draft.pull) {
            delivery.note_failure(remote.label_draft(pull, &[]));
        }
        Ok(delivery)
    }

    /// Plans a draft for a report that a maintainer has told apart, so that it has no twins.
    pub(super) fn plan_apart(&self, report: &Observation, key: &Fingerprint) -> Result<Plan> {
        let surroundings = Surroundings {
            key,
            twins: &[],
            closest: &[],
            files_url: None,
        };
        draft::plan(report, self.registry(), &surroundings, self.today())
    }

    /// Makes a new draft. `None` if another run took its branch, so that the report is routed again.
    fn draft(
        &mut self,
        first: &Observation,
        others: &[&Observation],
        key: &Fingerprint,
        taken: &mut Vec<String>,
    ) -> Result<Option<Submitted>> {
        if let Some(cap) = self.quota().reached() {
            return Ok(Some(Delivery::deferred(cap).into()));
        }
        let texts = first.symptoms.iter().chain([&first.title, &first.summary]);
        let neighbours = self.neighbours().closest(texts.map(String::as_str), None);
        let twins = self.twins(first, neighbours.first())?;
        let closest = self.references(neighbours);
        let files_url = self.destination().remote().map(Remote::entries_url);
        let surroundings = Surroundings {
            key,
            twins: &twins,
            closest: &closest,
            files_url: files_url.as_deref(),
        };
        let plan = draft::plan(first, self.registry(), &surroundings, self.today())?;
        match self.create(&plan)? {
            Created::New(delivery, draft) => {
                let others = if self.is_dry_run() {
                    Ok(None)
                } else {
                    evidence::add(self.destination(), &draft, others)
                };
                self.remember(*draft);
                let delivery = Delivery {
                    closest,
                    twins,
                    ..*delivery
                };
                Ok(Some(Submitted {
                    delivery,
                    others: others.map(drop),
                }))
            }
            Created::Existing(draft)
                if draft.state == PullState::Open && !self.remembers(&draft) =>
            {
                self.remember(*draft);
                Ok(None)
            }
            Created::Existing(_) | Created::Occupied => {
                taken.push(plan.branch);
                Ok(None)
            }
        }
    }
}

fn is_forbidden(error: &anyhow::Error) -> bool {
    error.downcast_ref().map(github::Error::class) == Some(Class::PolicyViolation)
}

impl From<Delivery> for Submitted {
    fn from(delivery: Delivery) -> Self {
        Self {
            delivery,
            others: Ok(()),
        }
    }
}
