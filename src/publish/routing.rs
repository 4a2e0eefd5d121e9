//! Deciding where a report goes: to an entry, to a draft that exists, or to a new one.
//!
//! The error decides. The protocol's fingerprint is honoured where the words do not contradict it,
//! since one page has many problems and one problem is met on many pages.

use anyhow::{Result, bail};

use super::drafts::{self, Draft};
use super::known::{Doubt, routes_by_words};
use super::matched::Matched;
use super::publisher::Publisher;
use crate::entry::EntryId;
use crate::github::{IssueNumber, PullState};
use crate::intake::{Fingerprint, Observation};
use crate::matcher::Problem;
use crate::plan::branch;
use crate::plan::marker::Closure;
use crate::registry::EntryIndex;

/// How many branches one problem may use up, each ending in a retired entry or a dismissed draft.
const MAX_KEYS: usize = 20;
/// How long a chain of drafts may be, each closed as a duplicate of the next.
const MAX_TWINS_FOLLOWED: usize = 5;

/// Where a report goes.
pub(super) enum Route {
    /// This entry answers it.
    Entry(EntryIndex, Matched),
    /// It shares the fate of this draft.
    Draft(Box<Draft>, Matched),
    /// It needs a new draft, whose id and branch derive from this key.
    New(Fingerprint),
}

impl Publisher {
    /// Where a report goes by what is in memory: to an entry, or to a draft that is open.
    pub(super) fn route_without_asking(&self, report: &Observation) -> Result<Option<Route>> {
        if let Some(found) = self.known().answer(report) {
            return Ok(Some(Route::Entry(found.entry.index(), found.matched)));
        }
        let open = self.open_drafts()?;
        let own_branch = branch::of_report(&split_key(&report.wording_key()));
        if let Some(draft) = open.iter().find(|draft| draft.branch == own_branch) {
            let draft = Box::new(draft.clone());
            return Ok(Some(Route::Draft(draft, Matched::wording(report))));
        }
        if let Some((draft, matched)) = self.same_error(open, report) {
            return Ok(Some(Route::Draft(Box::new(draft.clone()), matched)));
        }
        for key in keys(report).take(2) {
            let name = branch::of_report(&key);
            if let Some(draft) = open.iter().find(|draft| draft.branch == name)
                && self.is_for(draft, report)
            {
                return Ok(Some(Route::Draft(
                    Box::new(draft.clone()),
                    Matched::fingerprint(),
                )));
            }
        }
        Ok(None)
    }

    /// Where a report goes. The branches in `taken` have turned out to be another problem's.
    pub(super) fn route(&self, report: &Observation, taken: &[String]) -> Result<Route> {
        if let Some(route) = self.route_without_asking(report)? {
            return Ok(route);
        }
        if let Some(route) = self.route_to_split(report)? {
            return Ok(route);
        }
        for key in keys(report) {
            let name = branch::of_report(&key);
            if taken.contains(&name) {
                continue;
            }
            let entry = self.registry().by_id(&EntryId::derived_from(key.as_str()));
            match drafts::on_branch(self.destination(), &name)? {
                Some(draft) if self.is_for(&draft, report) => {
                    let matched = self
                        .same_error([&draft], report)
                        .map_or(Matched::fingerprint(), |(_, matched)| matched);
                    if let Some(route) =
                        self.follow(draft, entry.map(|entry| entry.index()), report, matched)?
                    {
                        return Ok(route);
                    }
                }
                None if entry.is_none() => {
                    return Ok(self.route_to_closed(report)?.unwrap_or(Route::New(key)));
                }
                Some(_) | None => {}
            }
        }
        bail!("this problem has had {MAX_KEYS} drafts; reopen one of them")
    }

    /// A report that was split from an open draft shares the fate of the draft that it got.
    fn route_to_split(&self, report: &Observation) -> Result<Option<Route>> {
        let mut open = self.open_drafts()?.iter();
        if !open.any(|draft| draft.has_split_off(report)) {
            return Ok(None);
        }
        let name = branch::of_report(&split_key(&report.wording_key()));
        match drafts::on_branch(self.destination(), &name)? {
            Some(draft) => self.follow(draft, None, report, Matched::wording(report)),
            None => Ok(None),
        }
    }

