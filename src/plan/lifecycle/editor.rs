//! What every step needs to edit an entry, and what a step comes to.

use anyhow::Result;
use serde_json::Value;

use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::entry::edit::Edit;
use crate::entry::{Entry, Field, Status};
use crate::registry::EntryRef;
use crate::snapshot::layout::SCHEMA_PATH;
use crate::text::quote;

/// Works out a step's edits for one entry, on one day, at one person's request.
pub(super) struct Editor<'r, 'a> {
    pub entry: EntryRef<'r>,
    pub today: Date,
    pub by: &'a str,
}

/// What a step comes to for one entry.
pub(super) struct TakenStep<'r> {
    pub old: EntryRef<'r>,
    pub new: Entry,
    /// The step's argument as the marker keeps it, such as the successor's id.
    pub argument: String,
    /// What tells this request from another of its kind for the entry. The branch is named after
    /// it, so it is a stored format.
    pub identity: String,
    /// A sentence for the pull request.
    pub effect: String,
    /// What whoever asked might not expect.
    pub remark: Option<String>,
}

impl<'r> Editor<'r, '_> {
    /// The step that makes these edits, and that is the same request whoever asks for it.
    pub(super) fn take(
        &self,
        edits: &[Edit],
        argument: &str,
        effect: impl Into<String>,
    ) -> Result<TakenStep<'r>> {
        Ok(TakenStep {
            old: self.entry,
            new: self.entry.apply(edits)?,
            argument: argument.to_owned(),
            identity: format!("{}|", argument.to_lowercase()),
            effect: effect.into(),
            remark: None,
        })
    }

    /// The entry, as a message names it.
    pub(super) fn name(&self) -> String {
        quote(self.entry.slug())
    }

    /// A command for this entry, as it is typed both in a comment and on the command line.
    pub(super) fn command(&self, name: &str) -> String {
        quote(&format!("{name} {}", self.entry.id().short()))
    }

    /// The edit that sets a field, unless the registry's schema lacks the field.
    pub(super) fn set(&self, field: Field, value: impl Into<Value>) -> Option<Edit> {
        self.allows(field).then(|| Edit::set(field, value))
    }

    pub(super) fn set_to_today(&self, field: Field) -> Option<Edit> {
        // The author's today may be ahead of UTC, and no date may be before `created`.
        let day = self
            .entry
            .created()
            .map_or(self.today, |created| created.max(self.today));
        self.set(field, day.to_string())
    }

    pub(super) fn allows(&self, field: Field) -> bool {
        self.entry.registry().policy.schema.has(field.key())
    }

    pub(super) fn require_field(&self, field: Field) -> Result<()> {
        if !self.allows(field) {
            refuse!("this registry's schema has no `{field}` field; add it to {SCHEMA_PATH} first");
        }
        Ok(())
    }

    /// Refuses a withdrawn entry, and says what to do instead.
    pub(super) fn require_live(&self) -> Result<()> {
        let name = self.name();
        let restore = self.command("restore");
        let live = self.entry.live();
        match self.entry.status() {
            Status::Active | Status::FixedUpstream | Status::Stale => Ok(()),
            Status::Retired => refuse!("{name} is retired; {restore} brings it back"),
            Status::Superseded if live.status().is_withdrawn() => refuse!(
                "{name} is superseded, but by no live entry; supersede it again, or bring it back with {restore}"
            ),
            Status::Superseded => refuse!(
                "{name} is superseded by {}; use that entry, or bring this one back with {restore}",
                quote(live.slug())
            ),
        }
    }
}
