//! The local copy of a site, and when it is used in place of the site itself.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use url::Url;

use super::download::{Site, Texts};
use crate::base::{cache, digest, files};
use crate::entry::path::is_entry_path;
use crate::entry::{Entry, EntryPath, Field};
use crate::snapshot::layout::SCHEMA_PATH;
use crate::snapshot::tree::Snapshot;
use crate::text::quote;

/// A site's entries and schema, as they were at one time. The cache stores it as JSON.
#[derive(Deserialize, Serialize)]
pub struct SiteCopy {
    /// When the site was last known to have these files.
    pub fetched: Timestamp,
    /// A digest that changes whenever an entry does.
    pub digest: String,
    files: Texts,
}

/// The newest copy of a site that could be had.
pub struct Reading {
    pub copy: SiteCopy,
    /// Why the copy is an old one, if the site could not be read.
    pub warning: Option<String>,
}

/// Reads the site at `url`, unless the cache has a copy that is younger than `max_age`.
///
/// An older copy stands in for a site that cannot be read, or whose answer is no use: one that has
/// lost entries' texts, or whose schema fails `check_schema`.
pub fn read(
    url: &Url,
    max_age: Duration,
    check_schema: impl Fn(&str) -> Result<()>,
) -> Result<Reading> {
    let path = cache_path(url)?;
    let check = |copy: &SiteCopy| match copy.files.get(SCHEMA_PATH) {
        Some(schema) => check_schema(schema).with_context(|| format!("cannot use {SCHEMA_PATH}")),
        None => Ok(()),
    };
    let cached = match SiteCopy::load(&path).filter(|copy| check(copy).is_ok()) {
        Some(copy) if copy.age() < max_age => {
            return Ok(Reading {
                copy,
                warning: None,
            });
        }
        other => other,
    };
    let downloaded = SiteCopy::download(url, cached.as_ref()).and_then(|copy| {
        check(&copy)?;
        copy.check_entries(cached.as_ref(), &path)?;
        Ok(copy)
    });
    match downloaded {
        Ok(copy) => {
            // Without a cache the next start is only slower.
            let _ = files::replace(&path, &serde_json::to_vec(&copy)?);
            Ok(Reading {
                copy,
                warning: None,
            })
        }
        Err(error) => fall_back(url, cached, error),
    }
}

/// Reads the site at `url` now, with no cache.
pub fn download(url: &Url) -> Result<Snapshot> {
    Ok(SiteCopy::download(url, None)?.snapshot())
}

/// The cached copy with a warning, or else the error that the site gave.
fn fall_back(url: &Url, cached: Option<SiteCopy>, error: anyhow::Error) -> Result<Reading> {
    // The rest of the address can hold a password.
    let site = format!("{}{}", url.origin().ascii_serialization(), url.path());
    let Some(copy) = cached else {
        let advice = format!("cannot read {site}, and there is no earlier copy; check --url");
        return Err(error.context(advice));
    };
    let warning = format!(
        "This is an old copy, from {:.0}: {site} could not be read ({error:#}).",
        copy.fetched
    );
    Ok(Reading {
        copy,
        warning: Some(warning),
    })
}

/// Whether a text is an entry at all, however many findings it may have.
fn is_entry(path: &str, text: &str) -> bool {
    EntryPath::parse(path).is_some_and(|path| Entry::parse(path, text).has(Field::Id))
}

fn cache_path(url: &Url) -> Result<PathBuf> {
    let name = format!("v1-{}.json", &digest::hex(url.as_str())[..32]);
    Ok(cache::folder("sites")?.join(name))
}

impl SiteCopy {
    /// How long ago the copy was known to be current.
    pub fn age(&self) -> Duration {
        self.fetched.duration_until(Timestamp::now()).unsigned_abs()
    }

    /// The entries and the schema. Whatever else the site listed, such as a configuration, is ignored.
    pub fn snapshot(&self) -> Snapshot {
        let mut texts = Vec::new();
        for (path, text) in &self.files {
            if is_entry_path(path) || path == SCHEMA_PATH {
                texts.push((path.as_str(), text.as_str()));
            }
        }
        Snapshot::from_texts(texts)
    }

    /// The entries' paths and texts.
    fn entries(&self) -> impl Iterator<Item = (&String, &String)> {
        self.files.iter().filter(|(path, _)| is_entry_path(path))
    }

    /// Fails if the site gave something else for its entries, as a login page or a failed deployment
    /// does. `earlier` is the copy at `cache_path`.
    fn check_entries(&self, earlier: Option<&Self>, cache_path: &Path) -> Result<()> {
        if self.entries().next().is_none() {
            ensure!(
                earlier.is_none_or(|earlier| earlier.entries().next().is_none()),
                "it lists no entry; if that is right, delete {}",
                cache_path.display()
            );
            return Ok(());
        }
        ensure!(
            self.entries().any(|(path, text)| is_entry(path, text)),
            "none of the files that it lists is an entry"
        );
        for (path, old) in earlier.into_iter().flat_map(Self::entries) {
            if let Some(new) = self.files.get(path)
                && new != old
                && is_entry(path, old)
            {
                ensure!(is_entry(path, new), "{} is no longer an entry", quote(path));
            }
        }
        Ok(())
    }

    /// The copy that is stored at `path`. A damaged one counts as none.
    fn load(path: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(path).ok()?).ok()
    }

    /// A new copy. It takes the entries from `cached` if the site's manifest has not changed.
    fn download(url: &Url, cached: Option<&Self>) -> Result<Self> {
        let site = Site::new(url);
        let digest;
        let mut files;
        if let Some(manifest) = site.manifest()? {
            digest = digest::hex(&manifest);
            files = match cached {
                Some(cached) if cached.digest == digest => cached.files.clone(),
                _ => site.entries_in_shards(&manifest)?,
            };
        } else {
            files = site.entries_in_index()?;
            digest = digest::hex(serde_json::to_vec(&files)?);
        }
        if let Some(schema) = site.schema()? {
            files.insert(SCHEMA_PATH.to_owned(), schema);
        }
        Ok(Self {
            fetched: Timestamp::now(),
            digest,
            files,
        })
    }
}
