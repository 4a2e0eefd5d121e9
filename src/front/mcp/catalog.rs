//! The registry that the server answers from, kept current without reading it again for every call.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use jiff::Timestamp;
use url::Url;

use super::settings::Settings;
use crate::base::date::{self, Date};

use crate::registry::Registry;
use crate::registry::policy::Policy;
use crate::registry::policy::schema::Schema;
use crate::search::Ranker;

use crate::snapshot::{Stamp, published};

/// How long a checkout is taken to be unchanged.
const CHECKOUT_INTERVAL: Duration = Duration::from_secs(2);
/// How long to leave a site alone after it failed to answer.
const OUTAGE_INTERVAL: Duration = Duration::from_secs(60);

/// A registry ready for searching, and how fresh it is.
pub(super) struct Catalog {
    pub ranker: Ranker,
    pub today: Date,
    /// When a site's copy was last known to be current.
    pub fetched: Option<Timestamp>,
    /// Why the entries may be out of date.
    pub warning: Option<String>,
    /// A text that changes whenever the entries do.
    version: String,
    /// When to look for changes again.
    expires: Instant,
}

/// Keeps the last catalog until it expires.
#[derive(Default)]
pub(super) struct CatalogCache(Option<Catalog>);

impl CatalogCache {
    pub(super) fn current(&mut self, settings: &Settings) -> Result<&Catalog> {
        let catalog = match (self.0.take(), &settings.url) {
            (Some(catalog), _) if Instant::now() < catalog.expires => catalog,
            (old, Some(site)) => Catalog::of_site(site, settings.cache_time, old)?,
            (old, None) => Catalog::of_checkout(&settings.root, old)?,
        };
        Ok(self.0.insert(catalog))
    }
}

impl Catalog {
    pub(super) fn registry(&self) -> &Arc<Registry> {
        &self.ranker.registry
    }

    fn of_checkout(root: &Path, old: Option<Self>) -> Result<Self> {
        let stamp = Stamp::of_folder(root)?;
        // A file that is this new may change again unseen, so the next look must not take it for current.
        let version = format!("{}-{}", stamp.digest, stamp.is_settled);
        Self::new(version, CHECKOUT_INTERVAL, old, || Registry::load(root))
    }

    fn of_site(site: &Url, cache_time: Duration, old: Option<Self>) -> Result<Self> {
        let published::Reading { copy, warning } = published::read(site, cache_time, check_schema)?;
        let lifetime = match warning {
            None => cache_time.saturating_sub(copy.age()),
            Some(_) => OUTAGE_INTERVAL.min(cache_time),
        };
        let catalog = Self::new(copy.digest.clone(), lifetime, old, || {
            let snapshot = copy.snapshot();
            let policy = Arc::new(Policy::of(&snapshot)?);
            Ok(Registry::new(snapshot, policy))
        })?;
        Ok(Self {
            fetched: Some(copy.fetched),
            warning,
            ..catalog
        })
    }

    /// The catalog of this version. The old one's index is kept if nothing has changed.
    fn new(
        version: String,
        lifetime: Duration,
        old: Option<Self>,
        load: impl FnOnce() -> Result<Registry>,
    ) -> Result<Self> {
        let today = date::today()?;
        let ranker = match old {
            Some(old) if old.version == version && old.today == today => old.ranker,
            _ => Ranker::lexical(Arc::new(load()?), today),
        };
        Ok(Self {
            ranker,
            today,
            fetched: None,
            warning: None,
            version,
            expires: Instant::now() + lifetime,
        })
    }
}

/// Fails unless a site's answer is a schema of entries. Any JSON object compiles as a schema, also
/// a server's `{"message": "Try later"}`.
fn check_schema(text: &str) -> Result<()> {
    let document = Schema::compile(text)?.document;
    let keywords = ["$schema", "$ref", "allOf", "properties", "required"];
    let is_schema = keywords.iter().any(|key| document.get(key).is_some());
    ensure!(is_schema, "it is JSON, but describes no field");
    Ok(())
}
