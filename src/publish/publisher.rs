//! Taking a plan to its one branch and pull request.

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::delivery::{Delivery, Outcome};
use super::destination::Destination;
use super::drafts::{self, Draft};
use super::existing;
use super::known::Known;
use super::quota::Quota;
use super::remote::Remote;
use crate::base::date::Date;
use crate::base::object_id::CommitSha;
use crate::entry::{Entry, Reference};
use crate::git::Git;
use crate::github::PullState;
use crate::plan::Plan;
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
    known: Arc<Known>,
    /// Listed at the first report that no entry answers, and kept current as drafts are made.
    open_drafts: OnceCell<Vec<Draft>>,
    /// Listed at the first report that would get a new draft.
    closed_drafts: OnceCell<Vec<Draft>>,
    /// Built at the first new draft, since most reports are repeats.
    neighbours: OnceCell<Neighbours>,
}

/// What came of making a plan's branch.
pub(super) enum Created {
    New(Box<Delivery>, Box<Draft>),
    /// Another run was first, with this.
    Existing(Box<Draft>),
    /// The branch holds the half-made draft of another problem.
    Occupied,
}

impl Publisher {
    /// A publisher with a full quota. Counting the open drafts, if they are capped, asks GitHub.
    pub fn new(destination: Destination, options: PublisherOptions) -> Result<Self> {
        let registry = destination.registry();
        let mut publisher = Self {
            quota: Quota::new(&registry.policy.config.intake, None),
            known: Arc::new(Known::new(registry.clone(), options.today)),
            open_drafts: OnceCell::new(),
            closed_drafts: OnceCell::new(),
            neighbours: OnceCell::new(),
            destination,
            options,
        };
        publisher.renew_quota()?;
        Ok(publisher)
    }

    /// The registry that plans are made against.
    pub fn registry(&self) -> &Arc<Registry> {
        self.destination.registry()
    }

    /// The entries, as they answer reports.
    pub fn known(&self) -> &Arc<Known> {
        &self.known
    }

    /// The open drafts of reports, oldest first.
    pub fn open_drafts(&self) -> Result<&[Draft]> {
        listed(&self.open_drafts, || drafts::open(&self.destination))
    }

    /// The drafts of reports that were closed or merged lately.
    pub fn closed_drafts(&self) -> Result<&[Draft]> {
        listed(&self.closed_drafts, || drafts::closed(&self.destination))
    }

    /// What is left of the caps on drafts.
    pub fn quota(&self) -> &Quota {
        &self.quota
    }

    /// The same, to change.
    pub fn quota_mut(&mut self) -> &mut Quota {
        &mut self.quota
    }

    pub(super) fn destination(&self) -> &Destination {
        &self.destination
    }

    pub(super) fn today(&self) -> Date {
        self.options.today
    }

    pub(super) fn is_dry_run(&self) -> bool {
        self.options.is_dry_run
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
        self.forget_drafts();
        let mut open_drafts = None;
        if self.options.caps_open_drafts && self.destination.remote().is_some() {
            open_drafts = Some(self.open_drafts()?.len());
        }
        self.quota = Quota::new(&self.registry().policy.config.intake, open_drafts);
        Ok(())
    }

    /// Catches up with entries and drafts that were made meanwhile, and says whether the entries
    /// may have changed.
    pub fn refresh(&mut self) -> Result<bool> {
        self.forget_drafts();
        self.refresh_entries()
    }

    /// The same for the entries alone, so that the drafts need not be listed again.
    pub fn refresh_entries(&mut self) -> Result<bool> {
        let has_changed = self.destination.refresh()?;
        if has_changed {
            self.known = Arc::new(Known::new(self.registry().clone(), self.options.today));
            self.neighbours = OnceCell::new();
        }
        Ok(has_changed)
    }

    /// Publishes a plan that comes from no report.
    pub fn submit_plan(&mut self, plan: &Plan) -> Result<Delivery> {
        if let Some(draft) = self.earlier_proposal(plan)? {
            return Ok(self.answer_with(&draft, plan));
        }
        if let Some(cap) = self.quota.reached().filter(|_| plan.is_draft) {
            return Ok(Delivery::deferred(cap));
        }
        let mut closest = Vec::new();
        if self.registry().by_path(&plan.path).is_none() {
            let entry = Entry::parse(plan.path.clone(), &plan.markdown);
            closest = self.references(self.neighbours().of(&entry));
        }
        match self.create(plan)? {
            Created::New(delivery, _) => Ok(Delivery {
                closest,
                ..*delivery
            }),
            Created::Existing(draft) => Ok(self.answer_with(&draft, plan)),
            Created::Occupied => bail!(
                "the branch {} holds another change; delete it, and try again",
                plan.branch
            ),
        }
    }

    fn earlier_proposal(&self, plan: &Plan) -> Result<Option<Draft>> {
        match &self.destination {
            Destination::Local { git, .. } => {
                Ok(git.has_branch(&plan.branch).then(|| Draft::of_plan(plan)))
            }
            Destination::Nowhere(_) | Destination::GitHub(_) => {
                drafts::on_branch(&self.destination, &plan.branch)
            }
        }
    }

