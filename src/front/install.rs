//! `pitfall install`: the hook, the MCP server and the skill, in the settings of coding agents.
//!
//! Every edit is made in memory first, so that one broken file leaves them all as they were.

mod file;
mod hook;
mod host;
mod json;
mod scope;
mod server;
mod skill;
mod toml;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::Serialize;

pub use self::file::Outcome;
use self::file::{File, FileReport, Files};
pub use self::host::Host;
use self::host::Part;
pub use self::scope::Scope;
pub use self::server::Server;
use crate::base::refusal::Refusal;

/// Whether the settings are added or taken away.
pub enum Direction {
    Install(Server),
    Uninstall,
}

/// One run of the command.
pub struct Request {
    pub hosts: Vec<Host>,
    pub scope: Scope,
    pub direction: Direction,
    pub dry_run: bool,
}

/// What was done, or would be in a dry run.
#[derive(Serialize)]
pub struct Report {
    /// The project or the home folder, where relative paths start.
    pub folder: String,
    pub dry_run: bool,
    pub files: Vec<FileReport>,
    /// What the user still has to do.
    pub next: Vec<String>,
}

impl Request {
    /// Edits the files of all the hosts, or none of them.
    pub fn carry_out(&self) -> Result<Report> {
        let mut files = Files::default();
        for &host in &self.hosts {
            for part in Part::ALL {
                let place = self.scope.place(host, part);
                let file = files
                    .open(&self.scope, place)
                    .context("nothing was written")?;
                self.edit(host, part, file).map_err(|problem| {
                    Refusal(format!(
                        "{}: {problem}; correct that and run this again (nothing was written)",
                        file.name
                    ))
                })?;
            }
        }
        if !self.dry_run {
            files.write()?;
        }
        Ok(Report {
            folder: self.scope.folder.display().to_string(),
            dry_run: self.dry_run,
            files: files.reports(matches!(self.direction, Direction::Install(_))),
            next: self.next_steps(),
        })
    }

    fn edit(&self, host: Host, part: Part, file: &mut File) -> Result<()> {
        file.holds(part.name());
        let is_user = self.scope.is_user;
        match (&self.direction, part) {
            (Direction::Install(_), Part::Hook) => hook::add(file, host, is_user)?,
            (Direction::Install(server), Part::Server) => server.add(file, host, is_user)?,
            (Direction::Install(_), Part::Skill) => skill::add(file),
            (Direction::Uninstall, Part::Hook) => hook::remove(file, host)?,
            (Direction::Uninstall, _) if let Some(other) = self.other_reader(part, file) => {
                if file.exists() {
                    file.note(format!("{} still uses it.", other.title()));
                }
            }
            (Direction::Uninstall, Part::Server) => server::remove(file, host, is_user)?,
            (Direction::Uninstall, Part::Skill) => skill::remove(file),
        }
        Ok(())
    }

    /// A host that stays installed, and takes this part from the same file.
    fn other_reader(&self, part: Part, file: &File) -> Option<Host> {
        let mut others = Host::value_variants().iter().copied();
        others.find(|&other| {
            !self.hosts.contains(&other)
                && file.is_at(&self.scope.place(other, part))
                && hook::is_in(&self.scope.place(other, Part::Hook).path)
        })
    }

    fn next_steps(&self) -> Vec<String> {
        let Direction::Install(server) = &self.direction else {
            return Vec::new();
        };
        let is_user = self.scope.is_user;
        let mut steps = Vec::new();
        if !self.scope.has_entries() {
            let flag = if is_user { " --user" } else { "" };
            steps.push(format!(
                "Name a registry to look errors up in: `pitfall source add NAME LOCATION{flag}`."
            ));
        }
        if which::which("pitfall").is_err() {
            steps.push("Put `pitfall` on your PATH, where the agent looks for it.".into());
        }
        if server.needs_token() {
            steps.push("Set GITHUB_TOKEN where the agent starts, for its pull requests.".into());
        }
        for host in Host::value_variants() {
            if self.hosts.contains(host) {
                steps.push(host.first_step(is_user).into());
            }
        }
        if !is_user {
            steps.push("Commit these files, to share them with your team.".into());
        }
        steps
    }
}
