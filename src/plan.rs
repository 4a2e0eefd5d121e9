//! Every change is a plan first: its file, its branch and its wording, made with no I/O.
//!
//! A report, a command and an MCP call each become a [`Plan`], which has passed the same check as
//! a contributor's pull request. It is then printed, committed or published.

pub mod branch;
mod category;

mod danger;
pub mod draft;
mod files;
pub mod lifecycle;
pub mod marker;
mod new_entry;
mod new_file;
mod proposal;
pub mod renaming;
mod submission;
mod suggestion;
mod twin;

pub use files::{FileChange, change, require_passing, snapshot_with};
pub use new_entry::NewEntry;
pub use new_file::NewFile;
pub use proposal::Plan;
pub use submission::Submission;
pub use suggestion::Suggestion;
