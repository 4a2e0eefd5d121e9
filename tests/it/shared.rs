//! Against the outside world's own files: a real registry, the formats' schemas, and their samples.

use serde_json::{Value, json};

use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{PROJECT, Sandbox, example, outcomes, provided, text};

fn shared(path: &str) -> String {
    provided("PITFALL_SHARED")
        .join(path)
        .to_str()
        .unwrap()
        .to_owned()
}

fn read(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn validator(schema: &Value) -> jsonschema::Validator {
    jsonschema::options()
        .should_validate_formats(true)
        .offline()
        .build(schema)
        .unwrap()
}

#[track_caller]
fn assert_valid(schema: &Value, document: &Value) {
    assert_eq!(
        validator(schema)
            .iter_errors(document)
            .map(|error| format!("{error} at {}", error.instance_path()))
            .collect::<Vec<_>>(),
        [""; 0]
    );
}

fn corpus_index() -> Vec<Value> {
    read(&shared("corpus/stumblestack/index.json"))["entries"]
        .as_array()
        .unwrap()
        .clone()
}

/// The real entries, without their schema.
fn corpus() -> Sandbox {
    let sandbox = Sandbox::new();
    corpus_index()
        .iter()
        .map(|entry| text(&entry["path"]))
        .for_each(|path| {
            sandbox.write(
                path,
                std::fs::read(shared(&format!("corpus/stumblestack/{path}"))).unwrap(),
            )
        });
    sandbox
}

#[test]
#[ignore = "needs the shared files"]
fn the_real_registry_passes_and_keeps_its_api() {
    let sandbox = corpus();
    for root in [&*shared("corpus/stumblestack"), "."] {
        let found = sandbox
            .run(&["--root", root, "check", "--format", "json"])
            .exits(0)
            .json();
        assert!(found["entries"] == 54 && found["findings"].as_array().unwrap().len() <= 10);
    }
    sandbox.run(&["build", "--out", "../site"]).exits(0);
    for (ours, theirs) in read(&sandbox.outside("site/index.json"))["entries"]
        .as_array()
        .unwrap()
        .iter()
        .zip(corpus_index())
    {
        theirs
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(ours[key], *value));
    }
}

/// The document with one thing wrong, or oddly right, in every way at every place.
fn mutations(document: &Value) -> Vec<Value> {
    let lengths = [1, 9, 10, 100, 101, 120, 121, 500, 501, 1000, 1001]
        .map(|length| json!("a".repeat(length)));
    let odd = json!([
        null,
        true,
        0,
        -1,
        0.5,
        2,
        "",
        "A B",
        "a-b",
        "a_b:c",
        "2026-02-30",
        "2026-02-03",
        "https://example.com/",
        "abcdef1",
        [],
        ["x"],
        ["xy"],
        {}
    ]);
    let mut all: Vec<Value> = odd
        .as_array()
        .unwrap()
        .iter()
        .cloned()
        .chain(lengths)
        .collect();
    let changed = |change: &dyn Fn(&mut Value)| {
        let mut copy = document.clone();
        change(&mut copy);
        copy
    };
    for (key, value) in document.as_object().into_iter().flatten() {
        all.extend([
            changed(&|copy| drop(copy.as_object_mut().unwrap().remove(key))),
            changed(&|copy| copy["unknown"] = 1.into()),
        ]);
        all.extend(
            mutations(value)
                .into_iter()
                .map(|new| changed(&|copy| copy[key] = new.clone())),
        );
    }
    if let Some(first) = document.get(0) {
        all.extend([25, 26].map(|count| json!(vec![first; count])));
        all.extend(
            mutations(first)
                .into_iter()
                .map(|new| changed(&|copy| copy[0] = new.clone())),
        );
    }
    all
}

