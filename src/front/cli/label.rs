//! An entry on one line of a listing: the start of its id, and its title.

use crate::base::date::Date;
use crate::registry::EntryRef;
use crate::text;
use crate::view::{EntryView, Withheld};

const MAX_TITLE_CHARS: usize = 120;

/// The label of any entry.
pub(super) fn of(entry: EntryRef, today: Date) -> String {
    match EntryView::of(entry, today) {
        Ok(view) => of_view(&view),
        Err(withheld) => of_withheld(&withheld),
    }
}

/// The label of an entry that may be shown. Its path stands in for a missing title.
pub(super) fn of_view(entry: &EntryView) -> String {
    let title = if entry.title().is_empty() {
        entry.path()
    } else {
        entry.title()
    };
    format!(
        "{:8}  {}",
        entry.id().short(),
        text::excerpt(title, MAX_TITLE_CHARS)
    )
}

/// As [`of_view`], with the entry's source if several are read.
pub(super) fn with_source(entry: &EntryView) -> String {
    match entry.source() {
        Some(source) => format!("{}  [from {source}]", of_view(entry)),
        None => of_view(entry),
    }
}

/// The entry's path, and its source if several are read.
pub(super) fn place(entry: &EntryView) -> String {
    match entry.source() {
        Some(source) => format!("{}, from {source}", entry.path()),
        None => entry.path().to_string(),
    }
}

/// The label of an entry that may not be shown, which names its file.
pub(super) fn of_withheld(entry: &Withheld) -> String {
    let id = entry.id.as_ref().map_or("", |id| id.short());
    format!("{id:8}  {}", text::excerpt(&entry.path, MAX_TITLE_CHARS))
}
