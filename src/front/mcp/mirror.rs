//! A local copy of a published registry. It is as untrusted as the site, and is checked again on the way out.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::base::files::{self};
use crate::base::limits::{self, Limit};
use crate::base::{digest, http};
use crate::front::site::api::SOURCES;
use crate::registry::policy::{Policy, schema};
use crate::registry::{self, Registry};

const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_SHARDS: usize = 128;
/// For a site without shards, where each entry is a request.
const MOST_SINGLE_FILES: usize = 2000;

#[derive(Deserialize, Serialize)]
pub struct Copy {
    pub fetched: Timestamp,
    /// Of the site's listing, which changes whenever an entry does.
    pub digest: String,
    files: BTreeMap<String, String>,
}

impl Copy {
    pub fn age(&self) -> Duration {
        self.fetched.duration_until(Timestamp::now()).unsigned_abs()
    }

    pub fn registry(&self) -> Result<Registry> {
        let is_wanted = |path: &str| registry::is_entry_path(path) || path == schema::ENTRY_PATH;
        let texts = self.files.iter().filter(|(path, _)| is_wanted(path));
        let snapshot = crate::snapshot::Snapshot::from_texts(
            texts.map(|(path, text)| (&**path, &**text)).collect(),
        );
        let policy = Policy::of(&snapshot)?;
        Ok(Registry::new(snapshot, Arc::new(policy)))
    }
}

/// The copy, with a warning when it is an old one because the site did not answer.
pub fn current(site: &Url, cache_time: Duration) -> Result<(Copy, Option<String>)> {
    let path =
        http::cache_folder("sites")?.join(format!("v1-{}.json", &digest::hex(site.as_str())[..32]));
    let cached: Option<Copy> = std::fs::read(&path)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let cached = match cached {
        Some(copy) if copy.age() < cache_time => return Ok((copy, None)),
        other => other,
    };
    let place = format!("{}{}", site.origin().ascii_serialization(), site.path());
    match (download(site, cached.as_ref()), cached) {
        (Ok(copy), _) => {
            // Without a cache it is only slower.
            let _ = files::replace(&path, &serde_json::to_vec(&copy)?);
            Ok((copy, None))
        }
        (Err(error), Some(old)) => {
            let warning = format!(
                "This is an old copy, from {:.0}: {place} could not be read ({error:#}).",
                old.fetched
            );
            Ok((old, Some(warning)))
        }
        (Err(error), None) => Err(error.context(format!(
            "cannot read {place}, and there is no earlier copy; check --url"
        ))),
    }
}

fn download(site: &Url, cached: Option<&Copy>) -> Result<Copy> {
    let (agent, base) = (
        http::agent(TIMEOUT),
        site.as_str()
            .trim_end_matches("index.json")
            .trim_end_matches('/'),
    );
    let get = |path: &str, limit: Limit| -> Result<Option<String>> {
        ensure!(
            !path.contains("..")
                && path
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte)),
            "the site lists an unusable path"
        );
        let body = match agent.get(format!("{base}/{path}")).call() {
            Err(ureq::Error::StatusCode(404)) => return Ok(None),
            Err(ureq::Error::Timeout(_)) => {
                bail!("it did not answer within {} s", TIMEOUT.as_secs())
            }
            other => other
                .with_context(|| path.to_owned())?
                .into_body()
                .into_reader(),
        };
        let bytes = files::read_within(body, limit)?
            .ok_or_else(|| anyhow!("{path} is larger than {limit}"))?;
        Ok(Some(
            String::from_utf8(bytes).map_err(|_| anyhow!("{path} is not UTF-8"))?,
        ))
    };
    let require =
        |path: &str, limit| get(path, limit)?.with_context(|| format!("{path} is not there"));
    let listed = |text: &str, key: &str, most: usize| -> Result<Vec<Value>> {
        let items = serde_json::from_str::<Value>(text)
            .ok()
            .and_then(|mut listing| {
                serde_json::from_value::<Vec<Value>>(listing.get_mut(key)?.take()).ok()
            });
        items.filter(|items| items.len() <= most).with_context(|| {
            format!(
                "its listing is not JSON with at most {most} `{key}`; use a clone of the registry"
            )
        })
    };
    let path_of = |item: &Value| item["path"].as_str().unwrap_or_default().to_owned();
    let mut files = BTreeMap::new();
    let digest = match (get(SOURCES, limits::DOCUMENT)?, cached) {
        (Some(manifest), Some(cached)) if digest::hex(&manifest) == cached.digest => {
            files.clone_from(&cached.files);
            cached.digest.clone()
        }
        (Some(manifest), _) => {
            for shard in listed(&manifest, "shards", MAX_SHARDS)? {
                let text = require(&path_of(&shard), limits::DOCUMENT)?;
                ensure!(
                    shard["sha256"] == digest::hex(&text),
                    "a shard does not match its digest, so the site may be in the middle of an update"
                );
                let mut shard: BTreeMap<String, Value> = serde_json::from_str(&text)?;
                files.append(&mut serde_json::from_value(
                    shard.remove("files").unwrap_or_default(),
                )?);
            }
            digest::hex(manifest)
        }
        // A stumblestack site has only the index and the raw entries.
        (None, _) => {
            let entries = listed(
                &require("index.json", limits::DOCUMENT)?,
                "entries",
                MOST_SINGLE_FILES,
            )?;
            files = entries
                .par_iter()
                .map(path_of)
                .map(|path| require(&path, limits::ENTRY).map(|text| (path, text)))
                .collect::<Result<_>>()?;
            digest::hex(serde_json::to_vec(&files)?)
        }
    };
    files.extend(
        get(schema::ENTRY_PATH, limits::DOCUMENT)?
            .map(|text| (schema::ENTRY_PATH.to_owned(), text)),
    );
    Ok(Copy {
        fetched: Timestamp::now(),
        digest,
        files,
    })
}