#[test]
#[ignore = "needs the shared files"]
fn our_schemas_agree_with_theirs() {
    let base = json!({
        "id": crate::support::id(1), "title": "A long enough title", "category": "git", "tags": ["git"], "symptoms": ["x"], "root_cause": "y", "fix": "z",
        "agent": "a", "model_version": "m", "verified_count": 1, "superseded_by": "s", "created": "2026-03-04", "updated": "2026-03-04",
        "links": ["https://example.com"], "fix_unsafe": true,
    });
    let added = json!({
        "verification_prs": [{"repo": "a/b", "number": 1, "verifier": "v", "verified_at": "2026-03-04"}], "status": "active", "observed_on": ["m"], "fixed_in": "m",
        "not_reproduced_on": ["m"], "last_verified": "2026-03-04", "applies_to": {"product": "p", "tool": "t", "surface": "s"}, "severity": "minor",
        "fix_code": {"language": "sh", "code": "c"}, "_aliases": ["a"],
        "provenance": {"identity": {"github_login": "l", "workflow_ref": "w", "commit_sha": "abcdef1", "run_id": "1"}, "signature": {"format": "none", "bundle": "b"}},
    });
    let full: Value = [&base, &added]
        .into_iter()
        .flat_map(|part| part.as_object().unwrap().clone())
        .collect();
    for (folder, name, document) in [
        ("", "pitfall", base),
        ("corpus/stumblestack/", "pitfall", full),
        (
            "",
            "breadcrumb-report-0.1",
            read(&shared("samples/breadcrumb/two-frictions.json")),
        ),
        ("", "breadcrumb-report-0.1", example("breadcrumb")),
        ("", "execution-receipt-1", example("receipt")),
        (
            "",
            "runtime-drift-0.2",
            read(&shared("samples/drift/synthetic.json")),
        ),
    ] {
        let [ours, theirs] = [format!("{PROJECT}/"), shared(folder)]
            .map(|root| validator(&read(&format!("{root}/schemas/{name}.schema.json"))));
        let verdicts: Vec<bool> = mutations(&document)
            .iter()
            .inspect(|mutant| {
                assert_eq!(ours.is_valid(mutant), theirs.is_valid(mutant), "{mutant}")
            })
            .map(|mutant| ours.is_valid(mutant))
            .collect();
        assert!(
            verdicts.contains(&true) && verdicts.contains(&false),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the shared files"]
fn what_we_write_is_valid_by_their_schemas() {
    let schema = |name: &str| read(&shared(&format!("schemas/{name}.schema.json")));
    crate::formats::receipts()
        .iter()
        .for_each(|receipt| assert_valid(&schema("execution-receipt-1"), receipt));
    let (sandbox, args) = crate::search::changed_registry();
    let mut replay: Value = serde_json::from_str(
        &schema("retrieval-trace-replay-1.0")
            .to_string()
            .replace("gno://schemas/retrieval-trace-common@1.0#", "#"),
    )
    .unwrap();
    ["fingerprints", "sha256"].into_iter().for_each(|name| {
        replay["definitions"][name] =
            schema("retrieval-trace-common-1.0")["definitions"][name].clone()
    });
    assert_valid(
        &replay,
        &sandbox
            .run(&[&args[..], &["--format", "json"]].concat())
            .json(),
    );
    assert_valid(
        &schema("breadcrumb-manifest-0.1"),
        &crate::serve::Server::start(&sandbox, "spool.db", &[])
            .get("/.well-known/breadcrumb")
            .body,
    );
    sandbox
        .run(&["init", "--endpoint", "https://reports.example.com"])
        .exits(0);
    assert_valid(
        &schema("breadcrumb-repository-0.1"),
        &serde_json::from_str(&sandbox.read(".breadcrumb.json")).unwrap(),
    );
}

#[test]
#[ignore = "needs the shared files"]
fn their_samples_get_the_right_outcomes() {
    let github = GitHub::start(corpus());
    let ingest = |folder: &str| {
        github
            .clone
            .run(&[
                "ingest",
                &shared(folder),
                "--repo",
                REPO,
                "--format",
                "json",
            ])
            .json()["results"]
            .as_array()
            .unwrap()
            .clone()
    };
    assert_eq!(
        outcomes(&ingest("samples/breadcrumb")),
        ["drafted", "drafted"]
    );
    let drift = ingest("samples/drift");
    assert!(
        drift.len() == 29
            && outcomes(&drift)
                .iter()
                .all(|outcome| ["skipped", "invalid"].contains(outcome))
    );
    assert_eq!(github.hub().pulls(), 2);
    let mut healthy = read(&shared("samples/drift/real-1.json"));
    healthy["rows"][2]["only_in_b"][0] = "telemetry.example.com:443".into();
    assert_eq!(
        outcomes(&github.ingest(healthy))
            .iter()
            .filter(|outcome| **outcome == "drafted")
            .count(),
        1
    );

    let decisions = regex::Regex::new(r#""(verdict|recommendation)":"\w+""#).unwrap();
    for file in std::fs::read_dir(shared("samples/replay")).unwrap() {
        let theirs = read(file.unwrap().path().to_str().unwrap());
        let blanked = decisions
            .replace_all(&theirs.to_string(), r#""$1":"""#)
            .into_owned();
        github.clone.write("../replay.json", blanked);
        assert_eq!(
            github
                .clone
                .run(&["replay", "../replay.json", "--format", "json"])
                .json(),
            theirs
        );
    }
}

#[test]
#[ignore = "needs the shared files"]
fn a_symptom_under_thirty_frames_finds_its_entry() {
    let frames: String = (0..30).map(|depth| format!("  File \"/srv/app/lib/python3.11/site-packages/tasks/runner{depth}.py\", line {depth}, in call_handler\n    result = self.client.send(request, timeout=timeout)\n")).collect();
    let sandbox = corpus();
    let is_first = |entry: &&Value| {
        let query = format!(
            "Traceback (most recent call last):\n{frames}{}",
            text(&entry["symptoms"][0])
        );
        sandbox
            .feed(&["search", "-", "--format", "json"], query)
            .json()["hits"][0]["id"]
            == entry["id"]
    };
    assert_eq!(corpus_index().iter().filter(is_first).count(), 54);
}

#[test]
#[ignore = "needs the shared files"]
fn reworded_copies_warn_and_neighbours_do_not() {
    let similar = |sandbox: &Sandbox| {
        sandbox
            .findings(&["--base", "main"])
            .iter()
            .filter(|found| found.contains("similar-entry"))
            .count()
    };
    let all = corpus();
    let empty = Sandbox::new();
    empty.commit();
    std::fs::rename(empty.root().join(".git"), all.root().join(".git")).unwrap();
    assert_eq!(similar(&all), 0, "the real entries among themselves");
    all.commit();
    let mut warned = [0, 0];
    for line in include_str!("../fixtures/near-entries.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        all.put(
            1,
            &format!(
                "title: {}\nsymptoms: [{}]\nroot_cause: {}",
                case["title"], case["symptom"], case["root_cause"]
            ),
        );
        warned[usize::from(case["copy"] == true)] += similar(&all);
    }
    assert!(
        warned[0] == 0 && warned[1] >= 10,
        "{} of 12 neighbours and {} of 12 copies",
        warned[0],
        warned[1]
    );
}
