//! Fetching a site's files, with a limit on everything that the site decides.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use url::{Host, Url};

use crate::base::limits::{self, Limit};
use crate::base::{digest, files, http};
use crate::snapshot::layout::SCHEMA_PATH;

/// Where a site lists the shards that hold every entry's text, which give a client the whole
/// registry in a few requests.
pub const SOURCES_MANIFEST: &str = "api/v1/sources/_manifest.json";

const INDEX: &str = "index.json";
const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_SHARDS: usize = 128;
/// The limit for a site without shards, where each entry is a request.
const MAX_SINGLE_ENTRIES: usize = 2000;

/// The texts of files, by their paths from the registry's root.
pub(super) type Texts = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Manifest {
    shards: Vec<ListedShard>,
}

#[derive(Deserialize)]
struct ListedShard {
    path: String,
    sha256: String,
}

#[derive(Deserialize)]
struct Shard {
    files: Texts,
}

#[derive(Deserialize)]
struct Index {
    entries: Vec<ListedEntry>,
}

#[derive(Deserialize)]
struct ListedEntry {
    path: String,
}

/// A client for one published site.
pub(super) struct Site<'a> {
    agent: ureq::Agent,
    /// The address of the site's root, without a final slash.
    root: &'a str,
    token: Option<String>,
    /// The variable that may hold the token.
    token_variable: String,
}

impl<'a> Site<'a> {
    /// The site whose root, or whose `index.json`, is at `url`.
    pub fn new(url: &'a Url) -> Self {
        let token_variable = token_variable(url);
        let token = std::env::var(&token_variable).ok();
        Self {
            token: token.filter(|token| !token.trim().is_empty() && is_private_channel(url)),
            token_variable,
            agent: http::agent(TIMEOUT),
            root: url.as_str().trim_end_matches(INDEX).trim_end_matches('/'),
        }
    }

    /// The text of the manifest of shards. A stumblestack site has none.
    pub fn manifest(&self) -> Result<Option<String>> {
        self.get(SOURCES_MANIFEST, limits::DOCUMENT)
    }

    /// The text of the schema, if the site has one.
    pub fn schema(&self) -> Result<Option<String>> {
        self.get(SCHEMA_PATH, limits::DOCUMENT)
    }

    /// The entries in the shards that a manifest lists.
    pub fn entries_in_shards(&self, manifest: &str) -> Result<Texts> {
        let shards = match serde_json::from_str(manifest) {
            Ok(Manifest { shards }) if shards.len() <= MAX_SHARDS => shards,
            _ => return Err(unusable_listing("shards", MAX_SHARDS)),
        };
        let mut entries = Texts::new();
        for listed in shards {
            let text = self.require(&listed.path, limits::DOCUMENT)?;
            ensure!(
                listed.sha256 == digest::hex(&text),
                "a shard does not match its digest, so the site may be in the middle of an update"
            );
            let shard: Shard = serde_json::from_str(&text)?;
            entries.extend(shard.files);
        }
        Ok(entries)
    }

    /// The entries that the index lists, fetched one by one.
    pub fn entries_in_index(&self) -> Result<Texts> {
        let index = self.require(INDEX, limits::DOCUMENT)?;
        let entries = match serde_json::from_str(&index) {
            Ok(Index { entries }) if entries.len() <= MAX_SINGLE_ENTRIES => entries,
            _ => return Err(unusable_listing("entries", MAX_SINGLE_ENTRIES)),
        };
        let texts = entries.into_par_iter().map(|listed| {
            let text = self.require(&listed.path, limits::ENTRY)?;
            Ok((listed.path, text))
        });
        texts.collect()
    }

    fn require(&self, path: &str, limit: Limit) -> Result<String> {
        self.get(path, limit)?
            .with_context(|| format!("{path} is not there"))
    }

    /// The text at `path`, or `None` if the site has nothing there.
    fn get(&self, path: &str, limit: Limit) -> Result<Option<String>> {
        ensure!(stays_on_site(path), "the site lists an unusable path");
        let mut request = self.agent.get(format!("{}/{path}", self.root));
        // The client drops this header at any redirect.
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {}", token.trim()));
        }
        let response = match request.call() {
            Ok(response) => response,
            Err(ureq::Error::StatusCode(404)) => return Ok(None),
            Err(ureq::Error::StatusCode(status @ (401 | 403))) => bail!(
                "it answered {status}; a private site needs HTTPS, and a token that it accepts in {}",
                self.token_variable
            ),
            Err(ureq::Error::Timeout(_)) => {
                bail!("it did not answer within {} s", TIMEOUT.as_secs())
            }
            Err(error) => return Err(error).context(path.to_owned()),
        };
        let bytes = files::read_within(response.into_body().into_reader(), limit)?
            .ok_or_else(|| anyhow!("{path} is larger than {limit}"))?;
        let text = String::from_utf8(bytes).map_err(|_| anyhow!("{path} is not UTF-8"))?;
        Ok(Some(text))
    }
}

/// The variable for a site's token, such as `PITFALL_TOKEN_KB_EXAMPLE_COM`.
///
/// It is named after the host, so that no project's file can send a token anywhere else. A dash
/// becomes two underscores, which keeps `a-b.com` from getting the token of `a.b.com`.
fn token_variable(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default().to_ascii_uppercase();
    let name = host.replace('_', "___").replace('-', "__");
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format!("PITFALL_TOKEN_{name}")
}

/// Whether nobody on the way can read what is sent to this address.
fn is_private_channel(url: &Url) -> bool {
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    url.scheme() == "https" || is_loopback
}

/// Whether a listed path can only name a file under the site's root, and is safe to print.
fn stays_on_site(path: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte);
    !path.contains("..") && path.bytes().all(is_plain)
}

fn unusable_listing(key: &str, max: usize) -> anyhow::Error {
    anyhow!("its listing is not JSON with at most {max} `{key}`; use a clone of the registry")
}
