//! `pitfall install`.

use anyhow::{Result, ensure};

use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::front::install::{Direction, Host, Outcome, Report, Request, Scope, Server};
use crate::github::RegistryName;

/// Set up a coding agent to get fixes: a hook, the MCP server and a skill
#[derive(clap::Args)]
#[command(after_help = "\
It keeps all other settings, and is safe to run again.

Examples:
  pitfall install claude-code codex
  pitfall install gemini --user --allow-writes --repo OWNER/NAME
  pitfall install cursor --uninstall")]
pub struct Args {
    /// The agents to set up
    #[arg(value_name = "HOST", required = true)]
    hosts: Vec<Host>,
    /// Change your own settings, for every project, instead of this project's
    #[arg(long)]
    user: bool,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Remove what this command wrote
    #[arg(long, conflicts_with_all = ["allow_writes", "repo"])]
    uninstall: bool,
    /// Let the agent open draft pull requests, or local branches without --repo
    #[arg(long)]
    allow_writes: bool,
    /// Where the agent's pull requests go
    #[arg(long, value_name = "OWNER/NAME[/FOLDER]")]
    repo: Option<RegistryName>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        ensure!(
            context.root.is_none(),
            "install takes no --root; run it in the project, \
             and name the registry with `pitfall source add NAME LOCATION`"
        );
        let direction = if self.uninstall {
            Direction::Uninstall
        } else {
            Direction::Install(Server {
                allow_writes: self.allow_writes,
                repo: self.repo.map(|repo| repo.to_string()),
            })
        };
        let request = Request {
            hosts: self.hosts,
            scope: Scope::find(self.user)?,
            direction,
            dry_run: self.dry_run,
        };
        let report = request.carry_out()?;
        if self.output.is_json() {
            context.console.json(report)?;
        } else {
            context.console.print(&page(&report))?;
        }
        Ok(Exit::Done)
    }
}

fn page(report: &Report) -> String {
    let mut page = String::new();
    if report.dry_run {
        page += "This is a dry run, so nothing is written.\n";
    }
    page += &format!("In {}:\n", report.folder);
    for file in &report.files {
        let verb = match file.outcome {
            Outcome::Created => "created",
            Outcome::Updated => "updated",
            Outcome::Removed => "removed",
            Outcome::Kept => "kept",
        };
        page += &format!("  {verb:7} {} ({})\n", file.path, file.parts.join(", "));
        for note in &file.notes {
            page += &format!("          {note}\n");
        }
    }
    if report.files.is_empty() {
        page += "  nothing to remove\n";
    }
    if !report.next.is_empty() {
        page += "\nLeft to do:\n";
    }
    for (number, step) in (1..).zip(&report.next) {
        page += &format!("  {number}. {step}\n");
    }
    page
}
