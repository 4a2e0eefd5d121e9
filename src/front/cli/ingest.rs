//! `pitfall ingest`.

mod inputs;
mod results;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::inputs::Inputs;
use self::results::Results;
use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::base::date;
use crate::git;
use crate::github::{Client, RegistryName};
use crate::publish::{Destination, Progress, Publisher, PublisherOptions};
use crate::receipt;
use crate::receipt::journal::Journal;
use crate::registry::policy::config::Config;

/// Turn agents' reports into draft entries
#[derive(clap::Args)]
#[command(after_help = "\
Each draft is committed to its own local branch, or opened as a draft pull request with --repo.
It is safe to run again: one error makes one draft, and a known error is answered with its fix.

Examples:
  pitfall ingest report.json --dry-run
  GITHUB_TOKEN=... pitfall ingest reports/ --repo OWNER/NAME
  GITHUB_TOKEN=... pitfall ingest --log build.log --repo OWNER/NAME")]
pub struct Args {
    /// Files or folders of JSON (an object, an array or JSON Lines), or - for standard input
    #[arg(required_unless_present = "logs", value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Take the error from a failed command's output; - is standard input
    #[arg(long = "log", value_name = "FILE")]
    logs: Vec<PathBuf>,
    /// Show the drafts, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Open draft pull requests in this GitHub repository
    #[arg(long, value_name = "OWNER/NAME[/FOLDER]")]
    repo: Option<RegistryName>,
    /// Say that this entry is not the problem, so that it does not answer the reports
    #[arg(long = "not", value_name = "ID")]
    not_entries: Vec<String>,
    /// Write an execution receipt here
    #[arg(long, value_name = "FILE")]
    receipt: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

/// How many problems pass between two lines of progress, where each takes no time.
const LOCAL_PROGRESS_STEP: usize = 100;

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        if let Some(path) = &self.receipt {
            receipt::ensure_replaceable(path)?;
        }
        let root = context.root_unless(self.repo.is_some())?;
        let config = git::load_policy(&root)?.config;
        let mut inputs = Inputs::read(&self.inputs, &config.intake, context.console)?;
        for log in &self.logs {
            inputs.read_log(log, &config.intake, context.console)?;
        }
        for item in &mut inputs.items {
            item.dispute(&self.not_entries);
        }
        let started = jiff::Timestamp::now();
        let options = PublisherOptions {
            today: date::today()?,
            is_dry_run: self.dry_run,
            caps_open_drafts: false,
            journal: Journal::default(),
        };
        let deliveries = match self.publisher(&root, &config, options.clone()) {
            Ok(mut publisher) => publisher.submit_all(&inputs.items, |progress| {
                self.show_progress(context, &progress)
            }),
            Err(error) => {
                context.console.note(&format!("error: {error:#}"));
                Publisher::fail_all(&inputs.items, &options.journal, &error)
            }
        };
        let results = Results::new(inputs, deliveries);

        // The results are printed even if the receipt cannot be saved, since the work is done.
        let saved = match &self.receipt {
            Some(path) => receipt::save(path, &options.journal.take(), started),
            None => Ok(()),
        };
        if self.output.is_json() {
            context.console.json(&results)?;
        } else {
            context.console.print(&results.to_text(self.dry_run))?;
        }
        saved?;
        Ok(results.exit())
    }

    fn publisher(
        &self,
        root: &Path,
        config: &Config,
        options: PublisherOptions,
    ) -> Result<Publisher> {
        let client = match &self.repo {
            Some(repo) => Some(Client::connect(
                repo.clone(),
                &config.github,
                options.journal.clone(),
            )?),
            None => None,
        };
        let destination = Destination::open(root, client, self.dry_run)?;
        for name in &self.not_entries {
            destination.registry().find(name)?;
        }
        Publisher::new(destination, options)
    }

    fn show_progress(&self, context: &Context, progress: &Progress) {
        let Progress {
            done,
            total,
            delivery,
        } = *progress;
        if total > 1 && (self.repo.is_some() || done.is_multiple_of(LOCAL_PROGRESS_STEP)) {
            let address = delivery.pull_request.as_deref().unwrap_or_default();
            context
                .console
                .note(&format!("[{done}/{total}] {} {address}", delivery.outcome));
        }
    }
}
