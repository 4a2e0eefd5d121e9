//! `pitfall hook`.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

use anyhow::Result;

use super::context::Context;
use super::exit::Exit;
use super::input::read_named;
use crate::base::{encoding, limits};
use crate::front::hook;

/// Give an agent the fix for a command that failed; its host runs this
#[derive(clap::Args)]
#[command(after_help = "\
It reads an event of Claude Code, Codex, Copilot CLI, Cursor or Gemini CLI on standard input, and always exits 0.

Example:
  pitfall install claude-code")]
pub struct Args {
    /// A host would take the exit code for a wrong argument as an order to block.
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    ignored: Vec<OsString>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Exit {
        if std::io::stdin().is_terminal() {
            context
                .console
                .note("An agent's host runs this command; `pitfall install HOST` sets that up.");
            return Exit::Done;
        }
        // Whatever goes wrong here must not get in the agent's way.
        let _ = std::panic::catch_unwind(|| answer(context));
        Exit::Done
    }
}

fn answer(context: &Context) -> Result<()> {
    let bytes = read_named(Path::new("-"), limits::QUERY)?.unwrap_or_default();
    let payload = encoding::decode_document(bytes).text;
    match hook::reply(&payload, context.root.as_deref())? {
        Some(reply) => context.console.verbatim(&format!("{reply}\n")),
        None => Ok(()),
    }
}
