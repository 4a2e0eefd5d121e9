//! The hook that runs after each shell command, as each host spells it.

use std::path::Path;

use anyhow::Result;
use jsonc_parser::cst::{CstArray, CstNode};
use serde_json::{Value, json};

use super::file::File;
use super::host::Host;
use super::json::{self, Document};
use crate::base::{files, limits};

const COMMAND: &str = "pitfall hook";
/// The command for a POSIX shell. Where pitfall is missing, or too old to have `hook`, it says
/// nothing and exits 0. `cat` then takes the event, so that the host meets no closed pipe.
const GUARDED: &str = "pitfall hook 2>/dev/null || cat >/dev/null";
/// The same for PowerShell.
const GUARDED_POWERSHELL: &str = "try { pitfall hook 2>$null } catch {}; exit 0";
const TIMEOUT_SECONDS: u32 = 10;

/// The events that follow a shell command. Success counts too, since a pipe hides a failure.
fn events(host: Host) -> &'static [&'static str] {
    match host {
        Host::ClaudeCode => &["PostToolUse", "PostToolUseFailure"],
        Host::Codex => &["PostToolUse"],
        Host::Gemini => &["AfterTool"],
        Host::Cursor | Host::Copilot => &["postToolUse", "postToolUseFailure"],
    }
}

/// Whether the host's file of hooks must say `"version": 1`.
fn is_versioned(host: Host) -> bool {
    matches!(host, Host::Cursor | Host::Copilot)
}

/// What goes in each event's list.
fn registration(host: Host, command: &str) -> Value {
    let handler = json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    match host {
        Host::ClaudeCode => json!({"matcher": "Bash|PowerShell", "hooks": [handler]}),
        Host::Codex => json!({"matcher": "Bash", "hooks": [handler]}),
        Host::Gemini => json!({
            "matcher": "run_shell_command",
            "hooks": [{
                "name": "pitfall",
                "type": "command",
                "command": command,
                "timeout": TIMEOUT_SECONDS * 1000,
            }],
        }),
        Host::Cursor => json!({"matcher": "Shell", "command": command, "timeout": TIMEOUT_SECONDS}),
        Host::Copilot => json!({
            "matcher": "bash|powershell",
            "type": "command",
            "bash": GUARDED,
            "powershell": GUARDED_POWERSHELL,
            "timeoutSec": TIMEOUT_SECONDS,
        }),
    }
}

/// Registers the hook for each event that does not run it yet.
pub fn add(file: &mut File, host: Host, is_user: bool) -> Result<()> {
    // Windows has several shells and no guard fits all, but this user is known to have pitfall.
    let command = if is_user && cfg!(windows) {
        COMMAND
    } else {
        GUARDED
    };
    let document = Document::read(file)?;
    if is_versioned(host) && document.settings.get("version").is_none() {
        document
            .settings
            .insert(0, "version", json::input(json!(1)));
    }
    let hooks = json::object(&document.settings, "hooks")?;
    let mut has_added = false;
    for event in events(host) {
        let list = json::list(&hooks, event)?;
        if !runs_pitfall(&list) {
            list.append(json::input(registration(host, command)));
            has_added = true;
        }
    }
    if has_added {
        document.save(file);
    }
    Ok(())
}

/// Removes the handlers that `add` wrote, and whatever held nothing else.
pub fn remove(file: &mut File, host: Host) -> Result<()> {
    let document = Document::read(file)?;
    let settings = &document.settings;
    let hooks = json::object(settings, "hooks")?;
    let mut has_removed = false;
    for event in events(host) {
        let Some(list) = json::member(&hooks, event)?.and_then(|list| list.array_value()) else {
            continue;
        };
        let held_ours = remove_ours(&list);
        if runs_pitfall(&list) {
            file.note("A hook that runs pitfall was written by hand, so it is left alone.");
        }
        if held_ours {
            json::remove_if_empty(&hooks, event);
            has_removed = true;
        }
    }
    if !has_removed {
        return Ok(());
    }
    json::remove_if_empty(settings, "hooks");
    if is_versioned(host)
        && settings.properties().len() == 1
        && let Some(version) = settings.get("version")
    {
        version.remove();
    }
    document.save(file);
    Ok(())
}

/// Whether a file of hooks names ours. It is not parsed, so a broken one still counts.
pub fn is_in(path: &Path) -> bool {
    files::read_text(path, limits::DOCUMENT).is_ok_and(|file| file.text.contains(COMMAND))
}

/// Removes our handlers from a list and its groups, and says whether there were any.
fn remove_ours(list: &CstArray) -> bool {
    let mut has_removed = false;
    for item in list.elements() {
        if let Some(group) = handlers_of(&item) {
            let held_ours = remove_ours(&group);
            if held_ours && json::is_empty(&group.into()) {
                item.remove();
            }
            has_removed |= held_ours;
        } else if matches!(command_of(&item).as_deref(), Some(COMMAND | GUARDED)) {
            item.remove();
            has_removed = true;
        }
    }
    has_removed
}

fn runs_pitfall(list: &CstArray) -> bool {
    list.elements().iter().any(|item| match handlers_of(item) {
        Some(group) => runs_pitfall(&group),
        None => command_of(item).is_some_and(|command| command.contains(COMMAND)),
    })
}

/// The handlers of a group, which share its matcher.
fn handlers_of(item: &CstNode) -> Option<CstArray> {
    item.as_object()?.array_value("hooks")
}

fn command_of(handler: &CstNode) -> Option<String> {
    let handler = handler.as_object()?;
    let command = handler.get("command").or_else(|| handler.get("bash"))?;
    command.value()?.as_string_lit()?.decoded_value().ok()
}
