//! Taking observations to their one draft: shown, committed to a local branch, or opened on GitHub.

mod delivery;
mod evidence;
pub mod remote;

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
pub use delivery::{Delivery, Outcome};
use rustc_hash::FxHashMap;

use crate::base::date::Date;
use crate::base::refusal::Refusal;
use crate::entry::{Entry, Reference};
use crate::git::Git;
use crate::github::{self, Client, Pull, PullState};
use crate::intake::{Item, Observation};
use crate::plan::Plan;
use crate::plan::draft::{self, Covered};
use crate::publish::remote::Remote;
use crate::receipt::journal::{Class, Evidence, Failure, Journal, Recorded, StepResult};
use crate::registry::Registry;
use crate::registry::policy::Policy;
use crate::search::Neighbours;
use crate::text::quote;

pub enum Destination {
    /// Only a dry run can do without a repository.
    Local {
        git: Option<Git>,
        registry: Arc<Registry>,
    },
    GitHub(Box<Remote>),
}

pub struct Publisher {
    pub destination: Destination,
    pub covered: Arc<Covered>,
    neighbours: OnceCell<Neighbours>,
    journal: Journal,
    pub today: Date,
    pub dry_run: bool,
    /// How many more drafts may be opened, and the setting that says so.
    pub room: (usize, &'static str),
}

impl Publisher {
    pub fn new(destination: Destination, journal: Journal, today: Date) -> Self {
        let registry = destination.registry();
        let room = (
            registry.policy.config.intake.max_new_drafts,
            "intake.max_new_drafts",
        );
        Self {
            covered: Arc::new(Covered::new(registry)),
            neighbours: OnceCell::new(),
            destination,
            journal,
            today,
            dry_run: false,
            room,
        }
    }

    /// Catches up with entries merged since, and says whether there may be any.
    pub fn refresh(&mut self, root: &Path) -> Result<bool> {
        match &mut self.destination {
            Destination::GitHub(remote) => {
                if !remote.refresh()? {
                    return Ok(false);
                }
            }
            Destination::Local { registry, .. } => {
                *registry = Arc::new(Registry::new(
                    crate::snapshot::Snapshot::from_folder(root)?,
                    registry.policy.clone(),
                ))
            }
        }
        (self.covered, self.neighbours) = (
            Arc::new(Covered::new(self.destination.registry())),
            OnceCell::new(),
        );
        Ok(true)
    }

    /// Starts a run that also keeps open drafts under their cap, and gives those drafts' branches.
    pub fn cap_open_drafts(&mut self) -> Result<Vec<String>> {
        let intake = &self.destination.registry().policy.config.intake;
        self.room = (intake.max_new_drafts, "intake.max_new_drafts");
        let Destination::GitHub(remote) = &self.destination else {
            return Ok(Vec::new());
        };
        let is_draft = |pull: &Pull| {
            pull.is_from(&remote.client.repo) && pull.head.name.starts_with(&draft::branch(""))
        };
        let open: Vec<String> = remote
            .client
            .open_pulls()?
            .into_iter()
            .filter(is_draft)
            .map(|pull| pull.head.name)
            .collect();
        self.room = self.room.min((
            intake.max_open_drafts.saturating_sub(open.len()),
            "intake.max_open_drafts",
        ));
        Ok(open)
    }

