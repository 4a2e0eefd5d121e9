//! `pitfall bot`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use serde_json::json;

use super::check::step_summary;
use super::{Context, Exit, Output};
use crate::base::{date, files, limits};
use crate::finding::render;
use crate::front::bot::{Bot, Event, Handled};
use crate::git::Git;
use crate::receipt::journal::Journal;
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
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let variable = |name: &str| {
            std::env::var(name).map_err(|_| {
                anyhow!("{name} is not set; `pitfall bot` runs inside a GitHub Actions workflow")
            })
        };
        let (name, path) = (
            variable("GITHUB_EVENT_NAME")?,
            variable("GITHUB_EVENT_PATH")?,
        );
        let decoded = files::read_text(path.as_ref(), limits::DOCUMENT)?;
        let payload = serde_json::from_str(&context.text_of(path.as_ref(), decoded))
            .with_context(|| format!("{path} is not JSON"))?;
        let event = Event::parse(&name, &payload, variable("GITHUB_REPOSITORY").ok())?;
        let bot = Bot {
            root: context.root_or_here()?,
            today: date::today()?,
            dry_run: self.dry_run,
            journal: Journal::default(),
            log: Default::default(),
        };
        let started = jiff::Timestamp::now();
        let handled = bot.handle(&event);
        if let Err(error) = &handled {
            github::record_failure(&bot.journal, error);
        }
        let record = bot.journal.take();
        if let Some(path) = self.receipt.filter(|_| !record.steps.is_empty()) {
            receipt::save(&path, &record, started)?;
        }
        let (console, log) = (context.console, bot.log.take());
        let (findings, entries) = match &handled {
            Ok(Handled::Checked { findings, entries }) => (&findings[..], Some(*entries)),
            _ => (&[][..], None),
        };
        if let Some(entries) = entries {
            step_summary(context, &render::github::summary(findings, entries));
        }
        if self.output.is_json() {
            console.json(json!({"event": name, "actions": log, "entries": entries, "findings": render::json::findings(findings)}))?;
        } else if let Some(entries) = entries {
            console.raw(&format!(
                "{}Checked {}: {}.\n",
                render::github::annotations(findings, &Git::folder_of(&bot.root)),
                text::count(entries, "entry"),
                finding::tally(findings)
            ))?;
        } else {
            console.print(&text::without_workflow_commands(
                &log.iter()
                    .map(|line| format!("{}\n", line.trim_end()))
                    .collect::<String>(),
            ))?;
        }
        let has_errors = findings.iter().any(|finding| finding.is_error());
        Ok(Exit::findings_if(
            matches!(handled?, Handled::Refused) || has_errors,
        ))
    }
}
