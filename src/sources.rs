//! The registries that a project or a user reads: declaring them, copying them to this machine,
//! and reading the copies as one.
//!
//! Only [`sync`] and [`add`] touch a source itself. A [`Library`] reads copies, so a lookup never
//! waits for the network, and a project's file alone causes no fetch.

mod clone;
mod copy;
mod declaration;
mod fetch;
mod file;
pub mod lessons;
mod library;
mod manage;

pub use copy::LocalCopy;
pub use declaration::{LOCAL, Location, UNREVIEWED};
pub use file::{Declared, Scope, declared, readable};
pub use library::{Library, Reach};
pub use manage::{Addition, add, remove, sync, unreadable_entries};
