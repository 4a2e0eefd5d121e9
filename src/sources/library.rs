//! All that can be read from one folder, as one registry.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::copy::LocalCopy;
use super::declaration::{LOCAL, Source, UNREVIEWED};
use super::{file, lessons};
use crate::base::date::Date;
use crate::git;
use crate::registry::policy::Policy;
use crate::registry::{Caveat, Origin, Registry};
use crate::search::{Place, Store};
use crate::snapshot::{Snapshot, Stamp};

/// Which registries a reader asks for.
#[derive(Clone, Debug)]
pub enum Reach {
    /// The one at this root.
    Only(PathBuf),
    /// The one that this folder belongs to, if any, and the sources that apply there.
    Around(PathBuf),
}

/// The registries that are on this machine for one reader, most trusted first.
pub struct Library {
    members: Vec<Member>,
    /// A sentence for each source that is missing or old, and each file of sources that is broken.
    pub warnings: Vec<String>,
    today: Date,
}

/// One registry of a library.
enum Member {
    /// The reader's own registry, as it is on the disk.
    Checkout(PathBuf),
    Source(Source, LocalCopy),
    Lessons(PathBuf),
}

impl Library {
    /// Finds the registries, and reads none of their entries. It fails if there is none.
    pub fn open(reach: &Reach, today: Date) -> Result<Self> {
        Self::find(reach, today).unless_empty()
    }

    /// The same, with what was submitted from this machine and not merged, for lookups of an error.
    pub fn open_with_lessons(reach: &Reach, today: Date) -> Result<Self> {
        let mut library = Self::find(reach, today);
        let lessons = lessons::current_root().map(Member::Lessons);
        library.members.extend(lessons);
        library.unless_empty()
    }

    fn find(reach: &Reach, today: Date) -> Self {
        let mut library = Self {
            members: Vec::new(),
            warnings: Vec::new(),
            today,
        };
        match reach {
            Reach::Only(root) => library.members.push(Member::Checkout(root.clone())),
            Reach::Around(here) => library.gather(here),
        }
        library
    }

    fn gather(&mut self, here: &Path) {
        self.members
            .extend(git::find_registry(here).map(Member::Checkout));
        let (all_declared, failures) = file::readable(here);
        for failure in failures {
            self.warnings.push(format!("{failure:#}"));
        }
        for declared in all_declared {
            let name = &declared.source.name;
            let Some(copy) = LocalCopy::of(&declared.source.location) else {
                self.warnings.push(format!(
                    "the source `{name}` has not been fetched on this machine; run `pitfall source sync`"
                ));
                continue;
            };
            if copy.is_old(self.today) {
                self.warnings.push(format!(
                    "the source `{name}` is an old copy, from {}; run `pitfall source sync`",
                    copy.made
                ));
            }
            self.members.push(Member::Source(declared.source, copy));
        }
    }

    fn unless_empty(self) -> Result<Self> {
        match (self.members.is_empty(), self.warnings.first()) {
            (true, Some(warning)) => bail!("{warning}"),
            (true, None) => bail!(
                "there is no pitfalls/ folder here or above, and no source; \
                 add one with `pitfall source add NAME LOCATION`, give a registry with --root, or start one with `pitfall init`"
            ),
            (false, _) => Ok(self),
        }
    }

    /// Every entry, also those that a sparse checkout leaves out.
    pub fn registry(&self) -> Result<Registry> {
        if let [Member::Checkout(root)] = &self.members[..] {
            return git::load_registry(root);
        }
        self.combine(|_, member| match member {
            Member::Checkout(root) => git::load_snapshot(root),
            _ => member.snapshot(),
        })
    }

    /// Each registry by itself, for a reader who also plans changes to one.
    pub fn parts(&self) -> Result<Vec<(Origin, Snapshot)>> {
        self.read_parts(|_, member| member.snapshot())
    }

