//! The local Git repository, through libgit2.
//!
//! Nothing here touches the network, HEAD, the index or the work tree.

mod branch;
mod change;
mod drafts;
mod layouts;
mod locate;
mod patch;
mod repository;
mod snapshot;
mod sparse;

pub use change::{change_since, files_changed_since, files_in_progress};
pub use locate::{find_registry, holds_registry};
pub use patch::patch;
pub use repository::Git;
pub use sparse::{load_policy, load_registry, load_snapshot, refuse_left_out};
