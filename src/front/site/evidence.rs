//! How fresh an entry is, and who or what has confirmed it.

use serde::Serialize;

use crate::base::date::{self, Date};
use crate::entry::Field;
use crate::text;
use crate::view::EntryView;

const MAX_NAMES: usize = 3;
const MAX_NAME_LENGTH: usize = 40;

/// Sentences that stand at the top of an entry's page, and under a search's hit.
#[derive(Serialize)]
pub(super) struct Evidence {
    /// Which people confirmed it, if any did.
    people: Option<String>,
    /// When its reproduction last held.
    sandbox: Option<String>,
    /// On which models or versions it did not reproduce, if on any.
    failures: Option<String>,
    /// When it was written and changed.
    age: String,
}

impl Evidence {
    /// What is known of this entry on this day.
    pub fn of(entry: &EntryView, today: Date) -> Self {
        Self {
            people: people(entry, today),
            sandbox: entry.reproduced().map(|run| run.to_string()),
            failures: failures(entry),
            age: age(entry),
        }
    }
}

fn people(entry: &EntryView, today: Date) -> Option<String> {
    let mut lines: Vec<_> = entry.confirmations().collect();
    lines.retain(|line| line.is_reproduction() && !date::is_future(line.date, today));
    lines.sort_by_key(|line| line.date);
    let mut names = Vec::new();
    for name in lines.iter().rev().filter_map(|line| line.reproduced_by()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let count = names.len().max(entry.verified_count() as usize);
    if count == 0 {
        return None;
    }
    names.truncate(MAX_NAMES);
    let listed = text::excerpt(&names.join(", "), MAX_NAMES * MAX_NAME_LENGTH);
    let who = match (names.len(), count - names.len()) {
        (0, _) => text::count(count, "time"),
        (_, 0) => format!("by {listed}"),
        (_, more) => format!("by {listed} and {more} more"),
    };
    let logged = lines.last().map(|line| line.date);
    Some(match logged.max(entry.date(Field::LastVerified)) {
        Some(day) => format!("Confirmed {who}, last on {day}."),
        None => format!("Confirmed {who}."),
    })
}

fn failures(entry: &EntryView) -> Option<String> {
    let names: Vec<&str> = entry.list(Field::NotReproducedOn).collect();
    let listed = text::excerpt(&names.join(", "), MAX_NAMES * MAX_NAME_LENGTH);
    (!names.is_empty()).then(|| format!("Not reproduced on {listed}."))
}

fn age(entry: &EntryView) -> String {
    let mut days = vec![("Written", Field::Created), ("Updated", Field::Updated)];
    // With no confirmation beside it, that date is only the author's word.
    if entry.verified_count() == 0 {
        days.push(("Last checked", Field::LastVerified));
    }
    let sentences = days
        .into_iter()
        .filter_map(|(verb, field)| Some(format!("{verb} on {}.", entry.date(field)?)));
    sentences.collect::<Vec<_>>().join(" ")
}
