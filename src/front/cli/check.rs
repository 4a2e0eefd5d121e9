//! `pitfall check`.

mod progress;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

use self::progress::InProgress;
use super::context::Context;
use super::exit::Exit;
use crate::base::date;
use crate::check::{self, Options, Selection};
use crate::finding::rule::Rule;
use crate::finding::{self, Finding, render};
use crate::git::{self, Git};
use crate::registry::Registry;
use crate::text;

/// Check the entries, and report every problem
#[derive(clap::Args, Default)]
#[command(after_help = "\
While you have changed files, warnings about the others are only counted. Errors are always shown.

Examples:
  pitfall check
  pitfall check pitfalls/git --fix
  pitfall check --base origin/main --format github")]
pub struct Args {
    /// Report only on these files or folders
    paths: Vec<PathBuf>,
    /// Check the change since this branch left REV, by REV's schema and configuration
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Also show the warnings about files that you have not changed
    #[arg(long)]
    all: bool,
    /// Apply every fix that is safe
    #[arg(long)]
    fix: bool,
    /// Let placeholders pass with a warning
    #[arg(long)]
    draft: bool,
    /// Exit 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the findings; `concise` gives file:line:column lines for editors
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Human,
    Concise,
    Json,
    Github,
    Sarif,
}

/// A registry, and the findings about its selected files.
struct Checked {
    registry: Arc<Registry>,
    findings: Vec<Finding>,
}

/// What a run has to say.
struct Report<'a> {
    entries: usize,
    fixed: usize,
    findings: &'a [Finding],
    /// How many warnings about other people's files are left out.
    left_out: usize,
}

/// The report for `--format json`, which is a contract.
#[derive(Serialize)]
struct JsonReport<'a> {
    entries: usize,
    fixed: usize,
    findings: Vec<render::json::Record<'a>>,
    /// How many findings are not listed, since their file has so many like them.
    #[serde(skip_serializing_if = "Option::is_none")]
    unlisted: Option<usize>,
}

impl Args {
    /// The arguments of `pitfall check FILE`.
    pub(super) fn of_file(file: PathBuf) -> Self {
        Self {
            paths: vec![file],
            ..Self::default()
        }
    }

    /// Checks, fixes if asked to, and prints what is left.
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let root = context.root()?;
        let options = Options {
            today: date::today()?,
            draft: self.draft,
        };
        let selection = Selection::new(&root, &self.paths)?;
        let in_progress = InProgress::at(&root);
        let check = || -> Result<Checked> {
            let mut checked = self.check(context, &selection, &in_progress, options)?;
            drop_fixes_of_absent_files(&mut checked.findings, &root);
            Ok(checked)
        };
        let lock = self.fix.then(|| context.lock()).transpose()?;
        let mut checked = check()?;
        let mut fixed = 0;
        if self.fix {
            fixed = check::fix::apply_to_files(
                &root,
                &checked.registry,
                &checked.findings,
                options,
                |findings| warn_of_conversion(context, findings),
            )?;
        }
        drop(lock);
        if fixed > 0 {
            let problems = text::count(fixed, "problem");
            context.console.note(&format!("Fixed {problems}."));
            checked = check()?;
        }
        let Checked {
            registry,
            mut findings,
        } = checked;
        let found = findings.len();
        if self.is_about_own_work() {
            findings.retain(|finding| !in_progress.is_beside_the_point(finding));
        }
        let report = Report {
            entries: selection.count_entries(&registry),
            fixed,
            findings: &findings,
            left_out: found - findings.len(),
        };
        // The process is about to end, and freeing a large registry takes a tenth as long as
        // checking it.
        std::mem::forget(registry);
        report.print(context, self.format, &root)?;
        let fails = |finding: &Finding| finding.is_error() || self.deny_warnings;
        Ok(Exit::findings_if(findings.iter().any(fails)))
    }

    /// Whether a person asks, and has not said which findings they want.
    fn is_about_own_work(&self) -> bool {
        let wants_all = self.all || self.deny_warnings;
        let has_chosen = !self.paths.is_empty() || self.base.is_some();
        matches!(self.format, Format::Human) && !wants_all && !has_chosen
    }

    /// Reads the registry from disk, and checks either all of it or the change since `--base`.
    fn check(
        &self,
        context: &Context,
        selection: &Selection,
        in_progress: &InProgress,
        options: Options,
    ) -> Result<Checked> {
        if let Some(revision) = &self.base {
            let change = git::change_since(&context.root()?, revision)?;
            return Ok(Checked {
                findings: selection.check_change(&change, options),
                registry: change.head().clone(),
            });
        }
        let registry = context.registry()?;
        Ok(Checked {
            findings: selection.check_registry(
                &registry,
                &|path| in_progress.contains(path),
                options,
            ),
            registry: Arc::new(registry),
        })
    }
}

