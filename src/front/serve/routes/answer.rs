//! What a sender is told of the entry that has their error.

use serde::Serialize;

use crate::base::date::Date;
use crate::entry::Reference;
use crate::registry::EntryRef;
use crate::view::{EntryView, Notice, Withheld};

/// The entry that covers a report, and the way to dispute it. Its JSON form is a contract.
#[derive(Serialize)]
pub(super) struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<KnownEntry>,
    /// Stands for the entry, if that may not be shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    withheld: Option<Withheld>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

/// An entry, with enough of it to act on.
#[derive(Serialize)]
struct KnownEntry {
    #[serde(flatten)]
    reference: Reference,
    fix: String,
    fix_unsafe: bool,
    notices: Vec<Notice>,
}

impl Answer {
    /// The answer with this entry or, if it has been superseded, with its successor.
    pub(super) fn with(entry: EntryRef, today: Date) -> Self {
        let (entry, withheld) = match EntryView::of(entry.live(), today) {
            Ok(view) => (Some(KnownEntry::of(view)), None),
            Err(withheld) => (None, Some(withheld)),
        };
        let id = match &entry {
            Some(entry) => Some(&entry.reference.id),
            None => withheld.as_ref().and_then(|withheld| withheld.id.as_ref()),
        };
        let note = id.map(|id| {
            format!("If this entry is not your problem, send the report again with `?not={id}`.")
        });
        Self {
            entry,
            withheld,
            note,
        }
    }
}

impl KnownEntry {
    fn of(entry: EntryView) -> Self {
        Self {
            reference: entry.reference(),
            fix: entry.fix().to_owned(),
            fix_unsafe: entry.is_unsafe(),
            notices: entry.notices(),
        }
    }
}