    /// Publishes a batch, with one result for each item in order. `progress` hears of each fingerprint as it is done.
    pub fn submit_all(
        &mut self,
        items: Vec<Item>,
        mut progress: impl FnMut(usize, usize, &Delivery),
    ) -> Vec<Delivery> {
        let mut results = Vec::with_capacity(items.len());
        let (mut groups, mut group_of) = (
            Vec::<Vec<(usize, &Observation)>>::new(),
            FxHashMap::default(),
        );
        for (position, item) in items.iter().enumerate() {
            results.push(Delivery::unpublished(item).unwrap_or_else(|report| {
                let group = *group_of.entry(&report.fingerprint).or_insert(groups.len());
                groups.resize_with(groups.len().max(group + 1), Vec::new);
                groups[group].push((position, report));
                Delivery::default()
            }));
        }
        let mut stopped = None;
        for (done, group) in groups.iter().enumerate() {
            let reports: Vec<&Observation> = group.iter().map(|(_, report)| *report).collect();
            let delivery = stopped.clone().unwrap_or_else(|| {
                self.submit(reports[0], &reports[1..])
                    .unwrap_or_else(|error| {
                        github::record_failure(&self.journal, &error);
                        let failed = Delivery::new(Outcome::Failed, format!("{error:#}"));
                        // Knocking again after a rate limit risks a ban, and a refused token stays refused.
                        stopped = error
                            .downcast_ref()
                            .is_some_and(github::Error::stops_everything)
                            .then(|| failed.clone());
                        failed
                    })
            });
            progress(done + 1, groups.len(), &delivery);
            for (nth, (position, report)) in group.iter().enumerate() {
                results[*position] = if nth == 0 {
                    delivery.clone()
                } else {
                    delivery.repeated()
                }
                .of(report);
            }
        }
        results
    }

    /// Publishes reports that share one fingerprint. The result is the first one's; see `Delivery::repeated`.
    pub fn submit(&mut self, first: &Observation, more: &[&Observation]) -> Result<Delivery> {
        let delivery = match self.deliver(first, more) {
            Err(error) if error.is::<Refusal>() => {
                Delivery::new(Outcome::Invalid, format!("no draft could be made: {error}"))
            }
            other => other?,
        };
        Ok(delivery.of(first))
    }

    fn deliver(&mut self, first: &Observation, more: &[&Observation]) -> Result<Delivery> {
        let registry = self.destination.registry().clone();
        if let Some(index) = self.covered.entry(&registry, first.fingerprint.as_str()) {
            return Ok(Delivery::known(&registry, index));
        }
        let reports = [&[first], more].concat();
        if let Some(delivery) =
            self.obstacle(&draft::branch(first.fingerprint.as_str()), &reports)?
        {
            return Ok(delivery);
        }
        let near = self.neighbours().closest(
            first
                .symptoms
                .iter()
                .chain([&first.title, &first.summary])
                .map(String::as_str),
            None,
        );
        let closest: Vec<Reference> = near
            .iter()
            .map(|near| registry.entries[near.entry].reference())
            .collect();
        let plan = draft::plan(first, &registry, &closest, self.today)?;
        Ok(Delivery {
            closest,
            ..self.create(&plan, &reports)?
        })
    }

    /// Publishes a plan that comes from no report.
    pub fn submit_plan(&mut self, plan: &Plan) -> Result<Delivery> {
        if let Some(delivery) = self.obstacle(&plan.branch, &[])? {
            return Ok(delivery);
        }
        let (registry, (path, text)) = (self.destination.registry(), plan.entry());
        let near = if registry.by_path(path).is_none() {
            crate::entry::EntryPath::parse(path)
                .map(|path| self.neighbours().of(&Entry::parse(path, text)))
                .unwrap_or_default()
        } else {
            Vec::new()
        };
        let closest = near
            .iter()
            .map(|near| registry.entries[near.entry].reference())
            .collect();
        Ok(Delivery {
            closest,
            ..self.create(plan, &[])?
        })
    }

    fn neighbours(&self) -> &Neighbours {
        self.neighbours
            .get_or_init(|| Neighbours::new(self.destination.registry().clone()))
    }

    /// What stands in the way of a new draft on this branch.
    fn obstacle(&self, branch: &str, reports: &[&Observation]) -> Result<Option<Delivery>> {
        let existing = match &self.destination {
            Destination::Local { git, .. } => git
                .as_ref()
                .filter(|git| git.has_branch(branch))
                .map(|_| Delivery::on_branch(branch)),
            Destination::GitHub(remote) => remote
                .pull_for(branch)?
                .map(|pull| self.existing(remote, &pull, reports))
                .transpose()?,
        };
        let (room, setting) = self.room;
        let no_room = || Delivery {
            deferred: true,
            ..Delivery::new(
                Outcome::Skipped,
                format!("there is no room for another draft now (`{setting}`)"),
            )
        };
        Ok(existing.or_else(|| (room == 0).then(no_room)))
    }

