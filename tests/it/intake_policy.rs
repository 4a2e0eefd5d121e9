//! Which reports a configuration takes, in each format, and what the senders of the others are told.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_says, example, outcomes, report, text};

const CONFIG: &str = ".github/pitfall.yml";

fn ingest(settings: &str, reports: Value) -> Vec<Value> {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, format!("intake: {{{settings}}}"));
    sandbox.ingest(reports, &["--dry-run"])
}

fn reasons(results: &[Value]) -> String {
    let reasons: Vec<&str> = results
        .iter()
        .map(|result| text(&result["reason"]))
        .collect();
    reasons.join("\n")
}

fn report_about(origin: &str) -> Value {
    let mut report = report("a");
    report["target"]["origin"] = origin.into();
    report["target"]["uri"] = format!("{origin}/guide").into();
    report
}

fn receipt_linking(address: &str) -> Value {
    let mut receipt = example("receipt");
    receipt["receipt"]["stepResults"][0]["evidence"] = json!({"ciRunUrl": address});
    receipt
}

/// A drift report with one row, about programs.
fn drift_from(run: Option<&str>) -> Value {
    let mut drift = example("drift");
    drift["rows"].as_array_mut().unwrap().truncate(1);
    drift["provenance"]["render_metadata"]["source_run_url"] = json!(run);
    drift
}

#[test]
fn a_format_that_is_switched_off_is_skipped() {
    let reports = json!([report("a"), example("receipt"), drift_from(None)]);
    for (formats, expected) in [
        ("receipt, drift", ["skipped", "drafted", "drafted"]),
        ("breadcrumb, drift", ["drafted", "skipped", "drafted"]),
        ("breadcrumb, receipt", ["drafted", "drafted", "skipped"]),
    ] {
        let results = ingest(&format!("formats: [{formats}]"), reports.clone());
        assert_eq!(outcomes(&results), expected, "with {formats}");
    }
}

#[test]
fn a_denied_domain_covers_its_subdomains_under_any_scheme_and_port() {
    let origins = [
        "https://spam.example",
        "http://a.b.spam.example:8080",
        "https://SPAM.example.",
        "https://nospam.example",
    ];
    for entry in ["spam.example", "https://Spam.example/"] {
        let results = ingest(
            &format!("denied_origins: ['{entry}']"),
            json!(origins.map(report_about)),
        );
        assert_eq!(
            outcomes(&results),
            ["skipped", "skipped", "skipped", "drafted"],
            "with {entry}"
        );
    }
}

#[test]
fn a_denied_page_is_skipped_whatever_origin_the_report_claims() {
    let mut report = report("a");
    report["target"]["uri"] = "https://spam.example/offer".into();
    assert_eq!(
        outcomes(&ingest("denied_origins: [spam.example]", report)),
        ["skipped"]
    );
}

#[test]
fn a_denial_wins_over_a_listed_origin() {
    let settings = "origins: ['https://docs.example.com'], denied_origins: [example.com]";
    assert_eq!(outcomes(&ingest(settings, report("a"))), ["skipped"]);
}

#[test]
fn receipts_and_drift_are_denied_by_their_addresses() {
    let run = "https://ci.spam.example/runs/1";
    let mut linked = receipt_linking("https://github.com/a/b/actions/runs/1");
    linked["receipt"]["links"] = json!({"ciRuns": [run]});
    let mut contacting = example("drift");
    contacting["rows"][1]["only_in_b"] = json!(["api.spam.example:443"]);
    let reports = json!([
        receipt_linking(run),
        linked,
        drift_from(Some(run)),
        contacting
    ]);
    assert_eq!(
        outcomes(&ingest("denied_origins: [spam.example]", reports)),
        ["skipped", "skipped", "skipped", "drafted", "skipped"]
    );
}

#[test]
fn receipts_and_drift_need_a_listed_origin_only_if_they_have_an_address() {
    for (run, outcome) in [
        (Some("https://github.com/a/b/actions/runs/1"), "drafted"),
        (Some("https://ci.example.org/runs/1"), "skipped"),
        (None, "drafted"),
    ] {
        let receipt = run.map_or(example("receipt"), receipt_linking);
        let results = ingest(
            "origins: ['https://github.com']",
            json!([receipt, drift_from(run)]),
        );
        assert_eq!(outcomes(&results), [outcome; 2], "from {run:?}");
    }
}

#[test]
fn reasons_are_in_the_senders_terms_and_name_no_private_host() {
    let mut own_fault = report("a");
    own_fault["attribution"] = "local_environment_failure".into();
    let mut unsure = report("a");
    unsure["outcome"]["confidence"] = 0.2.into();
    let reports = json!([
        example("drift"),
        own_fault,
        unsure,
        report_about("https://www.spam.example"),
        receipt_linking("https://github.com/a/b/actions/runs/1"),
        receipt_linking("https://ci.corp.example.com/runs/1"),
    ]);
    let settings = "formats: [breadcrumb, receipt], denied_origins: [spam.example], origins: ['https://docs.example.com']";
    insta::assert_snapshot!(reasons(&ingest(settings, reports)));
}

#[test]
fn a_denied_origin_that_could_never_match_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, "intake: {denied_origins: ['*.spam.example']}");
    let ran = sandbox.run(&["check"]).exits(2);
    assert_says(&ran.err, "write a domain such as example.com");
}
