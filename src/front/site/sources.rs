//! The entries' own files: one by one, and in shards for a client that wants them all.
//!
//! `snapshot::published` reads them. Their paths and fields are a contract.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::catalog::Catalog;
use super::file::{File, SCHEMA_VERSION, pretty_json};
use crate::base::digest;
use crate::entry::EntryPath;
use crate::snapshot::published::SOURCES_MANIFEST;
use crate::view::EntryView;

/// Roughly how much text one shard holds.
const SHARD_BYTES: usize = 2 << 20;

/// `api/v1/sources/_manifest.json`.
#[derive(Serialize)]
struct Manifest<'a> {
    schema_version: u32,
    count: usize,
    shards: &'a [Shard],
}

/// One file of entries' texts, as the manifest lists it.
#[derive(Serialize)]
struct Shard {
    path: String,
    count: usize,
    sha256: String,
    #[serde(skip)]
    text: String,
}

/// `api/v1/sources/N.json`.
#[derive(Serialize)]
struct ShardDocument<'a> {
    schema_version: u32,
    files: BTreeMap<&'a EntryPath, &'a str>,
}

/// Each entry's file, the shards, and their manifest.
pub(super) fn files<'a>(catalog: &'a Catalog) -> Result<Vec<File<'a>>> {
    let shards: Vec<Shard> = split(&catalog.entries)
        .into_par_iter()
        .enumerate()
        .map(|(number, entries)| shard(number, entries))
        .collect::<Result<_>>()?;
    let manifest = pretty_json(&Manifest {
        schema_version: SCHEMA_VERSION,
        count: catalog.entries.len(),
        shards: &shards,
    })?;

    let mut files = Vec::new();
    for entry in &catalog.entries {
        files.push(File::with_text(entry.path().as_str(), &entry.source.text));
    }
    for shard in shards {
        files.push(File::with_text(shard.path, shard.text));
    }
    files.push(File::with_text(SOURCES_MANIFEST, manifest));
    Ok(files)
}

/// The entries of each shard: a first one, and then more until those exceed [`SHARD_BYTES`].
fn split<'a, 'r>(entries: &'a [EntryView<'r>]) -> Vec<&'a [EntryView<'r>]> {
    let mut shards = Vec::new();
    let mut rest = entries;
    while !rest.is_empty() {
        let mut count = 1;
        let mut bytes = 0;
        while count < rest.len() && bytes <= SHARD_BYTES {
            bytes += rest[count].source.text.len();
            count += 1;
        }
        shards.push(&rest[..count]);
        rest = &rest[count..];
    }
    shards
}

fn shard(number: usize, entries: &[EntryView]) -> Result<Shard> {
    let files = entries
        .iter()
        .map(|entry| (entry.path(), &*entry.source.text));
    let document = ShardDocument {
        schema_version: SCHEMA_VERSION,
        files: files.collect(),
    };
    let text = serde_json::to_string(&document)? + "\n";
    Ok(Shard {
        path: format!("api/v1/sources/{number}.json"),
        count: entries.len(),
        sha256: digest::hex(&text),
        text,
    })
}
