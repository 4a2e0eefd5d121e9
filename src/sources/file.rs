//! The files that list sources: a project's, which it commits, and the user's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::declaration::{Location, Repository, Source, absolute};
use crate::base::{files, home, json, limits};

const PROJECT_FILE: &str = ".pitfall-sources.json";
const USER_FILE: &str = "sources.json";
const VERSION: u32 = 1;
const MAX_SOURCES: usize = 32;

/// Whose file lists a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Project,
    User,
}

/// A source, and who asked for it.
pub struct Declared {
    pub source: Source,
    pub scope: Scope,
}

/// One file of sources, which need not exist yet.
pub(super) struct SourcesFile {
    pub path: PathBuf,
    /// As they are written, so that saving leaves the others' spelling alone.
    records: Vec<Record>,
    pub sources: Vec<Source>,
}

#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Document {
    version: u32,
    sources: Vec<Record>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Record {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    git: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    site: Option<String>,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    reference: Option<String>,
    /// The source itself or, beside `git`, its place in the repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<String>,
}

/// The sources that apply in the folder `here`, most trusted first: the project's, and then those
/// of the user's whose names are not taken.
pub fn declared(here: &Path) -> Result<Vec<Declared>> {
    let (all, failures) = readable(here);
    failures.into_iter().next().map_or(Ok(all), Err)
}

/// As [`declared`], from the files that can be read, and why each other cannot.
pub fn readable(here: &Path) -> (Vec<Declared>, Vec<anyhow::Error>) {
    let mut all: Vec<Declared> = Vec::new();
    let mut failures = Vec::new();
    for scope in [Scope::Project, Scope::User] {
        // Without a home folder, the user has no sources.
        let Ok(path) = scope.path(here) else { continue };
        let sources = match SourcesFile::read(path) {
            Ok(file) => file.sources,
            Err(error) => {
                failures.push(error);
                continue;
            }
        };
        for source in sources {
            if all.iter().all(|earlier| earlier.source.name != source.name) {
                all.push(Declared { source, scope });
            }
        }
    }
    (all, failures)
}

impl Scope {
    /// The file of this scope. A project's is the nearest one within its repository, or else a new
    /// one at the top.
    pub(super) fn path(self, here: &Path) -> Result<PathBuf> {
        if self == Self::User {
            return Ok(home::settings()?.join(USER_FILE));
        }
        let is_top =
            |folder: &&Path| folder.join(PROJECT_FILE).exists() || folder.join(".git").exists();
        let top = here.ancestors().find(is_top).unwrap_or(here);
        Ok(top.join(PROJECT_FILE))
    }
}

impl SourcesFile {
    pub fn read(path: PathBuf) -> Result<Self> {
        let mut file = Self {
            path,
            records: Vec::new(),
            sources: Vec::new(),
        };
        if file.path.exists() {
            let place = file.path.display().to_string();
            ensure!(file.path.is_file(), "{place} is not a file; remove it");
            let text = files::read_text(&file.path, limits::DOCUMENT)?.text;
            file.parse(&text)
                .with_context(|| format!("cannot use {place}"))?;
        }
        Ok(file)
    }

    fn parse(&mut self, text: &str) -> Result<()> {
        if text.trim().is_empty() {
            return Ok(());
        }
        match json::parse::<Header>(text)?.version {
            Some(VERSION) => {}
            Some(other) => bail!("it is of version {other}; install a newer pitfall"),
            None => bail!(r#"it names no version; add `"version": {VERSION}`"#),
        }
        for (index, record) in serde_json::from_str::<Document>(text)?
            .sources
            .into_iter()
            .enumerate()
        {
            let number = index + 1;
            let source = record.to_source(self.folder());
            source
                .and_then(|source| self.insert_record(index, source, record))
                .with_context(|| format!("source {number}"))?;
        }
        Ok(())
    }

    /// Adds a source. A folder is written as the way to it from this file, if `is_portable`.
    pub fn insert(&mut self, position: usize, source: Source, is_portable: bool) -> Result<()> {
        let record = Record::of(&source, is_portable.then_some(self.folder()));
        self.insert_record(position, source, record)
    }

    fn insert_record(&mut self, position: usize, source: Source, record: Record) -> Result<()> {
        ensure!(
            self.position(&source.name).is_none(),
            "an earlier source is called `{}` too; rename one",
            source.name
        );
        ensure!(
            self.sources.len() < MAX_SOURCES,
            "a file may list {MAX_SOURCES} sources; remove one"
        );
        self.records.insert(position, record);
        self.sources.insert(position, source);
        Ok(())
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.sources.iter().position(|source| source.name == name)
    }

    pub fn remove(&mut self, position: usize) {
        self.records.remove(position);
        self.sources.remove(position);
    }

    pub fn save(&self) -> Result<()> {
        let document = Document {
            version: VERSION,
            sources: self.records.clone(),
        };
        let text = serde_json::to_string_pretty(&document)? + "\n";
        // A user's settings are often links into a repository of them. A project's link could lead anywhere.
        let is_users = self.path.ends_with(USER_FILE);
        let target = self.path.canonicalize().ok().filter(|_| is_users);
        files::replace(target.as_ref().unwrap_or(&self.path), text.as_bytes())
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
    }
}

impl Record {
    /// The record of a source, with any folder written from `base`.
    fn of(source: &Source, base: Option<&Path>) -> Self {
        let mut record = Self {
            name: source.name.clone(),
            ..Self::default()
        };
        match &source.location {
            Location::Site(url) => record.site = Some(url.to_string()),
            Location::Folder(path) => {
                let way = base.and_then(|base| way_between(base, path));
                record.folder = Some(way.unwrap_or_else(|| path.display().to_string()));
            }
            Location::Git(repository) => {
                let way = base.zip(repository.local_path());
                let way = way.and_then(|(base, path)| way_between(base, path));
                record.git = Some(way.unwrap_or_else(|| repository.address.clone()));
                record.reference.clone_from(&repository.reference);
                record.folder.clone_from(&repository.folder);
            }
        }
        record
    }

    fn to_source(&self, base: &Path) -> Result<Source> {
        let location = match (&self.git, &self.site, &self.folder, &self.reference) {
            (Some(address), None, folder, reference) => {
                let repository = Repository {
                    address: address.clone(),
                    reference: reference.clone(),
                    folder: folder.clone(),
                };
                Location::Git(repository.seen_from(base))
            }
            (None, Some(address), None, None) => {
                let url = address.parse();
                Location::Site(
                    url.context("`site` is not a whole address; start it with `https://`")?,
                )
            }
            (None, None, Some(folder), None) => Location::Folder(absolute(base, Path::new(folder))),
            _ => bail!(
                "give one of `git`, `site` and `folder`; only `git` takes a `ref` and a `folder` beside it"
            ),
        };
        Source::new(&self.name, location)
    }
}

/// The relative path from one absolute folder to another, with `/` on every system.
fn way_between(from: &Path, to: &Path) -> Option<String> {
    let mut shared = from.ancestors().enumerate();
    let (ups, rest) =
        shared.find_map(|(ups, folder)| Some((ups, to.strip_prefix(folder).ok()?)))?;
    let mut parts = vec![".."; ups];
    for part in rest {
        parts.push(part.to_str()?);
    }
    if parts.is_empty() {
        parts.push(".");
    }
    Some(parts.join("/"))
}
