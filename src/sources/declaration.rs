//! A source: a name, and the place that its entries come from.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use url::Url;

use crate::text::{quote, secret};

/// The name of the registry that a command runs in.
pub const LOCAL: &str = "local";
/// The name of the entries that were submitted from this machine.
pub const UNREVIEWED: &str = "unreviewed";

const MAX_NAME_BYTES: usize = 32;

/// A registry to read.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub location: Location,
}

/// Where a source is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// An absolute path.
    Folder(PathBuf),
    Git(Repository),
    /// What `pitfall build` wrote, on a web server.
    Site(Url),
}

/// A registry in a Git repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    /// Whatever `git clone` takes.
    pub address: String,
    /// A branch or a tag, in place of the default branch.
    pub reference: Option<String>,
    /// The registry's folder, if it is not at the top.
    pub folder: Option<String>,
}

impl Source {
    /// A source whose name is fit to print, and whose address is fit to commit.
    pub fn new(name: &str, location: Location) -> Result<Self> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
        ensure!(
            (1..=MAX_NAME_BYTES).contains(&name.len()) && name.chars().all(is_plain),
            "{} is no name for a source; use up to {MAX_NAME_BYTES} lower-case letters, digits and dashes",
            quote(name)
        );
        ensure!(
            name != LOCAL && name != UNREVIEWED,
            "`{name}` is pitfall's own name for other entries; choose another"
        );
        match &location {
            Location::Folder(_) => {}
            Location::Git(repository) => repository.validate()?,
            Location::Site(url) => validate_site(url)?,
        }
        let name = name.to_owned();
        Ok(Self { name, location })
    }
}

impl Location {
    /// Where it is on this machine, if it is a path there.
    pub(super) fn local_path(&self) -> Option<&Path> {
        match self {
            Self::Folder(path) => Some(path),
            Self::Git(repository) => repository.local_path(),
            Self::Site(_) => None,
        }
    }

    /// `folder`, `git` or `site`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Folder(_) => "folder",
            Self::Git(_) => "git",
            Self::Site(_) => "site",
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(path) => path.display().fmt(f),
            Self::Site(url) => url.fmt(f),
            Self::Git(repository) => {
                f.write_str(&repository.address)?;
                if let Some(reference) = &repository.reference {
                    write!(f, " at {reference}")?;
                }
                if let Some(folder) = &repository.folder {
                    write!(f, " in {folder}")?;
                }
                Ok(())
            }
        }
    }
}

impl Repository {
    /// The address as a path, if it is one. As in Git, a colon before any slash means a host.
    pub(super) fn local_path(&self) -> Option<&Path> {
        let path = Path::new(&self.address);
        let first_part = self.address.split('/').next().unwrap_or_default();
        let is_path = path.is_absolute() || !first_part.contains(':');
        (is_path && !self.address.is_empty() && !self.address.starts_with('-')).then_some(path)
    }

    /// The same repository, with a relative path made absolute against `base`.
    pub(super) fn seen_from(mut self, base: &Path) -> Self {
        if let Some(path) = self.local_path() {
            self.address = absolute(base, path).display().to_string();
        }
        self
    }

    fn validate(&self) -> Result<()> {
        let has_password = Url::parse(&self.address).is_ok_and(|url| url.password().is_some());
        ensure!(
            !has_password && secret::find(&self.address).is_empty(),
            "the address holds a password or a token; leave it out, and let Git's credential helper or SSH sign in"
        );
        ensure!(
            !self.address.is_empty() && !self.address.starts_with('-'),
            "{} is not a Git address",
            quote(&self.address)
        );
        if let Some(folder) = &self.folder {
            let mut parts = Path::new(folder).components();
            ensure!(
                parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir)),
                "{} is not a folder inside the repository; write it from the top, as in `docs/kb`",
                quote(folder)
            );
        }
        Ok(())
    }
}

fn validate_site(url: &Url) -> Result<()> {
    if !matches!(url.scheme(), "http" | "https") {
        bail!("a site's address starts with `https://`");
    }
    ensure!(
        url.username().is_empty() && url.password().is_none() && url.query().is_none(),
        "the address holds a login or a query, which may be a secret; leave it out, and set a token as docs/using.md says"
    );
    Ok(())
}

/// A path made absolute against `base`, without `.` and `..`, so that one folder has one spelling.
pub(super) fn absolute(base: &Path, path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in base.join(path).components() {
        match part {
            Component::ParentDir => drop(whole.pop()),
            Component::CurDir => {}
            _ => whole.push(part),
        }
    }
    whole
}
