//! The one pull request that logs which entries held in the weekly run.

use anyhow::Result;
use serde::Serialize;

use crate::base::date::{self, Date};
use crate::check::Options;
use crate::entry::SandboxRun;
use crate::front::bot::connection::{Connection, OpenDrafts};
use crate::front::bot::review::Review;
use crate::github::Pull;
use crate::plan::marker::Purpose;
use crate::plan::{self, FileChange, Plan, branch};
use crate::publish::{Remote, Thread};
use crate::reproduce::{self, Outcome, Trial};
use crate::text;
use crate::text::templates::{Template, template};

const TEMPLATE: Template = template!("refresh.md");
/// Each review and each merge downloads every changed entry, at one request each.
const MAX_ENTRIES: usize = 100;

#[derive(Serialize)]
struct Description {
    /// As in `2 entries`.
    entries: String,
    today: Date,
    /// How many are left for a later pull request.
    more: usize,
}

/// Opens the pull request, unless an earlier one is still open or no entry is due.
pub(super) fn propose(connection: &Connection, remote: &Remote, trials: &[Trial]) -> Result<()> {
    let run = connection.run;
    for pull in connection.client.open_pulls()? {
        let marker = remote.marker_of(&pull);
        let is_refresh = marker.is_some_and(|marker| marker.purpose == Purpose::Refresh);
        if is_refresh && remote.is_ours(&pull)? && !close_if_stuck(connection, remote, &pull)? {
            run.note(format!("Left #{} alone, which is still open.", pull.number));
            return Ok(());
        }
    }
    let files = due_records(remote, trials, run.today)?;
    let Some(plan) = plan_of(remote, &files, run.today)? else {
        run.note("No entry that holds is due to be logged.");
        return Ok(());
    };
    let mut publisher = connection.publisher(remote, OpenDrafts::Uncapped)?;
    let delivery = publisher.submit_step(&plan, || Ok(true))?;
    match delivery.pull {
        None => run.note(format!("Would have opened a pull request: {}", plan.title)),
        Some(pull) => {
            run.note(format!("Proposed #{}: {}", pull.number, plan.title));
            // No workflow starts by itself for a pull request that a workflow's token opened.
            let mut thread = Thread::load(&connection.client, pull.number)?;
            let review = if delivery.is_as_planned {
                Review::of_new_pull(run, remote.clone(), pull, &plan.files())
            } else {
                Review::load(run, remote.clone(), pull)?
            };
            review.publish(&mut thread)?;
        }
    }
    Ok(())
}

/// Closes an earlier run's pull request that can no longer be merged, if nobody has committed to it.
fn close_if_stuck(connection: &Connection, remote: &Remote, pull: &Pull) -> Result<bool> {
    let review = Review::load(connection.run, remote.clone(), pull.clone())?;
    if !review.is_as_planned || review.conflicts().is_empty() {
        return Ok(false);
    }
    let body = format!(
        "{}\nClosed by a later run, since one of these entries has changed on the default branch.\n",
        pull.body.as_deref().unwrap_or_default()
    );
    connection
        .run
        .write(&format!("closed #{}", pull.number), || {
            connection.client.close_pull(pull.number, &body)
        })?;
    Ok(true)
}

/// The records of the entries that held and are halfway to stale, longest unlogged first.
fn due_records(remote: &Remote, trials: &[Trial], today: Date) -> Result<Vec<FileChange>> {
    let registry = &remote.registry;
    let last_logged = |trial: &Trial| {
        let entry = registry.by_path(&trial.path)?;
        Some(SandboxRun::last_of(&entry, today)?.date)
    };
    let due_after = i64::from(registry.policy.config.stale.days) / 2;
    let is_due = |trial: &&Trial| {
        trial.outcome == Outcome::Holds
            && last_logged(trial).is_none_or(|day| date::days_between(day, today) >= due_after)
    };
    let mut due: Vec<Trial> = trials.iter().filter(is_due).cloned().collect();
    due.sort_by_cached_key(last_logged);
    let mut files = reproduce::records(registry, &due, today)?;

    // One entry that fails the check must not hold up the others.
    let verdict = plan::change(registry, &files).verdict_without_similarity(Options {
        today,
        draft: false,
    });
    files.retain(|file| {
        verdict
            .errors()
            .all(|error| error.path() != file.path.as_str())
    });
    Ok(files)
}

fn plan_of(remote: &Remote, due: &[FileChange], today: Date) -> Result<Option<Plan>> {
    let files = &due[..due.len().min(MAX_ENTRIES)];
    let Some((first, others)) = files.split_first() else {
        return Ok(None);
    };
    let entries = text::count(files.len(), "entry");
    Ok(Some(Plan {
        path: first.path.clone(),
        markdown: first.text.clone().unwrap_or_default(),
        other_files: others.to_vec(),
        branch: format!(
            "{}refresh-{today}-{}",
            branch::PREFIX,
            remote.commit.short()
        ),
        title: format!("Refresh {entries}"),
        body: TEMPLATE.render(&Description {
            entries,
            today,
            more: due.len() - files.len(),
        })?,
        purpose: Purpose::Refresh,
        is_draft: false,
        labels: Vec::new(),
    }))
}
