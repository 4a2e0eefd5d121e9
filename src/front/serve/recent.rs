//! What was published a moment ago, so that a flood of one report costs few requests.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use super::spool::ProblemKey;
use crate::base::backoff::Backoff;
use crate::intake::Observation;
use crate::publish::{Delivery, Outcome};

/// The most wordings of one problem that are worth publishing. It is more than a draft's
/// evidence comment takes.
pub(super) const MAX_WORDINGS: u32 = 40;
const LIFETIME: Duration = Duration::from_secs(300);
/// New wordings are gathered for longer after each round.
const GATHERING: Backoff = Backoff {
    first: Duration::from_secs(1),
    max: LIFETIME,
};

/// The problems that were published in the last few minutes.
#[derive(Default)]
pub(super) struct Recent(HashMap<ProblemKey, Published>);

struct Published {
    /// What becomes of a further report.
    repeat: Delivery,
    wordings: BTreeSet<String>,
    at: Instant,
    /// How often new wordings have been published since the first.
    rounds: u32,
}

/// What to do with more reports of a problem.
pub(super) enum Advice<'a> {
    Publish,
    /// They add nothing, and this is what becomes of them.
    Settle(&'a Delivery),
    /// They add something, and should wait for so long in case more come.
    Gather(Duration),
}

impl Recent {
    pub(super) fn contains(&self, problem: &ProblemKey) -> bool {
        self.0.contains_key(problem)
    }

    pub(super) fn advice(&self, problem: &ProblemKey, reports: &[Observation]) -> Advice<'_> {
        let Some(published) = self.0.get(problem) else {
            return Advice::Publish;
        };
        let takes_evidence = published.repeat.outcome == Outcome::Duplicate
            && published.repeat.pull_request.is_some()
            && published.wordings.len() < MAX_WORDINGS as usize;
        let has_new_wording = reports
            .iter()
            .any(|report| !published.wordings.contains(&report.wording_key()));
        if !takes_evidence || !has_new_wording {
            return Advice::Settle(&published.repeat);
        }
        match GATHERING
            .delay(published.rounds)
            .checked_sub(published.at.elapsed())
        {
            Some(rest) => Advice::Gather(rest),
            None => Advice::Publish,
        }
    }

    /// Records that these reports have just been published.
    pub(super) fn add(
        &mut self,
        problem: &ProblemKey,
        reports: &[Observation],
        delivery: &Delivery,
    ) {
        let mut published = Published {
            repeat: delivery.repeated(),
            wordings: reports.iter().map(Observation::wording_key).collect(),
            at: Instant::now(),
            rounds: 0,
        };
        if let Some(earlier) = self.0.remove(problem) {
            published.wordings.extend(earlier.wordings);
            published.rounds = earlier.rounds + 1;
        }
        self.0.insert(problem.clone(), published);
    }

    pub(super) fn forget_old(&mut self) {
        self.0
            .retain(|_, published| published.at.elapsed() < LIFETIME);
    }
}
