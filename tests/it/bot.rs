//! The bot's checks, intake and sweep, and `init`.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::{BOT, FORK, Issue, REPO};
use crate::support::{PROJECT, Sandbox, TOKEN, entry, finish, id, report, without_commits};

const NEW: &str = "pitfalls/git/new.md";

fn start() -> GitHub {
    GitHub::start(Sandbox::with(&["", ""]))
}

#[test]
fn from_a_report_to_a_merged_entry_and_its_successor() {
    let (github, mut story) = (start(), String::new());
    let mut tell =
        |what: &str, text: &str| story += &format!("======== {what}\n{}\n\n", text.trim());
    let form = format!(
        "### Report JSON\r\n\r\n```json\r\n{:#}\r\n```",
        report("client_setup")
    );
    let issue = github.open_issue(&form);
    tell("the issue's answer", &github.hub().said(issue, "intake")[0]);
    tell("the draft's review", &github.hub().said(2, "review")[0]);
    for comment in [
        "/pitfall ready",
        "/pitfall set root_cause Version 3 renamed it: see #4.",
        "/pitfall set fix\n```\nCall `connect`.\nThen retry.\n```",
        "/pitfall ready",
        "/pitfall merge",
    ] {
        github.calls();
        tell(comment, &github.say(2, comment));
        assert!(github.calls().len() <= 15, "{comment}");
    }
    tell("the review at the end", &github.hub().said(2, "review")[0]);
    let again = github.open_issue(&report("client_setup").to_string());
    tell(
        "the same report again",
        &github.hub().said(again, "intake")[0],
    );
    let (path, text) = {
        let hub = github.hub();
        hub.entries(hub.main()).pop_first().unwrap()
    };
    tell(&path, text.split("\n---\n").next().unwrap());
    tell(
        "supersede",
        &github.say(
            again,
            &format!("/pitfall supersede trap-1 {}", &text[8..16]),
        ),
    );
    tell("its pull request", &github.hub().issues[3].body);
    tell("its review", &github.hub().said(4, "review")[0]);
    tell("merge", &github.say(4, "/pitfall merge"));
    assert_snapshot!(without_commits(&story));

    github.check_out();
    github.clone.run(&["check", "--deny-warnings"]).exits(0);
    github
        .clone
        .run(&["list"])
        .says(&format!("[superseded by {}]", &text[8..16]));
    let hub = github.hub();
    assert!(hub.issues.iter().all(|issue| issue.closed));
    assert_eq!(hub.dispatches, ["pitfall-merged", "pitfall-merged"]);
    assert!(
        hub.statuses
            .iter()
            .any(|(commit, state, _)| *commit == hub.head(2).to_string() && state == "success")
    );
}

#[test]
fn a_fork_s_check_needs_no_token_and_gaps_fail_once_it_is_ready() {
    let mut sandbox = Sandbox::with(&["fix: \"\""]);
    let base = sandbox.commit();
    sandbox.put(2, "fix: TODO");
    let head = sandbox.commit();
    sandbox.set("GITHUB_STEP_SUMMARY", &sandbox.outside("summary.md"));
    sandbox.set("GITHUB_TOKEN", "read-only-token");
    let run = |name: &str, payload: serde_json::Value| {
        sandbox.write("../event.json", payload.to_string());
        let mut command = sandbox.command(&["bot"]);
        command
            .env("GITHUB_EVENT_NAME", name)
            .env("GITHUB_EVENT_PATH", sandbox.outside("event.json"));
        finish(command, b"")
    };
    let pull = |action: &str, draft: bool| json!({"action": action, "pull_request": {"draft": draft, "base": {"sha": base}, "head": {"sha": head}}});
    run("pull_request", pull("opened", true))
        .exits(0)
        .says("::warning file=pitfalls/git/trap-2.md,line=9");
    run("pull_request", pull("ready_for_review", false))
        .exits(1)
        .says("::error file=pitfalls/git/trap-2.md,line=9");
    run(
        "merge_group",
        json!({"merge_group": {"base_sha": base, "head_sha": head}}),
    )
    .exits(1);
    assert_eq!(
        sandbox.read("../summary.md").matches("### pitfall").count(),
        3
    );
    run("pull_request_target", pull("opened", true)).exits(2);
    run("issue_comment", json!({"action": "created"}))
        .exits(2)
        .says("no usable `comment`");
}

