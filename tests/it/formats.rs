//! Execution receipts both ways, drift reports, and input whose encoding has to be guessed.

use serde_json::{Value, json};

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::REPO;
use crate::support::{Sandbox, entry, example, outcomes, report, text};

const DRY: &[&str] = &["--dry-run"];

/// The receipts of a run that fails halfway, of its rerun, and of a merge.
pub fn receipts() -> Vec<Value> {
    let github = GitHub::start(Sandbox::with(&[""]));
    let path = github.clone.outside("receipt.json");
    let kept = || {
        github
            .clone
            .run(&["receipt", "verify", &path])
            .exits(0)
            .says("verified");
        serde_json::from_str(&github.clone.read("../receipt.json")).unwrap()
    };
    let ingest = |fault| {
        github.fail("POST /pulls", 1, fault);
        github
            .clone
            .ingest(report("a"), &["--repo", REPO, "--receipt", &path]);
        kept()
    };
    let mut receipts: Vec<Value> = vec![
        ingest(Fault::new(403, "Forbidden")),
        ingest(Fault::new(502, "Bad Gateway")),
    ];
    let pull = github.hub().open_pull(
        REPO,
        "topic",
        &[("pitfalls/git/new.md", Some(&entry(2, "")))],
    );
    github.review(pull);
    github
        .event(
            "issue_comment",
            github.comment(pull, "maintainer", "/pitfall merge"),
            &["--receipt", &path],
        )
        .exits(0);
    receipts.push(kept());
    assert_eq!(
        receipts[2]["receipt"]["links"]["finalSha"],
        github.hub().main().to_string()
    );
    receipts
}

#[test]
fn a_run_leaves_a_true_receipt_even_when_it_fails_halfway() {
    let receipts = receipts();
    let [failed, retried, merged] = [0, 1, 2].map(|at| &receipts[at]["receipt"]);
    assert_eq!(
        (
            text(&failed["outcome"]),
            text(&failed["failures"][0]["class"]),
            &failed["failures"][0]["stepId"]
        ),
        ("partial", "policy_violation", &json!(4))
    );
    assert_eq!(failed["links"]["commits"].as_array().unwrap().len(), 1);
    assert_eq!(
        (
            text(&retried["outcome"]),
            &retried["stepResults"][0]["attempt"],
            &retried["budget"]["retriesUsed"]
        ),
        ("success", &json!(2), &json!(1))
    );
    assert_eq!(receipts[0]["inputDigest"], receipts[1]["inputDigest"]);
    assert_eq!(merged["budget"]["mergesPerformed"], 1);

    let sandbox = Sandbox::new();
    for pointer in ["/receipt/outcome", "/plan"] {
        let mut altered = receipts[0].clone();
        *altered.pointer_mut(pointer).unwrap() = "success".into();
        sandbox
            .feed(&["receipt", "verify", "-"], altered.to_string())
            .exits(1)
            .says("altered");
    }
}

#[test]
fn a_lasting_failure_is_drafted_under_one_fingerprint() {
    let (sandbox, first) = (Sandbox::new(), example("receipt"));
    let mut second = first.clone();
    second["receipt"]["stepResults"][0]["error"]["message"] =
        "Required status check \"lint\" is expected for deadbeefcafe after 7 s".into();
    let mut other = first.clone();
    other["receipt"]["stepResults"][0]["error"]["message"] =
        "Required status check \"test\" is expected for 3f2b8c1e after 120 s".into();
    let results = sandbox.ingest(json!([first, second, other]), DRY);
    assert_eq!(outcomes(&results), ["drafted", "duplicate", "drafted"]);
    insta::assert_snapshot!(text(&results[0]["markdown"]));
    assert!(text(&results[2]["markdown"]).contains("(unverified)"));
}

#[test]
fn a_log_gives_its_error_and_a_bare_error_its_description() {
    let failed = |message: String, description: &str| {
        let mut receipt = example("receipt");
        receipt["receipt"]["stepResults"][0]["error"]["message"] = message.into();
        receipt["receipt"]["failures"][0]["description"] = description.into();
        receipt
    };
    let log = |lines: usize| {
        "npm warn deprecated x\n".repeat(lines) + "FATAL: the lockfile is stale\nDone."
    };
    let bare = || "Process completed with exit code 1.".to_owned();
    let receipts = [
        failed(log(100), "One"),
        failed(log(70), "Two"),
        failed(bare(), "Lint"),
        failed(bare(), "Build"),
    ];
    let results = Sandbox::new().ingest(json!(receipts), DRY);
    assert_eq!(
        outcomes(&results),
        ["drafted", "duplicate", "drafted", "drafted"]
    );
    assert!(text(&results[0]["markdown"]).contains("  - \"FATAL: the lockfile is stale\"\n"));
}