impl Report<'_> {
    fn print(&self, context: &Context, format: Format, root: &Path) -> Result<()> {
        let console = context.console;
        let findings = self.findings;
        match format {
            Format::Human => {
                let excerpts = render::human::findings(findings, console.colour);
                console.styled(&(excerpts + &self.last_line()))
            }
            Format::Concise => {
                console.print(&render::concise::findings(findings, way_to(root)))?;
                console.note(self.last_line().trim_end());
                Ok(())
            }
            Format::Json => console.document(&render::json::versioned(JsonReport {
                entries: self.entries,
                fixed: self.fixed,
                findings: render::json::findings(findings),
                unlisted: self.unlisted(),
            })),
            Format::Sarif => {
                console.document(&render::sarif::document(findings, &Git::folder_of(root)))
            }
            Format::Github => {
                let annotations = render::github::annotations(findings, &Git::folder_of(root));
                console.verbatim(&(annotations + &self.last_line()))?;
                step_summary(context, &render::github::summary(findings, self.entries));
                Ok(())
            }
        }
    }

    fn unlisted(&self) -> Option<usize> {
        let count = self.findings.len() - finding::listed(self.findings).count();
        (count > 0).then_some(count)
    }

    fn last_line(&self) -> String {
        let entries = text::count(self.entries, "entry");
        let mut line = format!("Checked {entries}: {}.", finding::tally(self.findings));
        let findings = self.findings.iter();
        let fixable = findings.filter(|finding| finding.fix.is_some()).count();
        if fixable > 0 {
            line += &format!(" `pitfall check --fix` fixes {fixable}.");
        }
        if let Some(unlisted) = self.unlisted() {
            line += &format!("\nLeft out {unlisted} like those above; fix these to see the rest.");
        }
        if self.left_out > 0 {
            let warnings = text::count(self.left_out, "warning");
            line += &format!(
                "\nLeft out {warnings} about files that you have not changed; `--all` shows every one."
            );
        }
        line + "\n"
    }
}

/// A file that a sparse checkout leaves out is checked, but is not there to be fixed.
fn drop_fixes_of_absent_files(findings: &mut [Finding], root: &Path) {
    for finding in findings {
        if finding.fix.is_some() && !root.join(finding.path()).exists() {
            finding.fix = None;
        }
    }
}

/// The shortest spelling of a folder: nothing at all, if it is the current one.
fn way_to(folder: &Path) -> &Path {
    let here = std::env::current_dir().unwrap_or_default();
    let way = folder.strip_prefix(here).unwrap_or(folder);
    way.strip_prefix(".").unwrap_or(way)
}

/// Names the encoding that a fixed file was converted from, since that can be a wrong guess.
fn warn_of_conversion(context: &Context, findings: &[Finding]) {
    for finding in findings {
        if finding.rule == Rule::Encoding {
            let warning = format!("warning: converted {}: {}", finding.path(), finding.message);
            context.console.note(&warning);
        }
    }
}

/// Appends to the summary of a GitHub Actions step, when run in one.
///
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
