//! Plain downloads that the user asked for, and the folder outside any registry where they are kept.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use ureq::tls::{RootCerts, TlsConfig};

/// Trusts the system's certificates, and follows the usual proxy variables.
pub fn agent(timeout: Duration) -> ureq::Agent {
    #[allow(
        deprecated,
        reason = "octocrab already builds ring, and the alternative needs CMake"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider)
        .build();
    let config = ureq::Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("pitfall/", env!("CARGO_PKG_VERSION")));
    config
        .timeout_connect(Some(Duration::from_secs(10)))
        .timeout_global(Some(timeout))
        .build()
        .into()
}

/// Anything in it can be deleted.
pub fn cache_folder(name: &str) -> Result<PathBuf> {
    let variable = |name: &str| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let general = || {
        variable("XDG_CACHE_HOME")
            .or_else(|| variable("LOCALAPPDATA"))
            .or_else(|| Some(std::env::home_dir()?.join(".cache")))
    };
    let root = variable("PITFALL_CACHE")
        .or_else(|| Some(general()?.join("pitfall")))
        .context("there is no home folder; set PITFALL_CACHE")?;
    let folder = root.join(name);
    std::fs::create_dir_all(&folder).with_context(|| {
        format!(
            "cannot make {}; set PITFALL_CACHE to a folder that can be written",
            folder.display()
        )
    })?;
    Ok(folder)
}
