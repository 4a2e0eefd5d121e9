//! The other families' hazards as Python, JavaScript, Ruby, Perl or PHP write them.
//!
//! A passage is read line by line only if it holds one of `foreign::CLUES`, so a call that is
//! added here may need a clue there.

use std::sync::LazyLock;

use regex::Regex;

use super::family::Family;
use super::{destroy, execution, fork_bomb, network};
use crate::shell::call::Channel;
use crate::shell::event::Event;
use crate::shell::foreign::{Snippet, pattern};
use crate::shell::paths::is_credential;
use crate::shell::report::Reporter;
use crate::shell::state::State;
use crate::shell::taint::UNREAD;

/// These hazards start with an interpreter, which is always noticed in prose.
pub const FAMILY: Family = Family {
    inspect,
    prose_starters: &[],
    prose_prefixes: &[],
};

static EVALUATES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:^|[\s;(,{=:>&|?])(?:eval|exec|instance_eval|Function|loadstring)(?:\s*\(| +[\w$@<(]|\s*[;)}]|$)|vm\.runIn",
    )
});
static REMOVES_TREE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:rmtree|rm_rf|rm_r|rmSync|remove_tree|RemoveAll|remove_dir_all)\b")
});
static ATTACHES_SHELL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"dup2|pty[[:punct:]]{0,3}\.spawn|/bin/(?:ba|z|da)?sh\b|["'](?:ba)?sh(?:["']| -i)|cmd\.exe|(?i:\biex\b|invoke-expression)|IO\.popen|\|& *getline"#,
    )
});
static UPLOADS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\.(?:post|put|send|sendall)\(|urlopen\(|\bfetch\("));
static FORKS_FOREVER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"fork(?:\(\))? +while +(?:fork|1|true)|(?:while *\(?(?:1|[Tt]rue)\)? *:?|loop|for *\(;;\))\s*\{?\s*(?:os\.|Process\.)?fork\b(?:\(\))?;?\s*(?:\}|$)",
    )
});

/// The calls that tie a shell to a connection. A line may be prose, so this is stricter than
/// [`ATTACHES_SHELL`].
const ATTACHING_CALLS: &[&str] = &["dup2", "pty.spawn", "iex ", "Invoke-Expression"];
/// The ways to pass on the whole environment.
const WHOLE_ENVIRONMENT: &[&str] = &["(os.environ)", "=os.environ)", "(process.env)"];
/// The ways to ask for the home folder.
const HOME_CALLS: &[&str] = &["homedir()", ".home()", "Dir.home"];

fn inspect(event: Event, state: &State, reporter: &mut Reporter) {
    match event {
        Event::Program(program) => {
            inspect_calls(program, state, reporter);
            inspect_upload(program, reporter);
            if program.connects() && ATTACHES_SHELL.is_match(program.code) {
                execution::report_remote_shell(reporter);
            }
        }
        Event::ProgramLine { line, connected } => {
            inspect_calls(line, state, reporter);
            if connected && line.has_call() && line.mentions(ATTACHING_CALLS) {
                execution::report_remote_shell(reporter);
            }
        }
        _ => {}
    }
}

/// Judges the hazards that one line is enough to show.
fn inspect_calls(snippet: &Snippet, state: &State, reporter: &mut Reporter) {
    if snippet.taint.contains(UNREAD) && runs_a_value(snippet) {
        execution::report_unread(&snippet.taint, Channel::Argument, state, reporter);
    }
    inspect_removal(snippet, state, reporter);
    if FORKS_FOREVER.is_match(&snippet.bare) {
        fork_bomb::report(reporter);
    }
}

/// Whether the snippet runs a value as code, rather than a command that it spells out.
fn runs_a_value(snippet: &Snippet) -> bool {
    // "Exec" and "system" are English too, so a sign of code is needed.
    if !snippet.is_run && !snippet.bare.contains(['(', ';', '<']) {
        return false;
    }
    let spells_out_command = !snippet.strings.is_empty() || snippet.bare.contains('[');
    EVALUATES.is_match(&snippet.bare) || (snippet.shells_out() && !spells_out_command)
}

/// Judges a call that removes a tree. A path that is built from parts is not known, and is let by.
fn inspect_removal(snippet: &Snippet, state: &State, reporter: &mut Reporter) {
    if !REMOVES_TREE.is_match(&snippet.bare) || snippet.mentions(&["+", "/", "join"]) {
        return;
    }
    for text in &snippet.strings {
        if text.starts_with(['/', '~']) {
            destroy::inspect_deletion(text, state, reporter);
        }
    }
    if HOME_CALLS.iter().any(|call| snippet.code.contains(call)) {
        destroy::inspect_deletion("~", state, reporter);
    }
}

/// Judges a program that both reads a secret and uploads something.
fn inspect_upload(program: &Snippet, reporter: &mut Reporter) {
    let reads_secret = program.strings.iter().any(|path| is_credential(path))
        || program.mentions(WHOLE_ENVIRONMENT);
    if reads_secret && UPLOADS.is_match(&program.bare) {
        let address = program.strings.iter().find(|text| text.contains("://"));
        network::inspect_secret_sent(address.unwrap_or(&""), reporter);
    }
}
