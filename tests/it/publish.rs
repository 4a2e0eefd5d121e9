//! `ingest --repo` against the fake GitHub, with faults.

use std::cmp::Ordering;

use serde_json::{Value, json};

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::REPO;
use crate::support::{Ran, Sandbox, assert_says, entry, outcomes, report, text, without_commits};

const CONFIG: &str = ".github/pitfall.yml";

fn start() -> GitHub {
    GitHub::start(Sandbox::with(&[""]))
}

fn run_ingest(github: &GitHub, input: impl ToString) -> Ran {
    let args = ["ingest", "-", "--repo", REPO];
    github.clone.feed(&args, input.to_string())
}

#[track_caller]
fn assert_one_draft(github: &GitHub) {
    let hub = github.hub();
    assert_eq!(hub.branches.len(), 2, "{:?}", hub.branches);
    assert_eq!(hub.issues.len(), 1, "one pull request, and no issue");
    assert!(hub.pull(1).draft, "the pull request is not a draft");
    assert_eq!(hub.issue(1).labels, ["pitfall-draft"]);
    assert_eq!(
        hub.entries(hub.head(1)).len(),
        2,
        "the branch adds one entry"
    );
}

#[test]
fn a_report_becomes_a_draft_whose_text_is_inert() {
    let github = start();
    let mut report = report("client_setup");
    report["outcome"]["summary"] =
        "@example-team fixes #3 [skip ci] ``` https://github.com/a/b/issues/4".into();
    assert_eq!(
        github.ingest(report)[0]["pull_request"],
        "https://github.example/acme/registry/pull/1"
    );
    assert_one_draft(&github);
    let hub = github.hub();
    let message = hub.message_of(hub.head(1));
    insta::assert_snapshot!(without_commits(&format!(
        "{}\n\n{}\n--- commit\n{message}",
        hub.issues[0].title, hub.issues[0].body
    )));
}

/// Fails the request at this position with a 502, before or `after` carrying it out.
///
/// A lasting failure is as good as a crash: no later request is carried out either.
fn fail_call(github: &GitHub, position: usize, after: bool, is_lasting: bool) {
    let mut positions = 0..;
    github.meddle(move |_, _| {
        let fault = Fault::new(502, "Bad Gateway");
        match positions.next()?.cmp(&position) {
            Ordering::Equal => Some(Fault { after, ..fault }),
            Ordering::Greater if is_lasting => Some(fault),
            _ => None,
        }
    });
}

/// Each way to fail one request of a draft: its position, and whether it is carried out first.
fn failure_points() -> impl Iterator<Item = (usize, bool)> {
    let github = start();
    github.ingest(report("a"));
    (0..github.calls().len()).flat_map(|position| [(position, false), (position, true)])
}

#[test]
fn a_passing_failure_at_any_call_still_makes_one_draft() {
    for (position, after) in failure_points() {
        let github = start();
        fail_call(&github, position, after, false);
        let results = github.ingest(report("a"));
        assert_eq!(
            outcomes(&results),
            ["drafted"],
            "call {position}: {results:?}"
        );
        assert_eq!(outcomes(&github.ingest(report("a"))), ["duplicate"]);
        assert_one_draft(&github);
    }
}

#[test]
fn a_run_that_dies_at_any_call_is_finished_by_the_next() {
    for (position, after) in failure_points() {
        let github = start();
        fail_call(&github, position, after, true);
        github.ingest(report("a"));
        github.heal();
        let results = github.ingest(report("a"));
        assert!(
            matches!(outcomes(&results)[..], ["drafted" | "duplicate"]),
            "call {position}: {results:?}"
        );
        assert_one_draft(&github);
    }
}

#[test]
fn racing_runs_make_one_draft() {
    let github = start();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| run_ingest(&github, report("a")).exits(0));
        }
    });
    assert_one_draft(&github);
}

#[test]
fn new_evidence_goes_in_one_comment_and_a_person_s_commit_survives() {
    let github = start();
    let branch = text(&github.ingest(report("a"))[0]["branch"]).to_owned();
    let theirs = github
        .hub()
        .push(REPO, &branch, &[("notes.md", Some("mine"))]);
    for summary in ["Second wording.", "Third wording.", "Second wording."] {
        let mut report = report("a");
        report["outcome"]["summary"] = summary.into();
        assert_eq!(outcomes(&github.ingest(report)), ["duplicate"]);
    }
    github.calls();
    github.ingest(report("a"));
    assert_eq!(github.writes(), [""; 0], "nothing in the report is new");
    let hub = github.hub();
    assert_eq!(hub.head(1), theirs);
    assert_eq!(hub.comments.len(), 1);
    insta::assert_snapshot!(hub.said(1, "evidence")[0]);
}