    /// One registry of what `read` gives for each member and its rank.
    fn combine(&self, read: impl Fn(usize, &Member) -> Result<Snapshot>) -> Result<Registry> {
        let mut parts = self.read_parts(read)?;
        if let [Member::Checkout(_)] = self.members[..] {
            let (origin, snapshot) = parts.remove(0);
            return Ok(Registry::new(snapshot, origin.policy));
        }
        Registry::combined(parts).context("there is no registry to read")
    }

    fn read_parts(
        &self,
        read: impl Fn(usize, &Member) -> Result<Snapshot>,
    ) -> Result<Vec<(Origin, Snapshot)>> {
        let mut parts = Vec::new();
        for (rank, member) in self.members.iter().enumerate() {
            let snapshot = read(rank, member)?;
            let policy = Arc::new(match member {
                Member::Checkout(_) => Policy::of(&snapshot)?,
                _ => Policy::of_accepted(&snapshot)?,
            });
            parts.push((member.origin(policy, self.today), snapshot));
        }
        Ok(parts)
    }
}

impl Store for Library {
    fn identity(&self) -> Result<Vec<u8>> {
        let mut places = Vec::new();
        for member in &self.members {
            places.push(match member {
                Member::Checkout(root) | Member::Lessons(root) => {
                    root.canonicalize()?.into_os_string().into_encoded_bytes()
                }
                Member::Source(source, _) => format!("source {}", source.location).into_bytes(),
            });
        }
        Ok(places.join(&b'\0'))
    }

    fn stamp(&self) -> Result<Stamp> {
        let mut stamp = Stamp::EMPTY;
        for (rank, member) in self.members.iter().enumerate() {
            stamp = stamp.and(match member {
                Member::Checkout(root) | Member::Lessons(root) => Stamp::of_folder(root)?,
                // It is looked at afresh, since a sync may have replaced it.
                Member::Source(source, _) => Stamp::of_version((
                    rank,
                    LocalCopy::of(&source.location).map(|copy| copy.version),
                )),
            });
        }
        Ok(stamp)
    }

    fn load(&self) -> Result<Registry> {
        self.combine(|_, member| member.snapshot())
    }

    fn load_only(&self, places: &BTreeSet<Place>) -> Result<Registry> {
        self.combine(|rank, member| {
            let own = places.iter().filter(|place| place.0 == rank);
            let paths: Vec<&str> = own.map(|&(_, path)| path).collect();
            member.snapshot_with(&paths)
        })
    }
}

impl Member {
    fn snapshot(&self) -> Result<Snapshot> {
        match self {
            Self::Checkout(root) | Self::Lessons(root) => Snapshot::from_folder(root),
            Self::Source(source, copy) => copy.snapshot().with_context(|| {
                let name = &source.name;
                format!("the copy of `{name}` is damaged; run `pitfall source sync`")
            }),
        }
    }

    /// The policy files, and the entries at these paths.
    fn snapshot_with(&self, paths: &[&str]) -> Result<Snapshot> {
        match self {
            Self::Checkout(root) | Self::Lessons(root) => {
                let entries = Snapshot::of_files_in(root, paths.iter().copied())?;
                Ok(Snapshot::of_policy_in(root)?.with(entries.files().to_vec(), &[]))
            }
            Self::Source(_, copy) => copy.snapshot_with(paths),
        }
    }

    fn origin(&self, policy: Arc<Policy>, today: Date) -> Origin {
        let (name, caveat) = match self {
            Self::Checkout(_) => (LOCAL, None),
            Self::Lessons(_) => (UNREVIEWED, Some(Caveat::Unreviewed)),
            Self::Source(source, copy) => {
                let caveat = copy.is_old(today).then_some(Caveat::OldCopy(copy.made));
                (source.name.as_str(), caveat)
            }
        };
        Origin {
            name: name.to_owned(),
            policy,
            caveat,
        }
    }
}
