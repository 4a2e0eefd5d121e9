//! Against the outside world's own files: a real registry, the formats' schemas, and their samples.

use serde_json::{Value, json};

use crate::serve::Server;
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{PROJECT, Sandbox, assert_says, example, id, outcomes, provided, text};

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
    for entry in corpus_index() {
        let path = text(&entry["path"]);
        let original = shared(&format!("corpus/stumblestack/{path}"));
        sandbox.write(path, std::fs::read(original).unwrap());
    }
    sandbox
}

#[track_caller]
fn assert_corpus_passes(sandbox: &Sandbox, root: &str) {
    let found = sandbox
        .run(&["--root", root, "check", "--format", "json"])
        .exits(0)
        .json();
    assert_eq!(found["entries"], 54);
    let findings = found["findings"].as_array().unwrap();
    assert!(findings.len() <= 10, "too many findings: {findings:#?}");
}

#[test]
#[ignore = "needs the shared files"]
fn the_real_registry_passes_by_its_own_schema() {
    assert_corpus_passes(&Sandbox::new(), &shared("corpus/stumblestack"));
}

#[test]
#[ignore = "needs the shared files"]
fn the_real_registry_passes_by_our_schema() {
    assert_corpus_passes(&corpus(), ".");
}

#[test]
#[ignore = "needs the shared files"]
fn the_real_registry_keeps_its_api() {
    let sandbox = corpus();
    sandbox.run(&["build", "--out", "../site"]).exits(0);
    let index = read(&sandbox.outside("site/index.json"));
    for (position, theirs) in corpus_index().iter().enumerate() {
        for (key, value) in theirs.as_object().unwrap() {
            assert_eq!(
                index["entries"][position][key], *value,
                "`{key}` of {}",
                theirs["path"]
            );
        }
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

/// Holds that our schema of this name, and theirs under `folder`, judge every mutation alike.
fn assert_schemas_agree(folder: &str, name: &str, document: &Value) {
    let file = format!("schemas/{name}.schema.json");
    let ours = validator(&read(&format!("{PROJECT}/{file}")));
    let theirs = validator(&read(&shared(&format!("{folder}{file}"))));
    let mut verdicts = Vec::new();
    for mutant in mutations(document) {
        let is_valid = ours.is_valid(&mutant);
        assert_eq!(is_valid, theirs.is_valid(&mutant), "{mutant}");
        verdicts.push(is_valid);
    }
    assert!(verdicts.contains(&true), "no mutation is valid");
    assert!(verdicts.contains(&false), "every mutation is valid");
}

/// An entry with every field of the base schema.
fn base_entry() -> Value {
    json!({
        "id": id(1), "title": "A long enough title", "category": "git", "tags": ["git"], "symptoms": ["x"], "root_cause": "y", "fix": "z",
        "agent": "a", "model_version": "m", "verified_count": 1, "superseded_by": "s", "created": "2026-03-04", "updated": "2026-03-04",
        "links": ["https://example.com"], "fix_unsafe": true,
    })
}

#[test]
#[ignore = "needs the shared files"]
fn our_entry_schema_agrees_with_the_base_schema() {
    assert_schemas_agree("", "pitfall", &base_entry());
}

#[test]
#[ignore = "needs the shared files"]
fn our_entry_schema_agrees_with_the_real_registry_s() {
    let added = json!({
        "verification_prs": [{"repo": "a/b", "number": 1, "verifier": "v", "verified_at": "2026-03-04"}], "status": "active", "observed_on": ["m"], "fixed_in": "m",
        "not_reproduced_on": ["m"], "last_verified": "2026-03-04", "applies_to": {"product": "p", "tool": "t", "surface": "s"}, "severity": "minor",
        "fix_code": {"language": "sh", "code": "c"}, "_aliases": ["a"],
        "provenance": {"identity": {"github_login": "l", "workflow_ref": "w", "commit_sha": "abcdef1", "run_id": "1"}, "signature": {"format": "none", "bundle": "b"}},
    });
    let mut full = base_entry();
    for (key, value) in added.as_object().unwrap() {
        full[key] = value.clone();
    }
    assert_schemas_agree("corpus/stumblestack/", "pitfall", &full);
}

#[test]
#[ignore = "needs the shared files"]
fn our_breadcrumb_schema_agrees_with_theirs() {
    let sample = read(&shared("samples/breadcrumb/two-frictions.json"));
    for report in [sample, example("breadcrumb")] {
        assert_schemas_agree("", "breadcrumb-report-0.1", &report);
    }
}

#[test]
#[ignore = "needs the shared files"]
fn our_receipt_schema_agrees_with_theirs() {
    assert_schemas_agree("", "execution-receipt-1", &example("receipt"));
}

#[test]
#[ignore = "needs the shared files"]
fn our_drift_schema_agrees_with_theirs() {
    let sample = read(&shared("samples/drift/synthetic.json"));
    assert_schemas_agree("", "runtime-drift-0.2", &sample);
}

fn their_schema(name: &str) -> Value {
    read(&shared(&format!("schemas/{name}.schema.json")))
}

#[test]
#[ignore = "needs the shared files"]
fn our_receipts_are_valid_by_their_schema() {
    let schema = their_schema("execution-receipt-1");
    for receipt in crate::formats::receipts() {
        assert_valid(&schema, &receipt);
    }
}

#[test]
#[ignore = "needs the shared files"]
fn our_replay_is_valid_by_their_schema() {
    // The validator is offline, so the definitions that the schema refers to are copied into it.
    let local = their_schema("retrieval-trace-replay-1.0")
        .to_string()
        .replace("gno://schemas/retrieval-trace-common@1.0#", "#");
    let mut schema: Value = serde_json::from_str(&local).unwrap();
    let common = their_schema("retrieval-trace-common-1.0");
    for name in ["fingerprints", "sha256"] {
        schema["definitions"][name] = common["definitions"][name].clone();
    }
    let (sandbox, args) = crate::search::changed_registry();
    let replay = sandbox.run(&[&args[..], &["--format", "json"]].concat());
    assert_valid(&schema, &replay.json());
}

#[test]
#[ignore = "needs the shared files"]
fn our_manifest_is_valid_by_their_schema() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.commit();
    let manifest = Server::start(&sandbox, "spool.db", &[]).get("/.well-known/breadcrumb");
    assert_valid(&their_schema("breadcrumb-manifest-0.1"), &manifest.body);
}

#[test]
#[ignore = "needs the shared files"]
fn our_repository_file_is_valid_by_their_schema() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.commit();
    sandbox
        .run(&["init", "--endpoint", "https://reports.example.com"])
        .exits(0);
    let written = serde_json::from_str(&sandbox.read(".breadcrumb.json")).unwrap();
    assert_valid(&their_schema("breadcrumb-repository-0.1"), &written);
}

