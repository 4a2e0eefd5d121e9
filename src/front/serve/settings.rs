//! What the endpoint is started with.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use subtle::{Choice, ConstantTimeEq};
use url::Url;

use crate::base::digest;
use crate::github::RegistryName;

const TOKENS_VARIABLE: &str = "PITFALL_SERVE_TOKENS";

/// Where the endpoint listens, stores and publishes.
pub struct Settings {
    pub root: PathBuf,
    pub listen: SocketAddr,
    pub spool: PathBuf,
    pub max_spool_bytes: i64,
    /// Where pull requests go. Without one, drafts go to local branches.
    pub repo: Option<RegistryName>,
    /// The folder for a receipt of each attempt to publish.
    pub receipts: Option<PathBuf>,
    /// The address that senders use.
    pub public_url: Option<Url>,
    /// Whether `X-Forwarded-For` names the client.
    pub trust_proxy: bool,
    pub max_connections: usize,
    /// How often to look for newly merged entries, or for fewer open drafts.
    pub refresh: Duration,
    pub tokens: Tokens,
}

/// The bearer tokens that may submit, as digests. With none, anybody may.
pub struct Tokens(Vec<[u8; 32]>);

impl Tokens {
    /// Reads the list in `PITFALL_SERVE_TOKENS`.
    pub fn from_environment() -> Result<Self> {
        let Some(list) = std::env::var_os(TOKENS_VARIABLE) else {
            return Ok(Self(Vec::new()));
        };
        let list = list.to_string_lossy();
        let tokens = list
            .split(',')
            .map(str::trim)
            .filter(|token| !token.is_empty());
        let digests: Vec<[u8; 32]> = tokens.map(digest::bytes).collect();
        // That is more likely a secret that failed to load than a wish to let everybody in.
        ensure!(
            !digests.is_empty(),
            "{TOKENS_VARIABLE} is set but empty; list the tokens, or unset it"
        );
        Ok(Self(digests))
    }

    /// Whether a sender needs a token.
    pub(super) fn are_required(&self) -> bool {
        !self.0.is_empty()
    }

    /// Whether this is one of the tokens. Digests have one length, and every one is compared, so
    /// the time taken says nothing.
    pub(super) fn contain(&self, token: &str) -> bool {
        let given = digest::bytes(token);
        let mut is_found = Choice::from(0);
        for known in &self.0 {
            is_found |= known.ct_eq(&given);
        }
        is_found.into()
    }
}
