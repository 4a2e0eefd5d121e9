//! The merged entries that a pull request's new entry should be compared with.

use std::cell::OnceCell;

use serde::Serialize;

use super::state::Review;
use crate::entry::{Entry, EntryId};
use crate::finding::render::github::file_url;
use crate::matcher::Problem;
use crate::plan::marker::Purpose;
use crate::publish::Known;
use crate::registry::EntryRef;
use crate::search::Neighbours;
use crate::view;

const MAX_LISTED: usize = 3;

/// An entry of the default branch, as the review links it.
#[derive(Serialize)]
pub(super) struct Related {
    pub id: EntryId,
    title: String,
    url: String,
    /// Whether it has the new entry's error, and so may make that needless.
    pub has_same_error: bool,
}

/// Finds related entries. Its indexes are built only if the pull request adds an entry.
pub(super) struct Finder<'r> {
    review: &'r Review<'r>,
    indexes: OnceCell<(Known, Neighbours)>,
}

impl<'r> Finder<'r> {
    pub(super) fn new(review: &'r Review) -> Self {
        Self {
            review,
            indexes: OnceCell::new(),
        }
    }

    /// The entries that may be shown, and that are close to this one in error or in wording.
    ///
    /// A report's draft has the list that its description gives, and any entry with its very error.
    pub(super) fn related_to(&self, entry: &Entry) -> Vec<Related> {
        let base = self.review.change.base();
        let today = self.review.run.today;
        let (known, neighbours) = self.indexes.get_or_init(|| {
            (
                Known::new(base.clone(), today),
                Neighbours::new(base.clone()),
            )
        });
        let symptoms: Vec<String> = entry.symptoms().map(str::to_owned).collect();
        let mut close = known.close_to(&symptoms);
        if let Some(described) = self.described() {
            close.retain(|other| has_same_error(entry, other));
            close.splice(..0, described.iter().filter_map(|id| base.by_id(id)));
        } else if let Some(nearest) = neighbours.of(entry).first()
            && nearest.is_worth_comparing()
        {
            close.push(base.get(nearest.entry));
        }

        let mut related: Vec<Related> = Vec::new();
        for other in close {
            if related.iter().all(|listed| listed.id != *other.id()) {
                related.extend(self.link(entry, other));
            }
        }
        related.truncate(MAX_LISTED);
        related
    }

    /// The entries that the description of a report's draft names.
    fn described(&self) -> Option<Vec<EntryId>> {
        match self.review.remote.marker_of(&self.review.pull)?.purpose {
            Purpose::Report(first) => Some(first.close_entries),
            _ => None,
        }
    }

    fn link(&self, entry: &Entry, other: EntryRef) -> Option<Related> {
        let shown = view::reference(other, self.review.run.today)?;
        let after = self.review.change.head().by_id(other.id());
        let stays_live = after.is_some_and(|after| !after.status().is_withdrawn());
        Some(Related {
            url: file_url(&self.review.remote.entries_url(), &shown.path),
            id: shown.id,
            title: shown.title,
            has_same_error: stays_live && has_same_error(entry, &other),
        })
    }
}

/// Whether the other entry lists this one's first symptom.
fn has_same_error(entry: &Entry, other: &Entry) -> bool {
    let error = Problem::new(entry.symptoms().take(1));
    let mut symptoms = other.symptoms();
    symptoms.any(|symptom| Problem::new([symptom]).same_as(&error).is_some())
}
