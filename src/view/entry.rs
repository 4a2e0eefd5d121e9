//! An entry that may be shown.

use std::ops::Deref;

use serde_json::{Map, Value};

use super::notice::{self, Notice};
use super::withheld::Withheld;
use crate::base::date::Date;
use crate::base::refusal::Refusal;
use crate::entry::{Reference, SandboxRun};
use crate::registry::EntryRef;

/// What stands in a list for the title of an entry that may not be shown.
const WITHHELD_LABEL: &str = "(withheld)";

/// An entry's fields as its registry's schema types them, then its `path`, any `source` and, if it
/// is superseded, its `live_successor`. The schema is the registry's own, so the keys are not fixed.
pub type Record = Map<String, Value>;

/// An entry that has been found fit for readers. Code that prints an entry's words takes this type.
#[derive(Clone, Copy)]
pub struct EntryView<'r> {
    entry: EntryRef<'r>,
    today: Date,
}

impl<'r> EntryView<'r> {
    /// The entry as readers get it, or why they do not.
    pub fn of(entry: EntryRef<'r>, today: Date) -> Result<Self, Withheld> {
        match Withheld::of(entry, today) {
            Some(withheld) => Err(withheld),
            None => Ok(Self { entry, today }),
        }
    }

    /// As `of`, for a request that names the entry, and is refused with the reason.
    pub fn require(entry: EntryRef<'r>, today: Date) -> Result<Self, Refusal> {
        Self::of(entry, today).map_err(|withheld| {
            Refusal(format!("{}: {withheld} Its author can read the file, and `pitfall check` says what to change.", withheld.path))
        })
    }

    /// What a reader must know before acting on the entry, gravest first.
    pub fn notices(&self) -> Vec<Notice> {
        notice::all(self.entry, self.today)
    }

    /// When, and with what, its reproduction last held.
    pub fn reproduced(&self) -> Option<SandboxRun> {
        SandboxRun::last_of(&self.entry, self.today)
    }

    /// The name of the source that it is in, if several are read as one.
    pub fn source(&self) -> Option<&'r str> {
        self.entry.origin().map(|origin| origin.name.as_str())
    }

    /// The entry's fields as JSON.
    pub fn record(&self) -> Record {
        record(self.entry)
    }
}

impl<'r> Deref for EntryView<'r> {
    type Target = EntryRef<'r>;

    fn deref(&self) -> &EntryRef<'r> {
        &self.entry
    }
}

/// Any entry's fields as JSON. The caller must know that it may be shown.
pub(super) fn record(entry: EntryRef) -> Record {
    let schema = &entry.policy().schema;
    let mut record = match schema.read(&entry.front.root, &mut |_, _| {}) {
        Value::Object(fields) => fields,
        _ => Map::new(),
    };
    record.insert("path".into(), entry.path().as_str().into());
    if let Some(origin) = entry.origin() {
        record.insert("source".into(), origin.name.as_str().into());
    }
    let live = entry.live();
    if live != entry {
        record.insert("live_successor".into(), live.id().as_str().into());
    }
    record
}

/// What to call an entry in a list that names every one: its title, if that may be shown.
pub fn label(entry: EntryRef<'_>, today: Date) -> &str {
    match EntryView::of(entry, today) {
        Ok(_) => entry.entry().title(),
        Err(_) => WITHHELD_LABEL,
    }
}

/// A reference to the entry, unless it is withheld.
pub fn reference(entry: EntryRef, today: Date) -> Option<Reference> {
    EntryView::of(entry, today)
        .ok()
        .map(|view| view.reference())
}
