//! Redaction as a sender and a maintainer see it, and the fingerprints that it must not change.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{PROJECT, Sandbox, assert_says, example, outcomes, report, text};

const DRY: &[&str] = &["--dry-run"];

/// A text, and how the fingerprints start that release b5d0f0e gives the [`documents_holding`] it.
#[derive(Deserialize)]
struct Recorded {
    text: String,
    fingerprints: Vec<String>,
}

fn receipt_with_error(message: &str) -> Value {
    let mut receipt = example("receipt");
    receipt["receipt"]["stepResults"][0]["error"]["message"] = message.into();
    receipt
}

/// Two receipts and a drift report, which have the text in every place that a fingerprint covers.
fn documents_holding(text: &str) -> [Value; 3] {
    let mut described = receipt_with_error("exit code 1");
    described["receipt"]["stepResults"][0]["error"]["code"] = text.into();
    described["receipt"]["failures"][0]["description"] = text.into();
    let mut drift = example("drift");
    drift["rows"].as_array_mut().unwrap().truncate(1);
    drift["rows"][0]["dimension"] = "sdk_tool_events".into();
    drift["rows"][0]["only_in_b"] = json!([text]);
    drift["archive_b"]["runtime_label"] = text.into();
    [receipt_with_error(text), described, drift]
}

#[test]
fn receipts_and_drift_keep_their_released_fingerprints() {
    let fixture =
        std::fs::read_to_string(format!("{PROJECT}/tests/fixtures/fingerprints.jsonl")).unwrap();
    let records: Vec<Recorded> = fixture
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let documents: Vec<Value> = records
        .iter()
        .flat_map(|record| documents_holding(&record.text))
        .collect();
    let sandbox = Sandbox::new();
    // A report that has to wait is given its fingerprint, and no draft is planned for it.
    sandbox.write(".github/pitfall.yml", "intake: {max_new_drafts: 0}");
    let results = sandbox.ingest(json!(documents), DRY);
    assert_eq!(results.len(), documents.len());
    for (record, results) in records.iter().zip(results.chunks(3)) {
        let starts: Vec<&str> = results
            .iter()
            .map(|result| &text(&result["fingerprint"])[7..19])
            .collect();
        assert_eq!(starts, record.fingerprints, "for {:?}", record.text);
    }
}

#[test]
fn a_receipt_is_drafted_with_its_error_and_without_its_sender() {
    let message = "\x1b[31merror\x1b(B\x1b[m: postgresql@14-main.service cannot read /c/Users/analima/pg.conf on db.acme.corp";
    let results = Sandbox::new().ingest(receipt_with_error(message), DRY);
    assert_says(
        text(&results[0]["markdown"]),
        "error: postgresql@14-main.service cannot read /c/Users/REDACTED/pg.conf on REDACTED",
    );
    let result = results[0].to_string();
    for private in ["analima", "acme"] {
        assert!(!result.contains(private), "{private} is in {result}");
    }
}

#[test]
fn a_private_host_in_a_reports_text_or_links_reaches_no_draft() {
    let mut report = report("a");
    report["outcome"]["summary"] = "The mirror at 10.20.30.40 is refused.".into();
    report["friction"][0]["summary"] =
        "Error: certificate is not valid for pkg.acme.internal, see .env.local".into();
    report["friction"][0]["resource"] = "https://wiki.corp.acme.com/mirrors".into();
    let results = Sandbox::new().ingest(report, DRY);
    assert_says(
        text(&results[0]["markdown"]),
        "not valid for REDACTED, see .env.local",
    );
    let result = results[0].to_string();
    for private in ["10.20.30.40", "acme"] {
        assert!(!result.contains(private), "{private} is in {result}");
    }
}

#[test]
fn drift_in_private_hosts_alone_is_skipped() {
    let mut drift = example("drift");
    drift["rows"][1]["only_in_b"] = json!(["metrics.acme.internal:443"]);
    let results = Sandbox::new().ingest(drift, DRY);
    assert_eq!(outcomes(&results), ["drafted", "skipped"]);
    assert_says(text(&results[1]["reason"]), "no public host name differs");
}
