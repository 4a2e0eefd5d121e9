//! Reports of an error that an entry has.

use serde_json::json;

use super::{CONFIG, ERROR, OTHER_ERROR, committed, send, told};
use crate::support::fake_github::GitHub;
use crate::support::{Sandbox, assert_says, id, outcomes, text};

/// The changes that give an entry [`ERROR`], and these others.
fn with_error(changes: &str) -> String {
    format!("symptoms: [\"{ERROR}\"]\n{changes}")
}

#[test]
fn the_sender_reads_the_fix_the_line_and_how_to_disagree() {
    let report = told("a", &format!("I ran the sample and it threw {ERROR}."));
    let sandbox = committed(&[&with_error("")]);
    insta::assert_snapshot!(
        sandbox
            .feed(&["ingest", "-"], report.to_string())
            .exits(0)
            .out
    );
}

#[test]
fn the_result_says_what_it_was_matched_by() {
    let result = send(&committed(&[&with_error("")]), told("a", ERROR));
    assert_eq!(result["outcome"], "known");
    assert_eq!(result["fix"], "Fetch more history first.");
    assert_eq!(
        result["matched"],
        json!({"by": "error", "line": ERROR, "symptom": ERROR})
    );
    assert!(text(&result["fingerprint"]).starts_with("sha256:"));
}

#[test]
fn a_symptom_that_describes_is_found_with_the_words_around_the_error() {
    let sandbox = committed(&["symptoms: [SpoolError when rotating the nightly widget archive]"]);
    let tale = "Rotating the nightly widget archive throws SpoolError: handle 7 is closed";
    assert_eq!(send(&sandbox, told("a", tale))["outcome"], "known");
    assert_eq!(
        send(&sandbox, told("a", "SpoolError: handle 7 is closed"))["outcome"],
        "drafted"
    );
}

#[test]
fn a_sender_who_disagrees_gets_a_draft_that_names_the_entry() {
    let sandbox = committed(&[&with_error("")]);
    let result = &sandbox.ingest(told("a", ERROR), &["--not", "00000001"])[0];
    assert_eq!(result["outcome"], "drafted");
    assert_eq!(result["twins"][0]["relation"], "disputed");
    assert_eq!(result["twins"][0]["entry"], id(1));
}

#[test]
fn a_retired_entry_answers_nothing() {
    let sandbox = Sandbox::with(&[&with_error("")]);
    sandbox.run(&["retire", &id(1)]).exits(0);
    sandbox.commit();
    let result = send(&sandbox, told("a", ERROR));
    assert_eq!(result["outcome"], "drafted");
    assert!(result["fix"].is_null());
}

#[test]
fn a_report_of_a_fixed_version_is_raised_as_a_regression() {
    let github = GitHub::start(Sandbox::with(&[&with_error("fixed_in: \"3.9\"")]));
    let of_version = |version: &str| {
        let mut report = told("a", ERROR);
        report["target"]["version"] = version.into();
        report
    };
    let results = github.ingest(json!([of_version("3.2"), of_version("3.10")]));
    assert_eq!(outcomes(&results), ["known", "drafted"]);
    assert_eq!(results[1]["twins"][0]["relation"], "regression");
    let hub = github.hub();
    assert_says(
        &hub.issue(1).body,
        "calls it fixed in `3.9`, but the report is of version `3.10`",
    );
    assert_eq!(hub.issue(1).labels.len(), 2, "{:?}", hub.issue(1).labels);
}

#[test]
fn a_merged_draft_answers_its_error_on_any_page_and_no_other_on_its_own() {
    let github = GitHub::start(Sandbox::with(&[""]));
    github.ingest(told("a", ERROR));
    github.hub().merge(1, "Merge").unwrap();
    let results = github.ingest(json!([told("b", ERROR), told("a", OTHER_ERROR)]));
    assert_eq!(outcomes(&results), ["known", "drafted"]);
}

#[test]
fn routing_by_fingerprint_leaves_the_words_out_of_it() {
    let sandbox = committed(&[&with_error("")]);
    sandbox.write(CONFIG, "intake: {routing: fingerprint}");
    let reports = json!([told("a", ERROR), told("b", ERROR), told("a", OTHER_ERROR)]);
    let results = sandbox.ingest(reports, &[]);
    assert_eq!(outcomes(&results), ["drafted", "drafted", "duplicate"]);
    assert_eq!(results[2]["matched"]["by"], "fingerprint");
}
