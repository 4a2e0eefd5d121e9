//! `pitfall check`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use clap::ValueEnum;
use serde_json::json;

use super::{Context, Exit};
use crate::base::files::{self, Content};
use crate::base::{date, limits};
use crate::check::{self, Options};
use crate::entry::Entry;
use crate::finding::rule::Rule;
use crate::finding::{self, Finding, render};
use crate::git::Git;

use crate::registry::{self, Registry};
use crate::text;

/// Judge the registry, and report every problem
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pitfall check
  pitfall check pitfalls/git --fix
  pitfall check --base origin/main --format github")]
pub struct Args {
    /// Report only on these files or folders
    paths: Vec<PathBuf>,
    /// Judge the change since this branch left REV, by REV's schema and configuration
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Apply every fix that is safe
    #[arg(long)]
    fix: bool,
    /// Let placeholders pass with a warning
    #[arg(long)]
    draft: bool,
    /// Exit 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Json,
    Github,
    Sarif,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let root = context.root()?;
        let options = Options {
            today: date::today()?,
            draft: self.draft,
        };
        let selected = self
            .paths
            .iter()
            .map(|path| relative(&root, path))
            .collect::<Result<BTreeSet<_>>>()?;
        let is_selected = |path: &str| {
            selected.is_empty()
                || selected
                    .iter()
                    .any(|chosen| Path::new(path).starts_with(chosen))
        };
        let judge = || -> Result<(Arc<Registry>, Vec<Finding>)> {
            let (mut findings, registry) = match &self.base {
                Some(revision) => {
                    let change = crate::git::change_since(&root, revision)?;
                    (change.verdict(options).findings, change.head().clone())
                }
                None => {
                    let registry = context.registry()?;
                    (
                        check::selection(&registry, &is_selected, options),
                        Arc::new(registry),
                    )
                }
            };
            findings.retain(|finding| is_selected(finding.path()));
            let outside: Vec<Finding> = selected
                .iter()
                .filter_map(|path| misplaced(&root, path, &findings))
                .collect();
            findings.extend(outside);
            Ok((registry, findings))
        };
        let (mut registry, mut findings) = judge()?;
        let fixed = if self.fix {
            mend(context, &root, &registry, &findings, options)?
        } else {
            0
        };
        if fixed > 0 {
            context
                .console
                .note(&format!("Fixed {}.", text::count(fixed, "problem")));
            (registry, findings) = judge()?;
        }
        let entries = registry
            .entries
            .iter()
            .filter(|entry| is_selected(entry.path()))
            .count();
        // The process is about to end, and freeing a large registry takes a tenth as long as checking it.
        std::mem::forget(registry);

        let console = context.console;
        let fixable = match findings
            .iter()
            .filter(|finding| finding.fix.is_some())
            .count()
        {
            0 => String::new(),
            count => format!(" `pitfall check --fix` mends {count}."),
        };
        let summary = format!(
            "Checked {}: {}.{fixable}\n",
            text::count(entries, "entry"),
            finding::tally(&findings)
        );
        match self.format {
            Format::Human => console.styled(&(render::human::findings(&findings, console.colour) + &summary))?,
            Format::Json => console.json(json!({"entries": entries, "fixed": fixed, "findings": render::json::findings(&findings)}))?,
            Format::Sarif => console.document(&render::sarif::document(&findings, &Git::folder_of(&root)))?,
            Format::Github => {
                console.raw(&(render::github::annotations(&findings, &Git::folder_of(&root)) + &summary))?;
                step_summary(context, &render::github::summary(&findings, entries));
            }
        }
        Ok(Exit::findings_if(
            findings
                .iter()
                .any(|finding| finding.is_error() || self.deny_warnings),
        ))
    }
}

/// The verdict does not depend on the summary, so a failure to write it is only noted.
pub(super) fn step_summary(context: &Context, markdown: &str) {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return;
    };
    let file = std::fs::OpenOptions::new()
        .append(true)
        .create(true)
        .open(path);
    if let Err(error) = file.and_then(|mut file| file.write_all(markdown.as_bytes())) {
        context.console.note(&format!(
            "warning: cannot write the file in GITHUB_STEP_SUMMARY: {error}"
        ));
    }
}

/// A named file that looks like an entry must not pass just because it is where nothing reads it.
fn misplaced(root: &Path, path: &Path, findings: &[Finding]) -> Option<Finding> {
    let name = path.to_string_lossy().replace('\\', "/");
    if path.starts_with(registry::FOLDER)
        || !name.ends_with(".md")
        || findings.iter().any(|found| found.path() == name)
    {
        return None;
    }
    let Content::Bytes(bytes) = Content::read(&root.join(path), limits::ENTRY).ok()?? else {
        return None;
    };
    let entry = Entry::read(crate::entry::EntryPath::new("a", "a")?, bytes);
    let message = "this file is not under `pitfalls/`, so nothing checks or publishes it";
    ["symptoms", "root_cause"]
        .iter()
        .any(|key| entry.node(key).is_some())
        .then(|| {
            Finding::about_path(
                Rule::StrayFile,
                &name,
                message,
                "move it to `pitfalls/<category>/<slug>.md`",
            )
        })
}

fn mend(
    context: &Context,
    root: &Path,
    registry: &Registry,
    findings: &[Finding],
    options: Options,
) -> Result<usize> {
    let mut fixed = 0;
    for file in findings.chunk_by(|a, b| a.path() == b.path()) {
        let Some(entry) = registry.by_path(file[0].path()) else {
            continue;
        };
        if let Some((text, count)) = check::fix::mend(&entry, file, &registry.policy, options) {
            files::replace(&root.join(entry.path()), text.as_bytes())?;
            fixed += count;
            for finding in file.iter().filter(|finding| finding.rule == Rule::Encoding) {
                let (path, message) = (entry.path(), &finding.message);
                context
                    .console
                    .note(&format!("warning: converted {path}: {message}"));
            }
        }
    }
    Ok(fixed)
}

/// A path given from the current folder or from the root, as a path from the root.
fn relative(root: &Path, given: &Path) -> Result<PathBuf> {
    let root = root
        .canonicalize()
        .with_context(|| format!("cannot read {}", root.display()))?;
    // The last part is not resolved, so that a link is reported rather than followed.
    let resolve = |path: PathBuf| match (path.is_symlink(), path.parent(), path.file_name()) {
        (true, Some(folder), Some(name)) => Some(folder.join(".").canonicalize().ok()?.join(name)),
        _ => path.canonicalize().ok(),
    };
    let found: Vec<PathBuf> = [given.to_owned(), root.join(given)]
        .into_iter()
        .filter_map(resolve)
        .collect();
    match found.iter().find_map(|path| path.strip_prefix(&root).ok()) {
        Some(path) => Ok(path.to_owned()),
        None if found.is_empty() => bail!("{} does not exist", given.display()),
        None => {
            bail!(
                "{} is outside the registry at {}; give its registry with --root",
                given.display(),
                root.display()
            )
        }
    }
}
