//! Where each host keeps its settings, in a project and for a user.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::host::{Host, Part};
use crate::git::{self, Git};
use crate::sources;

/// The skill's place for every host but Claude Code.
const SHARED_SKILL: &str = ".agents/skills/pitfall/SKILL.md";

/// Whose settings are changed: a project's or the user's.
pub struct Scope {
    /// The top of the project, or the home folder.
    pub folder: PathBuf,
    pub is_user: bool,
}

/// A file of settings, which need not exist.
pub struct Place {
    pub path: PathBuf,
    /// The folder above it that stays, even when it is left empty.
    pub base: PathBuf,
}

impl Place {
    fn new(base: &Path, relative: &str) -> Self {
        Self {
            path: base.join(relative),
            base: base.to_owned(),
        }
    }
}

impl Scope {
    /// The home folder, or else the top of this repository, or else the current folder.
    pub fn find(is_user: bool) -> Result<Self> {
        let folder = if is_user {
            etcetera::home_dir().context("there is no home folder; set HOME")?
        } else {
            let here = std::env::current_dir().context("cannot find the current folder")?;
            Git::top_of(&here).unwrap_or(&here).to_owned()
        };
        Ok(Self { folder, is_user })
    }

    /// Whether a lookup from here has any registry to read. A broken list of sources counts,
    /// since the lookup says what is wrong with it.
    pub fn has_entries(&self) -> bool {
        let has_no_source = sources::declared(&self.folder).is_ok_and(|all| all.is_empty());
        !has_no_source || git::find_registry(&self.folder).is_some()
    }

    /// The file from which a host takes a part.
    pub fn place(&self, host: Host, part: Part) -> Place {
        if !self.is_user {
            return Place::new(&self.folder, project_path(host, part));
        }
        let path = user_path(host, part);
        let Some((variable, usual_folder)) = home_variable(host) else {
            return Place::new(&self.folder, path);
        };
        let Some(moved) = std::env::var_os(variable).filter(|value| !value.is_empty()) else {
            return Place::new(&self.folder, path);
        };
        match (path.strip_prefix(usual_folder), host) {
            (Some(rest), _) => Place::new(moved.as_ref(), rest),
            // `.claude.json` lies beside the usual folder, but inside a chosen one.
            (None, Host::ClaudeCode) => Place::new(moved.as_ref(), path),
            (None, _) => Place::new(&self.folder, path),
        }
    }
}

fn project_path(host: Host, part: Part) -> &'static str {
    match (host, part) {
        (Host::ClaudeCode, Part::Hook) => ".claude/settings.json",
        (Host::ClaudeCode | Host::Copilot, Part::Server) => ".mcp.json",
        (Host::ClaudeCode, Part::Skill) => ".claude/skills/pitfall/SKILL.md",
        (Host::Codex, Part::Hook) => ".codex/hooks.json",
        (Host::Codex, Part::Server) => ".codex/config.toml",
        (Host::Gemini, Part::Hook | Part::Server) => ".gemini/settings.json",
        (Host::Cursor, Part::Hook) => ".cursor/hooks.json",
        (Host::Cursor, Part::Server) => ".cursor/mcp.json",
        (Host::Copilot, Part::Hook) => ".github/hooks/pitfall.json",
        (_, Part::Skill) => SHARED_SKILL,
    }
}

/// The path from the home folder, which is mostly the same as in a project.
fn user_path(host: Host, part: Part) -> &'static str {
    match (host, part) {
        (Host::ClaudeCode, Part::Server) => ".claude.json",
        (Host::Copilot, Part::Hook) => ".copilot/hooks/pitfall.json",
        (Host::Copilot, Part::Server) => ".copilot/mcp-config.json",
        _ => project_path(host, part),
    }
}

/// The variable that moves a host's settings, and the folder in the home that it stands for.
fn home_variable(host: Host) -> Option<(&'static str, &'static str)> {
    match host {
        Host::ClaudeCode => Some(("CLAUDE_CONFIG_DIR", ".claude/")),
        Host::Codex => Some(("CODEX_HOME", ".codex/")),
        Host::Gemini => Some(("GEMINI_CLI_HOME", "")),
        Host::Copilot => Some(("COPILOT_HOME", ".copilot/")),
        Host::Cursor => None,
    }
}
