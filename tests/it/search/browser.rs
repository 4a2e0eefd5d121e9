//! The site's search is a second implementation, so it is held to the same hits as `pitfall search`.

use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;

use super::{logs, matching};
use crate::support::{PROJECT, Sandbox, provided, text};

#[derive(Debug, PartialEq, Deserialize)]
struct Hit {
    id: String,
    /// The number of the line that matched, for a strong hit.
    strong_line: Option<u64>,
}

fn json_lines(path: &Path) -> Vec<Value> {
    let lines = std::fs::read_to_string(path).unwrap();
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn hits_of_the_command(sandbox: &Sandbox, query: &str) -> Vec<Hit> {
    let found = sandbox
        .feed(&["search", "-", "--format", "json"], query)
        .json();
    let hits = found["hits"].as_array().unwrap().iter().map(|hit| Hit {
        id: text(&hit["id"]).to_owned(),
        strong_line: (hit["confidence"] == "strong")
            .then(|| hit["matched"]["line"]["number"].as_u64().unwrap()),
    });
    hits.collect()
}

fn hits_of_the_site(sandbox: &Sandbox, queries: &[String]) -> Vec<Vec<Hit>> {
    let site = sandbox.outside("site");
    sandbox.run(&["build", "--out", &site]).exits(0);
    sandbox.write("../queries.json", serde_json::to_string(queries).unwrap());
    let output = Command::new("node")
        .args([
            &format!("{PROJECT}/tests/clients/search.mjs"),
            &site,
            &sandbox.outside("queries.json"),
        ])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

fn assert_same_hits(sandbox: &Sandbox, queries: &[String]) {
    let of_the_site = hits_of_the_site(sandbox, queries);
    assert_eq!(of_the_site.len(), queries.len());
    for (query, hits) in queries.iter().zip(of_the_site) {
        assert_eq!(
            hits,
            hits_of_the_command(sandbox, query),
            "the site (left) differs for {query:.600}"
        );
    }
}

#[test]
#[ignore = "needs Node and the shared cases"]
fn the_site_finds_the_same_for_every_shared_query() {
    let shared = provided("PITFALL_SHARED");
    let mut sandbox = Sandbox::new();
    // The corpus is newer than the other tests' day.
    sandbox.set("PITFALL_TODAY", "2026-12-31");
    // One of its titles is too long, which would stop the build.
    sandbox.write(".github/pitfall.yml", "rules: {schema: warning}");
    for entry in json_lines(&shared.join("corpus/lookup/registry.jsonl")) {
        sandbox.write(text(&entry["path"]), text(&entry["text"]));
    }
    // A withheld entry is not in the site's index, and so would shift the rarity of words on one side only.
    let checked = sandbox.run(&["check", "--format", "json"]).json();
    for finding in checked["findings"].as_array().unwrap() {
        if finding["severity"] == "error" {
            sandbox.remove(text(&finding["path"]));
        }
    }
    let mut queries = Vec::new();
    for file in [
        "corpus/lookup/queries.jsonl",
        "cases/near.jsonl",
        "cases/search.jsonl",
    ] {
        queries.extend(
            json_lines(&shared.join(file))
                .iter()
                .map(|case| text(&case["query"]).to_owned()),
        );
    }
    assert!(
        queries.len() > 500,
        "only {} queries were read",
        queries.len()
    );
    assert_same_hits(&sandbox, &queries);
}

#[test]
#[ignore = "needs Node"]
fn the_site_finds_the_same_for_the_matcher_s_own_cases() {
    let (sandbox, mut queries) = matching::every_case();
    queries.extend(logs::every_log());
    assert_same_hits(&sandbox, &queries);
}
