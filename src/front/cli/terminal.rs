//! Asking the person at the terminal, and opening their editor.

mod paragraphs;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{Behavior, Cmd, Config, Editor, Helper, KeyEvent};

use self::paragraphs::Paragraphs;
use crate::base::refusal::refuse;
use crate::front::cli::console::Console;
use crate::text::{self, invisible, terminal};

/// The terminal's input, by a name that holds when standard input is a pipe.
const KEYBOARD: &str = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };
const CANCELLED: &str = "stopped, as you asked";
const NO_ANSWER: &str = "cannot read an answer from the terminal";

/// The command line of the editor that the person has chosen, if they have.
pub(super) fn chosen_editor() -> Option<String> {
    let mut named = ["VISUAL", "EDITOR"].into_iter().flat_map(std::env::var);
    named.find(|editor| !editor.trim().is_empty())
}

/// A terminal with a person at it.
pub(super) struct Terminal {
    console: Console,
    /// Where their keys come from, if not from standard input.
    keyboard: Option<File>,
}

impl Terminal {
    /// `None` if nobody would see a question, or could answer it.
    pub(super) fn open(console: Console) -> Option<Self> {
        if !io::stderr().is_terminal() {
            return None;
        }
        let keyboard = if io::stdin().is_terminal() {
            None
        } else {
            Some(File::options().read(true).write(true).open(KEYBOARD).ok()?)
        };
        Some(Self { console, keyboard })
    }

    /// Asks for one line. Enter alone takes the `proposal`, which may be empty.
    pub(super) fn line(&self, question: &str, proposal: &str) -> Result<String> {
        let prompt = match proposal {
            "" => format!("{question}: "),
            _ => format!("{question} [{proposal}]: "),
        };
        let Some(answer) = read(&mut editor::<()>()?, &text::harmless(&prompt))? else {
            refuse!("{CANCELLED}");
        };
        let first_line = answer.lines().next().unwrap_or_default().trim();
        Ok(if first_line.is_empty() {
            proposal
        } else {
            first_line
        }
        .to_owned())
    }

    /// Asks for any number of lines, typed or pasted, up to a typed empty line or Ctrl-D.
    pub(super) fn lines(&self, question: &str) -> Result<String> {
        self.console.note("");
        self.console
            .note(&format!("{question} Press Enter twice when done."));
        let mut editor = editor()?;
        editor.set_helper(Some(Paragraphs::default()));
        editor.bind_sequence(KeyEvent::ctrl('D'), Cmd::AcceptLine);
        editor.bind_sequence(KeyEvent::from('\t'), Cmd::Insert(1, "\t".to_owned()));
        let answer = read(&mut editor, "")?;
        let answer = answer.or_else(|| editor.helper().map(Paragraphs::so_far));
        let visible = invisible::strip(&terminal::strip_escapes(&answer.unwrap_or_default()));
        Ok(visible.trim_start_matches('\n').trim_end().to_owned())
    }

    /// Asks for a yes or a no.
    pub(super) fn confirm(&self, question: &str, usual_answer: bool) -> Result<bool> {
        let choices = if usual_answer { "[Y/n]" } else { "[y/N]" };
        loop {
            let answer = self.line(&format!("{question} {choices}"), "")?;
            match answer.to_lowercase().as_str() {
                "" => return Ok(usual_answer),
                "y" | "yes" => return Ok(true),
                "n" | "no" => return Ok(false),
                _ => {}
            }
        }
    }

    /// Opens a file with an editor's command line, such as `code --wait`, and waits for it.
    pub(super) fn edit(&self, editor: &str, file: &Path) -> Result<()> {
        let words = shell_words::split(editor)?;
        let (program, arguments) = words.split_first().context("it names no program")?;
        let mut command = Command::new(program);
        command.args(arguments).arg(file).stdout(io::stderr());
        if let Some(keyboard) = &self.keyboard {
            command.stdin(keyboard.try_clone()?);
        }
        let status = command.status()?;
        ensure!(status.success(), "it ended with {status}");
        Ok(())
    }
}

fn editor<H: Helper>() -> Result<Editor<H, MemHistory>> {
    let config = Config::builder().behavior(Behavior::PreferTerm).build();
    Editor::with_history(config, MemHistory::new()).context(NO_ANSWER)
}

/// One answer, or `None` at the end of the input.
fn read<H: Helper>(editor: &mut Editor<H, MemHistory>, prompt: &str) -> Result<Option<String>> {
    let answer = editor.readline(prompt);
    // The person's shell would run whatever is left of a paste.
    #[cfg(unix)]
    let _ = rustix::termios::tcflush(io::stderr(), rustix::termios::QueueSelector::IFlush);
    match answer {
        Ok(answer) => Ok(Some(answer)),
        Err(ReadlineError::Eof) => Ok(None),
        Err(ReadlineError::Interrupted) => refuse!("{CANCELLED}"),
        Err(error) => Err(error).context(NO_ANSWER),
    }
}
