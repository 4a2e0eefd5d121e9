//! The files that programs read. Their paths and fields are a contract.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{File, Site};
use crate::base::digest;
use crate::entry::Entry;
use crate::registry::policy::schema;

/// Lists the shards that hold every entry's own text, for clients that want the whole registry in a few requests.
pub const SOURCES: &str = "api/v1/sources/_manifest.json";
const SHARD_BYTES: usize = 2 << 20;

pub(super) fn files(site: &Site) -> Result<Vec<File<'_>>> {
    let (registry, entries) = (&*site.registry, &site.registry.entries);
    let mut by_id: Vec<usize> = (0..entries.len()).collect();
    by_id.sort_by_key(|&index| entries[index].id().as_str());
    let summaries: Vec<String> = (0..entries.len())
        .into_par_iter()
        .map(|index| summary(site, index).to_string())
        .collect();
    let listing = |members: &[usize]| -> Arc<str> {
        let lines: Vec<&str> = members.iter().map(|&index| &*summaries[index]).collect();
        format!(
            "{{\"schema_version\":1,\"count\":{},\"entries\":[\n{}\n]}}\n",
            lines.len(),
            lines.join(",\n")
        )
        .into()
    };
    let mut categories = BTreeMap::<String, Vec<usize>>::new();
    by_id.iter().for_each(|&index| {
        categories
            .entry(super::pages::page_name(entries[index].category()))
            .or_default()
            .push(index)
    });
    let shards: Vec<_> = categories
        .iter()
        .map(|(name, members)| (name, members.len(), listing(members)))
        .collect();
    let shard = |(name, count, text): &(&String, usize, Arc<str>)| json!({"category": name, "path": format!("index/{name}.json"), "count": count, "sha256": digest::hex(&**text)});
    let manifest: Arc<str> = format!("{:#}\n", json!({"schema_version": 1, "count": entries.len(), "shards": shards.iter().map(shard).collect::<Value>()})).into();
    let (index, schema) = (
        listing(&by_id),
        format!("{:#}\n", registry.policy.schema.document),
    );

    let mut files = vec![
        File::fixed(schema::ENTRY_PATH, schema.clone()),
        File::fixed("api/v1/pitfall.schema.json", schema),
    ];
    for prefix in ["", "api/v1/"] {
        files.push(File::fixed(format!("{prefix}index.json"), index.clone()));
        files.push(File::fixed(
            format!("{prefix}index/_manifest.json"),
            manifest.clone(),
        ));
        files.extend(shards.iter().map(|(name, _, text)| {
            File::fixed(format!("{prefix}index/{name}.json"), text.clone())
        }));
    }
    for (index, entry) in entries.iter().enumerate() {
        files.push(File::fixed(entry.path().as_str(), &entry.source.text));
        files.push(File::new(format!("api/v1/p/{}.json", entry.id()), move || {
            let (record, notices) = (crate::view::legacy::record(registry, index), crate::view::legacy::notices(registry, index, site.today));
            Ok(format!(
                "{:#}\n",
                json!({"schema_version": 1, "record": record, "source_path": entry.path(), "body": entry.body(), "notices": notices})
            ))
        }));
    }
    files.push(File::fixed("_stats.json", format!("{:#}\n", stats(site))));
    files.extend(sources(entries)?);
    Ok(files)
}

/// What a client needs to choose an entry. The fix comes with the entry itself, beside its warnings.
fn summary(site: &Site, index: usize) -> Value {
    let mut record = crate::view::legacy::record(&site.registry, index);
    record.retain(|key, _| !["fix", "links", "provenance"].contains(&key.as_str()));
    record
        .entry("verified_count")
        .or_insert(site.registry.entries[index].verified_count().into());
    record.into()
}

fn sources(entries: &[Arc<Entry>]) -> Result<Vec<File<'static>>> {
    let mut bytes = 0;
    let fits = |_: &Arc<Entry>, next: &Arc<Entry>| {
        bytes = if bytes > SHARD_BYTES {
            0
        } else {
            bytes + next.source.text.len()
        };
        bytes > 0
    };
    let shard = |(number, run): (usize, &&[Arc<Entry>])| {
        let texts: BTreeMap<&str, &str> = run
            .iter()
            .map(|entry| (entry.path().as_str(), &*entry.source.text))
            .collect();
        let text = format!(
            "{{\"schema_version\":1,\"files\":{}}}\n",
            serde_json::to_string(&texts)?
        );
        let path = format!("api/v1/sources/{number}.json");
        Ok((
            json!({"path": path, "count": run.len(), "sha256": digest::hex(&text)}),
            File::fixed(path, text),
        ))
    };
    let runs: Vec<&[Arc<Entry>]> = entries.chunk_by(fits).collect();
    let (listed, mut files): (Vec<Value>, Vec<File>) = runs
        .par_iter()
        .enumerate()
        .map(shard)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .unzip();
    files.push(File::fixed(
        SOURCES,
        format!(
            "{:#}\n",
            json!({"schema_version": 1, "count": entries.len(), "shards": listed})
        ),
    ));
    Ok(files)
}

pub(super) fn last_change(entry: &Entry) -> &str {
    entry.text("updated").max(entry.text("created"))
}

/// Commonest first.
pub(super) fn tally<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::<&str, usize>::new();
    names
        .filter(|name| !name.is_empty())
        .for_each(|name| *counts.entry(name).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

fn stats(site: &Site) -> Value {
    let entries = || site.registry.entries.iter();
    let last = entries()
        .map(|entry| last_change(entry))
        .max()
        .unwrap_or("1970-01-01");
    let rows = |key: &str, counts: Vec<(&str, usize)>, most: usize| {
        counts
            .into_iter()
            .take(most)
            .map(|(name, count)| json!({key: name, "count": count}))
            .collect::<Value>()
    };
    json!({
        "schema_version": 1,
        // The last change, not the clock, so that two builds agree.
        "generated_at": format!("{last}T00:00:00Z"),
        "last_updated": last,
        "total_entries": entries().count(),
        "categories": rows("category", tally(entries().map(|entry| entry.category())), usize::MAX),
        "top_tags": rows("tag", tally(entries().flat_map(|entry| entry.tags())), 20),
        "severity": tally(entries().map(|entry| entry.text("severity"))).into_iter().collect::<BTreeMap<_, _>>(),
        "verified_entries": entries().filter(|entry| entry.verified_count() > 0).count(),
    })
}
