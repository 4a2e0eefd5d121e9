//! Recording that somebody tried an entry, and did or did not meet its problem.

use anyhow::Result;
use serde::Serialize;

use super::editor::{Editor, TakenStep};
use super::step::PullReference;
use crate::base::date::{self, Date};
use crate::base::refusal::refuse;
use crate::entry::edit::Edit;
use crate::entry::yaml::Node;
use crate::entry::{Entry, Field, Status};
use crate::registry::standing::Staleness;
use crate::text::{self, quote, templates};

const MAX_MODEL_LENGTH: usize = 100;

/// An item of `verification_prs`.
#[derive(Serialize)]
struct Verification<'a> {
    repo: &'a str,
    number: u64,
    verifier: &'a str,
    verified_at: Date,
}

/// Each person counts once. They may confirm again when their word has gone stale, since a
/// registry with one maintainer could otherwise never refresh an entry twice.
pub(super) fn verify<'r>(
    editor: &Editor<'r, '_>,
    pull: Option<&PullReference>,
) -> Result<TakenStep<'r>> {
    editor.require_live()?;
    let result = format!("reproduced by `{}`", editor.by);
    let mut edits = Vec::new();
    let effect = match last_confirmed(editor, &result) {
        Some(day) => {
            require_renewable(editor, day)?;
            "This renews their earlier confirmation."
        }
        None => {
            edits = count_once_more(editor, pull)?;
            "This records their confirmation."
        }
    };
    edits.extend(editor.set_to_today(Field::LastVerified));
    edits.push(log(editor, &result));
    if editor.entry.status() == Status::Stale {
        edits.extend(editor.set(Field::Status, Status::Active.name()));
    }
    let taken = editor.take(&edits, "", effect)?;
    Ok(TakenStep {
        // Everybody's confirmation counts, so each person's has a branch of its own.
        identity: format!("|{}", editor.by.to_lowercase()),
        remark: lasting_doubt(editor, &taken.new),
        ..taken
    })
}

pub(super) fn refute<'r>(editor: &Editor<'r, '_>, model: &str) -> Result<TakenStep<'r>> {
    editor.require_field(Field::NotReproducedOn)?;
    editor.require_live()?;
    if model.is_empty() || model.len() > MAX_MODEL_LENGTH {
        refuse!(
            "name the model or version that you tried, in at most {MAX_MODEL_LENGTH} characters"
        );
    }
    let mut refuted = editor.entry.list(Field::NotReproducedOn);
    if refuted.any(|known| known.eq_ignore_ascii_case(model)) {
        refuse!(
            "{} is already recorded as not reproduced on {}; if you tried another version, name that",
            editor.name(),
            quote(model)
        );
    }
    // With a colon, the model's name could make the line read as a reproduction.
    let logged_model = templates::prose(&model.replace(':', " "));
    let result = format!("not reproduced on {logged_model} by `{}`", editor.by);
    let edits = [
        Edit::add(Field::NotReproducedOn, model),
        log(editor, &result),
    ];
    let effect = format!("They tried it on {}.", text::code_span(model));
    editor.take(&edits, model, effect)
}

/// The last day on which this person confirmed the entry, by its log or its `verification_prs`.
fn last_confirmed(editor: &Editor, result: &str) -> Option<Date> {
    let entry = editor.entry;
    let result = result.to_lowercase();
    let logged = entry
        .confirmations()
        .filter(|line| line.result.to_lowercase().starts_with(&result))
        .map(|line| line.date);
    let records = entry.node(Field::VerificationPrs).map(Node::items);
    let listed = records.unwrap_or_default().iter().filter_map(|record| {
        let verifier = record.get("verifier")?.text()?.trim_start_matches('@');
        let day = record.get("verified_at").and_then(Node::text);
        let day = day.and_then(date::parse).or(entry.created());
        verifier
            .eq_ignore_ascii_case(editor.by)
            .then(|| day.unwrap_or(editor.today))
    });
    logged.chain(listed).max()
}

fn require_renewable(editor: &Editor, confirmed: Date) -> Result<()> {
    let days = editor.entry.registry().policy.config.stale.days;
    let is_old = date::days_between(confirmed, editor.today) > i64::from(days);
    if !is_old && editor.entry.status() != Status::Stale {
        refuse!(
            "{} has already confirmed {}, and each person counts once; it can be renewed {days} days after {confirmed}",
            quote(editor.by),
            editor.name()
        );
    }
    Ok(())
}

/// Where the count is derived from a list of pull requests, it can rise only with a record.
fn count_once_more(editor: &Editor, pull: Option<&PullReference>) -> Result<Vec<Edit>> {
    let count = editor.entry.verified_count().saturating_add(1);
    let mut edits = Vec::from_iter(editor.set(Field::VerifiedCount, count));
    if !editor.entry.has(Field::VerificationPrs) {
        return Ok(edits);
    }
    let Some(pull) = pull else {
        return Ok(Vec::new());
    };
    if editor.allows(Field::VerificationPrs) {
        let record = serde_json::to_value(Verification {
            repo: &pull.repo,
            number: pull.number,
            verifier: editor.by,
            verified_at: editor.today,
        })?;
        edits.push(Edit::add(Field::VerificationPrs, record));
    }
    Ok(edits)
}

/// The warning that readers still get after a confirmation, and how to lift it.
fn lasting_doubt(editor: &Editor, confirmed: &Entry) -> Option<String> {
    let name = editor.name();
    let edit = editor.command("edit");
    if confirmed.status() == Status::FixedUpstream {
        let version = match confirmed.text(Field::FixedIn) {
            "" => String::new(),
            version => format!(" in {}", quote(version)),
        };
        return Some(format!(
            "{name} stays marked as fixed upstream{version}; if you met it in a version with that fix, set its `status` to `active` with {edit}"
        ));
    }
    let settings = &editor.entry.registry().policy.config.stale;
    match Staleness::of(confirmed, settings, editor.today)? {
        why @ Staleness::Refuted(_) => Some(format!(
            "{name} is still shown as {why}; if that no longer holds, change its `not_reproduced_on` with {edit}"
        )),
        Staleness::Marked | Staleness::Unconfirmed(_) | Staleness::NeverConfirmed(_) => None,
    }
}

fn log(editor: &Editor, result: &str) -> Edit {
    Edit::log(format!("{}: {result}", editor.today))
}
