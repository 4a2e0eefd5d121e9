//! The registries that the server answers from, kept current without reading them for every call.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::entries::Entries;
use super::settings::Settings;
use super::site::SiteCache;
use super::survey::{SITE, Survey};
use crate::base::date::{self, Date};
use crate::registry::policy::Policy;
use crate::registry::{Origin, Registry};
use crate::search::Store;
use crate::snapshot::published::Reading;
use crate::snapshot::{Snapshot, Stamp};
use crate::sources::{LOCAL, Library, lessons};

/// How long a checkout is taken to be unchanged, since telling takes a look at each of its files.
const CHECKOUT_INTERVAL: Duration = Duration::from_secs(2);

/// The entries, ready for searching, and where they came from.
pub(super) struct Catalog {
    pub entries: Entries,
    pub survey: Survey,
    pub today: Date,
    /// A text that changes whenever the entries do.
    version: String,
}

/// Keeps the last catalog's entries until they change.
#[derive(Default)]
pub(super) struct CatalogCache {
    catalog: Option<Catalog>,
    site: SiteCache,
    /// The version of a checkout that is read with no source, and when to look at it again.
    checkout: Option<(String, Instant)>,
}

impl CatalogCache {
    pub(super) fn current(&mut self, settings: &Settings) -> Result<&Catalog> {
        let today = date::today()?;
        let mut survey = Survey::default();
        let mut version = today.to_string();
        let mut library = None;
        if let Some(reach) = &settings.reach {
            library = survey.add_library(reach, today)?;
        }
        let has_sources = survey.sources.iter().any(|source| source.name != LOCAL);
        if let Some(library) = &library {
            version += &self.version_of(library, has_sources)?;
        }
        let mut site = None;
        if let Some(url) = &settings.url {
            let has_more = library.is_some();
            let reading = self.site.current(url, settings.cache_time, has_more);
            if let (Err(reason), false) = (reading, has_more) {
                bail!("{reason}");
            }
            survey.add_site(url, reading);
            site = reading.ok();
            version.extend(site.map(|site| site.copy.digest.as_str()));
        }
        let lessons = lessons::current_root();
        if let Some(root) = &lessons {
            version += &spelled(Stamp::of_folder(root)?);
        }
        // A source's name and age are in its entries' notices.
        version += &serde_json::to_string(&survey.sources)?;

        let entries = match self.catalog.take() {
            Some(old) if old.version == version => old.entries,
            _ => {
                let lessons = lessons.as_deref().map(Snapshot::from_folder).transpose()?;
                Entries::new(parts(library, site)?, has_sources, lessons, today)?
            }
        };
        Ok(self.catalog.insert(Catalog {
            entries,
            survey,
            today,
            version,
        }))
    }

    fn version_of(&mut self, library: &Library, has_sources: bool) -> Result<String> {
        if let Some((version, expires)) = &self.checkout
            && !has_sources
            && Instant::now() < *expires
        {
            return Ok(version.clone());
        }
        let version = spelled(library.stamp()?);
        let expires = Instant::now() + CHECKOUT_INTERVAL;
        self.checkout = (!has_sources).then(|| (version.clone(), expires));
        Ok(version)
    }
}

impl Catalog {
    /// All that a lookup can find, lessons too. No plan may be made against it.
    pub(super) fn registry(&self) -> &Arc<Registry> {
        &self.entries.ranker.registry
    }
}

/// A file that is very new may change again unseen, so the next look must not take it for current.
fn spelled(stamp: Stamp) -> String {
    format!("|{}-{}|", stamp.digest, stamp.is_settled)
}

fn parts(library: Option<Library>, site: Option<&Reading>) -> Result<Vec<(Origin, Snapshot)>> {
    let mut parts = library.map_or(Ok(Vec::new()), |library| library.parts())?;
    if let Some(site) = site {
        let snapshot = site.copy.snapshot();
        let origin = Origin {
            name: SITE.to_owned(),
            policy: Arc::new(Policy::of(&snapshot)?),
            caveat: None,
        };
        parts.push((origin, snapshot));
    }
    Ok(parts)
}
