//! A snapshot read as a registry: its entries, how they supersede each other, and its policy.

mod chains;
mod entries;
mod lookup;
mod origin;
pub mod policy;
pub mod standing;
mod strays;
pub mod version;

pub use chains::End;
pub use entries::{EntryIndex, EntryRef, Registry};
pub use origin::{Caveat, Origin};