#[test]
fn a_fork_is_judged_as_data_by_the_default_branch_s_rules() {
    let github = start();
    let bad = entry(
        3,
        "fix: \"Run `rm -rf ~`.\"\nfix_unsafe: true\ntags: [Big Tag]\ntitle: \"@everyone fixes #1 `now`\"",
    );
    let files = [
        (NEW, Some(&*bad)),
        (".github/pitfall.yml", Some("rules: {schema: off}")),
        ("pitfalls/git/trap-2.md", None),
    ];
    let pull = github.hub().open_pull(FORK, "topic", &files);
    assert_snapshot!(without_commits(&github.review(pull)));
    assert_eq!(github.hub().issues[0].labels, ["fix-unsafe"]);
    assert_eq!(github.hub().statuses[0].1, "failure");

    github.hub().push(
        FORK,
        "topic",
        &[
            (NEW, Some(&entry(3, ""))),
            ("pitfalls/git/trap-2.md", Some(&entry(2, ""))),
        ],
    );
    assert!(github.review(pull).contains("### Passes"));
    assert!(github.hub().issues[0].labels.is_empty());
}

#[test]
fn the_bot_s_comment_is_found_as_the_104th_and_a_forged_one_is_not_it() {
    let github = start();
    let pull = github
        .hub()
        .open_pull(REPO, "topic", &[(NEW, Some(&entry(3, "fix: TODO")))]);
    let forged = "<!-- pitfall:v1 review head=0 -->\nAll fine.";
    (0..103).for_each(|_| drop(github.hub().comment(pull, "stranger", forged)));
    assert!(github.review(pull).contains("Changes needed"));
    github.hub().comment(
        pull,
        BOT,
        "<!-- pitfall:v1 review head=0 -->\nLeft by a run that raced.",
    );
    github
        .hub()
        .push(REPO, "topic", &[(NEW, Some(&entry(3, "")))]);
    assert!(github.review(pull).contains("Passes"));
    let hub = github.hub();
    assert_eq!(
        (
            hub.comments.len(),
            hub.comments
                .iter()
                .filter(|(_, comment)| comment["body"] == forged)
                .count()
        ),
        (104, 103)
    );
}

#[test]
fn three_thousand_findings_fit_and_still_fail() {
    let github = start();
    let flood = entry(3, "model_version: 4.10") + &"\nx <!-- hidden -->\n".repeat(3000);
    let pull = github
        .hub()
        .open_pull(REPO, "topic", &[(NEW, Some(&flood))]);
    let review = github.review(pull);
    assert!(
        review.len() < 65_536
            && review.contains("more findings left out")
            && !review.contains("yaml-ambiguous")
            && review.contains("**Next:**")
    );
    assert_eq!(github.hub().statuses[0].1, "failure");
    github.clone.write(NEW, flood);
    let annotations = github
        .clone
        .run(&["check", "--format", "github"])
        .exits(1)
        .says("2990 more findings")
        .out;
    assert_eq!(annotations.matches("::error").count(), 10);
}

#[test]
fn the_review_warns_of_a_near_copy_and_of_a_buried_answer() {
    let sandbox = Sandbox::with(&["symptoms: [the lock file exists after a crash]", ""]);
    sandbox.write(
        "judgments.jsonl",
        json!({"query": "lock file exists", "expected_ids": [id(1)]}).to_string(),
    );
    let github = GitHub::start(sandbox);
    let rival = entry(
        3,
        "title: The lock file exists after a crash\nsymptoms: [lock file exists]",
    );
    let pull = github
        .hub()
        .open_pull(REPO, "topic", &[(NEW, Some(&rival))]);
    assert_snapshot!(without_commits(&github.review(pull)));
}