#[test]
fn passing_failures_are_skipped() {
    let mut receipt = example("receipt");
    let failure = |class: &str| json!({"class": class, "stepId": 9, "description": format!("It was {class}")});
    receipt["receipt"]["failures"] = [
        "transient",
        "budget_exceeded",
        "external",
        "policy_violation",
        "external",
    ]
    .map(failure)
    .into();
    receipt["receipt"]["failures"][4]["rootCause"] = "Their certificate expired.".into();
    assert_eq!(
        outcomes(&Sandbox::new().ingest(&receipt, DRY)),
        ["skipped", "skipped", "skipped", "drafted", "drafted"]
    );
    receipt["schemaVersion"] = "2.0.0".into();
    assert!(
        text(&Sandbox::new().ingest(receipt, DRY)[0]["reason"])
            .contains("unknown ExecutionReceipt version")
    );
}

#[test]
fn drift_is_worded_as_seen_and_is_the_same_swapped() {
    let (sandbox, drift) = (Sandbox::new(), example("drift"));
    let swapped = drift
        .to_string()
        .replace("_a\"", "_x\"")
        .replace("_b\"", "_a\"")
        .replace("_x\"", "_b\"");
    let [first, second] = [drift.to_string(), swapped].map(|report| sandbox.ingest(report, DRY));
    assert_eq!(outcomes(&first), ["drafted", "skipped"]);
    assert_eq!(first, second);
    insta::assert_snapshot!(text(&first[0]["markdown"]));
}

#[test]
fn drift_needs_two_healthy_real_recordings() {
    for (pointer, value, reason) in [
        (
            "/archive_b/runtime_label",
            json!("alpha-runtime"),
            "same runtime",
        ),
        (
            "/provenance/render_metadata/kind",
            json!("synthetic_fixture"),
            "synthetic",
        ),
        (
            "/provenance/input_archives/1/observation_health/ringbuf_drops",
            json!(3),
            "dropped events",
        ),
        (
            "/rows/0/classification",
            json!("inconclusive"),
            "inconclusive",
        ),
        (
            "/rows/0/only_in_b",
            json!(["/opt/bin/node"]),
            "the same programs",
        ),
        (
            "/schema",
            json!("assay.runner.runtime_drift.v0.3"),
            "unknown drift report version",
        ),
    ] {
        let mut drift = example("drift");
        *drift.pointer_mut(pointer).unwrap() = value;
        assert!(
            text(&Sandbox::new().ingest(drift, DRY)[0]["reason"]).contains(reason),
            "{reason}"
        );
    }
}

#[test]
fn drift_names_a_public_host_and_no_address() {
    let mut drift = example("drift");
    drift["rows"][1]["only_in_b"] = json!(["192.0.2.2:443", "telemetry.example.com:443"]);
    let results = Sandbox::new().ingest(drift, DRY);
    let draft = text(&results[1]["markdown"]);
    assert!(
        draft.contains("contacting telemetry.example.com\""),
        "{draft}"
    );
}

#[test]
fn drift_is_counted_again() {
    let mut drift = example("drift");
    drift["summary"]["runtime_induced"] = 7.into();
    let results = Sandbox::new().ingest(drift, DRY);
    let draft = text(&results[0]["markdown"]);
    assert!(draft.contains("own summary differs"), "{draft}");
}

#[test]
fn members_that_a_schema_leaves_open_may_have_any_shape() {
    let mut receipt = example("receipt");
    receipt["producer"] = json!({"name": "other"});
    receipt["receipt"]["stepResults"][0]["attempt"] = json!(2.0);
    let mut drift = example("drift");
    drift["provenance"]["input_archives"][0]["observation_health"] = "unknown".into();
    let results = Sandbox::new().ingest(json!([receipt, drift]), DRY);
    assert_eq!(outcomes(&results), ["drafted", "skipped", "skipped"]);
}

const FRENCH: &str = "La fenêtre a été fermée très tôt";

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn a_report_in_a_guessed_encoding_is_read_with_a_warning() {
    let mut report = report("a");
    report["friction"][0]["summary"] = FRENCH.into();
    let args = ["ingest", "-", "--dry-run", "--format", "json"];
    Sandbox::new()
        .feed(&args, latin1(&report.to_string()))
        .exits(0)
        .says("warning: standard input is not UTF-8, so it was read as windows-1252")
        .says(FRENCH);
}

#[test]
fn a_query_in_a_guessed_encoding_is_read_with_a_warning() {
    Sandbox::with(&[""])
        .feed(&["search", "-"], latin1(FRENCH))
        .exits(0)
        .says("read as windows-1252");
}

#[test]
fn a_configuration_in_a_guessed_encoding_is_read_with_a_warning() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(".github/pitfall.yml", latin1(&format!("# {FRENCH}\n")));
    sandbox
        .run(&["check"])
        .exits(0)
        .says("warning: .github/pitfall.yml is not UTF-8, so it was read as windows-1252");
}

#[test]
fn an_entry_that_is_partly_utf8_is_not_converted() {
    let sandbox = Sandbox::new();
    let mut bytes = entry(1, "title: Café paths break the checkout").into_bytes();
    bytes.extend(latin1(FRENCH));
    sandbox.write("pitfalls/git/a.md", &bytes);
    sandbox.run(&["check", "--fix"]).exits(1).says("not UTF-8");
    let after = std::fs::read(sandbox.root().join("pitfalls/git/a.md")).unwrap();
    assert_eq!(after, bytes);
}