/// The results of `ingest --repo` for a shared folder.
fn ingest_folder(github: &GitHub, folder: &str) -> Vec<Value> {
    let args = [
        "ingest",
        &shared(folder),
        "--repo",
        REPO,
        "--format",
        "json",
    ];
    let output = github.clone.run(&args).json();
    output["results"].as_array().unwrap().clone()
}

/// Each draft's branch, with the entries that it has and `main` lacks.
fn drafts_in(
    git: &git2::Repository,
    main: git2::Oid,
    tips: Vec<(String, git2::Oid)>,
) -> Vec<String> {
    let tree = |commit| git.find_commit(commit).unwrap().tree().unwrap();
    let mut drafts = Vec::new();
    for (branch, tip) in tips {
        let diff = git.diff_tree_to_tree(Some(&tree(main)), Some(&tree(tip)), None);
        for file in diff.unwrap().deltas().map(|delta| delta.new_file()) {
            let blob = git.find_blob(file.id()).unwrap();
            let content = String::from_utf8_lossy(blob.content());
            drafts.push(format!("{branch}: {:?}\n{content}", file.path()));
        }
    }
    drafts.sort();
    drafts
}

#[test]
#[ignore = "needs the shared files"]
fn the_bot_routes_a_stream_of_reports_as_local_ingest_does() {
    let [local, remote] = [corpus(), corpus()];
    for sandbox in [&local, &remote] {
        sandbox.write(".github/pitfall.yml", "intake: {max_open_drafts: 1000}");
    }
    let local_main = local.commit().parse().unwrap();
    let github = GitHub::start(remote);
    let logged = regex::Regex::new(r"(?m)^Report (\w+): .*?(?:/pull/(\d+))?$").unwrap();
    let stream = std::fs::read_to_string(shared("cases/reports.jsonl")).unwrap();
    for (line, case) in (1..).zip(stream.lines()) {
        let report = serde_json::from_str::<Value>(case).unwrap()["report"].take();
        let expected = local.ingest(&report, &[]).remove(0);
        let issue = github.open_missed_issue(&format!("sender{line}"), &report);
        let ran = github.issue_event(issue, "opened").exits(0);
        let log = ran.out + &ran.err;
        let found = logged.captures(&log).unwrap_or_else(|| panic!("{log}"));
        let hub = github.hub();
        let pull = found.get(2).map(|number| number.as_str().parse().unwrap());
        assert_eq!(expected["outcome"], found[1], "line {line}");
        assert_eq!(
            expected["branch"].as_str(),
            pull.map(|number| hub.pull(number).branch.as_str()),
            "line {line}"
        );
        if let Some(entry) = expected["entry"]["path"].as_str() {
            assert_says(&hub.said(issue, "intake")[0], entry);
        }
    }

    let git = local.git();
    let mut local_tips = Vec::new();
    for branch in git.branches(None).unwrap() {
        let reference = branch.unwrap().0.into_reference();
        let name = reference.shorthand().unwrap().to_owned();
        local_tips.push((name, reference.target().unwrap()));
    }
    let local_drafts = drafts_in(&git, local_main, local_tips);
    let hub = github.hub();
    let tips = hub.branches.iter();
    let tips = tips.map(|((_, name), tip)| (name.clone(), *tip)).collect();
    assert_eq!(drafts_in(&hub.git, hub.main(), tips), local_drafts);
    assert_eq!(hub.pulls(), local_drafts.len());
    assert!(hub.pulls() > 20, "only {} drafts", hub.pulls());
}

