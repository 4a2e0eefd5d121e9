//! The state of the fake GitHub: a real Git repository, issues, pull requests and comments.

mod commits;
mod issues;
mod pulls;
mod state;

pub use commits::{Edit, author};
pub use state::{BOT, FORK, Hub, Issue, Pull, REPO, Status, is_app};