    /// The delivery for a plan that has been proposed before. An open draft gets the label that an
    /// interrupted run left off.
    fn answer_with(&self, draft: &Draft, plan: &Plan) -> Delivery {
        let mut delivery = existing::describe(draft, self.registry(), self.options.today);
        let needs_label =
            plan.is_draft && draft.state == PullState::Open && !self.options.is_dry_run;
        if needs_label && let (Some(remote), Some(pull)) = (self.destination.remote(), &draft.pull)
        {
            delivery.note_failure(remote.label_draft(pull, &plan.labels));
        }
        delivery
    }

    /// Adds a draft to those that later reports are compared with.
    pub(super) fn remember(&mut self, draft: Draft) {
        if let Some(open) = self.open_drafts.get_mut() {
            open.push(draft);
        }
    }

    pub(super) fn remembers(&self, draft: &Draft) -> bool {
        let mut open = self.open_drafts.get().into_iter().flatten();
        open.any(|known| known.branch == draft.branch)
    }

    fn forget_drafts(&mut self) {
        self.open_drafts.take();
        self.closed_drafts.take();
    }

    pub(super) fn neighbours(&self) -> &Neighbours {
        self.neighbours
            .get_or_init(|| Neighbours::new(self.registry().clone()))
    }

    /// The neighbours that may be shown.
    pub(super) fn references(&self, neighbours: Vec<Near>) -> Vec<Reference> {
        let entries = neighbours
            .iter()
            .map(|near| self.registry().get(near.entry));
        entries
            .filter_map(|entry| view::reference(entry, self.options.today))
            .collect()
    }

    /// Makes the plan's branch, unless another run has just done so.
    pub(super) fn create(&mut self, plan: &Plan) -> Result<Created> {
        // A failure may leave a branch behind, so the attempt is what counts against the quota.
        if plan.is_draft {
            self.quota.take_one();
        }
        let created = match &self.destination {
            Destination::Local { git, base, .. } if !self.options.is_dry_run => {
                self.commit(git, base, plan)?
            }
            Destination::GitHub(remote) if !self.options.is_dry_run => open_pull(remote, plan)?,
            _ => Created::new(
                drafted(plan, "this would be a new draft"),
                Draft::of_plan(plan),
            ),
        };
        if plan.is_draft && !matches!(created, Created::New(..)) {
            self.quota.give_back_one();
        }
        Ok(created)
    }

    fn commit(&self, git: &Git, base: &CommitSha, plan: &Plan) -> Result<Created> {
        self.journal().plan(plan);
        let started = jiff::Timestamp::now();
        let file = (plan.path.as_str(), plan.markdown.as_str());
        let result = git.create_branch(&plan.branch, base, &plan.commit_message(), [file]);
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
            Some(commit) => Created::new(
                drafted(plan, "a new draft"),
                Draft {
                    commit: Some(commit),
                    ..Draft::of_plan(plan)
                },
            ),
            None => match drafts::on_branch(&self.destination, &plan.branch)? {
                Some(draft) => Created::Existing(Box::new(draft)),
                None => Created::Occupied,
            },
        })
    }
}

impl Created {
    fn new(delivery: Delivery, draft: Draft) -> Self {
        Self::New(Box::new(delivery.at(&draft)), Box::new(draft))
    }
}

fn open_pull(remote: &Remote, plan: &Plan) -> Result<Created> {
    let Some(proposed) = remote.propose(plan)? else {
        return Ok(Created::Occupied);
    };
    let mut pull = proposed.pull;
    if !proposed.is_new {
        return Ok(Created::Existing(Box::new(Draft::of_pull(remote, pull))));
    }
    let mut delivery = drafted(plan, "a new draft");
    delivery.is_as_planned = proposed.is_as_planned;
    if plan.is_draft {
        let labelled = remote.label_draft(&pull, &plan.labels);
        if labelled.is_ok() {
            pull.labels
                .push(remote.registry.policy.config.labels.draft.clone());
            pull.labels.extend_from_slice(&plan.labels);
        }
        delivery.note_failure(labelled);
    }
    Ok(Created::new(delivery, Draft::of_pull(remote, pull)))
}

/// A list that is made at its first use. A failure is not kept, so the next use tries again.
fn listed(
    cell: &OnceCell<Vec<Draft>>,
    list: impl FnOnce() -> Result<Vec<Draft>>,
) -> Result<&[Draft]> {
    if let Some(drafts) = cell.get() {
        return Ok(drafts);
    }
    let drafts = list()?;
    Ok(cell.get_or_init(|| drafts))
}

fn drafted(plan: &Plan, reason: &str) -> Delivery {
    Delivery {
        path: Some(plan.path.clone()),
        markdown: Some(plan.markdown.clone()),
        ..Delivery::new(Outcome::Drafted, reason)
    }
}
