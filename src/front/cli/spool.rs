//! `pitfall spool`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde::Serialize;

use super::context::Context;
use super::exit::Exit;
use super::output::Format;
use crate::base::refusal::refuse;
use crate::front::serve::spool::{Counts, Spool, State, Status};
use crate::publish::{self, Delivery};
use crate::text;

/// Look after the endpoint's spool, also while it runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pitfall spool show --spool reports.db
  pitfall spool retry --spool reports.db
  pitfall spool reject --spool reports.db endpoint.3f2b6c0d9a1e4b57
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
        #[arg(long, value_enum)]
        state: Option<State>,
        /// List at most this many, newest first
        #[arg(long, value_name = "N", default_value_t = DEFAULT_LIMIT)]
        limit: u32,
    },
    /// Try again now what is waiting or was set aside
    Retry {
        /// Only this report
        id: Option<String>,
    },
    /// Reject all of one sender's pending reports
    Reject {
        /// The sender, as `show` names them
        sender: String,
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

const DEFAULT_LIMIT: u32 = 50;

/// The JSON form of each action's result, which is a contract.
#[derive(Serialize)]
#[serde(untagged)]
enum Outcome {
    Shown {
        #[serde(flatten)]
        counts: Counts,
        reports: Vec<Status>,
    },
    Retried {
        retried: usize,
    },
    Rejected {
        rejected: usize,
    },
    Pruned {
        pruned: usize,
    },
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let path = self.spool.context("give the spool with --spool FILE")?;
        ensure!(
            path.is_file(),
            "there is no spool at {}; give the file that `pitfall serve` uses",
            path.display()
        );
        let action = self.action.unwrap_or(Action::Show {
            id: None,
            state: None,
            limit: DEFAULT_LIMIT,
        });
        let outcome = action.run(&mut Spool::open(&path)?)?;
        match self.format {
            Format::Json => context.console.json(outcome)?,
            Format::Human => context.console.print(&outcome.to_text())?,
        }
        Ok(Exit::Done)
    }
}

impl Action {
    fn run(self, spool: &mut Spool) -> Result<Outcome> {
        Ok(match self {
            Self::Show { id, state, limit } => {
                let reports = match id {
                    Some(id) => vec![find(spool, &id)?],
                    None => spool.list(state, limit)?,
                };
                Outcome::Shown {
                    counts: spool.counts()?,
                    reports,
                }
            }
            Self::Retry { id } => {
                if let Some(id) = &id {
                    find(spool, id)?;
                }
                Outcome::Retried {
                    retried: spool.retry(id.as_deref())?,
                }
            }
            Self::Reject { sender } => {
                let reason = "the operator rejected its sender's waiting reports";
                let delivery = Delivery::new(publish::Outcome::Rejected, reason);
                match spool.settle_sender(&sender, &delivery)? {
                    0 => refuse!(
                        "no pending report is from {}; `pitfall spool show` names the senders",
                        text::quote(&sender)
                    ),
                    rejected => Outcome::Rejected { rejected },
                }
            }
            Self::Prune { days, aside } => Outcome::Pruned {
                pruned: spool.prune(days, aside)?,
            },
        })
    }
}

impl Outcome {
    fn to_text(&self) -> String {
        match self {
            Self::Shown { counts, reports } => {
                let lines: String = reports.iter().map(line).collect();
                let Counts {
                    pending,
                    done,
                    aside,
                } = counts;
                format!("{lines}{pending} pending, {done} done, {aside} set aside.\n")
            }
            Self::Retried { retried } => {
                format!("{} will be tried again.\n", text::count(*retried, "report"))
            }
            Self::Rejected { rejected } => {
                format!("Rejected {}.\n", text::count(*rejected, "report"))
            }
            Self::Pruned { pruned } => format!("Deleted {}.\n", text::count(*pruned, "report")),
        }
    }
}

fn find(spool: &Spool, id: &str) -> Result<Status> {
    match spool.status(id)? {
        Some(status) => Ok(status),
        None => refuse!("the spool has no report {}", text::quote(id)),
    }
}

fn line(report: &Status) -> String {
    format!(
        "{}  {:.0}  {:7}  {}  {}\n",
        report.id,
        report.received,
        report.state.name(),
        report.sender.as_deref().unwrap_or("-"),
        report.details()
    )
}
