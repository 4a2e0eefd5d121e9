//! Why an entry is kept from its readers.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::base::date::Date;
use crate::check;
use crate::entry::{EntryId, EntryPath};
use crate::finding::rule::Rule;
use crate::registry::EntryRef;
use crate::shell;
use crate::text::invisible;

/// An entry that may not be shown. Nothing here comes from its text, except an id that is a UUID.
#[derive(Clone, Debug)]
pub struct Withheld {
    /// `None` unless the id is a UUID, since any other id could itself be the harmful text.
    pub id: Option<EntryId>,
    /// Where its author can read and repair it, without any name that is itself harmful.
    pub path: EntryPath,
    /// The source that it is in, if several are read as one.
    pub source: Option<String>,
    line: usize,
    rule: Rule,
}

impl Withheld {
    /// Why the entry may not be shown, if there is a reason.
    pub(super) fn of(entry: EntryRef, today: Date) -> Option<Self> {
        let finding = check::reason_to_withhold(&entry, entry.policy(), today)?;
        Some(Self {
            id: entry.id().uuid().map(|_| entry.id().clone()),
            path: harmless_path(entry.path()),
            source: entry.origin().map(|origin| origin.name.clone()),
            line: finding.position().line,
            rule: finding.rule,
        })
    }
}

fn harmless_path(path: &EntryPath) -> EntryPath {
    let [category, slug] = [path.category(), path.slug()].map(|name| {
        let is_harmful = shell::is_dangerous(name) || !invisible::find(name).is_empty();
        if is_harmful { "(withheld)" } else { name }
    });
    if (category, slug) == (path.category(), path.slug()) {
        return path.clone();
    }
    EntryPath::new(category, slug).unwrap_or_else(|| path.clone())
}

/// Its JSON form, which is a contract, has `id`, `path`, `reason` and perhaps `source`.
impl Serialize for Withheld {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_struct("Withheld", 4)?;
        record.serialize_field("id", &self.id)?;
        record.serialize_field("path", &self.path)?;
        record.serialize_field("reason", &self.to_string())?;
        if let Some(source) = &self.source {
            record.serialize_field("source", source)?;
        }
        record.end()
    }
}

impl fmt::Display for Withheld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the entry is withheld, because line {} fails the `{}` rule: {}",
            self.line,
            self.rule,
            self.rule.summary()
        )
    }
}