    /// A decision on a draft holds for its error, on whichever page that is met.
    fn route_to_closed(&self, report: &Observation) -> Result<Option<Route>> {
        if !routes_by_words(self.registry(), report) {
            return Ok(None);
        }
        // A merged draft has become an entry, and that has been asked.
        let closed = self
            .closed_drafts()?
            .iter()
            .filter(|draft| draft.state == PullState::Closed);
        for draft in closed {
            if let Some((draft, matched)) = self.same_error([draft], report)
                && let Some(route) = self.follow(draft.clone(), None, report, matched)?
            {
                return Ok(Some(route));
            }
        }
        Ok(None)
    }

    /// Where a report goes that is a draft's problem, unless what became of the draft does not hold
    /// for it. `own_entry` is the entry with the draft's id.
    fn follow(
        &self,
        mut draft: Draft,
        own_entry: Option<EntryIndex>,
        report: &Observation,
        matched: Matched,
    ) -> Result<Option<Route>> {
        for _ in 0..MAX_TWINS_FOLLOWED {
            match self.twin_that_replaced(&draft)? {
                Some(twin) => draft = twin,
                None => break,
            }
        }
        if draft.is_ruled_out_by(report) {
            return Ok(None);
        }
        let registry = self.registry();
        let entry = match (&draft.closure, draft.state) {
            (_, PullState::Open) => None,
            (Some(Closure::Dismissed { .. }), PullState::Closed)
                if draft.first.sender != report.sender =>
            {
                return Ok(None);
            }
            (Some(Closure::DuplicateOf(id)), _) => registry.by_id(id),
            (_, PullState::Merged) => own_entry
                .map(|index| registry.get(index))
                .or_else(|| registry.by_id(draft.first.entry.as_ref()?)),
            (_, PullState::Closed) => None,
        };
        let has_doubt = entry.is_some_and(|entry| Doubt::of(entry, report).is_some());
        if has_doubt {
            return Ok(None);
        }
        if let Some(entry) = entry {
            draft.closure = Some(Closure::DuplicateOf(entry.id().clone()));
        }
        Ok(Some(Route::Draft(Box::new(draft), matched)))
    }

    /// The draft of which a closed one was called a duplicate.
    fn twin_that_replaced(&self, draft: &Draft) -> Result<Option<Draft>> {
        match (&draft.closure, draft.state, self.destination().remote()) {
            (Some(Closure::DuplicateOfDraft(number)), PullState::Closed, Some(remote)) => {
                let pull = remote.client().pull(IssueNumber(*number))?;
                Ok(Some(Draft::of_pull(remote, pull)))
            }
            _ => Ok(None),
        }
    }

    /// The first of these drafts that has the report's error. Where a maintainer has kept two apart,
    /// it is the one with the report's very words, or else with its very lines.
    fn same_error<'d>(
        &self,
        drafts: impl IntoIterator<Item = &'d Draft>,
        report: &Observation,
    ) -> Option<(&'d Draft, Matched)> {
        if !routes_by_words(self.registry(), report) {
            return None;
        }
        let problem: Problem = report.problem();
        let drafts = drafts
            .into_iter()
            .filter(|draft| !draft.is_ruled_out_by(report));
        let agreeing = drafts.filter_map(|draft| Some((draft, problem.same_as(&draft.problem)?)));
        let (draft, agreement) = agreeing.min_by_key(|(draft, _)| {
            let has_words = draft.first.seen.contains(&report.wording_key());
            (!has_words, draft.problem.identity() != problem.identity())
        })?;
        Some((draft, Matched::error(agreement.own, agreement.other)))
    }

    /// Whether the draft on one of a report's own branches is of its problem.
    fn is_for(&self, draft: &Draft, report: &Observation) -> bool {
        if draft.is_ruled_out_by(report) {
            return false;
        }
        !routes_by_words(self.registry(), report)
            || draft.first.seen.contains(&report.wording_key())
            || draft.first.problem == branch::digits(&report.problem_key())
            || !draft.problem.contradicts(&report.problem())
    }
}

/// The key of the draft that reports with this wording key get when they are split from another.
pub(super) fn split_key(wording: &str) -> Fingerprint {
    Fingerprint::of(&format!("split|{wording}"))
}

/// The keys that a report's draft may have, in the order in which they are used. The first problem
/// with a fingerprint has that, as every release has done.
fn keys(report: &Observation) -> impl Iterator<Item = Fingerprint> {
    let problem = report.problem_key();
    let numbered = (2..MAX_KEYS).map({
        let problem = problem.clone();
        move |number| Fingerprint::of(&format!("{problem}#{number}"))
    });
    [report.fingerprint.clone(), problem]
        .into_iter()
        .chain(numbered)
}