#[test]
fn closed_stays_rejected_and_merged_is_known_from_a_stale_checkout() {
    let github = start();
    let drafts = github.ingest(json!([report("a"), report("b")]));
    github.hub().issues[0].closed = true;
    github.hub().merge(2, "Merge").unwrap();
    for truncated in [false, true] {
        github.hub().truncates_trees = truncated;
        let results = github.ingest(json!([report("a"), report("b")]));
        assert_eq!(outcomes(&results), ["rejected", "known"]);
        assert_eq!(results[0]["pull_request"], drafts[0]["pull_request"]);
        assert_eq!(results[1]["entry"]["path"], drafts[1]["path"]);
    }
    assert_eq!(github.hub().pulls(), 2);
}

/// Ingests two reports while GitHub refuses every pull request.
fn ingest_refused(github: &GitHub, fault: Fault) -> Ran {
    github.fail("POST /pulls", usize::MAX, fault);
    run_ingest(github, json!([report("a"), report("b")])).exits(2)
}

#[test]
fn a_repository_that_forbids_pull_requests_names_the_setting_and_stops_the_batch() {
    let github = start();
    let message = "GitHub Actions is not permitted to create or approve pull requests.";
    ingest_refused(&github, Fault::new(403, message))
        .says("Allow GitHub Actions to create and approve pull requests");
    let branches = github.hub().branches.len();
    assert_eq!(branches, 2, "the second report is not tried in vain");
}

#[test]
fn a_repository_without_drafts_names_the_setting_and_the_branch_is_reused() {
    let github = start();
    let message = "Draft pull requests are not supported in this repository.";
    ingest_refused(&github, Fault::new(422, message)).says("draft_pull_requests: false");
    let branches = github.hub().branches.clone();
    assert_eq!(branches.len(), 2, "the second report is not tried in vain");

    github.heal();
    github
        .clone
        .write(CONFIG, "github: {draft_pull_requests: false}");
    assert_eq!(outcomes(&github.ingest(report("a"))), ["drafted"]);
    assert!(!github.hub().pull(1).draft, "the setting is ignored");
    assert_eq!(github.hub().branches, branches);
}

#[test]
fn a_bad_token_gets_its_remedy_and_is_not_printed() {
    for (token, remedy) in [
        ("read-only-token", "`contents: write`"),
        ("wrong-token", "wrong or has expired"),
        ("", "set GITHUB_TOKEN or GH_TOKEN"),
    ] {
        let mut github = start();
        github.clone.set("GITHUB_TOKEN", token);
        let ran = run_ingest(&github, report("a")).exits(2).says(remedy);
        assert!(!format!("{ran:?}").contains("-token"), "{ran:?}");
    }
}

/// The result of a report whose pull request meets this fault once, in a run that may wait 5 s.
fn ingest_limited(fault: Fault) -> Value {
    let github = start();
    github.clone.write(CONFIG, "github: {max_wait_seconds: 5}");
    github.fail("POST /pulls", 1, fault);
    github.ingest(report("a")).remove(0)
}

fn secondary_limit(status: u16) -> Fault {
    Fault::new(status, "You have exceeded a secondary rate limit")
}

/// The hourly limit, which is reset in this many seconds.
fn primary_limit(seconds: i64) -> Fault {
    let reset = jiff::Timestamp::now().as_second() + seconds;
    Fault {
        headers: vec![
            ("x-ratelimit-remaining", "0".into()),
            ("x-ratelimit-reset", reset.to_string()),
        ],
        ..Fault::new(403, "API rate limit exceeded")
    }
}

#[track_caller]
fn assert_gave_up(result: &Value) {
    assert_eq!(result["outcome"], "failed");
    assert_says(text(&result["reason"]), "rate limit is used up");
}

#[test]
fn a_primary_rate_limit_that_ends_soon_is_waited_for() {
    assert_eq!(ingest_limited(primary_limit(-1))["outcome"], "drafted");
}

#[test]
fn a_primary_rate_limit_that_ends_late_is_not_waited_for() {
    assert_gave_up(&ingest_limited(primary_limit(3000)));
}