#[test]
#[ignore = "needs the shared files"]
fn their_breadcrumb_samples_are_drafted() {
    let github = GitHub::start(corpus());
    let results = ingest_folder(&github, "samples/breadcrumb");
    assert_eq!(outcomes(&results), ["drafted", "drafted"]);
    assert_eq!(github.hub().pulls(), 2);
}

#[test]
#[ignore = "needs the shared files"]
fn their_drift_samples_draft_nothing() {
    let github = GitHub::start(corpus());
    let results = ingest_folder(&github, "samples/drift");
    assert_eq!(results.len(), 29);
    for result in &results {
        let outcome = text(&result["outcome"]);
        assert!(["skipped", "invalid"].contains(&outcome), "{result}");
    }
    assert_eq!(github.hub().pulls(), 0);
}

#[test]
#[ignore = "needs the shared files"]
fn their_drift_sample_with_a_new_host_gives_one_draft() {
    let mut sample = read(&shared("samples/drift/real-1.json"));
    sample["rows"][2]["only_in_b"][0] = "telemetry.example.com:443".into();
    let results = GitHub::start(corpus()).ingest(sample);
    let outcomes = outcomes(&results);
    let drafted = outcomes.iter().filter(|outcome| **outcome == "drafted");
    assert_eq!(drafted.count(), 1, "{outcomes:?}");
}

#[test]
#[ignore = "needs the shared files"]
fn their_replay_samples_get_their_verdicts() {
    let sandbox = corpus();
    let decisions = regex::Regex::new(r#""(verdict|recommendation)":"\w+""#).unwrap();
    for file in std::fs::read_dir(shared("samples/replay")).unwrap() {
        let path = file.unwrap().path();
        let theirs = read(path.to_str().unwrap());
        let blanked = decisions
            .replace_all(&theirs.to_string(), r#""$1":"""#)
            .into_owned();
        sandbox.write("../replay.json", blanked);
        let ours = sandbox.run(&["replay", "../replay.json", "--format", "json"]);
        assert_eq!(ours.json(), theirs, "{}", path.display());
    }
}

#[test]
#[ignore = "needs the shared files"]
fn a_symptom_under_thirty_frames_finds_its_entry() {
    let frames: String = (0..30).map(|depth| format!("  File \"/srv/app/lib/python3.11/site-packages/tasks/runner{depth}.py\", line {depth}, in call_handler\n    result = self.client.send(request, timeout=timeout)\n")).collect();
    let sandbox = corpus();
    let entries = corpus_index();
    assert_eq!(entries.len(), 54);
    for entry in entries {
        let symptom = text(&entry["symptoms"][0]);
        let query = format!("Traceback (most recent call last):\n{frames}{symptom}");
        let found = sandbox
            .feed(&["search", "-", "--format", "json"], query)
            .json();
        assert_eq!(found["hits"][0]["id"], entry["id"], "{symptom}");
    }
}

/// How many of the entries that `main` lacks are said to be like another.
fn similar_count(sandbox: &Sandbox) -> usize {
    let findings = sandbox.findings(&["--base", "main"]);
    findings
        .iter()
        .filter(|found| found.contains("similar-entry"))
        .count()
}

/// Adds each of the twelve copies, or else of the twelve neighbours, to the real entries in turn,
/// and counts the warnings.
fn warnings_for_near_entries(copies: bool) -> usize {
    let sandbox = corpus();
    sandbox.commit();
    let mut warnings = 0;
    for line in include_str!("../fixtures/near-entries.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        if (case["copy"] == true) != copies {
            continue;
        }
        let fields = format!(
            "title: {}\nsymptoms: [{}]\nroot_cause: {}",
            case["title"], case["symptom"], case["root_cause"]
        );
        sandbox.put(1, &fields);
        warnings += similar_count(&sandbox);
    }
    warnings
}

#[test]
#[ignore = "needs the shared files"]
fn the_real_entries_are_not_like_each_other() {
    let all = corpus();
    let empty = Sandbox::new();
    empty.commit();
    std::fs::rename(empty.root().join(".git"), all.root().join(".git")).unwrap();
    assert_eq!(similar_count(&all), 0);
}

#[test]
#[ignore = "needs the shared files"]
fn reworded_copies_warn() {
    let warnings = warnings_for_near_entries(true);
    assert!(warnings >= 10, "only {warnings} of 12 copies");
}

#[test]
#[ignore = "needs the shared files"]
fn neighbours_do_not_warn() {
    assert_eq!(warnings_for_near_entries(false), 0);
}
