//! `pitfall reproduce`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use serde::Serialize;

use super::changes;
use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::base::date;
use crate::entry::EntryPath;
use crate::reproduce::{self, Allowance, Outcome, Selection, Trial};
use crate::text;

/// Run entries' reproductions in a sandbox, to learn whether they still hold
#[derive(clap::Args)]
#[command(after_help = "\
It needs Linux and bubblewrap. It exits 1 if a problem is gone, a fix fails, or a script runs into a cap.

Examples:
  pitfall reproduce 3f2b8c1e
  pitfall reproduce --base origin/main
  pitfall reproduce --record --toolchain \"$(rustc --print sysroot)\"")]
pub struct Args {
    /// Each an id, the start of one, or a file name [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Only the entries that changed since this branch left REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Log the date and the versions in each entry that holds
    #[arg(long)]
    record: bool,
    /// Let scripts use the tools in this folder, read-only; repeat for more
    #[arg(long = "toolchain", value_name = "DIR")]
    toolchains: Vec<PathBuf>,
    /// How long one block may take [default: 30, or the configuration's]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of the result, which is a contract.
#[derive(Serialize)]
struct Report<'a> {
    results: &'a [Trial],
    /// The entries whose log was written to.
    recorded: Vec<&'a EntryPath>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let (root, today) = (context.root()?, date::today()?);
        let selection = Selection::new(&root, &self.ids, self.base.as_deref(), today)?;
        let allowance = Allowance {
            toolchains: self.toolchains,
            timeout_seconds: self.timeout,
        };
        let finished = AtomicUsize::new(0);
        let trials = reproduce::run(&selection, &allowance, today, &|trial, total| {
            let number = finished.fetch_add(1, Ordering::Relaxed) + 1;
            if total > 1 {
                context.console.note(&format!(
                    "[{number}/{total}] {} {}",
                    trial.outcome, trial.path
                ));
            }
        })?;
        let mut records = Vec::new();
        if self.record {
            let _lock = context.lock()?;
            records = reproduce::records(&selection.registry, &trials, today)?;
            changes::write(&root, &selection.registry, &records)?;
        }
        if self.output.is_json() {
            context.console.json(Report {
                results: &trials,
                recorded: records.iter().map(|file| &file.path).collect(),
            })?;
        } else {
            let is_worth_showing =
                |trial: &&Trial| trial.outcome != Outcome::None || !self.ids.is_empty();
            let page: String = trials.iter().filter(is_worth_showing).map(item).collect();
            context
                .console
                .print(&(page + &last_line(&trials, records.len())))?;
        }
        Ok(Exit::findings_if(
            trials.iter().any(|trial| trial.outcome.is_failure()),
        ))
    }
}

fn item(trial: &Trial) -> String {
    let mut lines = vec![trial.verdict()];
    if let (Outcome::Holds, Some(line)) = (trial.outcome, &trial.matched) {
        lines.push(format!("printed:  {line}"));
    } else {
        lines.push(format!("why:      {}", trial.reason));
        if trial.outcome == Outcome::Gone {
            lines.extend(labelled(
                "expected:",
                trial.expected.iter().map(String::as_str),
            ));
        }
        if trial.outcome == Outcome::Gone && trial.output.is_empty() {
            lines.push("printed:  nothing".to_owned());
        }
        lines.extend(labelled("printed:", trial.output.lines()));
    }
    let details: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    format!(
        "{}: {} ({})\n{details}\n",
        trial.outcome,
        trial.path,
        trial.id.short()
    )
}

/// Lines in a column, with a label beside the first.
fn labelled<'a>(
    label: &'a str,
    lines: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = String> {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels
        .zip(lines)
        .map(|(label, line)| format!("{label:10}{line}"))
}

fn last_line(trials: &[Trial], recorded: usize) -> String {
    let mut counts = BTreeMap::<Outcome, usize>::new();
    for trial in trials {
        *counts.entry(trial.outcome).or_default() += 1;
    }
    let tally = counts.into_iter().map(|(outcome, count)| match outcome {
        Outcome::None => format!("{count} with nothing to run"),
        Outcome::Holds if count > 1 => format!("{count} hold"),
        _ => format!("{count} {outcome}"),
    });
    let mut line = match trials.len() {
        0 => "There is no entry to try.".to_owned(),
        total => format!(
            "{}: {}.",
            text::count(total, "entry"),
            tally.collect::<Vec<_>>().join(", ")
        ),
    };
    if recorded > 0 {
        line += &format!(" Recorded in {}.", text::count(recorded, "file"));
    }
    line + "\n"
}
