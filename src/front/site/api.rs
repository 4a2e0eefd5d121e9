//! The index, the records and the schema, which programs read. Their paths and fields are a contract.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::catalog::Catalog;
use super::file::{File, SCHEMA_VERSION, pretty_json};
use super::groups;
use crate::base::digest;
use crate::entry::{EntryPath, Field};
use crate::snapshot::layout::SCHEMA_PATH;
use crate::view::{EntryView, Notice, Record};

/// The index is published under both: the root is where stumblestack's clients look for it.
const INDEX_FOLDERS: &[&str] = &["", "api/v1/"];

/// The fields that the index leaves out; it has every other. It is for choosing an entry, and the
/// fix comes with the entry itself, beside its notices.
const NOT_IN_INDEX: &[Field] = &[Field::Fix, Field::Links, Field::Provenance];

/// `api/v1/p/ID.json`.
#[derive(Serialize)]
struct EntryDocument<'a> {
    schema_version: u32,
    record: Record,
    source_path: &'a EntryPath,
    body: &'a str,
    notices: Vec<Notice>,
}

/// `index/_manifest.json`.
#[derive(Serialize)]
struct Manifest<'a> {
    schema_version: u32,
    count: usize,
    shards: &'a [Shard],
}

/// The index of one category.
#[derive(Serialize)]
struct Shard {
    category: String,
    path: String,
    count: usize,
    sha256: String,
    #[serde(skip)]
    text: Arc<str>,
}

/// One entry's line of the index.
struct IndexLine<'a> {
    id: &'a str,
    category: &'a str,
    json: String,
}

/// The schema, the index, and each entry's record.
pub(super) fn files<'a>(catalog: &'a Catalog) -> Result<Vec<File<'a>>> {
    let schema = pretty_json(catalog.schema())?;
    let mut files = vec![
        File::with_text(SCHEMA_PATH, schema.clone()),
        File::with_text("api/v1/pitfall.schema.json", schema),
    ];
    files.extend(index_files(catalog)?);
    files.extend(catalog.entries.iter().map(record_file));
    Ok(files)
}

fn record_file<'a>(entry: &'a EntryView) -> File<'a> {
    File::lazy(format!("api/v1/p/{}.json", entry.id()), || {
        pretty_json(&EntryDocument {
            schema_version: SCHEMA_VERSION,
            record: entry.record(),
            source_path: entry.path(),
            body: entry.body(),
            notices: entry.notices(),
        })
    })
}

fn index_files(catalog: &Catalog) -> Result<Vec<File<'static>>> {
    let lines = catalog.entries.par_iter().map(index_line);
    let mut lines: Vec<IndexLine> = lines.collect::<Result<_>>()?;
    lines.sort_by_key(|line| line.id);

    let all: Vec<&str> = lines.iter().map(|line| line.json.as_str()).collect();
    let index = index_text(&all, None);
    let shards = shards(&lines);
    let manifest = pretty_json(&Manifest {
        schema_version: SCHEMA_VERSION,
        count: lines.len(),
        shards: &shards,
    })?;

    let mut texts = vec![
        ("index.json", index),
        ("index/_manifest.json", manifest.into()),
    ];
    for shard in &shards {
        texts.push((&shard.path, shard.text.clone()));
    }
    let mut files = Vec::new();
    for folder in INDEX_FOLDERS {
        for (path, text) in &texts {
            files.push(File::with_text(format!("{folder}{path}"), text.clone()));
        }
    }
    Ok(files)
}

fn index_line<'a>(entry: &'a EntryView) -> Result<IndexLine<'a>> {
    let mut record = entry.record();
    record.retain(|key, _| !NOT_IN_INDEX.iter().any(|field| field.key() == key));
    record
        .entry(Field::VerifiedCount.key())
        .or_insert(entry.verified_count().into());
    Ok(IndexLine {
        id: entry.id().as_str(),
        category: entry.category(),
        json: serde_json::to_string(&record)?,
    })
}

fn shards(lines: &[IndexLine]) -> Vec<Shard> {
    let mut by_category = BTreeMap::<String, Vec<&str>>::new();
    for line in lines {
        let stem = groups::file_stem(line.category);
        by_category.entry(stem).or_default().push(&line.json);
    }
    let mut shards = Vec::new();
    for (category, lines) in by_category {
        let text = index_text(&lines, Some(&category));
        shards.push(Shard {
            path: format!("index/{category}.json"),
            category,
            count: lines.len(),
            sha256: digest::hex(&*text),
            text,
        });
    }
    shards
}

/// An index of these entries. It is laid out by hand, with one entry on each line, so that it is
/// small and `grep` still finds a whole entry. A shard also names its category.
fn index_text(lines: &[&str], category: Option<&str>) -> Arc<str> {
    let category = category
        .map(|name| format!("\"category\":{},", serde_json::Value::from(name)))
        .unwrap_or_default();
    let count = lines.len();
    let entries = lines.join(",\n");
    format!(
        "{{\"schema_version\":{SCHEMA_VERSION},{category}\"count\":{count},\"entries\":[\n{entries}\n]}}\n"
    )
    .into()
}
