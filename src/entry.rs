//! One pitfall: its file, its typed fields, and minimal edits to it.
//!
//! An entry is kept as a tolerant YAML tree with byte spans, because `check` has to point into
//! files that are wrong in any way. [`Field`] and the accessors of [`Entry`] give that tree types.

pub mod confirmations;
pub mod edit;
mod field;
mod file;
pub mod frontmatter;
mod id;
mod output;
pub mod path;
pub mod reproduction;
pub mod requirement;
mod sandbox_run;
mod status;
pub mod withdrawal;
pub mod yaml;

pub use field::{Field, Holds};
pub use file::{Entry, Reference};
pub use id::EntryId;
pub use output::output_section;
pub use path::EntryPath;
pub use sandbox_run::{SandboxRun, Tool};
pub use status::Status;
