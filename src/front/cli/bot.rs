//! `pitfall bot`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::check::step_summary;
use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::base::date;
use crate::base::object_id::CommitSha;
use crate::check::Verdict;
use crate::finding::render;
use crate::front::bot::{self, Event, Handled, Run, Stage};
use crate::git::Git;
use crate::{finding, github, receipt, text};

/// Handle one GitHub Actions event
#[derive(clap::Args)]
#[command(after_help = "\
Reads GITHUB_EVENT_NAME and GITHUB_EVENT_PATH. `pitfall init` writes the workflows that run it.

Example:
  GITHUB_EVENT_NAME=issues GITHUB_EVENT_PATH=event.json pitfall bot --dry-run")]
pub struct Args {
    /// Read from GitHub, and only say what would be written
    #[arg(long)]
    dry_run: bool,
    /// Write an execution receipt here, if the run changes anything or fails
    #[arg(long, value_name = "FILE")]
    receipt: Option<PathBuf>,
    /// For the workflow that runs reproductions: write the files to run into this new folder
    #[arg(long, value_name = "DIR", conflicts_with = "reproduced")]
    prepare: Option<PathBuf>,
    /// For the same: tell of this result of `pitfall reproduce --format json`
    #[arg(long, value_name = "FILE", requires = "commit")]
    reproduced: Option<PathBuf>,
    /// The commit that was prepared for that result
    #[arg(long, value_name = "COMMIT", requires = "reproduced", value_parser = commit)]
    commit: Option<CommitSha>,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of a run, which is a contract.
#[derive(Serialize)]
struct Record<'a> {
    event: &'a str,
    actions: &'a [String],
    /// How many entries were checked, if the event asked for a check.
    entries: Option<usize>,
    findings: Vec<render::json::Record<'a>>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        if let Some(path) = &self.receipt {
            receipt::ensure_replaceable(path)?;
        }
        let event = Event::from_environment()?;
        let run = Run::new(
            context.root_or_here()?,
            date::today()?,
            self.dry_run,
            self.stage(),
        );
        let started = jiff::Timestamp::now();
        let handled = bot::handle(&run, &event);
        if let Err(error) = &handled {
            github::record_failure(&run.journal, error);
        }
        let record = run.journal.take();
        if let Some(path) = &self.receipt
            && !record.steps.is_empty()
        {
            receipt::save(path, &record, started)?;
        }

        match &handled {
            Ok(Handled::Checked { verdict, entries }) => {
                self.print_check(context, &event, &run, verdict, *entries)?
            }
            _ => self.print_actions(context, &event, &run.take_log())?,
        }
        Ok(match handled? {
            Handled::Checked { verdict, .. } => Exit::findings_if(!verdict.passes()),
            Handled::Refused => Exit::Findings,
            Handled::Done => Exit::Done,
        })
    }

    fn stage(&self) -> Option<Stage> {
        match self.reproduced.clone().zip(self.commit.clone()) {
            Some((result, commit)) => Some(Stage::Report { result, commit }),
            None => self.prepare.clone().map(|folder| Stage::Prepare { folder }),
        }
    }

    fn print_check(
        &self,
        context: &Context,
        event: &Event,
        run: &Run,
        verdict: &Verdict,
        entries: usize,
    ) -> Result<()> {
        let findings = &verdict.findings;
        step_summary(context, &render::github::summary(findings, entries));
        if self.output.is_json() {
            let findings = render::json::findings(findings);
            return context.console.json(Record {
                event: &event.name,
                actions: &[],
                entries: Some(entries),
                findings,
            });
        }
        let annotations = render::github::annotations(findings, &Git::folder_of(&run.root));
        let entries = text::count(entries, "entry");
        context.console.verbatim(&format!(
            "{annotations}Checked {entries}: {}.\n",
            finding::tally(findings)
        ))
    }

    fn print_actions(&self, context: &Context, event: &Event, actions: &[String]) -> Result<()> {
        if self.output.is_json() {
            return context.console.json(Record {
                event: &event.name,
                actions,
                entries: None,
                findings: Vec::new(),
            });
        }
        let lines: String = actions
            .iter()
            .map(|action| format!("{}\n", action.trim_end()))
            .collect();
        context
            .console
            .print(&text::without_workflow_commands(&lines))
    }
}

fn commit(text: &str) -> Result<CommitSha, &'static str> {
    CommitSha::parse(text).ok_or("give the commit's full id")
}
