//! What well-known programs do with text: what they read, write, send, run and print.
//!
//! A model applies its plain effects to the machine. Code that it would run is handed back as
//! [`Step`]s for the walk to follow. Nothing here decides what is dangerous.

mod batch;
mod filters;
mod http;
mod interpreters;
mod network;
mod outcome;
mod utilities;

pub use batch::fill_template;
pub use outcome::{Outcome, Step};

use super::call::Call;
use super::machine::Machine;
use super::vocabulary;

/// Applies the effects of `call`, and says what it runs and prints.
pub fn model<'a>(machine: &mut Machine, call: &Call<'a>) -> Outcome<'a> {
    if let Some(outcome) = interpreters::model(machine, call) {
        return outcome;
    }
    if vocabulary::is_known(call.name)
        && let Some(outcome) = network::model(machine, call)
    {
        return outcome;
    }
    utilities::model(machine, call)
}
