//! GitHub's API, as far as this tool uses it. The only user of octocrab, and blocking to its callers.

mod auth;
mod contents;
mod error;
mod issues;
mod pulls;
mod thread;
mod transport;

use std::str::FromStr;
use std::sync::Arc;

use anyhow::Result;
pub use error::Error;
pub use issues::{Comment, Issue};
pub use pulls::{NewPull, Pull};
use serde::Deserialize;
pub use thread::Thread;
use transport::Transport;

use crate::receipt::journal::{Class, Journal};
use crate::registry::policy::config;

/// GitHub takes 65,536 characters in a body. Counting bytes keeps under that in any script.
pub const MAX_BYTES: usize = 60_000;

#[derive(Clone)]
pub struct Client {
    transport: Arc<Transport>,
    pub repo: RepoName,
}

impl Client {
    /// Reads the credentials and addresses from the environment. It makes no request yet.
    pub fn connect(repo: RepoName, settings: &config::GitHub, journal: Journal) -> Result<Self> {
        Ok(Self {
            transport: Arc::new(Transport::from_environment(&repo, settings, journal)?),
            repo,
        })
    }

    /// The same connection, for another repository.
    pub fn on(&self, repo: RepoName) -> Self {
        Self {
            transport: self.transport.clone(),
            repo,
        }
    }

    pub fn journal(&self) -> &Journal {
        &self.transport.journal
    }

    /// The repository's page.
    pub fn web_address(&self) -> String {
        let server =
            auth::variable("GITHUB_SERVER_URL").unwrap_or_else(|| "https://github.com".to_owned());
        format!("{}/{}", server.trim_end_matches('/'), self.repo)
    }

    fn route(&self, rest: impl std::fmt::Display) -> String {
        format!("/repos/{}{rest}", self.repo)
    }
}

/// Notes any error in the journal. One that is not GitHub's would come again on the same input.
pub fn record_failure(journal: &Journal, error: &anyhow::Error) {
    let (class, code) = error
        .downcast_ref::<Error>()
        .map_or((Class::Deterministic, "error".to_owned()), |error| {
            (error.class(), error.code())
        });
    journal.fail(class, code, format!("{error:#}"));
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct User {
    pub login: String,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Label {
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RepoName(String);

impl RepoName {
    pub fn owner(&self) -> &str {
        self.0.split('/').next().unwrap_or_default()
    }

    pub fn is(&self, full_name: &str) -> bool {
        self.0.eq_ignore_ascii_case(full_name)
    }
}

impl FromStr for RepoName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_name = |name: &str| {
            !name.trim_matches('.').is_empty()
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        match text.split_once('/') {
            Some((owner, name)) if is_name(owner) && is_name(name) => Ok(Self(text.to_owned())),
            _ => Err("write the repository as OWNER/NAME".to_owned()),
        }
    }
}

impl std::fmt::Display for RepoName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// A branch, label or login as part of an address. Slashes stay, as the routes for refs expect.
fn escaped(name: &str) -> String {
    const KEPT: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'.')
        .remove(b'_');
    percent_encoding::utf8_percent_encode(name, KEPT).to_string()
}
