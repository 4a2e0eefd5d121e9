//! Taking a report or a plan to its one branch and pull request.

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::Result;

use super::delivery::{Delivery, Outcome};
use super::destination::Destination;
use super::quota::Quota;
use super::remote::Remote;
use super::{evidence, existing};
use crate::base::date::Date;
use crate::base::refusal::Refusal;
use crate::entry::{Entry, Reference};
use crate::git::Git;
use crate::github::Pull;
use crate::intake::Observation;
use crate::plan::{Covered, Plan, branch, draft};
use crate::receipt::journal::{Class, Evidence, Failure, Journal, StepResult};
use crate::registry::Registry;
use crate::search::{Near, Neighbours};
use crate::view;

/// How a publisher works, wherever it publishes to.
#[derive(Clone)]
pub struct PublisherOptions {
    /// The day that new entries are dated.
    pub today: Date,
    /// Whether to say what would be done, and write nothing.
    pub is_dry_run: bool,
    /// Whether `intake.max_open_drafts` applies, as it does where strangers send the reports.
    /// `intake.max_new_drafts` always applies.
    pub caps_open_drafts: bool,
    /// Where the steps are recorded for a receipt.
    pub journal: Journal,
}

/// Publishes reports and plans, each at most once, however often it is asked.
pub struct Publisher {
    destination: Destination,
    options: PublisherOptions,
    quota: Quota,
    covered: Arc<Covered>,
    /// Built at the first new draft, since most reports are repeats.
    neighbours: OnceCell<Neighbours>,
}

/// The branch that is asked for, and what comes with the request.
struct Request<'a> {
    branch: &'a str,
    is_draft: bool,
    /// The reports that led to it, of which the first is the one that a plan is made from.
    reports: &'a [&'a Observation],
}

impl Publisher {
    /// A publisher with a full quota. Counting the open drafts, if they are capped, asks GitHub.
    pub fn new(destination: Destination, options: PublisherOptions) -> Result<Self> {
        Ok(Self {
            quota: Quota::new(&destination, options.caps_open_drafts)?,
            covered: Arc::new(Covered::new(destination.registry().clone())),
            neighbours: OnceCell::new(),
            destination,
            options,
        })
    }

    /// The registry that plans are made against.
    pub fn registry(&self) -> &Arc<Registry> {
        self.destination.registry()
    }

    /// The entries that reports have become.
    pub fn covered(&self) -> &Arc<Covered> {
        &self.covered
    }

    /// What is left of the caps on drafts.
    pub fn quota(&self) -> &Quota {
        &self.quota
    }

    pub(super) fn journal(&self) -> &Journal {
        &self.options.journal
    }

    /// For a publisher that outlives the day on which it was made.
    pub fn set_today(&mut self, today: Date) {
        self.options.today = today;
    }

    /// Starts a new run with a full quota, for a publisher that serves many.
    pub fn renew_quota(&mut self) -> Result<()> {
        self.quota = Quota::new(&self.destination, self.options.caps_open_drafts)?;
        Ok(())
    }

    /// Catches up with entries that were merged meanwhile, and says whether there may be any.
    pub fn refresh(&mut self) -> Result<bool> {
        let has_changed = self.destination.refresh()?;
        if has_changed {
            self.covered = Arc::new(Covered::new(self.registry().clone()));
            self.neighbours = OnceCell::new();
        }
        Ok(has_changed)
    }

    /// Publishes reports that share one fingerprint. The delivery is the first one's, and
    /// [`Delivery::repeated`] gives that of the others.
    pub fn submit(&mut self, first: &Observation, others: &[&Observation]) -> Result<Delivery> {
        let delivery = match self.deliver_reports(first, others) {
            Ok(delivery) => delivery,
            Err(error) if error.is::<Refusal>() => {
                Delivery::new(Outcome::Invalid, format!("no draft could be made: {error}"))
            }
            Err(error) => return Err(error),
        };
        Ok(delivery.of(first))
    }

    /// Publishes a plan that comes from no report.
    pub fn submit_plan(&mut self, plan: &Plan) -> Result<Delivery> {
        let request = Request {
            branch: &plan.branch,
            is_draft: plan.is_draft,
            reports: &[],
        };
        if let Some(delivery) = self.answer_without_new_branch(&request)? {
            return Ok(delivery);
        }
        let mut closest = Vec::new();
        if self.registry().by_path(&plan.path).is_none() {
            let entry = Entry::parse(plan.path.clone(), &plan.markdown);
            closest = self.references(self.neighbours().of(&entry));
        }
        Ok(Delivery {
            closest,
            ..self.create(plan, &request)?
        })
    }

