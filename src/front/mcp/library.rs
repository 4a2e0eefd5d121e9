//! The registry that the server answers from, kept current without reading it again for every call.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Settings;
use crate::base::date::{self, Date};
use crate::registry::policy::Policy;
use crate::registry::{self, Registry};
use crate::search::Ranker;
use crate::snapshot::published::{self, SiteCopy};

const CHECKOUT_PAUSE: Duration = Duration::from_secs(2);
const OUTAGE_PAUSE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Library(Option<Shelf>);

pub struct Shelf {
    pub ranker: Ranker,
    pub today: Date,
    /// When a site's copy was last known to be current.
    pub fetched: Option<jiff::Timestamp>,
    /// Why the entries may be out of date.
    pub warning: Option<String>,
    version: String,
    next_look: Instant,
}

impl Library {
    pub fn current(&mut self, settings: &Settings) -> Result<&Shelf> {
        let shelf = match self.0.take() {
            Some(shelf) if Instant::now() < shelf.next_look => shelf,
            old => refreshed(old, settings)?,
        };
        Ok(self.0.insert(shelf))
    }
}

fn refreshed(old: Option<Shelf>, settings: &Settings) -> Result<Shelf> {
    let (root, today) = (&settings.root, date::today()?);
    let copy = settings
        .url
        .as_ref()
        .map(|url| published::read(url, settings.cache_time))
        .transpose()?
        .map(|reading| (reading.copy, reading.warning));
    let version = copy.as_ref().map_or_else(
        || changes_with_files(root).to_string(),
        |(copy, _)| copy.digest.clone(),
    );
    let ranker = match (
        old.filter(|old| old.version == version && old.today == today),
        &copy,
    ) {
        (Some(old), _) => old.ranker,
        (None, Some((copy, _))) => Ranker::lexical(Arc::new(registry_of(copy)?), today),
        (None, None) => Ranker::lexical(Arc::new(Registry::load(root)?), today),
    };
    let pause = match &copy {
        None => CHECKOUT_PAUSE,
        Some((copy, None)) => settings.cache_time.saturating_sub(copy.age()),
        Some((_, Some(_))) => OUTAGE_PAUSE.min(settings.cache_time),
    };
    let (fetched, warning) = copy.map_or((None, None), |(copy, warning)| {
        (Some(copy.fetched), warning)
    });
    Ok(Shelf {
        ranker,
        today,
        fetched,
        warning,
        version,
        next_look: Instant::now() + pause,
    })
}

fn registry_of(copy: &SiteCopy) -> Result<Registry> {
    let snapshot = copy.snapshot();
    let policy = Policy::of(&snapshot)?;
    Ok(Registry::new(snapshot, Arc::new(policy)))
}

/// A number made of the entries' names, sizes and times.
fn changes_with_files(root: &Path) -> u64 {
    let children = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut hasher = DefaultHasher::new();
    for file in children(&root.join(registry::FOLDER))
        .flat_map(|category| children(&category.path()))
        .chain(children(&root.join("schemas")))
        .chain(children(&root.join(".github")))
    {
        (
            file.path(),
            file.metadata()
                .ok()
                .map(|found| (found.len(), found.modified().ok())),
        )
            .hash(&mut hasher);
    }
    hasher.finish()
}
