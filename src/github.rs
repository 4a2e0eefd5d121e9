//! A blocking client for the parts of GitHub's API that this tool uses.
//!
//! A call on [`Client`] passes through three layers:
//!
//! - `write` records each change in the journal, and never resends one blindly.
//! - `transport` signs requests in, paces them, and waits out rate limits and outages.
//! - `connection` makes one exchange, through octocrab, and `response` classifies a failed one.
//!
//! The calls themselves are grouped by subject, each beside the types that it sends and receives.

mod auth;
mod branches;
mod client;
mod comments;
mod commits;
mod connection;
mod environment;
mod error;
mod graphql;
mod issues;
mod merge;
mod meter;
mod names;
mod pulls;
mod redirects;
mod registry_name;
mod repository;
mod request;
mod response;
pub mod settings;

mod transport;
mod trees;
mod users;
mod write;

pub use client::Client;
pub use comments::{Comment, Reaction};
pub use commits::{Commit, CommitState, CommitStatus, Comparison, NewCommit, STATUS_CONTEXT};
pub use error::{Error, record_failure};
pub use issues::{Issue, IssueState};
pub use merge::{Merge, MergeOutcome};
pub use names::{CommentId, IssueNumber, Login, RepoName};
pub use pulls::{NewPull, OpenedPull, Pull, PullState};
pub use registry_name::RegistryName;

pub use trees::FileEdit;

/// The most bytes that we put in the body of an issue, a pull request or a comment.
///
/// GitHub takes 65,536 characters. Counting bytes keeps under that in any script.
pub const MAX_BODY_BYTES: usize = 60_000;
