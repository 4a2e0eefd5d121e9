//! One version of a repository's files, and the difference between two.
//!
//! A [`Snapshot`] is the same thing whether it came from a folder, a Git tree, GitHub or a
//! published site. So whatever judges one, or a change between two, gives one answer everywhere.

mod diff;
mod file;
mod folder;
pub mod layout;
mod prefix;
pub mod published;
mod stamp;
mod tree;

pub use diff::{Diff, FileDiff};
pub use file::{File, Mode, TreeItem};
pub use prefix::{Child, Division, Prefix};
pub use stamp::Stamp;
pub use tree::Snapshot;
