//! What the MCP server is started with.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use crate::github::RegistryName;
use crate::sources::Reach;

/// Where the server reads entries from, and where it may propose changes.
pub struct Settings {
    /// The registry's folder, or the current one if there is no registry.
    pub root: PathBuf,
    /// The registries on this machine to read, unless only a site is.
    pub reach: Option<Reach>,
    /// A published site to read after them.
    pub url: Option<Url>,
    /// How long a site's copy is used before it is fetched again.
    pub cache_time: Duration,
    /// Where pull requests go. Without one, changes go to local branches.
    pub repo: Option<RegistryName>,
    pub allow_writes: bool,
}
