//! Reports of which no reader could use a draft.

use serde_json::Value;

use super::{ERROR, told};
use crate::support::{Sandbox, assert_says, text};

fn result_of(obstacle: &str, summary: &str) -> Value {
    let mut report = told("a", obstacle);
    report["outcome"]["summary"] = summary.into();
    Sandbox::new().ingest(report, &["--dry-run"]).remove(0)
}

#[test]
fn a_vague_report_is_asked_for_the_error() {
    for obstacle in [
        "It did not work.",
        "Several things were not obvious, and the docs could be better.",
    ] {
        let result = result_of(obstacle, "Something went wrong.");
        assert_eq!(result["outcome"], "skipped", "{obstacle}");
        assert_says(
            text(&result["reason"]),
            "send it again with the error's words",
        );
    }
    assert_eq!(
        result_of("The expiry unit of snapshots is unclear.", "I guessed.")["outcome"],
        "drafted"
    );
}

#[test]
fn an_outage_is_skipped_unless_it_lasts() {
    for (obstacle, summary, outcome) in [
        (
            "503 Service Unavailable",
            "It recovered by itself.",
            "skipped",
        ),
        (
            "Uploads hung for ten minutes.",
            "Their status page showed an incident.",
            "skipped",
        ),
        (
            "502 Bad Gateway",
            "It happens every time a cookie is over 4 KiB.",
            "drafted",
        ),
    ] {
        assert_eq!(
            result_of(obstacle, summary)["outcome"],
            outcome,
            "{obstacle}"
        );
    }
}

#[test]
fn a_private_target_is_skipped_and_not_named_in_the_reason() {
    for origin in [
        "http://localhost:3000",
        "http://10.1.2.3",
        "https://wiki.acme.internal",
    ] {
        let mut report = told("a", ERROR);
        report["target"]["origin"] = origin.into();
        report["target"]["uri"] = format!("{origin}/a").into();
        let result = &Sandbox::new().ingest(report, &["--dry-run"])[0];
        assert_eq!(result["outcome"], "skipped", "{origin}");
        assert_says(text(&result["reason"]), "private or local address");
        assert!(!text(&result["reason"]).contains("acme"));
    }
}