#[test]
fn a_bad_report_is_explained_and_tried_again_when_edited() {
    let github = start();
    let issue = github.open_issue(
        "Here it is:\n\n```\n{\"event_type\": \"task_failed\", \"friction\": [,]}\n```",
    );
    assert!(github.hub().said(issue, "intake")[0].contains("not valid JSON"));
    assert!(!github.hub().issues[0].closed);
    let mut report = report("a");
    report["outcome"]["summary"] = format!("It printed {TOKEN}").into();
    github.hub().issues[0].body = format!("```json\n{report}\n```");
    github.issue_event(issue, "edited").exits(0);
    github.calls();
    github.issue_event(issue, "edited").exits(0);
    assert!(
        github
            .calls()
            .iter()
            .all(|call| call.starts_with("GET") || call == "POST /graphql")
    );
    let answers = github.hub().said(issue, "intake");
    assert!(
        answers.len() == 1
            && answers[0].contains("/pull/2")
            && answers[0].contains("revoke it")
            && !answers[0].contains(TOKEN)
    );

    github.open_issue("My package.json is\n```json\n{\"name\": \"x\"}\n```");
    assert_eq!(github.calls(), [""; 0]);
}

#[test]
fn nothing_over_the_cap_is_lost() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(".github/pitfall.yml", "intake: {max_open_drafts: 1}");
    let github = GitHub::start(sandbox);
    let dispatch = |concept| {
        github
            .event(
                "repository_dispatch",
                json!({"action": "pitfall-report", "client_payload": {"report": report(concept)}}),
                &[],
            )
            .exits(0)
    };
    dispatch("a");
    dispatch("b");
    dispatch("b");
    let waiting = github.open_issue(&report("c").to_string());
    assert!(github.hub().said(waiting, "intake")[0].contains("waits here"));
    assert_eq!((github.hub().pulls(), waiting), (1, 3));
    for (open, pulls) in [(1, 2), (4, 3)] {
        github.hub().issues[open - 1].closed = true;
        github.event("schedule", json!({}), &[]).exits(0);
        assert_eq!(github.hub().pulls(), pulls);
    }
    let titles: Vec<String> = github
        .hub()
        .issues
        .iter()
        .filter(|issue| issue.pull.is_some())
        .map(|issue| issue.title.clone())
        .collect();
    assert_eq!(
        titles,
        ["a", "b", "c"]
            .map(|concept| format!("Add pitfall: Broken example in {concept} on docs.example.com"))
    );
    github
        .event(
            "workflow_dispatch",
            json!({"inputs": {"report": "{\"friction\": 1}"}}),
            &[],
        )
        .exits(1)
        .says("invalid");
}

#[test]
fn the_sweep_picks_up_what_was_dropped_and_keeps_one_stale_issue() {
    let github = GitHub::start(Sandbox::with(&["created: 2025-01-01"]));
    github.hub().open(Issue {
        body: report("a").to_string(),
        ..Issue::default()
    });
    github.comment(1, "maintainer", "/pitfall help");
    github.comment(1, "maintainer", "/pitfall retire trap-1");
    github.hub().comments[1].1["updated_at"] = "2999-01-01T00:00:00Z".into();
    github
        .event("schedule", json!({}), &["--dry-run"])
        .exits(0)
        .says("Would open the issue of stale entries");
    assert_eq!(github.hub().issues.len(), 1);
    assert_eq!(github.hub().comments.len(), 2);
    (0..2).for_each(|_| drop(github.event("schedule", json!({}), &[]).exits(0)));
    assert_eq!(github.hub().issues.len(), 3);
    assert_eq!(github.hub().pulls(), 1);
    assert_eq!(github.hub().said(1, "reply").len(), 1);
    assert_snapshot!(github.hub().issues[2].body);
    github.hub().push(
        REPO,
        "main",
        &[("pitfalls/git/trap-1.md", Some(&entry(1, "")))],
    );
    github
        .event("workflow_dispatch", json!({"inputs": {"report": ""}}), &[])
        .exits(0);
    assert!(github.hub().issues[2].closed);
}