    fn deliver_reports(
        &mut self,
        first: &Observation,
        others: &[&Observation],
    ) -> Result<Delivery> {
        if let Some(entry) = self.covered.entry(&first.fingerprint) {
            return Ok(Delivery::known(entry, self.options.today));
        }
        let request = Request {
            branch: &branch::of_report(&first.fingerprint),
            is_draft: true,
            reports: &[&[first], others].concat(),
        };
        if let Some(delivery) = self.answer_without_new_branch(&request)? {
            return Ok(delivery);
        }
        let texts = first.symptoms.iter().chain([&first.title, &first.summary]);
        let closest = self.references(self.neighbours().closest(texts.map(String::as_str), None));
        let plan = draft::plan(first, self.registry(), &closest, self.options.today)?;
        Ok(Delivery {
            closest,
            ..self.create(&plan, &request)?
        })
    }

    fn neighbours(&self) -> &Neighbours {
        self.neighbours
            .get_or_init(|| Neighbours::new(self.registry().clone()))
    }

    /// The neighbours that may be shown.
    fn references(&self, neighbours: Vec<Near>) -> Vec<Reference> {
        let entries = neighbours
            .iter()
            .map(|near| self.registry().get(near.entry));
        entries
            .filter_map(|entry| view::reference(entry, self.options.today))
            .collect()
    }

    /// The delivery for a request that has been made before, or that a cap holds back.
    fn answer_without_new_branch(&self, request: &Request) -> Result<Option<Delivery>> {
        match &self.destination {
            Destination::Nowhere(_) => {}
            Destination::Local { git, .. } => {
                if git.has_branch(request.branch) {
                    return Ok(Some(Delivery::on_branch(request.branch)));
                }
            }
            Destination::GitHub(remote) => {
                if let Some(pull) = remote.pull_for(request.branch)? {
                    return self.answer_with(remote, pull, request).map(Some);
                }
            }
        }
        match self.quota.reached() {
            Some(cap) if request.is_draft => Ok(Some(Delivery::deferred(cap))),
            _ => Ok(None),
        }
    }

    /// The delivery for a request whose pull request exists.
    fn answer_with(&self, remote: &Remote, pull: Pull, request: &Request) -> Result<Delivery> {
        if pull.is_open() && request.is_draft && !self.options.is_dry_run {
            existing::join(remote, pull, request.reports)
        } else {
            Ok(existing::describe(remote, pull, self.options.today))
        }
    }

    /// Makes the plan's branch, unless another run has just done so.
    fn create(&mut self, plan: &Plan, request: &Request) -> Result<Delivery> {
        let delivery = match &self.destination {
            Destination::Local { git, .. } if !self.options.is_dry_run => self.commit(git, plan)?,
            Destination::GitHub(remote) if !self.options.is_dry_run => {
                self.open_pull(remote, plan, request)?
            }
            _ => drafted(plan, "this would be a new draft"),
        };
        if delivery.outcome == Outcome::Drafted && plan.is_draft {
            self.quota.take_one();
        }
        // This comes last, since the draft counts against the quota even if it fails.
        if let (Outcome::Drafted, Destination::GitHub(remote), Some(pull)) =
            (delivery.outcome, &self.destination, &delivery.pull)
        {
            evidence::add(remote, pull, request.reports)?;
        }
        Ok(delivery)
    }

    fn open_pull(&self, remote: &Remote, plan: &Plan, request: &Request) -> Result<Delivery> {
        let proposed = remote.propose(plan)?;
        if !proposed.is_new {
            return self.answer_with(remote, proposed.pull, request);
        }
        let mut delivery = drafted(plan, "a new draft");
        delivery.is_as_planned = proposed.is_as_planned;
        if plan.is_draft {
            delivery.note_failure(remote.label_draft(&proposed.pull));
        }

        Ok(delivery.at(proposed.pull))
    }

    fn commit(&self, git: &Git, plan: &Plan) -> Result<Delivery> {
        self.journal().plan(plan);
        let started = jiff::Timestamp::now();
        let file = (plan.path.as_str(), plan.markdown.as_str());
        let result = git.create_branch(&plan.branch, &plan.commit_message(), [file]);
        let step = match &result {
            Ok(Some(sha)) => StepResult::Done(Evidence::Commit {
                sha: sha.clone(),
                url: None,
            }),
            Ok(None) => StepResult::Skipped,
            Err(error) => StepResult::Failed(Failure {
                class: Class::External,
                code: "git".into(),
                message: format!("{error:#}"),
            }),
        };
        self.journal()
            .step("commit to a local branch", started, 1, step);
        Ok(match result? {
            Some(_) => drafted(plan, "a new draft"),
            None => Delivery::on_branch(&plan.branch),
        })
    }
}

fn drafted(plan: &Plan, reason: &str) -> Delivery {
    Delivery {
        path: Some(plan.path.clone()),
        markdown: Some(plan.markdown.clone()),
        branch: Some(plan.branch.clone()),
        ..Delivery::new(Outcome::Drafted, reason)
    }
}
