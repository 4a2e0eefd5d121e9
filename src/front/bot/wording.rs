//! Carrying a duplicate's symptoms over to the entry that stays, and taking them back.

use anyhow::Result;

use super::amendment;
use super::review::Review;
use crate::base::refusal::refuse;
use crate::entry::edit::Edit;
use crate::entry::{Entry, Field};
use crate::matcher::Problem;
use crate::plan::FileChange;
use crate::registry::EntryRef;
use crate::text;

/// The first symptoms say most, and later ones may be lines that any failure prints.
const MAX_CARRIED: usize = 3;
/// A marker keeps each of them, on one line.
const MAX_SYMPTOM_BYTES: usize = 1000;

/// The entry that a pull request adds, if it adds just one.
pub(super) fn added_entry<'r>(review: &'r Review) -> Option<EntryRef<'r>> {
    let base = review.change.base();
    let entries = review.change.entries();
    let mut added = entries.filter(|entry| base.by_id(entry.id()).is_none());
    added.next().filter(|_| added.next().is_none())
}

/// The first symptoms of a duplicate by which `entry` would not be found yet.
pub(super) fn unknown_to(entry: &Entry, duplicate: &Entry) -> Vec<String> {
    let is_known = |symptom: &str| {
        let problem = Problem::new([symptom]);
        let mut known = entry.symptoms();
        known.any(|own| own == symptom || Problem::new([own]).same_as(&problem).is_some())
    };
    let can_be_carried = |symptom: &str| {
        symptom.len() <= MAX_SYMPTOM_BYTES
            && !symptom.contains('\n')
            && !symptom.starts_with("TODO")
    };
    let first = duplicate.symptoms().take(MAX_CARRIED);
    first
        .filter(|symptom| can_be_carried(symptom) && !is_known(symptom))
        .map(str::to_owned)
        .collect()
}

/// The edits that add symptoms.
pub(super) fn adding(symptoms: &[String]) -> Vec<Edit> {
    let add = |symptom: &String| Edit::add(Field::Symptoms, symptom.as_str());
    symptoms.iter().map(add).collect()
}

/// The edits that remove those of the symptoms that an entry lists, unless it would have none left.
pub(super) fn removing(entry: &Entry, symptoms: &[String]) -> Vec<Edit> {
    let listed = entry.symptoms();
    let listed = listed.filter(|own| symptoms.iter().any(|symptom| symptom == own));
    let edits: Vec<Edit> = listed
        .map(|own| Edit::remove(Field::Symptoms, own))
        .collect();
    if edits.len() == entry.symptoms().count() {
        return Vec::new();
    }
    edits
}

/// Commits edits to the entry that a draft adds, if there are any. It gives whether there were.
pub(super) fn commit(review: &mut Review, edits: &[Edit], message: &str) -> Result<bool> {
    let Some(entry) = added_entry(review).filter(|_| !edits.is_empty() && review.can_push()) else {
        return Ok(false);
    };
    let edited = entry.apply(edits)?;
    let files = [FileChange::write(entry.path().clone(), &edited.source.text)];
    amendment::require_no_new_error(&review.change, &files, review.run.today)?;
    if !review.push(message, &files)? {
        refuse!(
            "somebody pushed to the draft {} just now",
            review.pull.number
        );
    }
    Ok(true)
}

/// Symptoms as a Markdown list.
pub(super) fn listed(symptoms: &[String]) -> String {
    let items = symptoms.iter().map(|symptom| text::code_span(symptom));
    items.map(|item| format!("\n- {item}")).collect()
}
