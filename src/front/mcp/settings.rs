//! What the MCP server is started with.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use crate::github::RegistryName;

/// Where the server reads entries from, and where it may propose changes.
pub struct Settings {
    pub root: PathBuf,
    /// A published site to read instead of the checkout.
    pub url: Option<Url>,
    /// How long a site's copy is used before it is fetched again.
    pub cache_time: Duration,
    /// Where pull requests go. Without one, changes go to local branches.
    pub repo: Option<RegistryName>,
    pub allow_writes: bool,
}
