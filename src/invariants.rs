//! What must hold for any input. Each function panics if it does not.
//!
//! The property tests call these, and so does the target of the same name in `fuzz/targets`.

mod entries;
mod errors;
mod fixture;
#[cfg(test)]
mod properties;
mod reports;
mod scanners;

pub use entries::entry;
pub use errors::matcher;
pub use reports::{issue, report};
pub use scanners::{commands, config, search_terms, shell};
