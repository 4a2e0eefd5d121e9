//! The one HTTP client, so that proxies, certificates and timeouts work alike for every request.
//!
//! It trusts the system's certificates, and reads `ALL_PROXY`, `HTTPS_PROXY`, `HTTP_PROXY` and
//! `NO_PROXY`.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use http::Uri;
use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Timeout};

/// How many redirects one request may follow.
pub const MAX_REDIRECTS: u8 = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A client for downloads. It follows redirects, and treats a status of 400 or more as an error.
pub fn agent(timeout: Duration) -> Agent {
    config(timeout)
        .max_redirects(MAX_REDIRECTS.into())
        .build()
        .into()
}

/// A client for an API that takes credentials. It hands back every answer, redirects included, so
/// that the caller can read a refusal and decide where its credentials may go.
pub fn api_agent(timeout: Duration) -> Agent {
    config(timeout)
        .max_redirects(0)
        .http_status_as_error(false)
        .build()
        .into()
}

fn config(timeout: Duration) -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "the alternative to ring needs CMake to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider)
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("pitfall/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(timeout))
}

/// A request that failed, worded with the server, any proxy on the way, and the cause.
///
/// It names only hosts and ports, because the rest of an address can hold a password.
#[derive(Debug)]
pub struct Failure {
    server: String,
    proxy: Option<String>,
    timeout: Duration,
    cause: ureq::Error,
}

impl Failure {
    /// Describes the error that `agent` gave for a request to `address`.
    pub fn new(agent: &Agent, address: &Uri, cause: ureq::Error) -> Self {
        let config = agent.config();
        let proxy = config.proxy().filter(|proxy| !proxy.is_no_proxy(address));
        Self {
            server: origin(address),
            proxy: proxy.map(|proxy| format!("{}:{}", proxy.host(), proxy.port())),
            timeout: config.timeouts().global.unwrap_or_default(),
            cause,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let server = match &self.proxy {
            Some(proxy) => format!("{} (through the proxy {proxy})", self.server),
            None => self.server.clone(),
        };
        let cause = match &self.cause {
            ureq::Error::StatusCode(status) => return write!(f, "{server} answered {status}"),
            ureq::Error::Timeout(Timeout::Connect) => {
                format!("it timed out after {} s", CONNECT_TIMEOUT.as_secs())
            }
            ureq::Error::Timeout(_) => {
                let seconds = self.timeout.as_secs();
                return write!(f, "{server} did not answer within {seconds} s");
            }
            ureq::Error::ConnectProxyFailed(reason) => reason.clone(),
            ureq::Error::Rustls(error) => format!("TLS: {error}"),
            ureq::Error::Io(error) if is_tls(error) => format!("TLS: {error}"),
            // The system's own words tell a failed DNS lookup from a refused or reset connection.
            ureq::Error::Io(error) => error.to_string(),
            other => other.to_string(),
        };
        write!(f, "the connection to {server} failed: {cause}")
    }
}

impl std::error::Error for Failure {}

/// Whether this is a failed handshake, which rustls reports as an I/O error.
fn is_tls(error: &io::Error) -> bool {
    error
        .get_ref()
        .is_some_and(|inner| inner.is::<rustls::Error>())
}

/// The scheme, host and port of an address.
fn origin(address: &Uri) -> String {
    let scheme = address.scheme_str().unwrap_or("http");
    let host = address.host().unwrap_or_default();
    match address.port() {
        Some(port) => format!("{scheme}://{host}:{port}"),
        None => format!("{scheme}://{host}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_keeps_the_system_s_words_and_drops_the_password() {
        let agent: Agent = Agent::config_builder().proxy(None).build().into();
        let address = Uri::from_static("https://user:secret@example.com:8443/path?key=secret");
        let cause = io::Error::other("failed to lookup address information");
        assert_eq!(
            Failure::new(&agent, &address, cause.into()).to_string(),
            "the connection to https://example.com:8443 failed: failed to lookup address information"
        );
    }
}
