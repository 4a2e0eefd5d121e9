//! `_stats.json`, which counts the entries. Its fields are a contract.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::catalog::Catalog;
use super::file::{File, SCHEMA_VERSION, pretty_json};
use super::groups;
use crate::entry::Field;

const MAX_TAGS: usize = 20;

#[derive(Serialize)]
struct Stats<'a> {
    schema_version: u32,
    generated_at: String,
    last_updated: &'a str,
    total_entries: usize,
    categories: Vec<CategoryCount<'a>>,
    top_tags: Vec<TagCount<'a>>,
    severity: BTreeMap<&'a str, usize>,
    verified_entries: usize,
}

#[derive(Serialize)]
struct CategoryCount<'a> {
    category: &'a str,
    count: usize,
}

#[derive(Serialize)]
struct TagCount<'a> {
    tag: &'a str,
    count: usize,
}

/// The file of counts.
pub(super) fn file(catalog: &Catalog) -> Result<File<'static>> {
    let entries = &catalog.entries;
    let categories = groups::commonest(entries.iter().map(|entry| entry.category()))
        .into_iter()
        .map(|(category, count)| CategoryCount { category, count });
    let tags = groups::commonest(entries.iter().flat_map(|entry| entry.tags()))
        .into_iter()
        .map(|(tag, count)| TagCount { tag, count });
    let severities = entries.iter().map(|entry| entry.text(Field::Severity));
    let verified = entries.iter().filter(|entry| entry.verified_count() > 0);
    let last_updated = catalog.last_change();
    let stats = Stats {
        schema_version: SCHEMA_VERSION,
        generated_at: format!("{last_updated}T00:00:00Z"),
        last_updated,
        total_entries: entries.len(),
        categories: categories.collect(),
        top_tags: tags.take(MAX_TAGS).collect(),
        severity: groups::counts(severities),
        verified_entries: verified.count(),
    };
    Ok(File::with_text("_stats.json", pretty_json(&stats)?))
}
