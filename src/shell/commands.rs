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
    /// Whether its standard output goes to a file.
    pub is_redirected: bool,
}

/// Each pipeline of a command line, also those in brackets, substitutions and `sh -c`.
pub fn pipelines(line: &str) -> Vec<Vec<Invocation>> {
    let mut found = Vec::new();
    add_line(&taint::neutralise(line), 0, &mut found);
    found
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
