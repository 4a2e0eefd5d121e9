//! Adding, renewing and removing sources.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use url::Url;

use super::copy::LocalCopy;
use super::declaration::{Location, Repository, Source, absolute};
use super::fetch;
use super::file::{Scope, SourcesFile};
use crate::base::date::Date;
use crate::base::home;
use crate::base::lock::FolderLock;
use crate::base::refusal::{Refusal, refuse};
use crate::git;
use crate::snapshot::Snapshot;
use crate::text::{self, quote};

/// A request for one more source.
pub struct Addition {
    pub name: String,
    /// A folder, a Git address or a site, as a person typed it.
    pub location: String,
    /// For Git, a branch or a tag.
    pub reference: Option<String>,
    /// For Git, the registry's folder in the repository.
    pub folder: Option<String>,
    pub scope: Scope,
    /// Whether it is trusted over those that the file has.
    pub is_first: bool,
}

/// Fetches a source and, only if that works, records it. Gives it, and the file that lists it.
///
/// Adding the same one again renews its copy.
pub fn add(addition: &Addition, here: &Path, today: Date) -> Result<(Source, PathBuf)> {
    let path = addition.scope.path(here)?;
    let mut candidates = Vec::new();
    for location in addition.readings(here)? {
        let source = Source::new(&addition.name, location);
        candidates.push(source.map_err(|error| Refusal(error.to_string()))?);
    }
    refuse_taken_name(&SourcesFile::read(path.clone())?, &candidates)?;
    let source = first_that_answers(candidates, today)?;

    let _lock = lock(&path)?;
    let mut file = SourcesFile::read(path)?;
    refuse_taken_name(&file, std::slice::from_ref(&source))?;
    let earlier = file.position(&source.name);
    if let Some(position) = earlier {
        file.remove(position);
    }
    let last = earlier.unwrap_or(file.sources.len());
    let position = if addition.is_first { 0 } else { last };
    let local_path = source.location.local_path();
    let is_inside = local_path.is_some_and(|path| path.starts_with(file.folder()));
    let is_relative = Path::new(&addition.location).is_relative();
    let is_portable = addition.scope == Scope::Project && (is_inside || is_relative);
    file.insert(position, source.clone(), is_portable)?;
    file.save()?;
    Ok((source, file.path))
}

/// Says how many entries of a source's copy cannot be read, if any. They give no advice, and
/// neither does a later source's entry with the same id.
pub fn unreadable_entries(source: &Source) -> Option<String> {
    let snapshot = LocalCopy::of(&source.location)?.snapshot().ok()?;
    let entries = snapshot.files().iter().filter_map(|file| file.entry());
    let mut unreadable = entries.filter(|entry| !entry.problems.is_empty());
    let first = text::harmless(unreadable.next()?.path().as_str());
    Some(format!(
        "{} cannot be read, such as {first}; run `pitfall check` in that registry",
        text::count(1 + unreadable.count(), "entry")
    ))
}

/// Takes a source out of its file, and gives that file. Its copy stays for other projects.
pub fn remove(name: &str, scope: Scope, here: &Path) -> Result<PathBuf> {
    let path = scope.path(here)?;
    let _lock = lock(&path)?;
    let mut file = SourcesFile::read(path)?;
    let Some(position) = file.position(name) else {
        refuse!(
            "{} lists no source called {}; `pitfall source list` shows them, and the user's own need --user",
            file.path.display(),
            quote(name)
        );
    };
    file.remove(position);
    file.save()?;
    Ok(file.path)
}

/// Replaces a source's copy, if a whole and good one can be had. Otherwise the old one stays.
pub fn sync(source: &Source, today: Date) -> Result<()> {
    let earlier = LocalCopy::of(&source.location);
    let files = earlier.as_ref().and_then(|copy| copy.snapshot().ok());
    let renewed = renew(source, &files.unwrap_or_default(), today);
    if renewed.is_err()
        && let Some(earlier) = earlier
    {
        // The failure that matters is the first.
        let _ = earlier.mark_failed();
    }
    renewed
}

fn renew(source: &Source, earlier: &Snapshot, today: Date) -> Result<()> {
    let location = &source.location;
    let snapshot = fetch::whole_snapshot(location, earlier)
        .with_context(|| format!("cannot read {location} as a {}", noun(location)))?;
    LocalCopy::store(location, &snapshot, today)
}

fn noun(location: &Location) -> &'static str {
    match location {
        Location::Folder(_) => "registry's folder",
        Location::Git(_) => "Git repository",
        Location::Site(_) => "published site",
    }
}

fn first_that_answers(candidates: Vec<Source>, today: Date) -> Result<Source> {
    let mut failures = Vec::new();
    for source in candidates {
        match renew(&source, &Snapshot::default(), today) {
            Ok(()) => return Ok(source),
            Err(error) => failures.push(format!("{error:#}")),
        }
    }
    Err(anyhow!("{}\nNothing was added.", failures.join("\n")))
}

/// Refuses a name that the file has for a location other than the candidates'.
fn refuse_taken_name(file: &SourcesFile, candidates: &[Source]) -> Result<()> {
    for Source { name, location } in &file.sources {
        let mut namesakes = candidates.iter().filter(|new| new.name == *name).peekable();
        if namesakes.peek().is_some() && namesakes.all(|new| new.location != *location) {
            refuse!(
                "`{name}` is {location} already; choose another name, or run `pitfall source remove {name}` first"
            );
        }
    }
    Ok(())
}

fn lock(file: &Path) -> Result<FolderLock> {
    let folder = file.parent().unwrap_or(Path::new("."));
    home::create_private(folder)?;
    FolderLock::acquire(folder)
}

impl Addition {
    /// What the location could be, likeliest first. A web address may be a site or a repository.
    fn readings(&self, here: &Path) -> Result<Vec<Location>> {
        let repository = |address: &str| {
            Location::Git(Repository {
                address: address.to_owned(),
                reference: self.reference.clone(),
                folder: self.folder.clone(),
            })
        };
        let has_git_option = self.reference.is_some() || self.folder.is_some();
        let typed = self.location.as_str();
        let path = absolute(here, Path::new(typed));
        if path.is_dir() {
            let is_bare = path.join("HEAD").is_file() && !git::holds_registry(&path);
            if is_bare || has_git_option {
                return Ok(vec![repository(&path.display().to_string())]);
            }
            return Ok(vec![Location::Folder(path)]);
        }
        match Url::parse(typed) {
            Ok(url)
                if url.scheme().starts_with("http")
                    && !has_git_option
                    && !typed.ends_with(".git") =>
            {
                Ok(vec![Location::Site(url), repository(typed)])
            }
            _ if typed.contains(':') => Ok(vec![repository(typed)]),
            _ => refuse!(
                "{} is not a folder; give one, a Git address, or a site's address that starts with `https://`",
                quote(typed)
            ),
        }
    }
}
