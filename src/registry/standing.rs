//! How far an entry can be relied on, and which entries need someone to try them again.

use crate::base::date::{self, Date};
use crate::entry::{Entry, Status};
use crate::registry::Registry;
use crate::registry::policy::config;
use crate::text;

/// Why the entry may no longer hold, if there is a reason.
pub fn reason(entry: &Entry, settings: &config::Stale, today: Date) -> Option<String> {
    let refutations = entry.list("not_reproduced_on").count();
    match entry.status() {
        Status::Stale => Some("marked as unverified".to_owned()),
        Status::Active if refutations >= settings.refutations => Some(format!(
            "not reproduced on {}",
            text::count(refutations, "model")
        )),
        Status::Active => {
            let since = last_seen(entry)
                .filter(|&day| date::days_between(day, today) > i64::from(settings.days))?;
            Some(format!("not confirmed since {since}"))
        }
        _ => None,
    }
}

/// The last day on which somebody is known to have met the problem. An edit alone does not count.
fn last_seen(entry: &Entry) -> Option<Date> {
    let logged =
        entry.advice_and_log().1.lines().filter_map(|line| {
            date::parse(line.strip_prefix("- ")?.split_once(": reproduced by")?.0)
        });
    logged
        .chain(entry.date("last_verified"))
        .chain(entry.date("created"))
        .max()
}

/// Longest unconfirmed first.
pub fn entries<'a>(
    registry: &'a Registry,
    settings: &config::Stale,
    today: Date,
) -> Vec<(&'a Entry, String)> {
    let mut stale: Vec<_> = registry
        .entries
        .iter()
        .filter_map(|entry| Some((&**entry, reason(entry, settings, today)?)))
        .collect();
    stale.sort_by_cached_key(|(entry, _)| last_seen(entry));
    stale
}

pub const UNSAFE: &str = "This entry shows a dangerous command. Read it closely, and do not run it without a person's consent.";

/// What a reader must know before acting on the entry.
pub fn notices(registry: &Registry, index: usize, today: Date) -> Vec<String> {
    registry.entries[index]
        .is_unsafe()
        .then(|| UNSAFE.to_owned())
        .into_iter()
        .chain(standing(registry, index, today))
        .collect()
}

/// Why the entry is less than current advice, if it is.
pub fn standing(registry: &Registry, index: usize, today: Date) -> Option<String> {
    let (entry, live) = (
        &registry.entries[index],
        &registry.entries[registry.live(index)],
    );
    match entry.status() {
        Status::Superseded if registry.live(index) == index => {
            Some("Superseded, but its chain has no live end.".to_owned())
        }
        Status::Superseded => Some(format!("Superseded by {} ({}).", live.id(), live.title())),
        Status::Retired => Some("Retired: this advice has been withdrawn.".to_owned()),
        Status::FixedUpstream if entry.text("fixed_in").is_empty() => {
            Some("Fixed upstream: it applies only to older versions.".to_owned())
        }
        Status::FixedUpstream => Some(format!("Fixed upstream in {}.", entry.text("fixed_in"))),
        Status::Active | Status::Stale => reason(entry, &registry.policy.config.stale, today)
            .map(|why| format!("May be out of date: {why}.")),
    }
}
