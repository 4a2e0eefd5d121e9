//! Publishing many reports in one run, with one attempt for each fingerprint.

use rustc_hash::FxHashMap;

use super::delivery::{Delivery, Outcome};
use super::publisher::Publisher;
use crate::github;
use crate::intake::{Fingerprint, Item, Observation};
use crate::receipt::journal::Journal;

/// How far a batch has come, told after each fingerprint.
pub struct Progress<'a> {
    pub done: usize,
    pub total: usize,
    pub delivery: &'a Delivery,
}

impl Publisher {
    /// Publishes a batch, and gives one delivery for each item, in order.
    pub fn submit_all(
        &mut self,
        items: &[Item],
        mut on_progress: impl FnMut(Progress),
    ) -> Vec<Delivery> {
        let groups = group_by_fingerprint(items);
        let mut deliveries = FxHashMap::default();
        let mut fatal: Option<Delivery> = None;
        for (position, group) in groups.iter().enumerate() {
            let delivery = match &fatal {
                Some(failed) => failed.clone(),
                None => match self.submit(group[0], &group[1..]) {
                    Ok(delivery) => delivery,
                    Err(error) => {
                        let failed = failure(self.journal(), &error);
                        if is_fatal(&error) {
                            fatal = Some(failed.clone());
                        }
                        failed
                    }
                },
            };
            on_progress(Progress {
                done: position + 1,
                total: groups.len(),
                delivery: &delivery,
            });
            deliveries.insert(&group[0].fingerprint, delivery);
        }
        deliver_each(items, |report| {
            let first = deliveries
                .get_mut(&report.fingerprint)
                .expect("every report is in a group");
            let repeat = first.repeated();
            std::mem::replace(first, repeat)
        })
    }

    /// The deliveries of a batch for which not even a publisher could be made.
    pub fn fail_all(items: &[Item], journal: &Journal, error: &anyhow::Error) -> Vec<Delivery> {
        let failed = failure(journal, error);
        deliver_each(items, |_| failed.clone())
    }
}

/// The accepted reports, in the order in which each fingerprint first came. No group is empty.
fn group_by_fingerprint(items: &[Item]) -> Vec<Vec<&Observation>> {
    let mut groups: Vec<Vec<&Observation>> = Vec::new();
    let mut positions = FxHashMap::<&Fingerprint, usize>::default();
    for item in items {
        let Item::Accepted(report) = item else {
            continue;
        };
        let position = *positions.entry(&report.fingerprint).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(report);
    }
    groups
}

/// One delivery for each item. `deliver` gives those of the accepted reports.
fn deliver_each<'a>(
    items: &'a [Item],
    mut deliver: impl FnMut(&'a Observation) -> Delivery,
) -> Vec<Delivery> {
    let mut deliveries = Vec::with_capacity(items.len());
    for item in items {
        deliveries.push(match item {
            Item::Accepted(report) => deliver(report).of(report),
            Item::Skipped {
                observation,
                reason,
            } => Delivery::new(Outcome::Skipped, reason).of(observation),
            Item::Invalid(reason) => Delivery::new(Outcome::Invalid, reason),
        });
    }
    deliveries
}

/// Whether the rest of a batch is not worth trying. Asking again after a rate limit risks a ban,
/// and a refused token stays refused.
fn is_fatal(error: &anyhow::Error) -> bool {
    error
        .downcast_ref()
        .is_some_and(github::Error::stops_everything)
}

/// Records an error in the journal, and gives the delivery that tells of it.
fn failure(journal: &Journal, error: &anyhow::Error) -> Delivery {
    github::record_failure(journal, error);
    Delivery::new(Outcome::Failed, format!("{error:#}"))
}
