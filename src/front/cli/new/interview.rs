//! Asking for what the flags of `pitfall new` left out.
//!
//! A slip is asked about again at once, rather than refused after the last answer.

use std::ops::RangeInclusive;

use anyhow::Result;

use crate::front::cli::console::Console;
use crate::plan::NewEntry;
use crate::registry::Registry;
use crate::text::{self, invisible};

const TITLE_CHARS: RangeInclusive<usize> = 10..=120;
/// The shortest category or tag.
const MIN_NAME_LENGTH: usize = 2;
const MAX_TAG_LENGTH: usize = 60;
const MAX_CATEGORY_LIST_CHARS: usize = 200;

/// Fills in the entry's empty fields from a person's answers.
pub(super) fn complete(entry: &mut NewEntry, registry: &Registry, console: Console) -> Result<()> {
    while !TITLE_CHARS.contains(&entry.title.chars().count()) {
        if !entry.title.is_empty() {
            console.note(&format!(
                "That has {}.",
                text::count(entry.title.chars().count(), "character")
            ));
        }
        entry.title = console.ask("What goes wrong, in 10 to 120 characters")?;
    }
    while entry.category_slug().len() < MIN_NAME_LENGTH {
        entry.category = console.ask(&category_question(registry))?;
    }
    if entry.tags.is_empty() {
        let answer = console.ask("Tags, with commas between (optional)")?;
        entry.tags = answer
            .split(',')
            .map(|tag| text::slug(tag, MAX_TAG_LENGTH))
            .collect();
        entry.tags.retain(|tag| tag.len() >= MIN_NAME_LENGTH);
    }
    if entry.symptoms.is_empty() {
        entry.symptoms = ask_for_symptoms(console)?;
    }
    if entry.root_cause.is_empty() {
        entry.root_cause = console.ask("Why it happens (optional)")?;
    }
    if entry.fix.is_empty() {
        entry.fix = console.ask("What to do about it (optional)")?;
    }
    Ok(())
}

fn category_question(registry: &Registry) -> String {
    let names: Vec<&str> = registry
        .categories()
        .iter()
        .map(|category| category.name)
        .collect();
    if names.is_empty() {
        return "Category".to_owned();
    }
    format!(
        "Category ({}, or a new one)",
        text::shorten(&names.join(", "), MAX_CATEGORY_LIST_CHARS)
    )
}

fn ask_for_symptoms(console: Console) -> Result<Vec<String>> {
    let mut symptoms = Vec::new();
    loop {
        let symptom = console
            .ask("One line of the error, exactly as printed, and no traceback (empty to go on)")?;
        if symptom.is_empty() {
            return Ok(symptoms);
        }
        symptoms.push(invisible::strip(&symptom));
    }
}
