//! The handle on which every call to GitHub is a method.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::names::{Login, RepoName};
use super::registry_name::RegistryName;
use super::transport::Transport;
use crate::finding::render::github::file_url;
use crate::receipt::journal::Journal;
use crate::registry::policy::config;
use crate::snapshot::Prefix;

/// A client for one repository. Its clones share a connection, a token and a journal.
#[derive(Clone)]
pub struct Client {
    pub repo: RepoName,
    /// Where the registry is in it. The paths that the client takes and gives start there.
    pub prefix: Prefix,
    /// Whether the repository is the token's fork of the registry's.
    pub(super) is_fork: bool,
    pub(super) transport: Arc<Transport>,
    /// The account that the token acts as, once it has been asked for.
    pub(super) login: Arc<OnceLock<Login>>,
    journal: Journal,
}

impl Client {
    /// Reads the credentials and addresses from the environment. It makes no request yet.
    pub fn connect(
        name: RegistryName,
        settings: &config::GitHub,
        journal: Journal,
    ) -> Result<Self> {
        let RegistryName { repo, prefix } = name;
        Ok(Self {
            transport: Arc::new(Transport::from_environment(&repo, settings)?),
            repo,
            prefix,
            is_fork: false,
            login: Arc::default(),
            journal,
        })
    }

    /// A client for a fork of the repository, on the same connection.
    pub fn on_fork(&self, repo: RepoName) -> Self {
        Self {
            repo,
            is_fork: true,
            ..self.clone()
        }
    }

    /// The journal in which every write is recorded.
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// How many requests this client and its clones have sent, retries included.
    pub fn requests_sent(&self) -> usize {
        self.transport.meter().sent()
    }

    /// How many redirects this client and its clones have followed. One means that a repository
    /// may have a new name.
    pub fn redirects_followed(&self) -> usize {
        self.transport.redirects_followed()
    }

    /// Does a piece of work in which any request after the first `max_requests` fails unsent.
    pub fn within<T>(&self, max_requests: usize, work: impl FnOnce() -> T) -> T {
        self.transport.meter().within(max_requests, work)
    }

    /// The address under which the registry's files are shown at a commit or a branch.
    pub fn files_url(&self, revision: impl Display) -> String {
        let top = format!("{}/blob/{revision}", self.repo.web_address());
        if self.prefix.is_top() {
            top
        } else {
            file_url(&top, self.prefix.folder())
        }
    }

    /// A REST route under the repository's own.
    pub(super) fn route(&self, rest: impl Display) -> String {
        format!("/repos/{}{rest}", self.repo)
    }
}
