//! `ingest --repo` against the fake GitHub, with faults.

use serde_json::json;

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::REPO;
use crate::support::{Ran, Sandbox, finish, outcomes, report, text, without_commits};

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
    assert_eq!((hub.branches.len(), hub.issues.len()), (2, 1));
    assert!(hub.pull(1).draft);
    assert_eq!(
        (&hub.issues[0].labels[..], hub.entries(hub.head(1)).len()),
        (&["pitfall-draft".to_owned()][..], 2)
    );
}

#[test]
fn a_report_becomes_a_draft_whose_text_is_inert() {
    let (github, mut report) = (start(), report("client_setup"));
    report["outcome"]["summary"] =
        "@example-team fixes #3 [skip ci] ``` https://github.com/a/b/issues/4".into();
    assert_eq!(
        github.ingest(report)[0]["pull_request"],
        "https://github.example/acme/registry/pull/1"
    );
    assert_one_draft(&github);
    let hub = github.hub();
    let message = hub
        .git
        .find_commit(hub.head(1))
        .unwrap()
        .message()
        .unwrap()
        .to_owned();
    insta::assert_snapshot!(without_commits(&format!(
        "{}\n\n{}\n--- commit\n{message}",
        hub.issues[0].title, hub.issues[0].body
    )));
}

#[test]
fn a_failure_at_any_call_ends_in_one_branch_and_one_pull_request() {
    let clean = start();
    clean.ingest(report("a"));
    for failing in 0..clean.calls().len() {
        for (after, lasting) in [(false, false), (true, false), (false, true), (true, true)] {
            let (github, mut seen) = (start(), 0);
            // A lasting failure is as good as a crash: nothing later gets through.
            github.meddle(move |_, _| {
                seen += 1;
                (seen == failing + 1 || (lasting && seen > failing)).then(|| Fault {
                    after: after && seen == failing + 1,
                    ..Fault::new(502, "Bad Gateway")
                })
            });
            let first = github.ingest(report("a"));
            assert!(
                lasting || outcomes(&first) == ["drafted"],
                "call {failing}: {first:?}"
            );
            github.heal();
            assert!(matches!(
                outcomes(&github.ingest(report("a")))[..],
                ["drafted" | "duplicate"]
            ));
            assert_one_draft(&github);
        }
    }
}

#[test]
fn racing_runs_make_one_draft() {
    let github = start();
    let run = || {
        finish(
            github.clone.command(&["ingest", "-", "--repo", REPO]),
            report("a").to_string().as_bytes(),
        )
        .exits(0)
    };
    std::thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(run))));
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
        report["friction"][0]["summary"] = summary.into();
        assert_eq!(outcomes(&github.ingest(report)), ["duplicate"]);
    }
    github.calls();
    github.ingest(report("a"));
    assert!(github.calls().iter().all(|call| call.starts_with("GET")));
    let hub = github.hub();
    assert_eq!((hub.head(1), hub.comments.len()), (theirs, 1));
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
        assert_eq!(
            (&results[0]["pull_request"], &results[1]["entry"]["path"]),
            (&drafts[0]["pull_request"], &drafts[1]["path"])
        );
    }
    assert_eq!(github.hub().pulls(), 2);
}

#[test]
fn each_refusal_names_its_remedy_and_the_branch_is_reused() {
    let mut github = start();
    let ingest = |github: &GitHub| {
        github
            .clone
            .feed(
                &["ingest", "-", "--repo", REPO],
                json!([report("a"), report("b")]).to_string(),
            )
            .exits(2)
    };
    github.fail(
        "POST /pulls",
        9,
        Fault::new(
            403,
            "GitHub Actions is not permitted to create or approve pull requests.",
        ),
    );
    ingest(&github).says("Allow GitHub Actions to create and approve pull requests");
    github.fail(
        "POST /pulls",
        9,
        Fault::new(
            422,
            "Draft pull requests are not supported in this repository.",
        ),
    );
    ingest(&github).says("draft_pull_requests: false");
    assert_eq!(
        github.hub().branches.len(),
        2,
        "the second report is not tried in vain"
    );
    github.heal();
    github.clone.write(
        ".github/pitfall.yml",
        "github: {draft_pull_requests: false}",
    );
    assert_eq!(outcomes(&github.ingest(report("a"))), ["drafted"]);
    assert!(!github.hub().pull(1).draft);
    assert_eq!(github.hub().branches.len(), 2);
    for (token, remedy) in [
        ("read-only-token", "`contents: write`"),
        ("wrong-token", "wrong or has expired"),
        ("", "set GITHUB_TOKEN or GH_TOKEN"),
    ] {
        github.clone.set("GITHUB_TOKEN", token);
        assert!(!ingest(&github).says(remedy).out.contains("-token"));
    }
}

#[test]
fn both_kinds_of_rate_limit_are_waited_for_within_reason() {
    let primary = |seconds: i64| {
        vec![
            ("x-ratelimit-remaining", "0".into()),
            (
                "x-ratelimit-reset",
                (jiff::Timestamp::now().as_second() + seconds).to_string(),
            ),
        ]
    };
    for (status, headers, outcome) in [
        (403, primary(-1), "drafted"),
        (429, vec![("retry-after", "0".into())], "drafted"),
        (403, primary(3000), "failed"),
        (403, vec![], "failed"),
    ] {
        let github = start();
        github
            .clone
            .write(".github/pitfall.yml", "github: {max_wait_seconds: 5}");
        github.fail(
            "POST /pulls",
            1,
            Fault {
                headers,
                ..Fault::new(status, "You have exceeded a secondary rate limit")
            },
        );
        let results = github.ingest(report("a"));
        assert_eq!(outcomes(&results), [outcome]);
        assert_eq!(
            text(&results[0]["reason"]).contains("rate limit is used up"),
            outcome == "failed"
        );
    }
}

#[test]
fn a_silent_server_times_out() {
    let (mut sandbox, silent) = (
        Sandbox::new(),
        std::net::TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    sandbox.set(
        "GITHUB_API_URL",
        &format!("http://{}", silent.local_addr().unwrap()),
    );
    sandbox.set("GH_TOKEN", "token");
    sandbox.write(".github/pitfall.yml", "github: {timeout_seconds: 1}");
    sandbox
        .feed(&["ingest", "-", "--repo", REPO], report("a").to_string())
        .exits(2)
        .says("did not answer within 1 s");
}

#[test]
fn one_failure_does_not_stop_a_batch_and_a_dry_run_only_reads() {
    let (github, batch) = (start(), json!([report("a"), {"friction": 1}, report("b")]));
    assert_eq!(
        outcomes(&github.clone.ingest(&batch, &["--repo", REPO, "--dry-run"])),
        ["drafted", "invalid", "drafted"]
    );
    assert!(github.calls().iter().all(|call| call.starts_with("GET")));
    github.fail("POST /git/trees", 1, Fault::new(422, "Validation Failed"));
    let ran = github
        .clone
        .feed(&["ingest", "-", "--repo", REPO], batch.to_string())
        .exits(2);
    assert_eq!(
        ran.err,
        "[1/2] failed \n[2/2] drafted https://github.example/acme/registry/pull/1\n"
    );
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

#[test]
fn the_limit_on_creating_content_counts_as_a_rate_limit() {
    let github = start();
    github
        .clone
        .write(".github/pitfall.yml", "github: {max_wait_seconds: 5}");
    github.fail(
        "POST /pulls",
        1,
        Fault::new(422, "Validation Failed: was submitted too quickly"),
    );
    assert!(text(&github.ingest(report("a"))[0]["reason"]).contains("rate limit is used up"));
}