    /// The plan is the first report's.
    fn create(&mut self, plan: &Plan, reports: &[&Observation]) -> Result<Delivery> {
        let (path, markdown) = plan.entry();
        let reason = if self.dry_run {
            "this would be a new draft"
        } else {
            "a new draft"
        };
        let mut drafted = Delivery {
            path: Some(path.into()),
            markdown: Some(markdown.into()),
            branch: Some(plan.branch.clone()),
            ..Delivery::new(Outcome::Drafted, reason)
        };
        match &self.destination {
            Destination::GitHub(remote) if !self.dry_run => {
                let proposed = remote.propose(plan)?;
                if !proposed.is_new {
                    return self.existing(remote, &proposed.pull, reports);
                }
                evidence::add(remote, &proposed.pull, reports.get(1..).unwrap_or_default())?;
                drafted
                    .reason
                    .extend(proposed.caveat.map(|caveat| format!("; {caveat}")));
                drafted.pull_request = Some(proposed.pull.html_url.clone());
                drafted.opened = proposed.commit.map(|_| proposed.pull);
            }
            Destination::Local { git: Some(git), .. }
                if !self.dry_run && !self.commit(git, plan)? =>
            {
                return Ok(Delivery::on_branch(&plan.branch));
            }
            _ => {}
        }
        self.room.0 -= 1;
        Ok(drafted)
    }

    fn commit(&self, git: &Git, plan: &Plan) -> Result<bool> {
        self.journal.plan(plan);
        let started = jiff::Timestamp::now();
        let result = git.create_branch(&plan.branch, &plan.message(), [plan.entry()]);
        let ending = match &result {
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
        self.journal
            .step("commit to a local branch", started, 1, ending);
        Ok(result.map_err(Recorded)?.is_some())
    }

    fn existing(&self, remote: &Remote, pull: &Pull, reports: &[&Observation]) -> Result<Delivery> {
        let marker = remote.marker_of(pull);
        let delivery = match marker
            .get("duplicate")
            .and_then(|id| remote.registry.index_of(id))
        {
            _ if pull.is_open() && self.dry_run => {
                Delivery::new(Outcome::Duplicate, "its draft is open")
            }
            _ if pull.is_open() => {
                let added = if evidence::add(remote, pull, reports)? {
                    ", and has this report as new evidence"
                } else {
                    ""
                };
                let caveat = remote
                    .label(pull)
                    .map(|caveat| format!("; {caveat}"))
                    .unwrap_or_default();
                Delivery::new(
                    Outcome::Duplicate,
                    format!("its draft is open{added}{caveat}"),
                )
            }
            Some(index) => Delivery::known(&remote.registry, index),
            None if pull.state == PullState::Merged => {
                Delivery::new(Outcome::Known, "its draft was merged")
            }
            None => {
                let why = marker
                    .get("rejected")
                    .map(|reason| format!(": {}", quote(reason)))
                    .unwrap_or_default();
                Delivery::new(
                    Outcome::Rejected,
                    format!("a maintainer closed its draft{why}"),
                )
            }
        };
        Ok(Delivery {
            branch: Some(pull.head.name.clone()),
            pull_request: Some(pull.html_url.clone()),
            ..delivery
        })
    }
}

impl Destination {
    /// With a client, GitHub. Without, the repository at `root`.
    pub fn open(
        root: &Path,
        policy: Arc<Policy>,
        client: Option<Client>,
        dry_run: bool,
    ) -> Result<Self> {
        if let Some(client) = client {
            return Ok(Self::GitHub(Box::new(Remote::open(
                client, root, policy, None,
            )?)));
        }
        let git = if dry_run {
            Git::open(root).ok()
        } else {
            Some(Git::open(root)?)
        };
        Ok(Self::Local {
            git,
            registry: Arc::new(Registry::new(
                crate::snapshot::Snapshot::from_folder(root)?,
                policy,
            )),
        })
    }

    pub fn registry(&self) -> &Arc<Registry> {
        match self {
            Self::Local { registry, .. } => registry,
            Self::GitHub(remote) => &remote.registry,
        }
    }
}