#[test]
fn a_secondary_rate_limit_is_waited_for_as_long_as_github_says() {
    let fault = Fault {
        headers: vec![("retry-after", "0".into())],
        ..secondary_limit(429)
    };
    assert_eq!(ingest_limited(fault)["outcome"], "drafted");
}

#[test]
fn a_secondary_rate_limit_with_no_time_given_is_too_long_to_wait_for() {
    assert_gave_up(&ingest_limited(secondary_limit(403)));
}

#[test]
fn the_limit_on_creating_content_counts_as_a_rate_limit() {
    let fault = Fault::new(422, "Validation Failed: was submitted too quickly");
    assert_gave_up(&ingest_limited(fault));
}

#[test]
fn a_silent_server_times_out() {
    let mut sandbox = Sandbox::new();
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox.set(
        "GITHUB_API_URL",
        &format!("http://{}", silent.local_addr().unwrap()),
    );
    sandbox.set("GH_TOKEN", "token");
    sandbox.write(CONFIG, "github: {timeout_seconds: 1}");
    sandbox
        .feed(&["ingest", "-", "--repo", REPO], report("a").to_string())
        .exits(2)
        .says("did not answer within 1 s");
}

/// Two reports, with an invalid one between them.
fn mixed_batch() -> Value {
    json!([report("a"), {"friction": 1}, report("b")])
}

#[test]
fn a_dry_run_only_reads() {
    let github = start();
    let results = github
        .clone
        .ingest(mixed_batch(), &["--repo", REPO, "--dry-run"]);
    assert_eq!(outcomes(&results), ["drafted", "invalid", "drafted"]);
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn one_failure_does_not_stop_a_batch() {
    let github = start();
    github.fail("POST /git/trees", 1, Fault::new(422, "Validation Failed"));
    assert_eq!(
        run_ingest(&github, mixed_batch()).exits(2).err,
        "[1/2] failed \n[2/2] drafted https://github.example/acme/registry/pull/1\n"
    );
}

/// A GitHub whose main branch has this many entries that the checkout lacks.
fn start_ahead_by(count: usize) -> GitHub {
    let github = start();
    let entries: Vec<_> = (2..2 + count)
        .map(|number| (format!("pitfalls/git/trap-{number}.md"), entry(number, "")))
        .collect();
    let files: Vec<_> = entries
        .iter()
        .map(|(path, text)| (path.as_str(), Some(text.as_str())))
        .collect();
    github.hub().push(REPO, "main", &files);
    github
}

#[test]
fn three_hundred_entries_that_the_checkout_lacks_are_downloaded() {
    let github = start_ahead_by(300);
    assert_eq!(outcomes(&github.ingest(report("a"))), ["drafted"]);
    assert_eq!(github.downloads(), 300);
}

#[test]
fn a_checkout_that_lacks_more_is_told_to_fetch_and_nothing_is_downloaded() {
    let github = start_ahead_by(301);
    run_ingest(&github, report("a"))
        .exits(2)
        .says("301 entries")
        .says("`git fetch`");
    assert_eq!(github.downloads(), 0);

    github.check_out();
    assert_eq!(outcomes(&github.ingest(report("a"))), ["drafted"]);
    assert_eq!(github.downloads(), 0);
}

#[test]
fn an_app_signs_in_and_renews_its_token() {
    let mut github = start();
    github.use_app();
    github.meddle(|call, hub| {
        if call == "POST /pulls" && hub.grants == 1 {
            hub.grants += 1;
        }
        None
    });
    assert_eq!(outcomes(&github.ingest(report("a"))), ["drafted"]);
    let hub = github.hub();
    assert_eq!(hub.issue(1).user, "app[bot]");
    assert_eq!(hub.grants, 3, "the revoked token is replaced once");
}

#[test]
fn an_app_s_key_file_must_hold_a_key() {
    let mut github = start();
    github.use_app();
    github.clone.write("../app.pem", "no key");
    run_ingest(&github, report("a"))
        .exits(2)
        .says("not an RSA private key");
}

#[test]
fn an_app_whose_signature_github_does_not_accept_is_told_to_check_its_key() {
    let mut github = start();
    github.use_app();
    // A byte in the middle of the modulus.
    github.hub().app_key[100] ^= 1;
    run_ingest(&github, report("a"))
        .exits(2)
        .says("could not be decoded")
        .says("check PITFALL_APP_ID and its key");
    assert_eq!(github.hub().grants, 0);
}
