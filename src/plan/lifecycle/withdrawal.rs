//! Withdrawing an entry's advice, for good or in favour of a newer entry.

use anyhow::Result;

use super::editor::{Editor, TakenStep};
use crate::base::refusal::refuse;
use crate::entry::{Field, Status};
use crate::text::{self, quote};
use crate::view;

pub(super) fn supersede<'r>(editor: &Editor<'r, '_>, successor: &str) -> Result<TakenStep<'r>> {
    let successor = editor.entry.registry().find(successor)?;
    editor.require_field(Field::SupersededBy)?;
    // An entry whose chain leads to nothing live may be pointed somewhere else.
    if !editor.entry.live().status().is_withdrawn() {
        editor.require_live()?;
    }
    if let Some(problem) = successor.problems.first() {
        refuse!(
            "the newer entry has to be fixed first: {}",
            problem.sentence()
        );
    }
    if successor.status() == Status::Retired {
        refuse!(
            "{} is retired, so it cannot replace anything; name another entry, or restore it first",
            quote(successor.slug())
        );
    }
    let mut edits = Vec::new();
    edits.extend(editor.set(Field::Status, Status::Superseded.name()));
    edits.extend(editor.set(Field::SupersededBy, successor.id().as_str()));
    edits.extend(editor.set_to_today(Field::Updated));
    let title = text::code_span(view::label(successor, editor.today));
    let effect = format!("Its readers will be sent to {title}.");
    editor.take(&edits, successor.id().as_str(), effect)
}

pub(super) fn retire<'r>(editor: &Editor<'r, '_>) -> Result<TakenStep<'r>> {
    editor.require_field(Field::Status)?;
    editor.require_live()?;
    let mut edits = Vec::new();
    edits.extend(editor.set(Field::Status, Status::Retired.name()));
    edits.extend(editor.set_to_today(Field::Updated));
    editor.take(&edits, "", "The entry stays, marked as withdrawn.")
}
