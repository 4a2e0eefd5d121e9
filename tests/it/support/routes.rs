//! The fake GitHub's REST and GraphQL routes, with the real one's refusals.
//!
//! A function that answers a request gives `None` for a 404.

mod compare;
mod dispatch;
mod exchange;
mod git;
mod issues;
mod merge;
mod pulls;
mod settings;

pub use dispatch::answer;
pub use exchange::{Reply, Request};
