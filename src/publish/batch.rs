//! Publishing many reports in one run, with one attempt for each problem.

use rustc_hash::FxHashMap;

use super::delivery::{Delivery, Outcome};
use super::publisher::Publisher;
use super::reports::Submitted;
use crate::github;
use crate::intake::{Fingerprint, Item, Observation};
use crate::receipt::journal::Journal;

/// After so many failures in a row, the next attempt would only leave more half-made drafts.
const MAX_FAILURES_IN_A_ROW: usize = 3;

/// How far a batch has come, told after each problem.
pub struct Progress<'a> {
    pub done: usize,
    pub total: usize,
    pub delivery: &'a Delivery,
}

/// The accepted reports of one problem, each with its place among the items. It is never empty.
type Group<'a> = Vec<(usize, &'a Observation)>;

/// Decides when the rest of a batch is not worth trying.
#[derive(Default)]
struct Breaker {
    failures_in_a_row: usize,
    /// Why the batch has stopped, once it has.
    cause: Option<String>,
}

impl Publisher {
    /// Publishes a batch, and gives one delivery for each item, in order.
    pub fn submit_all(
        &mut self,
        items: &[Item],
        mut on_progress: impl FnMut(Progress),
    ) -> Vec<Delivery> {
        let mut deliveries = untried(items, "it was not tried");
        let groups = group_by_problem(items);
        let mut breaker = Breaker::default();
        for (position, group) in groups.iter().enumerate() {
            let (first, others) = self.attempt(group, &mut breaker);
            on_progress(Progress {
                done: position + 1,
                total: groups.len(),
                delivery: &first,
            });
            for (rank, &(place, report)) in group.iter().enumerate() {
                let delivery = if rank == 0 { &first } else { &others };
                deliveries[place] = delivery.clone().of(report);
            }
        }
        deliveries
    }

    /// The deliveries of a batch for which not even a publisher could be made.
    pub fn fail_all(items: &[Item], journal: &Journal, error: &anyhow::Error) -> Vec<Delivery> {
        github::record_failure(journal, error);
        untried(items, &format!("{error:#}"))
    }

    /// The delivery of a group's first report, and that of its others.
    fn attempt(&mut self, group: &Group, breaker: &mut Breaker) -> (Delivery, Delivery) {
        if let Some(cause) = &breaker.cause {
            let failed = Delivery::new(
                Outcome::Failed,
                format!("it was not tried, since the run stopped: {cause}"),
            );
            return (failed.clone(), failed);
        }
        let reports: Vec<&Observation> = group.iter().map(|&(_, report)| report).collect();
        match self.submit_group(reports[0], &reports[1..]) {
            Ok(Submitted {
                delivery,
                others: Ok(()),
            }) => {
                // An answer from memory says nothing about whether GitHub is back.
                if delivery.branch.is_some() {
                    breaker.failures_in_a_row = 0;
                }
                let others = delivery.repeated();
                (delivery, others)
            }
            Ok(Submitted {
                delivery,
                others: Err(error),
            }) => (delivery, breaker.fail(self.journal(), &error)),
            Err(error) => {
                let failed = breaker.fail(self.journal(), &error);
                (failed.clone(), failed)
            }
        }
    }
}

impl Breaker {
    /// Records an error, and gives the delivery that tells of it. Asking again after a rate limit
    /// risks a ban, and a refused token stays refused, so those stop the batch at once. A locked
    /// draft says nothing about the others.
    fn fail(&mut self, journal: &Journal, error: &anyhow::Error) -> Delivery {
        github::record_failure(journal, error);
        let reason = format!("{error:#}");
        let cause = error.downcast_ref::<github::Error>();
        if !cause.is_some_and(github::Error::is_locked) {
            self.failures_in_a_row += 1;
        }
        let is_fatal = cause.is_some_and(github::Error::stops_everything);
        if is_fatal || self.failures_in_a_row >= MAX_FAILURES_IN_A_ROW {
            self.cause = Some(reason.clone());
        }
        Delivery::new(Outcome::Failed, reason)
    }
}

/// The accepted reports, in the order in which each problem first came.
fn group_by_problem(items: &[Item]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut positions = FxHashMap::<Fingerprint, usize>::default();
    for (place, item) in items.iter().enumerate() {
        let Item::Accepted(report) = item else {
            continue;
        };
        let position = *positions
            .entry(report.problem_key())
            .or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push((place, report));
    }
    groups
}

/// One delivery for each item, in which the accepted reports have failed for this reason.
fn untried(items: &[Item], reason: &str) -> Vec<Delivery> {
    let deliver = |item: &Item| match item {
        Item::Accepted(report) => Delivery::new(Outcome::Failed, reason).of(report),
        Item::Skipped {
            observation,
            reason,
            ..
        } => Delivery::new(Outcome::Skipped, reason).of(observation),
        Item::Invalid(reason) => Delivery::new(Outcome::Invalid, reason),
    };
    items.iter().map(deliver).collect()
}
