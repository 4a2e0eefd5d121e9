//! The server's entries in three forms: for lookups, without the lessons, and registry by registry.

use std::sync::Arc;

use anyhow::Result;

use crate::base::date::Date;
use crate::registry::policy::Policy;
use crate::registry::{Caveat, EntryRef, Origin, Registry};
use crate::search::Ranker;
use crate::snapshot::Snapshot;
use crate::sources::UNREVIEWED;

/// The entries of every registry that could be read.
pub(super) struct Entries {
    /// All of them and the lessons, for lookups.
    pub ranker: Ranker,
    /// All of them as one, for reading only.
    pub reviewed: Arc<Registry>,
    /// Each by itself, with its name. Only these can be planned against.
    pub members: Vec<(String, Arc<Registry>)>,
}

impl Entries {
    /// Indexes these registries. Hits name their source if there are several, or if `is_named`.
    pub(super) fn new(
        parts: Vec<(Origin, Snapshot)>,
        is_named: bool,
        lessons: Option<Snapshot>,
        today: Date,
    ) -> Result<Self> {
        let mut members = Vec::new();
        for (origin, snapshot) in &parts {
            let registry = Registry::new(snapshot.clone(), origin.policy.clone());
            members.push((origin.name.clone(), Arc::new(registry)));
        }
        let reviewed = match &members[..] {
            [(_, only)] if !is_named => only.clone(),
            _ => combined(parts.clone())?,
        };
        let all = match lessons {
            None => reviewed.clone(),
            Some(lessons) => {
                let origin = Origin {
                    name: UNREVIEWED.to_owned(),
                    policy: Arc::new(Policy::usable_part_of(&lessons)),
                    caveat: Some(Caveat::Unreviewed),
                };
                combined([parts, vec![(origin, lessons)]].concat())?
            }
        };
        Ok(Self {
            ranker: Ranker::lexical(all, today),
            reviewed,
            members,
        })
    }

    /// The registry that is called this.
    pub(super) fn member(&self, name: &str) -> Option<&Arc<Registry>> {
        let mut members = self.members.iter();
        members.find_map(|(own, registry)| (own == name).then_some(registry))
    }

    /// The registry that a new entry is tried against: the first, or else an empty one.
    pub(super) fn first(&self) -> &Arc<Registry> {
        let first = self.members.first();
        first.map_or(&self.reviewed, |(_, registry)| registry)
    }

    /// The registry that a change to this entry is tried against.
    pub(super) fn home_of(&self, entry: Option<EntryRef>) -> &Arc<Registry> {
        let origin = entry.and_then(EntryRef::origin);
        let home = origin.and_then(|origin| self.member(&origin.name));
        home.unwrap_or(self.first())
    }
}

fn combined(parts: Vec<(Origin, Snapshot)>) -> Result<Arc<Registry>> {
    if let Some(registry) = Registry::combined(parts) {
        return Ok(Arc::new(registry));
    }
    let empty = Snapshot::default();
    let policy = Arc::new(Policy::of(&empty)?);
    Ok(Arc::new(Registry::new(empty, policy)))
}
