//! Following a passage as a shell would: command by command, passing text through pipes, variables
//! and files, and into the code that commands run.
//!
//! [`script`] and [`calls`] are the two halves of the [`Walker`]'s recursion: a script makes calls,
//! and a call may run a script. The other files answer its questions about one word or command.

mod calls;
mod expand;
mod powershell;
mod prose;
mod redirect;
mod script;
mod walker;
mod wrappers;

use super::lex::Mode;
use super::machine::Machine;
use super::report::Hazard;
use super::state::State;
pub use prose::{may_hold_command, starts_command};
use walker::Walker;
pub use wrappers::unwrapped;

/// Follows one passage, first as shell and then as other languages, and returns its hazards.
pub fn passage(state: &mut State, text: &str, mode: Mode) -> Vec<Hazard> {
    let mut walker = Walker::new(Machine::new(state, text));
    walker.text(text, mode, "");
    walker.foreign_lines(text);
    walker.machine.finish()
}