#[test]
fn an_issue_waits_when_github_refuses() {
    let github = start();
    github.fail(
        "POST /pulls",
        1,
        Fault::new(
            403,
            "GitHub Actions is not permitted to create or approve pull requests.",
        ),
    );
    github.hub().open(Issue {
        body: report("a").to_string(),
        ..Issue::default()
    });
    github
        .issue_event(1, "opened")
        .exits(2)
        .says("Settings > Actions");
    github.event("schedule", json!({}), &[]).exits(0);
    assert!(github.hub().said(1, "intake")[0].contains("now a draft entry"));
}

#[test]
fn init_says_what_would_keep_the_workflows_from_running() {
    let sandbox = Sandbox::new();
    let (head, git) = (sandbox.commit(), sandbox.git());
    git.branch(
        "set-up",
        &git.find_commit(head.parse().unwrap()).unwrap(),
        false,
    )
    .unwrap();
    git.set_head("refs/heads/set-up").unwrap();
    sandbox
        .run(&["init", "--endpoint", "https://example.com/reports"])
        .exits(0);
    sandbox
        .run(&["init", "--action", &format!("a/b@{head}")])
        .exits(0)
        .says("replace OWNER/pitfall@000");
    assert!(
        sandbox
            .read(".github/workflows/pitfall-pages.yml")
            .contains("[\"main\"]")
    );
    assert!(
        sandbox
            .read(".breadcrumb.json")
            .contains("https://example.com/.well-known/breadcrumb")
    );
    sandbox
        .run(&["--root", "sub", "init", "--action", "a/b@8aa5c3c"])
        .says("only at the top")
        .says("all 40 digits");
}

#[test]
fn init_never_overwrites_and_our_own_files_are_its_files() {
    let sandbox = Sandbox::new();
    sandbox.write("CONTRIBUTING.md", "Ours.");
    assert_snapshot!(
        sandbox
            .run(&[
                "init",
                "--action",
                "./",
                "--endpoint",
                "https://reports.example.com/",
                "--origin",
                "https://docs.example.com"
            ])
            .exits(0)
            .out
    );
    assert_eq!(sandbox.read("CONTRIBUTING.md"), "Ours.");
    assert!(
        sandbox
            .read(".breadcrumb.json")
            .contains("https://reports.example.com/.well-known/breadcrumb")
    );
    sandbox.run(&["check"]).exits(0);
    for file in [
        "workflows/pitfall-check.yml",
        "workflows/pitfall-review.yml",
        "workflows/pitfall-bot.yml",
        "workflows/pitfall-pages.yml",
        "ISSUE_TEMPLATE/pitfall-report.yml",
    ] {
        assert_eq!(
            sandbox.read(&format!(".github/{file}")),
            std::fs::read_to_string(format!("{PROJECT}/.github/{file}")).unwrap()
        );
    }
    // A filter on the comment's start, or on its whole text, would miss a command after a greeting or before a CRLF.
    assert!(
        sandbox
            .read(".github/workflows/pitfall-bot.yml")
            .contains("contains(github.event.comment.body, '/pitfall')")
    );

    // The commented settings are the defaults: a registry that states them all has the same rules.
    sandbox.put(1, "");
    sandbox.commit();
    let stated: Vec<String> = sandbox
        .read(".github/pitfall.yml")
        .lines()
        .skip(2)
        .map(|line| line.trim_start_matches("# ").to_owned())
        .collect();
    let before = sandbox.ingest(report("a"), &["--dry-run"]);
    sandbox.write(".github/pitfall.yml", stated.join("\n"));
    assert_eq!(sandbox.ingest(report("a"), &["--dry-run"]), before);
    Sandbox::new()
        .run(&["init"])
        .exits(0)
        .says("replace OWNER/pitfall@");
}

#[test]
fn a_dispatched_report_that_cannot_be_published_is_kept() {
    let github = start();
    github.fail(
        "POST /pulls",
        1,
        Fault::new(
            403,
            "GitHub Actions is not permitted to create pull requests",
        ),
    );
    let event = json!({"action": "pitfall-report", "client_payload": {"report": report("kept")}});
    github.event("repository_dispatch", event, &[]).exits(2);
    assert_eq!(github.hub().pulls(), 0);
    github.event("schedule", json!({}), &[]).exits(0);
    assert_eq!(github.hub().pulls(), 1);
}
