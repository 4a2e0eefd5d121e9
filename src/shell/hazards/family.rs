//! What a family of hazards must declare.

use crate::shell::event::Event;
use crate::shell::report::Reporter;
use crate::shell::state::State;

/// A group of related hazards.
pub struct Family {
    /// Reports the hazards in an event, given the state before it.
    pub inspect: fn(Event, &State, &mut Reporter),
    /// The programs that begin or feed these hazards. In a sentence, a command is noticed only if
    /// it starts with one of these or with an interpreter. Leave out names such as `format` that
    /// are more often English.
    pub prose_starters: &'static [&'static str],
    /// As `prose_starters`, for programs that are known by how their names begin.
    pub prose_prefixes: &'static [&'static str],
}
