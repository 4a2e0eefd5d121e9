//! Standard output and standard error. Everything passes through here, so nothing unescaped reaches a terminal or a log.

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::finding::render::json::versioned;
use crate::text;
use crate::text::invisible;

/// The process's output streams.
#[derive(Clone, Copy)]
pub struct Console {
    pub colour: bool,
    /// Whether a runner of GitHub Actions reads the output, and would act on commands in it.
    pub in_workflow: bool,
}

impl Console {
    pub fn new(choice: clap::ColorChoice) -> Self {
        let colour = match choice {
            clap::ColorChoice::Auto => {
                anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
            }
            choice => choice == clap::ColorChoice::Always,
        };
        Self {
            colour,
            in_workflow: std::env::var_os("GITHUB_ACTIONS").is_some(),
        }
    }

    /// Prints a result that may hold other people's text.
    pub fn print(self, text: &str) -> Result<()> {
        self.styled(&text::harmless(text))
    }

    /// Prints a result whose renderer has made it harmless, and may have coloured it.
    pub fn styled(self, text: &str) -> Result<()> {
        if self.in_workflow {
            self.verbatim(&text::without_workflow_commands(text))
        } else {
            self.verbatim(text)
        }
    }

    /// Prints text as it is. A reader that has gone, as `head` does, is no failure.
    pub fn verbatim(self, text: &str) -> Result<()> {
        let mut stdout = anstream::AutoStream::always(std::io::stdout().lock());
        match stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
        {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => other.context("cannot write the result"),
        }
    }

    /// Prints an object as JSON, under the current `schema_version`.
    pub fn json(self, result: impl Serialize) -> Result<()> {
        self.document(&versioned(result))
    }

    /// Prints any JSON. What could act on a terminal or a runner is written as escapes, which
    /// leaves the value the same.
    pub fn document(self, document: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string_pretty(document)?.replace("##[", "#\\u0023[");
        let mut escaped = String::with_capacity(json.len() + 1);
        let mut copied = 0;
        for span in invisible::find(&json) {
            escaped += &json[copied..span.start];
            copied = span.end;
            for unit in json[span].encode_utf16() {
                escaped += &format!("\\u{unit:04x}");
            }
        }
        escaped += &json[copied..];
        escaped.push('\n');
        self.verbatim(&escaped)
    }

    /// Prints a workflow command on standard error, which a runner reads as it does the output.
    pub fn command_to_runner(self, line: &str) {
        let _ = std::io::stderr().write_all(line.as_bytes());
    }

    /// Prints a line of progress, a log line or an error, on standard error.
    pub fn note(self, line: &str) {
        let line = text::harmless(line);
        let line = if self.in_workflow {
            text::without_workflow_commands(&line)
        } else {
            line
        };
        // One write, so that lines from several threads do not mix.
        let _ = std::io::stderr().write_all((line + "\n").as_bytes());
    }
}
