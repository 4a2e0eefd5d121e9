//! The repository as a whole: its settings, its forks and its events.

use http::Method;
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::error::Error;
use super::request::Request;

/// A repository, as the token sees it.
#[derive(Deserialize)]
pub struct Repository {
    pub default_branch: String,
    pub full_name: String,
    /// What the token's user may do. An App's token and a workflow's have no user, so for them all
    /// is false, even `pull`, whatever they may do.
    permissions: Option<Permissions>,
}

#[derive(Deserialize)]
struct Permissions {
    pull: bool,
    push: bool,
}

#[derive(Serialize)]
struct NewFork {
    default_branch_only: bool,
}

#[derive(Serialize)]
struct Dispatch<'a> {
    event_type: &'a str,
}

impl Repository {
    /// Whether the token is that of a person who may read here, but not push.
    pub fn is_read_only(&self) -> bool {
        matches!(
            self.permissions,
            Some(Permissions {
                pull: true,
                push: false
            })
        )
    }
}

impl Client {
    /// Reads the repository's settings.
    pub fn repository(&self) -> Result<Repository, Error> {
        self.transport
            .get(&format!("read {}", self.repo), self.route(""))
    }

    /// The token's own fork, which GitHub starts to make if there is none.
    pub fn fork(&self) -> Result<Repository, Error> {
        let request = Request::new("fork the repository", Method::POST, self.route("/forks"));
        self.submit(&request.json(NewFork {
            default_branch_only: true,
        }))
    }

    /// Announces a merge with a `repository_dispatch` event, which is the one kind that starts
    /// workflows even when a workflow's own token sends it.
    pub fn dispatch(&self, event_type: &str) -> Result<(), Error> {
        let request = Request::new(
            "announce the merge",
            Method::POST,
            self.route("/dispatches"),
        );
        self.apply(&request.json(Dispatch { event_type }))
    }
}
