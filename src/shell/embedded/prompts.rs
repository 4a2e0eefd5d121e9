//! Telling root's prompt, `# `, from a comment.

use super::sentences::{is_warning_word, words};
use crate::base::source::{self, Span};
use crate::shell::walk;

/// Programs that start the lines of scripts. Where one has no prompt, `#` is none either.
#[rustfmt::skip]
const SCRIPT_WORDS: &[&str] = &[
    "sudo", "apt", "apt-get", "dnf", "yum", "apk", "brew", "pip", "npm", "cargo", "make", "docker",
    "git", "curl", "wget", "echo", "export", "set", "cd", "rm", "ls", "if", "for", "RUN", "FROM",
];

/// Words with which a comment goes on about the command that it starts with.
#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "would", "will", "is", "was", "can", "could", "wipes", "deletes", "destroys", "erases", "breaks",
];

/// Where the commands after a root prompt are. A script has none, and neither has a comment that
/// warns, or the lines under it.
pub fn root_commands(text: &str) -> Vec<Span> {
    let mut commands: Vec<Span> = Vec::new();
    if !text.contains("# ") || text.starts_with("#!") {
        return commands;
    }
    let mut is_continued = false;
    let mut is_under_warning = false;
    for (at, line) in source::lines(text) {
        let end = at + line.len();
        if is_continued && let Some(command) = commands.last_mut() {
            command.end = end;
        } else if let Some(command) = after_prompt(line) {
            is_under_warning |= words(command).any(is_warning_word);
            if is_under_warning || is_remark(command) {
                continue;
            }
            commands.push(end - command.len()..end);
        } else if is_script_line(line) {
            return Vec::new();
        } else {
            is_under_warning = false;
            continue;
        }
        is_continued = line.trim_end().ends_with(['\\', '|']);
    }
    commands
}

/// What follows `# `, or the `/ # ` and `host:~ # ` of BusyBox and SUSE.
fn after_prompt(line: &str) -> Option<&str> {
    let (place, command) = line.trim_start().split_once("# ")?;
    let place = place.trim_end();
    let is_place = !place.contains(' ') && (place.contains(['/', '~']) || place.starts_with("sh-"));
    (place.is_empty() || is_place).then_some(command)
}

/// Whether the text after a `#` is a sentence, or cannot be a command that matters.
fn is_remark(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let may_matter = walk::may_hold_command(text) || walk::starts_command(first);
    !may_matter || text.contains('`') || words(text).any(|word| REMARKS.contains(&word))
}

fn is_script_line(line: &str) -> bool {
    line.trim_start()
        .split_once(' ')
        .is_some_and(|(first, _)| SCRIPT_WORDS.contains(&first))
}
