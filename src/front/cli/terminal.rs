//! Asking the person at the terminal, and opening their editor.
//!
//! What they paste must be read to its end, or their shell would run the rest. Not every terminal
//! marks a paste, so none is asked to: a pasted line break is told from a typed one by its speed.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use dialoguer::console::{Key, Term};
use dialoguer::{Confirm, Input};

use crate::text::{self, invisible, terminal};

/// The terminal's input, by a name that holds when standard input is a pipe.
const KEYBOARD: &str = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };
/// The keys of a paste follow each other faster than this, and a person's do not.
const TYPING_PAUSE: Duration = Duration::from_millis(60);
const CTRL_D: char = '\u{4}';
const NO_ANSWER: &str = "cannot read an answer from the terminal";

/// The command line of the editor that the person has chosen, if they have.
pub(super) fn chosen_editor() -> Option<String> {
    let mut named = ["VISUAL", "EDITOR"].into_iter().flat_map(std::env::var);
    named.find(|editor| !editor.trim().is_empty())
}

/// A terminal with a person at it.
pub(super) struct Terminal {
    screen: Term,
    /// Where their keys come from, if not from standard input.
    keyboard: Option<File>,
}

impl Terminal {
    /// `None` if nobody would see a question, or could answer it.
    pub(super) fn open() -> Option<Self> {
        let screen = Term::stderr();
        if !screen.is_term() {
            return None;
        }
        let keyboard = if io::stdin().is_terminal() {
            None
        } else {
            Some(File::options().read(true).write(true).open(KEYBOARD).ok()?)
        };
        Some(Self { screen, keyboard })
    }

    /// Asks for one line. Enter alone takes the `proposal`, which may be empty.
    pub(super) fn line(&self, question: &str, proposal: &str) -> Result<String> {
        let prompt = match proposal {
            "" => question.to_owned(),
            _ => format!("{question} [{proposal}]"),
        };
        let input = Input::<String>::new()
            .with_prompt(text::harmless(&prompt))
            .default(proposal.to_owned())
            .show_default(false)
            .report(false);
        let answer = input.interact_text_on(&self.screen).context(NO_ANSWER)?;
        self.discard_unread();
        let answer = answer.trim();
        self.screen
            .write_line(&text::harmless(&format!("{question}: {answer}")))?;
        Ok(answer.to_owned())
    }

    /// Asks for any number of lines, typed or pasted, up to a typed empty line or Ctrl-D.
    pub(super) fn lines(&self, question: &str) -> Result<String> {
        self.screen
            .write_line(&format!("\n{question} Press Enter twice when done."))?;
        let mut answer = String::new();
        loop {
            let waiting_since = Instant::now();
            let key = self.screen.read_key().context(NO_ANSWER)?;
            let is_typed = waiting_since.elapsed() >= TYPING_PAUSE;
            match key {
                Key::Enter if is_typed && answer.ends_with('\n') => break,
                Key::Char(CTRL_D) => break self.screen.write_line("")?,
                key => self.press(key, &mut answer)?,
            }
        }
        self.discard_unread();
        let visible = invisible::strip(&terminal::strip_escapes(&answer));
        Ok(visible.trim_start_matches('\n').trim_end().to_owned())
    }

    /// Does to an answer, and to the screen, what a key asks for.
    fn press(&self, key: Key, answer: &mut String) -> io::Result<()> {
        let typed = match key {
            Key::Enter => '\n',
            Key::Tab => '\t',
            Key::Char(typed) if !typed.is_control() => typed,
            Key::Backspace if !answer.is_empty() && !answer.ends_with('\n') => {
                answer.pop();
                return self.screen.clear_chars(1);
            }
            // The rest of a pasted colour code follows as letters, and goes along with its start.
            Key::UnknownEscSeq(start) => {
                answer.push('\x1b');
                answer.extend(start);
                return Ok(());
            }
            _ => return Ok(()),
        };
        answer.push(typed);
        self.screen.write_str(&typed.to_string())
    }

    /// Asks for a yes or a no.
    pub(super) fn confirm(&self, question: &str, usual_answer: bool) -> Result<bool> {
        let confirm = Confirm::new()
            .with_prompt(text::harmless(question))
            .default(usual_answer)
            .wait_for_newline(true);
        let answer = confirm.interact_on(&self.screen).context(NO_ANSWER)?;
        self.discard_unread();
        Ok(answer)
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

    /// Drops what came after an answer, as the rest of a paste does where one line was asked for.
    fn discard_unread(&self) {
        #[cfg(unix)]
        let _ = rustix::termios::tcflush(io::stderr(), rustix::termios::QueueSelector::IFlush);
    }
}
