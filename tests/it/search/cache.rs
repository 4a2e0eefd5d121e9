//! The index in the cache, which must never change what a search finds.

use std::fs::{self, File};
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Sandbox, entry, eventually, id};

/// Enough for the index to be worth keeping.
const ENTRIES: usize = 120;
const QUERY: &str = "fatal: E0007 happened";

/// A registry whose index is in the cache, and that file.
fn cached() -> (Sandbox, PathBuf) {
    let mut sandbox = Sandbox::with(&[""; ENTRIES]);
    sandbox.put(5, &format!("superseded_by: {}", id(6)));
    sandbox.put(6, &format!("superseded_by: {}", id(8)));
    let cache = sandbox.outside("cache");
    sandbox.set("PITFALL_CACHE", &cache);
    let mut index = None;
    // Files that were written a moment ago are not trusted to stay as they are.
    eventually(|| {
        search(&sandbox, QUERY);
        index = fs::read_dir(format!("{cache}/indexes")).unwrap().next();
        index.is_some()
    });
    (sandbox, index.unwrap().unwrap().path())
}

fn search(sandbox: &Sandbox, query: &str) -> Value {
    let ran = sandbox.run(&["search", query, "--format", "json"]).exits(0);
    assert_eq!(ran.err, "", "a search has nothing to say about its cache");
    ran.json()
}

fn first_strong(sandbox: &Sandbox, query: &str) -> Option<Value> {
    let hit = search(sandbox, query)["hits"][0].take();
    (hit["confidence"] == "strong").then(|| hit["id"].clone())
}

#[test]
fn a_current_index_is_used_and_gives_the_same_answer() {
    let (sandbox, index) = cached();
    let written = fs::metadata(&index).unwrap().modified().unwrap();
    for query in [QUERY, "fatal: E0005 happened", "history"] {
        // A filter has the whole registry read and indexed.
        let afresh = sandbox.run(&["search", query, "--category", "git", "--format", "json"]);
        assert_eq!(search(&sandbox, query), afresh.json(), "for {query}");
    }
    assert_eq!(
        fs::metadata(&index).unwrap().modified().unwrap(),
        written,
        "the index was made again"
    );
}

#[cfg(unix)]
#[test]
fn an_edit_is_seen_even_if_it_keeps_the_size_and_the_time() {
    let (sandbox, _) = cached();
    let path = sandbox.root().join("pitfalls/git/trap-7.md");
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    fs::write(&path, entry(7, "").replace("E0007", "E0700")).unwrap();
    File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_modified(modified)
        .unwrap();
    assert_eq!(
        first_strong(&sandbox, "fatal: E0700 happened"),
        Some(id(7).into())
    );
    assert_eq!(first_strong(&sandbox, QUERY), None);
}

#[test]
fn a_new_entry_is_seen() {
    let (sandbox, _) = cached();
    sandbox.put(500, "");
    assert_eq!(
        first_strong(&sandbox, "fatal: E0500 happened"),
        Some(id(500).into())
    );
}

#[test]
fn a_deleted_entry_is_gone() {
    let (sandbox, _) = cached();
    sandbox.remove("pitfalls/git/trap-7.md");
    assert_eq!(first_strong(&sandbox, QUERY), None);
}

#[test]
fn a_new_configuration_is_seen() {
    let (sandbox, _) = cached();
    let before = search(&sandbox, QUERY)["hits"][0]["score"].as_f64();
    sandbox.write(".github/pitfall.yml", "stale: {days: 1}");
    assert!(
        search(&sandbox, QUERY)["hits"][0]["score"].as_f64() < before,
        "a stale entry kept its score"
    );
}

#[test]
fn a_damaged_index_is_made_again() {
    let (sandbox, index) = cached();
    let expected = search(&sandbox, QUERY);
    let sound = fs::read(&index).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for damaged in [&[][..], &sound[..10], &sound[..sound.len() / 2], &flipped] {
        fs::write(&index, damaged).unwrap();
        assert_eq!(search(&sandbox, QUERY), expected);
        assert!(
            fs::read(&index).unwrap() == sound,
            "{} damaged bytes were not replaced",
            damaged.len()
        );
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let mut sandbox = Sandbox::with(&[""; ENTRIES]);
    sandbox.write("../file", "");
    sandbox.set("PITFALL_CACHE", &sandbox.outside("file/cache"));
    assert_eq!(first_strong(&sandbox, QUERY), Some(id(7).into()));
}

#[test]
fn parallel_runs_that_all_write_the_index_agree() {
    let (sandbox, index) = cached();
    let expected = search(&sandbox, QUERY);
    fs::remove_file(&index).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(search(&sandbox, QUERY), expected));
        }
    });
    assert_eq!(
        fs::read_dir(index.parent().unwrap()).unwrap().count(),
        1,
        "a temporary file was left"
    );
}
