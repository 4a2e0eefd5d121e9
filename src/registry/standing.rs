//! Which entries may no longer hold, and need someone to try them again.

use std::fmt;

use super::entries::{EntryRef, Registry};
use super::policy::config;
use crate::base::date::{self, Date};
use crate::entry::{Entry, Field, SandboxRun, Status};
use crate::text;

/// Why an entry may no longer hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Staleness {
    /// Its status says so.
    Marked,
    /// It failed to reproduce on this many models or versions.
    Refuted(usize),
    /// Nobody is known to have met the problem since this day.
    Unconfirmed(Date),
    /// The same, where that is the day on which the entry was written.
    NeverConfirmed(Date),
}

impl Staleness {
    /// Why this entry may no longer hold, if there is a reason.
    pub fn of(entry: &Entry, settings: &config::Stale, today: Date) -> Option<Self> {
        match entry.status() {
            Status::Active => {}
            Status::Stale => return Some(Self::Marked),
            Status::FixedUpstream | Status::Superseded | Status::Retired => return None,
        }
        let refutations = entry.list(Field::NotReproducedOn).count();
        if refutations >= settings.refutations {
            return Some(Self::Refuted(refutations));
        }
        let last_seen = last_seen(entry, today)?;
        let since = settings.since.filter(|&day| !date::is_future(day, today));
        let counted_from = since.map_or(last_seen, |since| since.max(last_seen));
        let is_old = date::days_between(counted_from, today) > i64::from(settings.days);
        if !is_old {
            None
        } else if entry.created() == Some(last_seen) {
            Some(Self::NeverConfirmed(last_seen))
        } else {
            Some(Self::Unconfirmed(last_seen))
        }
    }
}

impl fmt::Display for Staleness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Marked => f.write_str("marked as unverified"),
            Self::Refuted(models) => {
                write!(f, "not reproduced on {}", text::count(models, "model"))
            }
            Self::Unconfirmed(since) => write!(f, "not confirmed since {since}"),
            Self::NeverConfirmed(day) => write!(f, "written on {day}, and not confirmed since"),
        }
    }
}

/// Every stale entry with its reason, longest unconfirmed first.
pub fn stale_entries<'r>(
    registry: &'r Registry,
    settings: &config::Stale,
    today: Date,
) -> Vec<(EntryRef<'r>, Staleness)> {
    let mut stale = Vec::new();
    for entry in registry.entries() {
        if let Some(staleness) = Staleness::of(&entry, settings, today) {
            stale.push((entry, staleness));
        }
    }
    stale.sort_by_cached_key(|(entry, _)| last_seen(entry, today));
    stale
}

/// The last day on which a person or a sandbox met the problem. An edit alone does not count,
/// and neither does a date in the future.
fn last_seen(entry: &Entry, today: Date) -> Option<Date> {
    let reproductions = entry.confirmations().filter(|line| line.is_reproduction());
    let logged = reproductions.map(|line| line.date);
    logged
        .chain(entry.date(Field::LastVerified))
        .chain(SandboxRun::last_of(entry, today).map(|run| run.date))
        .chain(entry.created())
        .filter(|&day| !date::is_future(day, today))
        .max()
}
