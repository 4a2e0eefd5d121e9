//! `pitfall spool`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde_json::json;

use super::{Context, Exit, Format};
use crate::base::refusal::refuse;
use crate::front::serve::spool::Spool;
use crate::text;

/// Look after the endpoint's spool, also while it runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pitfall spool show --spool reports.db
  pitfall spool retry --spool reports.db
  pitfall spool prune --spool reports.db --days 7")]
pub struct Args {
    /// The file that `pitfall serve` was given
    #[arg(long, value_name = "FILE", global = true)]
    spool: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "human", global = true)]
    format: Format,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Count the reports, and list those that are not done (the default)
    Show {
        /// Only this report
        id: Option<String>,
        /// List the reports in this state instead
        #[arg(long, value_parser = ["pending", "done", "aside"])]
        state: Option<String>,
        /// List at most this many, newest first
        #[arg(long, value_name = "N", default_value_t = LISTED)]
        limit: u32,
    },
    /// Try again now what is waiting or was set aside
    Retry {
        /// Only this report
        id: Option<String>,
    },
    /// Delete old reports that are done
    Prune {
        /// Keep those younger than this
        #[arg(long, default_value_t = 30)]
        days: u32,
        /// Also delete those that were set aside
        #[arg(long)]
        aside: bool,
    },
}

const LISTED: u32 = 50;

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let path = self.spool.context("give the spool with --spool FILE")?;
        ensure!(
            path.is_file(),
            "there is no spool at {}; give the file that `pitfall serve` uses",
            path.display()
        );
        let spool = Spool::open(&path)?;
        let find = |id: &String| match spool.status(id)? {
            Some(status) => Ok::<_, anyhow::Error>(status),
            None => refuse!("the spool has no report {}", text::quote(id)),
        };
        let (fields, words) = match self.action.unwrap_or(Action::Show {
            id: None,
            state: None,
            limit: LISTED,
        }) {
            Action::Show { id, state, limit } => {
                let reports = id.map_or_else(
                    || spool.list(state.as_deref(), limit),
                    |id| Ok(vec![find(&id)?]),
                )?;
                let [pending, done, aside] = spool.counts()?;
                let line = |report: &crate::front::serve::spool::Status| {
                    let details: Vec<&str> = ["reason", "pull_request"]
                        .iter()
                        .filter_map(|key| report.result.get(*key)?.as_str())
                        .collect();
                    format!(
                        "{}  {:.0}  {:7}  {}\n",
                        report.id,
                        report.received,
                        report.state,
                        details.join(" ")
                    )
                };
                let words = format!(
                    "{}{pending} pending, {done} done, {aside} set aside.\n",
                    reports.iter().map(line).collect::<String>()
                );
                (
                    json!({"pending": pending, "done": done, "aside": aside, "reports": reports}),
                    words,
                )
            }
            Action::Retry { id } => {
                id.as_ref().map(find).transpose()?;
                let count = spool.retry(id.as_deref())?;
                (
                    json!({"retried": count}),
                    format!("{} will be tried again.\n", text::count(count, "report")),
                )
            }
            Action::Prune { days, aside } => {
                let count = spool.prune(days, aside)?;
                (
                    json!({"pruned": count}),
                    format!("Deleted {}.\n", text::count(count, "report")),
                )
            }
        };
        if self.format == Format::Json {
            context.console.json(fields)
        } else {
            context.console.print(&words)
        }
        .map(|()| Exit::Done)
    }
}
