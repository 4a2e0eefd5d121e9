//! The environment variables that say where GitHub is.

use anyhow::{Result, bail};
use url::Url;

/// A variable's value without surrounding space. An empty one counts as unset, because that is how
/// a workflow passes a secret that does not exist.
pub(super) fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    match value.trim() {
        "" => None,
        value => Some(value.to_owned()),
    }
}

/// The address of GitHub's web pages, without a final slash.
pub(super) fn web_server() -> String {
    match variable("GITHUB_SERVER_URL") {
        Some(server) => server.trim_end_matches('/').to_owned(),
        None => "https://github.com".to_owned(),
    }
}

/// The addresses of GitHub's two APIs.
pub(super) struct Endpoints {
    pub rest: Url,
    pub graphql: Url,
}

impl Endpoints {
    /// Reads `GITHUB_API_URL` and `GITHUB_GRAPHQL_URL`.
    pub(super) fn from_environment() -> Result<Self> {
        let rest = address("GITHUB_API_URL", "https://api.github.com")?;
        // GitHub Enterprise has REST at `/api/v3` and GraphQL at `/api/graphql`.
        let base = rest.as_str().trim_end_matches('/');
        let base = base.strip_suffix("/v3").unwrap_or(base);
        let graphql = address("GITHUB_GRAPHQL_URL", &format!("{base}/graphql"))?;
        Ok(Self { rest, graphql })
    }
}

fn address(name: &str, default: &str) -> Result<Url> {
    let chosen = variable(name);
    match Url::parse(chosen.as_deref().unwrap_or(default)) {
        Ok(url) if matches!(url.scheme(), "http" | "https") && url.password().is_none() => Ok(url),
        _ => bail!("{name} must be an http or https address, such as https://HOST/api/v3"),
    }
}
