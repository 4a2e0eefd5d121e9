//! An entry, a category or a tag as an item of a list, for the macros of `parts.html`.

use serde::Serialize;

use crate::entry::{EntryId, Status};
use crate::front::site::{catalog, groups};
use crate::text;
use crate::view::EntryView;

const MAX_TITLE_LENGTH: usize = 200;
const MAX_SYMPTOM_LENGTH: usize = 140;
const MAX_NAME_LENGTH: usize = 60;

/// What a list says about an entry.
#[derive(Serialize)]
pub(super) struct EntryRow<'a> {
    id: &'a EntryId,
    title: String,
    /// The first symptom, on one line.
    symptom: String,
    /// The status in words, unless it is active.
    state: Option<String>,
    #[serde(rename = "unsafe")]
    is_unsafe: bool,
    date: &'a str,
}

impl<'a> EntryRow<'a> {
    /// The row for this entry.
    pub fn new(entry: &'a EntryView) -> Self {
        let symptom = text::one_line(entry.symptoms().next().unwrap_or_default());
        let state = match entry.status() {
            Status::Active => None,
            status => Some(status.name().replace('-', " ")),
        };
        Self {
            id: entry.id(),
            title: text::shorten(entry.title(), MAX_TITLE_LENGTH),
            symptom: text::shorten(&symptom, MAX_SYMPTOM_LENGTH),
            state,
            is_unsafe: entry.is_unsafe(),
            date: catalog::last_change(entry),
        }
    }
}

/// One of the two ways in which entries are grouped.
#[derive(Clone, Copy, Serialize)]
pub(super) enum GroupKind {
    Category,
    Tag,
}

impl GroupKind {
    /// The path of the list of a group's entries, without its extension.
    pub fn page_stem(self, name: &str) -> String {
        let folder = match self {
            Self::Category => "c",
            Self::Tag => "t",
        };
        format!("{folder}/{}", groups::file_stem(name))
    }
}

/// A link to the page of a category or a tag.
#[derive(Clone, Serialize)]
pub(super) struct GroupRow {
    name: String,
    path: String,
    /// How many entries the group has, where the list says so.
    count: Option<usize>,
}

impl GroupRow {
    /// The row for the group of this name.
    pub fn new(kind: GroupKind, name: &str, count: Option<usize>) -> Self {
        Self {
            name: text::shorten(name, MAX_NAME_LENGTH),
            path: format!("{}.html", kind.page_stem(name)),
            count,
        }
    }
}
