//! The drafts that reports have become, on GitHub or on local branches, each with its problem.

use anyhow::Result;

use super::destination::Destination;
use super::remote::Remote;
use crate::base::object_id::CommitSha;
use crate::git::Git;
use crate::github::{Pull, PullState};
use crate::intake::{self, Observation};
use crate::matcher::Problem;
use crate::plan::marker::{Closure, FirstReport, PullMarker, Purpose};
use crate::plan::{Plan, branch};
use crate::registry::Registry;
use crate::text::markdown;

/// The draft of a report, open or not.
#[derive(Clone)]
pub struct Draft {
    pub branch: String,
    /// The title of its pull request or its commit.
    pub title: String,
    /// What is kept of the report that it was made from.
    pub first: FirstReport,
    pub problem: Problem,
    pub state: PullState,
    /// Why a maintainer closed it, if they said.
    pub closure: Option<Closure>,
    /// Its pull request, if it is on GitHub.
    pub pull: Option<Pull>,
    /// The commit that started it, if it is local.
    pub(super) commit: Option<CommitSha>,
}

impl Draft {
    /// Whether somebody has said that this is not the report's problem.
    pub(super) fn is_ruled_out_by(&self, report: &Observation) -> bool {
        let pull = self.pull.as_ref();
        pull.is_some_and(|pull| report.not_drafts.contains(&pull.number.0))
            || self.has_split_off(report)
    }

    /// The draft that a plan has just become or, in a dry run, would have.
    pub(super) fn of_plan(plan: &Plan) -> Self {
        let first = match &plan.purpose {
            Purpose::Report(first) => FirstReport::clone(first),
            Purpose::Submission { .. } | Purpose::Lifecycle { .. } | Purpose::Refresh => {
                FirstReport::default()
            }
        };
        Self::new(&plan.branch, &plan.title, first)
    }

    /// The draft in a pull request. One whose description has lost its marker has no words, and is
    /// known only by its branch.
    pub fn of_pull(remote: &Remote, pull: Pull) -> Self {
        let mut first = FirstReport::default();
        let mut closure = None;
        if let Some(PullMarker {
            purpose,
            closure: given,
            ..
        }) = remote.marker_of(&pull)
        {
            closure = given;
            if let Purpose::Report(report) = purpose {
                first = *report;
            }
        }
        if first.symptoms.is_empty() {
            first.symptoms = symptoms_in_description(pull.body.as_deref().unwrap_or_default());
        }
        let draft = Self::new(&pull.head.name, &pull.title, first);
        Self {
            state: pull.state,
            closure,
            pull: Some(pull),
            ..draft
        }
    }

    /// The draft on a local branch. It counts as merged once the registry has its entry.
    fn of_branch(git: &Git, branch: &str, registry: &Registry) -> Result<Self> {
        let Some(start) = git.first_commit_where(branch, Plan::is_commit_message)? else {
            return Ok(Self::new(branch, branch, FirstReport::default()));
        };
        let added = git.added_by(&start.sha)?;
        let entry = added.files().iter().find_map(|file| file.entry());
        let mut symptoms: Vec<String> = entry
            .iter()
            .flat_map(|entry| entry.symptoms())
            .map(str::to_owned)
            .collect();
        let problem_key = Plan::problem_in(&start.message);
        if problem_key.is_none() {
            symptoms = intake::find_symptoms(&symptoms, &[]);
        }
        let first = FirstReport {
            symptoms,
            problem: problem_key.unwrap_or_default().to_owned(),
            report: Plan::report_in(&start.message)
                .unwrap_or_default()
                .to_owned(),
            ..FirstReport::default()
        };
        let is_merged = entry.is_some_and(|entry| registry.by_id(entry.id()).is_some());
        Ok(Self {
            state: if is_merged {
                PullState::Merged
            } else {
                PullState::Open
            },
            commit: Some(start.sha),
            ..Self::new(
                branch,
                start.message.lines().next().unwrap_or(branch),
                first,
            )
        })
    }

    fn new(branch: &str, title: &str, first: FirstReport) -> Self {
        Self {
            branch: branch.to_owned(),
            title: title.to_owned(),
            problem: Problem::new(first.symptoms.iter().map(String::as_str)),
            first,
            state: PullState::Open,
            closure: None,
            pull: None,
            commit: None,
        }
    }

    /// Whether a maintainer has split reports with these very words from it.
    pub(super) fn has_split_off(&self, report: &Observation) -> bool {
        !self.first.split.is_empty() && self.first.split.contains(&report.wording_key())
    }

    /// Its title, without the words that every draft's starts with.
    pub fn subject(&self) -> &str {
        self.title
            .strip_prefix(crate::plan::draft::TITLE_START)
            .unwrap_or(&self.title)
    }
}

/// The open drafts, oldest first where that is known.
pub(super) fn open(destination: &Destination) -> Result<Vec<Draft>> {
    let mut drafts = Vec::new();
    match destination {
        Destination::Nowhere(_) => {}
        Destination::Local { git, registry, .. } => {
            for name in git
                .branches()?
                .iter()
                .filter(|name| branch::is_report(name))
            {
                drafts.push(Draft::of_branch(git, name, registry)?);
            }
            drafts.retain(|draft| draft.state == PullState::Open);
        }
        Destination::GitHub(remote) => drafts = among(remote, remote.client().open_pulls()?)?,
    }
    Ok(drafts)
}

/// The drafts that were closed or merged lately. A local one that is closed is gone.
pub(super) fn closed(destination: &Destination) -> Result<Vec<Draft>> {
    match destination {
        Destination::Nowhere(_) | Destination::Local { .. } => Ok(Vec::new()),
        Destination::GitHub(remote) => among(remote, remote.client().lately_closed_pulls()?),
    }
}

/// The draft that is or was on a branch.
pub(super) fn on_branch(destination: &Destination, branch: &str) -> Result<Option<Draft>> {
    match destination {
        Destination::Local { git, registry, .. } if git.has_branch(branch) => {
            Draft::of_branch(git, branch, registry).map(Some)
        }
        Destination::Nowhere(_) | Destination::Local { .. } => Ok(None),
        Destination::GitHub(remote) => Ok(remote
            .pull_for(branch)?
            .map(|pull| Draft::of_pull(remote, pull))),
    }
}

fn among(remote: &Remote, mut pulls: Vec<Pull>) -> Result<Vec<Draft>> {
    pulls.sort_by_key(|pull| pull.number);
    let mut drafts = Vec::new();
    for pull in pulls {
        if branch::is_report(&pull.head.name) && remote.is_ours(&pull)? {
            drafts.push(Draft::of_pull(remote, pull));
        }
    }
    Ok(drafts)
}

/// The first release kept no symptoms in the marker. Its description quotes the report in a code
/// block: a summary, and then a wrapped list of obstacles.
fn symptoms_in_description(description: &str) -> Vec<String> {
    let passages = markdown::outline(description).passages;
    let Some(account) = passages.iter().find(|passage| passage.is_code) else {
        return Vec::new();
    };
    let text = format!("\n{}", account.text);
    let mut parts = text.split("\n- ").map(crate::text::one_line);
    let summary: Vec<String> = parts.next().into_iter().collect();
    let obstacles: Vec<String> = parts.collect();
    intake::find_symptoms(&obstacles, &summary)
}
