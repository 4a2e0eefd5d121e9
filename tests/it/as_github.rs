//! The ways of the real GitHub that are easy to miss. The fake has each, as GitHub's documentation
//! or its users report it.

mod merges;
mod renames;
mod scene;
mod statuses;
mod tokens;
