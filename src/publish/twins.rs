//! What a new draft may be the same problem as, though routing was not sure of it.

use anyhow::Result;

use super::known::Doubt;
use super::publisher::Publisher;
use crate::entry::Field;
use crate::intake::Observation;
use crate::plan::draft::{Relation, Twin};
use crate::registry::EntryRef;
use crate::search::Near;
use crate::view;

const MAX_TWINS: usize = 3;

impl Publisher {
    /// The entries and the open drafts that a new draft's reviewer should compare it with.
    pub(super) fn twins(&self, report: &Observation, nearest: Option<&Near>) -> Result<Vec<Twin>> {
        let mut twins = Vec::new();
        for found in self.known().recognise(report) {
            let live = found.entry.live();
            let relation = match Doubt::of(found.entry, report) {
                Some(Doubt::Regression) => Relation::Regression,
                Some(Doubt::Disputed) => Relation::Disputed,
                Some(Doubt::Retired) => Relation::Retired,
                None => Relation::Close,
            };
            self.add_entry(&mut twins, live, relation);
        }
        for entry in self.known().close_to(&report.symptoms) {
            self.add_entry(&mut twins, entry, Relation::Close);
        }
        if let Some(nearest) = nearest.filter(|near| near.is_worth_comparing()) {
            self.add_entry(
                &mut twins,
                self.registry().get(nearest.entry),
                Relation::Close,
            );
        }
        let problem = report.problem();
        for draft in self.open_drafts()? {
            let is_disputed = draft.is_ruled_out_by(report);
            let relation = if is_disputed {
                Relation::Disputed
            } else {
                Relation::Close
            };
            if is_disputed || (!report.is_fingerprint_exact && problem.is_close_to(&draft.problem))
            {
                twins.push(Twin {
                    branch: Some(draft.branch.clone()),
                    number: draft.pull.as_ref().map(|pull| pull.number.0),
                    ..Twin::new(relation, draft.subject())
                });
            }
        }
        twins.truncate(MAX_TWINS);
        Ok(twins)
    }

    fn add_entry(&self, twins: &mut Vec<Twin>, entry: EntryRef, relation: Relation) {
        let is_listed = twins
            .iter()
            .any(|twin| twin.entry.as_ref() == Some(entry.id()));
        if !is_listed && let Some(shown) = view::reference(entry, self.today()) {
            let fixed_in = entry.text(Field::FixedIn);
            twins.push(Twin {
                entry: Some(shown.id),
                fixed_in: (!fixed_in.is_empty()).then(|| fixed_in.to_owned()),
                ..Twin::new(relation, &shown.title)
            });
        }
    }
}
