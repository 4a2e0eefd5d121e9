//! The programs that a command line runs, for those who want to know what its output is.

use super::args::program_name;
use super::languages::is_shell;
use super::lex::{self, Command, Mode, Redirect, Script};
use super::{taint, walk};

/// How many levels of `sh -c` are opened.
const MAX_DEPTH: usize = 3;

/// One program's run, without wrappers such as `sudo`.
#[derive(Debug)]
pub struct Invocation {
    /// In lower case, and without its folder.
    pub program: String,
    pub args: Vec<String>,
    /// Whether it is named by its path, and not looked for on the `PATH`.
    pub is_path: bool,
    /// Whether its standard output goes to a file.
    pub is_redirected: bool,
}

/// Each pipeline of a command line, also those in brackets, substitutions and `sh -c`.
pub fn pipelines(line: &str) -> Vec<Vec<Invocation>> {
    let mut found = Vec::new();
    add_line(&taint::neutralise(line), 0, &mut found);
    found
}

/// Whether a script that stops at its first failure could end with one. It cannot if it only prints,
/// or if the failure of its last real command is hidden.
pub fn can_fail(script: &str) -> bool {
    let script = &*taint::neutralise(script);
    let lexed = lex::lex(script, Mode::Code).script;
    let always_succeeds = |pipeline: &[Command]| {
        let [command] = pipeline else { return false };
        let words: Vec<&str> = command
            .words
            .iter()
            .map(|word| word.text.as_str())
            .collect();
        let is_simple = command
            .words
            .iter()
            .all(|word| word.substitutions.is_empty());
        is_simple
            && matches!(
                words[..],
                ["true" | ":" | "echo" | "printf" | "set", ..] | ["exit", "0"]
            )
    };
    let Some(last) = lexed
        .iter()
        .rposition(|pipeline| !always_succeeds(pipeline))
    else {
        return false;
    };
    let (Some(command), Some(_)) = (lexed[last].last(), lexed.get(last + 1)) else {
        return true;
    };
    let follows = script[command.span.end..].trim_start();
    !follows.starts_with("||") && !script.contains("set +e")
}

fn add_line(line: &str, depth: usize, found: &mut Vec<Vec<Invocation>>) {
    add_script(&lex::lex(line, Mode::Code).script, line, depth, found);
}

fn add_script(script: &Script, line: &str, depth: usize, found: &mut Vec<Vec<Invocation>>) {
    for commands in script {
        let mut pipeline = Vec::new();
        for command in commands {
            let substitutions = command.words.iter().flat_map(|word| &word.substitutions);
            for inner in command.group.iter().chain(substitutions) {
                add_script(inner, line, depth, found);
            }
            let Some(invocation) = Invocation::of(command, line) else {
                continue;
            };
            if let Some(inner) = invocation.script().filter(|_| depth < MAX_DEPTH) {
                add_line(inner, depth + 1, found);
            }
            pipeline.push(invocation);
        }
        if !pipeline.is_empty() {
            found.push(pipeline);
        }
    }
}

impl Invocation {
    fn of(command: &Command, line: &str) -> Option<Self> {
        let words: Vec<String> = command.words.iter().map(|word| word.text.clone()).collect();
        let (program, args) = walk::unwrapped(&words).split_first()?;
        let diverts_output = |redirect: &Redirect| match redirect {
            Redirect::Write(target) => {
                let before = line[..target.span.start].trim_end_matches([' ', '>', '&']);
                !target.text.starts_with('&') && !before.ends_with(" 2")
            }
            _ => false,
        };
        Some(Self {
            program: program_name(program).into_owned(),
            is_path: program.contains('/'),
            args: args.to_vec(),
            is_redirected: command.redirects.iter().any(diverts_output),
        })
    }

    /// The command line that a shell is given.
    fn script(&self) -> Option<&str> {
        let is_option = |word: &String| word.starts_with('-') && word.ends_with('c');
        let option = self.args.iter().position(is_option)?;
        let script = self.args.get(option + 1)?;
        is_shell(&self.program).then_some(script)
    }
}
