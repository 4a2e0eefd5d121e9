//! Finding entries and categories by the names that people type.

use std::collections::BTreeMap;

use anyhow::Result;

use super::entries::{EntryRef, Registry};
use crate::base::refusal::refuse;
use crate::entry::EntryId;
use crate::text::{self, quote};

/// How many candidates a refusal lists.
const MAX_CANDIDATES: usize = 5;

/// The length of the start of an id that the tool prints to name an entry.
const SHORT_ID_LENGTH: usize = 8;

/// A folder of entries.
pub struct Category<'r> {
    pub name: &'r str,
    pub entries: usize,
}

/// An entry's path and, since two sources may have the same one, its source and id.
fn describe(entry: EntryRef) -> String {
    match entry.origin() {
        Some(origin) => format!(
            "{} at {} in {}",
            entry.id().short(),
            entry.path(),
            origin.name
        ),
        None => entry.path().to_string(),
    }
}

impl Registry {
    /// Finds an entry by its id, slug, `category/slug` or path, or by a unique start of its id.
    pub fn find(&self, name: &str) -> Result<EntryRef<'_>> {
        if let Some(entry) = self.by_id(&EntryId::new(name)) {
            return Ok(entry);
        }
        let spelled = name.to_lowercase().replace('\\', "/");
        let candidates = self.candidates(&spelled);
        match candidates[..] {
            [entry] => Ok(entry),
            [] => {
                let slugs = self.entries().map(|entry| entry.entry().slug());
                let advice = match text::closest(&spelled, slugs) {
                    Some(slug) => format!("did you mean `{slug}`?"),
                    None => "give an id, the start of one, or a file name".to_owned(),
                };
                refuse!("no entry is called {}; {advice}", quote(name))
            }
            _ => {
                let listed = candidates.iter().take(MAX_CANDIDATES);
                let paths: Vec<String> = listed.copied().map(describe).collect();
                refuse!(
                    "{} could be {} entries ({}); give more of it",
                    quote(name),
                    candidates.len(),
                    paths.join(", ")
                )
            }
        }
    }

    /// The entries that a name in lower case could mean.
    fn candidates(&self, name: &str) -> Vec<EntryRef<'_>> {
        let file = format!(
            "{}.md",
            name.trim_start_matches("./").trim_end_matches(".md")
        );
        let has_file_name = |entry: &EntryRef| {
            let folders = entry.path().strip_suffix(&file);
            folders.is_some_and(|folders| folders.is_empty() || folders.ends_with('/'))
        };
        // A file's name wins over a few digits that happen to start an id. It does not win over an
        // id as the tool prints it, or a new file could capture commands meant for another entry.
        let may_be_id = name.len() >= SHORT_ID_LENGTH
            || (!name.is_empty() && !self.entries().any(|entry| has_file_name(&entry)));
        let starts_id = |entry: &EntryRef| may_be_id && entry.id().as_str().starts_with(name);
        self.entries()
            .filter(|entry| has_file_name(entry) || starts_id(entry))
            .collect()
    }

    /// Each category, sorted by name.
    pub fn categories(&self) -> Vec<Category<'_>> {
        let mut counts = BTreeMap::<&str, usize>::new();
        for entry in self.entries() {
            *counts.entry(entry.entry().category()).or_default() += 1;
        }
        counts
            .into_iter()
            .map(|(name, entries)| Category { name, entries })
            .collect()
    }

    /// The existing category that a new one's name may be a misspelling of.
    pub fn category_meant_by(&self, name: &str) -> Option<&str> {
        let names: Vec<&str> = self
            .categories()
            .iter()
            .map(|category| category.name)
            .collect();
        if names.contains(&name) {
            return None;
        }
        text::closest(name, names)
    }

    /// Refuses a name that is no category, and says which there are.
    pub fn require_category(&self, name: &str) -> Result<()> {
        let names: Vec<&str> = self
            .categories()
            .iter()
            .map(|category| category.name)
            .collect();
        if names.contains(&name) {
            return Ok(());
        }
        let advice = match text::closest(name, names.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("there are: {}", text::shorten(&names.join(", "), 400)),
        };
        refuse!("there is no category {}; {advice}", quote(name))
    }
}
