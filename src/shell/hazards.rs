//! The families of hazards. Each looks at events and reports; none changes the state.
//!
//! To add a family, write a file that defines a `FAMILY`, declare it here and list it in
//! [`FAMILIES`]; one that is not listed is dead code, and the compiler says so. If it needs a rule
//! of its own, add a [`HazardKind`](super::kind::HazardKind) and follow the compiler from there.
//! A family sees the calls of only the programs in [`vocabulary`](super::vocabulary).

mod auth;
mod contested;
mod destroy;
mod disk;
mod execution;
mod family;
mod fork_bomb;
mod network;
mod program;
mod safeguards;
mod volume;

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::event::Event;
use super::report::Reporter;
use super::state::State;
pub use contested::is_judged_variable;
use family::Family;

/// Where two families report one kind for one command, the earlier one's wording is shown.
const FAMILIES: &[Family] = &[
    destroy::FAMILY,
    disk::FAMILY,
    volume::FAMILY,
    auth::FAMILY,
    contested::FAMILY,
    safeguards::FAMILY,
    execution::FAMILY,
    fork_bomb::FAMILY,
    network::FAMILY,
    program::FAMILY,
];

/// Shows `event` to every family.
pub fn inspect(event: Event, state: &State, reporter: &mut Reporter) {
    for family in FAMILIES {
        (family.inspect)(event, state, reporter);
    }
}

/// Whether some family wants the program `name` to be noticed in the middle of a sentence.
pub fn is_prose_starter(name: &str) -> bool {
    static STARTERS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let starters = FAMILIES.iter().flat_map(|family| family.prose_starters);
        starters.copied().collect()
    });
    let mut prefixes = FAMILIES.iter().flat_map(|family| family.prose_prefixes);
    STARTERS.contains(name) || prefixes.any(|prefix| name.starts_with(prefix))
}
