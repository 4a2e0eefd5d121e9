//! Withdrawing an entry's advice, with or without a newer entry, and bringing it back.

use anyhow::Result;

use super::editor::{Editor, TakenStep};
use crate::base::refusal::refuse;
use crate::entry::edit::Edit;
use crate::entry::withdrawal::{MAX_REASON_CHARS, Note};
use crate::entry::{Field, Status};
use crate::registry::EntryRef;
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
    let mut edits = leave_note(editor, None);
    edits.extend(editor.set(Field::Status, Status::Superseded.name()));
    edits.extend(editor.set(Field::SupersededBy, successor.id().as_str()));
    edits.extend(editor.set_to_today(Field::Updated));
    let title = text::code_span(view::label(successor, editor.today));
    let effect = format!("Its readers will be sent to {title}.");
    editor.take(&edits, successor.id().as_str(), effect)
}

pub(super) fn retire<'r>(editor: &Editor<'r, '_>, reason: &str) -> Result<TakenStep<'r>> {
    editor.require_field(Field::Status)?;
    editor.require_live()?;
    require_reason(editor, reason)?;
    let mut effect = "The entry stays, marked as withdrawn.".to_owned();
    let given = (!reason.is_empty()).then_some(reason);
    if let Some(reason) = given {
        effect += &format!(" Readers are told why: {}", text::code_span(reason));
    }
    let mut edits = leave_note(editor, given);
    edits.extend(editor.set(Field::Status, Status::Retired.name()));
    edits.extend(editor.set_to_today(Field::Updated));
    editor.take(&edits, reason, effect)
}

/// Undoes either. A successor is not edited, since it does not name the entries that it replaces.
pub(super) fn restore<'r>(editor: &Editor<'r, '_>) -> Result<TakenStep<'r>> {
    if !editor.entry.status().is_withdrawn() {
        refuse!(
            "{} is neither retired nor superseded; to change it, use {}",
            editor.name(),
            editor.command("edit")
        );
    }
    let mut edits = vec![Edit::Unset(Field::SupersededBy.into())];
    let mut status = Status::Active;
    if let Some((note, body)) = Note::split(editor.entry.body_without_log()) {
        let earlier = note.earlier_status.filter(|status| !status.is_withdrawn());
        status = earlier.unwrap_or(status);
        edits.push(Edit::Body(body));
    }
    edits.extend(editor.set(Field::Status, status.name()));
    edits.extend(editor.set_to_today(Field::Updated));
    let effect = format!(
        "Readers will get its advice again, with the status `{}`.",
        status.name()
    );
    editor.take(&edits, "", effect)
}

/// Refuses a reason that is too long, or that is only the names of further entries.
fn require_reason(editor: &Editor, reason: &str) -> Result<()> {
    if reason.chars().count() > MAX_REASON_CHARS {
        refuse!("the reason is longer than {MAX_REASON_CHARS} characters; shorten it");
    }
    let registry = editor.entry.registry();
    let is_entry = |word: &str| {
        let word = word.trim_matches([',', '`']);
        // A short word, such as "bad", can start an id by chance.
        let is_spelled_out =
            |entry: EntryRef| word.contains(entry.slug()) || word.starts_with(entry.id().short());
        registry.find(word).is_ok_and(is_spelled_out)
    };
    if !reason.is_empty() && reason.split(' ').all(is_entry) {
        refuse!(
            "{} names an entry, and gives no reason; retire one entry at a time, or send readers to another with `supersede OLD NEW`",
            quote(reason)
        );
    }
    Ok(())
}

/// The edits that note the reason, and a status that would otherwise be lost.
fn leave_note(editor: &Editor, reason: Option<&str>) -> Vec<Edit> {
    let status = editor.entry.status();
    let mut edits = Vec::new();
    if status.is_withdrawn() {
        return edits;
    }
    // An entry that was brought back by hand may still have the last note.
    if let Some((_, body)) = Note::split(editor.entry.body_without_log()) {
        edits.push(Edit::Body(body));
    }
    let note = Note {
        reason,
        earlier_status: (status != Status::Active).then_some(status),
    };
    if !note.is_empty() {
        edits.push(Edit::Section(note.to_string()));
    }
    edits
}
