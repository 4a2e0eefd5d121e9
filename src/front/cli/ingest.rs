//! `pitfall ingest`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::{Context, Exit, Output, read_document};
use crate::base::date;
use crate::github::{self, Client, RepoName};
use crate::intake::{self, Item};
use crate::publish::{Delivery, Destination, Outcome, Publisher};
use crate::receipt::journal::Journal;
use crate::registry::policy::Policy;
use crate::{receipt, text};

/// Turn agents' reports into draft entries
#[derive(clap::Args)]
#[command(after_help = "\
Each draft is committed to its own local branch, or opened as a draft pull request with --repo.
It is safe to run again: one fingerprint makes one draft.

Examples:
  pitfall ingest report.json --dry-run
  GITHUB_TOKEN=... pitfall ingest reports/ --repo OWNER/NAME")]
pub struct Args {
    /// Files or folders of JSON (an object, an array or JSON Lines), or - for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Show the drafts, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Open draft pull requests in this GitHub repository
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<RepoName>,
    /// Write an execution receipt here
    #[arg(long, value_name = "FILE")]
    receipt: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let root = if self.repo.is_some() {
            context.root_or_here()?
        } else {
            context.root()?
        };
        let policy = Arc::new(Policy::from_folder(&root)?);
        let (mut sources, mut items, mut unread) = (Vec::new(), Vec::<Item>::new(), Vec::new());
        for path in self
            .inputs
            .iter()
            .map(|input| expand(input, 0))
            .collect::<Result<Vec<_>>>()?
            .concat()
        {
            let name = if path == Path::new("-") {
                "stdin".to_owned()
            } else {
                path.display().to_string()
            };
            let text = read_document(context, &path).unwrap_or_else(|error| {
                context.console.note(&format!("error: {error:#}"));
                unread.push(items.len());
                Err(format!("{error:#}"))
            });
            for (line, item) in text.map_or_else(
                |reason| vec![(1, Item::Invalid(reason))],
                |text| intake::read_all(&text, &policy.config.intake),
            ) {
                sources.push(format!("{name}:{line}"));
                items.push(item);
            }
        }
        let (journal, started) = (Journal::default(), jiff::Timestamp::now());
        let client = self
            .repo
            .clone()
            .map(|repo| Client::connect(repo, &policy.config.github, journal.clone()))
            .transpose();
        let mut results: Vec<Delivery> = match client
            .and_then(|client| Destination::open(&root, policy, client, self.dry_run))
        {
            Ok(destination) => {
                let mut publisher = Publisher::new(destination, journal.clone(), date::today()?);
                publisher.dry_run = self.dry_run;
                publisher.submit_all(items, |done, total, delivery| {
                    if total > 1 && (self.repo.is_some() || done % 100 == 0) {
                        context.console.note(&format!(
                            "[{done}/{total}] {} {}",
                            delivery.outcome,
                            delivery.pull_request.as_deref().unwrap_or_default()
                        ));
                    }
                })
            }
            Err(error) => {
                github::record_failure(&journal, &error);
                let failed = Delivery::new(Outcome::Failed, format!("{error:#}"));
                context.console.note(&format!("error: {}", failed.reason));
                items
                    .iter()
                    .map(|item| {
                        Delivery::unpublished(item)
                            .unwrap_or_else(|report| failed.clone().of(report))
                    })
                    .collect()
            }
        };
        unread
            .into_iter()
            .for_each(|at| results[at].outcome = Outcome::Failed);
        let saved = self
            .receipt
            .as_ref()
            .map(|path| receipt::save(path, &journal.take(), started));
        if self.output.is_json() {
            let record = |(delivery, source): (&Delivery, &String)| {
                let mut record = json!(delivery);
                record["source"] = source.as_str().into();
                record
            };
            context.console.json(
                json!({"results": results.iter().zip(&sources).map(record).collect::<Value>()}),
            )?;
        } else {
            context.console.print(&self.report(&results, &sources)?)?;
        }
        saved.transpose()?;
        let exit = |delivery: &Delivery| {
            if delivery.outcome == Outcome::Failed {
                Exit::Failed
            } else {
                Exit::findings_if(delivery.outcome == Outcome::Invalid)
            }
        };
        Ok(results.iter().map(exit).max().unwrap_or(Exit::Done))
    }

    fn report(&self, results: &[Delivery], sources: &[String]) -> Result<String> {
        let (mut report, mut counts) = (String::new(), BTreeMap::<Outcome, usize>::new());
        for (delivery, source) in results.iter().zip(sources) {
            *counts.entry(delivery.outcome).or_default() += 1;
            writeln!(
                report,
                "{:9} {source}: {}",
                delivery.outcome, delivery.reason
            )?;
            let branch = delivery
                .branch
                .as_ref()
                .filter(|_| delivery.pull_request.is_none())
                .map(|branch| format!("on branch {branch}"));
            for detail in [&delivery.path, &delivery.pull_request, &branch]
                .into_iter()
                .flatten()
            {
                writeln!(report, "{:9} {detail}", "")?;
            }
            if let Some(markdown) = delivery.markdown.as_ref().filter(|_| self.dry_run) {
                writeln!(report, "\n{markdown}")?;
            }
        }
        let counts: Vec<String> = counts
            .iter()
            .map(|(outcome, count)| format!(", {count} {outcome}"))
            .collect();
        let next = match results
            .iter()
            .find(|delivery| delivery.outcome == Outcome::Drafted)
            .and_then(|delivery| delivery.branch.as_ref())
        {
            _ if self.dry_run => " Nothing was changed.".to_owned(),
            Some(branch) if self.repo.is_none() => {
                format!(" Next: `git switch {branch}`, and fill in the gaps.")
            }
            _ => String::new(),
        };
        Ok(format!(
            "{report}{}{}.{next}\n",
            text::count(results.len(), "result"),
            counts.concat()
        ))
    }
}

/// A folder stands for the JSON files in and under it, in order.
fn expand(path: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let listed = fs::read_dir(path).and_then(|children| {
        children
            .map(|child| Ok(child?.path()))
            .collect::<std::io::Result<Vec<_>>>()
    });
    let mut children = listed.with_context(|| format!("cannot list {}", path.display()))?;
    children.sort();
    let is_wanted = |child: &&PathBuf| {
        let is_json = child.extension().is_some_and(|extension| {
            ["json", "jsonl", "ndjson"]
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        });
        let is_hidden = child
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && ((child.is_file() && is_json) || (child.is_dir() && !child.is_symlink()))
    };
    let found = children
        .iter()
        .filter(is_wanted)
        .map(|child| expand(child, depth + 1))
        .collect::<Result<Vec<_>>>()?
        .concat();
    anyhow::ensure!(
        depth > 0 || !found.is_empty(),
        "{} holds no .json, .jsonl or .ndjson file",
        path.display()
    );
    Ok(found)
}
