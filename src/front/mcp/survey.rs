//! Which registries the server has at this moment, found without reading their entries.

use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use url::Url;

use crate::base::date::Date;
use crate::git;
use crate::snapshot::published::Reading;
use crate::sources::{self, LOCAL, Library, LocalCopy, Location, Reach};

/// The name of the site that `--url` names.
pub(super) const SITE: &str = "site";

/// The registries, and what is wrong with them.
#[derive(Default)]
pub(super) struct Survey {
    /// Most trusted first.
    pub sources: Vec<Source>,
    /// Why entries may be missing or out of date.
    pub warnings: Vec<String>,
    /// The registry that takes local branches: the first one, if it is a folder.
    pub folder: Option<PathBuf>,
}

/// One registry, as `describe_source` lists it.
#[derive(Serialize)]
pub(super) struct Source {
    pub name: String,
    pub kind: &'static str,
    pub location: String,
    /// When a site's copy was last known to be current.
    #[serde(skip)]
    pub fetched: Option<Timestamp>,
    /// The day on which a source was last synced.
    pub synced: Option<Date>,
    pub is_old_copy: bool,
}

impl Survey {
    /// Adds the registries on this machine, and gives them if any can be read.
    pub(super) fn add_library(&mut self, reach: &Reach, today: Date) -> Result<Option<Library>> {
        let (checkout, declared) = match reach {
            Reach::Only(root) => (Some(root.clone()), Vec::new()),
            Reach::Around(here) => (git::find_registry(here), sources::readable(here).0),
        };
        if let Some(root) = checkout {
            let location = root.display().to_string();
            self.sources.push(Source::new(LOCAL, "checkout", location));
            self.folder = Some(root);
        }
        for source in declared.into_iter().map(|declared| declared.source) {
            let copy = LocalCopy::of(&source.location);
            if let (Location::Folder(folder), []) = (&source.location, &self.sources[..]) {
                self.folder = Some(folder.clone());
            }
            let location = source.location.to_string();
            self.sources.push(Source {
                synced: copy.as_ref().map(|copy| copy.made),
                is_old_copy: copy.is_some_and(|copy| copy.is_old(today)),
                ..Source::new(&source.name, source.location.kind(), location)
            });
        }
        match Library::open(reach, today) {
            Ok(library) => {
                self.warnings.extend_from_slice(&library.warnings);
                Ok(Some(library))
            }
            // A source may still be added or fetched while the server runs.
            Err(nothing_to_read) => {
                self.warnings.push(format!("{nothing_to_read:#}"));
                Ok(None)
            }
        }
    }

    /// Adds a site, with its copy or the reason that there is none.
    pub(super) fn add_site(&mut self, url: &Url, reading: Result<&Reading, &str>) {
        // The rest of the address may hold a credential.
        let location = url.origin().ascii_serialization() + url.path();
        let mut source = Source::new(SITE, "site", location);
        match reading {
            Ok(reading) => {
                source.fetched = Some(reading.copy.fetched);
                source.is_old_copy = reading.warning.is_some();
                self.warnings.extend(reading.warning.clone());
            }
            Err(reason) => self.warnings.push(reason.to_owned()),
        }
        self.sources.push(source);
    }

    /// All the warnings as one text.
    pub(super) fn warning(&self) -> Option<String> {
        (!self.warnings.is_empty()).then(|| self.warnings.join(". "))
    }
}

impl Source {
    fn new(name: &str, kind: &'static str, location: String) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            location,
            fetched: None,
            synced: None,
            is_old_copy: false,
        }
    }
}
