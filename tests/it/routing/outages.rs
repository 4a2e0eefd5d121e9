//! A run while GitHub is down.

use serde_json::Value;

use super::{CONFIG, ERROR, OTHER_ERROR, told};
use crate::support::fake_github::{Fault, GitHub};
use crate::support::{Sandbox, assert_says, outcomes, report, text};

fn ten_problems() -> Value {
    ('a'..='j')
        .map(|letter| report(&format!("widget{letter}")))
        .collect()
}

/// A GitHub that makes branches and refuses pull requests.
fn half_down() -> GitHub {
    let github = GitHub::start(Sandbox::with(&[""]));
    github.fail("POST /pulls", usize::MAX, Fault::new(502, "Bad Gateway"));
    github
}

#[test]
fn a_run_stops_after_three_failures_and_the_next_finishes_its_work() {
    let github = half_down();
    let results = github.ingest(ten_problems());
    assert_eq!(outcomes(&results), ["failed"; 10]);
    assert_says(text(&results[3]["reason"]), "it was not tried");
    assert_eq!(github.hub().branches.len(), 1 + 3);

    github.heal();
    assert_eq!(outcomes(&github.ingest(ten_problems())), ["drafted"; 10]);
    assert_eq!(github.hub().branches.len(), 1 + 10);
}

#[test]
fn half_made_drafts_count_against_the_cap() {
    let github = half_down();
    github.clone.write(CONFIG, "intake: {max_new_drafts: 2}");
    let results = github.ingest(ten_problems());
    assert_eq!(outcomes(&results)[..3], ["failed", "failed", "skipped"]);
    assert_eq!(results[2]["deferred"], true);
    assert_eq!(github.hub().branches.len(), 1 + 2);
}

#[test]
fn a_half_made_draft_is_not_taken_over_by_another_error_with_its_fingerprint() {
    let github = half_down();
    github.ingest(told("a", ERROR));
    github.heal();
    for (number, error) in [(1, OTHER_ERROR), (2, ERROR)] {
        let draft = &github.ingest(told("a", error))[0];
        assert_eq!(draft["outcome"], "drafted");
        let hub = github.hub();
        assert_says(&hub.message_of(hub.head(number)), error);
    }
}

#[test]
fn locked_drafts_do_not_stop_the_rest_of_a_batch() {
    const LOCKED: usize = 4;
    let github = GitHub::start(Sandbox::with(&[""]));
    let mut reports = ten_problems().as_array().unwrap()[..=LOCKED].to_vec();
    github.ingest(Value::from(&reports[..LOCKED]));
    for report in &mut reports {
        report["outcome"]["summary"] = "It fails on a Mac too.".into();
    }
    github.meddle(|call, _| {
        let is_comment = call.starts_with("POST") && call.ends_with("/comments");
        is_comment.then(|| Fault::new(403, "Unable to create comment because issue is locked."))
    });
    let results = github.ingest(Value::from(reports));
    assert_eq!(results[LOCKED]["outcome"], "drafted");
    assert_says(text(&results[0]["reason"]), "unlock its conversation");
}
