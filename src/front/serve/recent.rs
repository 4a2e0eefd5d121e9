//! What was published a moment ago, so that a flood of one report costs few requests.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use super::spool::{MAX_COUNTED, MAX_WORDINGS, ProblemKey};
use crate::base::backoff::Backoff;
use crate::intake::Observation;
use crate::publish::{Delivery, Outcome};

const LIFETIME: Duration = Duration::from_secs(300);
/// New evidence is gathered for longer after each round.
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
    /// The sender of the report that this was decided for.
    sender: String,
    evidence: Evidence,
    at: Instant,
    /// How often new evidence has been published since the first.
    rounds: u32,
}

/// The keys of what a draft has been given to quote and to count.
#[derive(Default)]
struct Evidence {
    wordings: BTreeSet<String>,
    reports: BTreeSet<String>,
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
    /// Whether it is known what becomes of this sender's report of a problem.
    pub(super) fn contains(&self, problem: &ProblemKey, sender: &str) -> bool {
        self.0
            .get(problem)
            .is_some_and(|published| !published.repeat.is_personal || published.sender == sender)
    }

    /// What to do with reports that [`Self::contains`] holds for.
    pub(super) fn advice(&self, problem: &ProblemKey, reports: &[Observation]) -> Advice<'_> {
        let Some(published) = self.0.get(problem) else {
            return Advice::Publish;
        };
        let is_open = published.repeat.outcome == Outcome::Duplicate;
        if !is_open
            || !reports
                .iter()
                .any(|report| published.evidence.lacks(report))
        {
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
        let Some(first) = reports.first() else {
            return;
        };
        let mut published = Published {
            repeat: delivery.repeated(),
            sender: first.sender.clone(),
            evidence: Evidence::default(),
            at: Instant::now(),
            rounds: 0,
        };
        if let Some(earlier) = self.0.remove(problem)
            && earlier.repeat.branch == delivery.branch
        {
            published.evidence = earlier.evidence;
            published.rounds = earlier.rounds + 1;
        }
        published.evidence.extend(reports);
        self.0.insert(problem.clone(), published);
    }

    pub(super) fn forget_old(&mut self) {
        self.0
            .retain(|_, published| published.at.elapsed() < LIFETIME);
    }
}

impl Evidence {
    /// Whether the draft would quote or count this report.
    fn lacks(&self, report: &Observation) -> bool {
        let is_quoted = self.wordings.len() < MAX_WORDINGS as usize
            && !self.wordings.contains(&report.wording_key());
        let is_counted = self.reports.len() < MAX_COUNTED as usize
            && !self.reports.contains(&report.report_key());
        is_quoted || is_counted
    }

    fn extend(&mut self, reports: &[Observation]) {
        self.wordings
            .extend(reports.iter().map(Observation::wording_key));
        self.reports
            .extend(reports.iter().map(Observation::report_key));
    }
}
