//! Reports of an error that a draft has, or nearly has.

use serde_json::json;

use super::{ERROR, OTHER_ERROR, committed, send, told};
use crate::support::fake_github::GitHub;
use crate::support::{Sandbox, assert_says, outcomes, text};

/// What becomes of the second of two reports, each from this page.
fn second_outcome(pages: [&str; 2], obstacles: [&str; 2]) -> String {
    let reports = json!([told(pages[0], obstacles[0]), told(pages[1], obstacles[1])]);
    let results = Sandbox::new().ingest(reports, &["--dry-run"]);
    assert_eq!(results[0]["outcome"], "drafted", "{obstacles:?}");
    text(&results[1]["outcome"]).to_owned()
}

#[test]
fn one_error_is_one_draft_on_any_page_and_in_any_wrapping() {
    for pair in [
        [
            ERROR,
            "I followed the page and it died with SpoolError: the volume does not allow snapshots, so I gave up.",
        ],
        [
            "Error: Cannot find matching widget: {\"ids\":[1]}",
            "Internal Error: Cannot find matching widget",
        ],
        [
            "acme.errors.ClientError: (Refused) calling PutSnapshot: The volume does not allow snapshots",
            "Acme::Refused (The volume does not allow snapshots)",
        ],
        [
            "error: cannot lock the widget index at /home/ana/a/index",
            "error: cannot lock the widget index at /srv/build/b/index",
        ],
        [
            "ERROR: prepared widget \"s0\" already exists in this session",
            "ERROR: prepared widget \"S_12\" already exists in this session",
        ],
    ] {
        assert_eq!(second_outcome(["a", "b"], pair), "duplicate", "{pair:?}");
    }
}

#[test]
fn another_error_is_another_draft_even_with_one_fingerprint() {
    for pair in [
        [ERROR, OTHER_ERROR],
        [
            "ModuleNotFoundError: No module named 'widgets'",
            "ModuleNotFoundError: No module named 'spools'",
        ],
        [
            "ChannelClosed: PRECONDITION_FAILED - unknown delivery tag",
            "ChannelClosed: PRECONDITION_FAILED - inequivalent argument for queue",
        ],
        [
            "fetching the chart index: connection reset by peer",
            "flushing audit records: connection reset by peer",
        ],
        [
            "ERROR: [1] startup checks failed\n[1]: the discovery settings are not suitable for production",
            "ERROR: [1] startup checks failed\n[1]: the limit on open descriptors is too low",
        ],
    ] {
        assert_eq!(second_outcome(["a", "a"], pair), "drafted", "{pair:?}");
    }
}

#[test]
fn the_fingerprint_joins_descriptions_that_do_not_contradict_it() {
    let pair = [
        "The snapshot guide never says which volume types support snapshots.",
        "Nowhere does the guide list the volume types that support snapshots.",
    ];
    assert_eq!(second_outcome(["a", "a"], pair), "duplicate");
    assert_eq!(second_outcome(["a", "b"], pair), "drafted");
}

#[test]
fn a_local_draft_counts_its_reports_across_runs_and_each_once() {
    let sandbox = committed(&[""]);
    let first = send(&sandbox, told("a", ERROR));
    for page in ["b", "c", "b"] {
        let again = send(&sandbox, told(page, ERROR));
        assert_eq!(again["branch"], first["branch"]);
        assert_eq!(again["matched"]["by"], "error");
    }
    assert_says(
        text(&send(&sandbox, told("c", ERROR))["reason"]),
        "with 3 reports from 1 sender",
    );
}

#[test]
fn a_rejection_holds_for_its_error_and_not_for_its_fingerprint() {
    let github = GitHub::start(Sandbox::with(&[""]));
    github.ingest(told("a", ERROR));
    github.hub().issue_mut(1).closed = true;
    let results = github.ingest(json!([told("b", ERROR), told("a", OTHER_ERROR)]));
    assert_eq!(outcomes(&results), ["rejected", "drafted"]);
    assert_eq!(
        outcomes(&github.ingest(told("a", OTHER_ERROR))),
        ["duplicate"]
    );
}

#[test]
fn a_draft_names_and_labels_its_likely_twins_and_no_others() {
    let github = GitHub::start(Sandbox::with(&[""]));
    let results = github.ingest(json!([
        told(
            "a",
            "TypeError: Spool.open() got an unexpected keyword argument 'snapshot_dir'"
        ),
        told(
            "b",
            "TypeError: Spool.open() got an unexpected keyword argument 'retries'"
        ),
        told("c", ERROR),
        told(
            "d",
            "Version 4 no longer takes snapshot_dir as an argument, and has no replacement."
        ),
    ]));
    assert_eq!(results[2]["twins"], json!([]));
    assert_eq!(results[3]["twins"].as_array().unwrap().len(), 1);
    let hub = github.hub();
    assert_says(
        &hub.issue(4).body,
        "If so, comment `/pitfall duplicate #1`.",
    );
    assert_eq!(hub.issue(4).labels, ["pitfall-draft", "pitfall-twin"]);
    assert_eq!(hub.issue(3).labels, ["pitfall-draft"]);
}

#[test]
fn a_local_draft_builds_on_the_default_branch_whatever_is_checked_out() {
    let sandbox = Sandbox::with(&[""]);
    let main = sandbox.commit();
    let first = send(&sandbox, told("a", ERROR));
    let git = sandbox.git();
    git.set_head(&format!("refs/heads/{}", text(&first["branch"])))
        .unwrap();
    git.checkout_head(Some(git2::build::CheckoutBuilder::new().force()))
        .unwrap();

    let second = send(&sandbox, told("b", OTHER_ERROR));
    let parent = git
        .revparse_single(&format!("{}^", text(&second["branch"])))
        .unwrap();
    assert_eq!(parent.id().to_string(), main);
    assert_eq!(
        send(&sandbox, told("c", ERROR))["outcome"],
        "duplicate",
        "an unmerged draft answers nobody"
    );
}
