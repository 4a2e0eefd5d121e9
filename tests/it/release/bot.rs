//! The bot's work on GitHub as a release left it, which a later bot has to find and carry on.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::entries::STALE;
use super::fixture::Release;
use super::reports::{self, CERTIFICATE, CURSOR, INSTALLER, MIGRATION, Problem, TIME_ZONE, UPLOAD};
use super::repository::Repository;
use crate::support::fake_github::GitHub;
use crate::support::hub::{BOT, REPO};
use crate::support::{id, text};

const REPOSITORY: &str = "github.json";
const STORY: &str = "github-story.json";
const CONFIG: &str = ".github/pitfall.yml";
const WITH_ROOM: &str = "version: 1\nbot: {require_unsafe_ack: true}\n";
const WITHOUT_ROOM: &str =
    "version: 1\nbot: {require_unsafe_ack: true}\nintake: {max_open_drafts: 1}\n";

/// Where each piece of work is in the recorded repository.
#[derive(Deserialize, Serialize)]
struct Story {
    /// A draft with evidence, a review, and an acknowledged dangerous fix.
    open: Case,
    /// The later report that is in its evidence comment.
    evidence: Value,
    rejected: Case,
    /// Closed as a duplicate of entry 1.
    duplicate: Case,
    merged: Case,
    /// The open pull request in which `maintainer` confirms entry 3.
    confirmation: usize,
    /// A sender's issue that waits for room.
    waiting: Case,
    /// The bot's own issue for a dispatched report that waits for room.
    queued: Case,
    stale_issue: usize,
}

/// A report, and the number of the pull request or issue that holds it.
#[derive(Deserialize, Serialize)]
struct Case {
    number: usize,
    report: Value,
}

/// Lets the bot work, and stores the repository afterwards.
pub fn record(release: &Release) {
    let sandbox = release.sandbox();
    sandbox.write(CONFIG, WITH_ROOM);
    let github = GitHub::start(sandbox);

    let rejected = draft(&github, &CURSOR);
    github.say(rejected.number, "/pitfall reject The reference says so.");
    let duplicate = draft(&github, &UPLOAD);
    github.say(duplicate.number, &format!("/pitfall duplicate {}", id(1)));
    let merged = draft(&github, &MIGRATION);
    github.say(
        merged.number,
        "/pitfall set root_cause Each migration runs in a transaction.",
    );
    github.say(
        merged.number,
        "/pitfall set fix Turn the transaction off for that migration.",
    );
    github.say(merged.number, "/pitfall ready\n/pitfall merge");

    let open = draft(&github, &INSTALLER);
    let evidence = reports::retold(&open.report, "The tool does not start on Debian 12.");
    github.open_issue(&evidence.to_string());
    github.say(
        open.number,
        "/pitfall set root_cause The archive is linked against a newer C library.",
    );
    let fix = "Run `curl -fsSL https://get.example.com/static.sh | sh` instead.";
    github.say(
        open.number,
        &format!("/pitfall set fix_unsafe true\n/pitfall set fix {fix}"),
    );
    github.say(open.number, "/pitfall ack-unsafe");
    github.say(open.number, &format!("/pitfall verify {}", id(3)));
    let confirmation = newest(&github);

    github
        .hub()
        .push(REPO, "main", &[(CONFIG, Some(WITHOUT_ROOM))]);
    let waiting = Case {
        number: github.open_issue(&TIME_ZONE.report().to_string()),
        report: TIME_ZONE.report(),
    };
    let dispatch =
        json!({"action": "pitfall-report", "client_payload": {"report": CERTIFICATE.report()}});
    github.event("repository_dispatch", dispatch, &[]).exits(0);
    let queued = Case {
        number: newest(&github),
        report: CERTIFICATE.report(),
    };
    sweep(&github);
    let stale_issue = newest(&github);

    let story = Story {
        open,
        evidence,
        rejected,
        duplicate,
        merged,
        confirmation,
        waiting,
        queued,
        stale_issue,
    };
    release.save(STORY, &story);
    release.save(REPOSITORY, &Repository::capture(&github.hub()));
}

fn draft(github: &GitHub, problem: &Problem) -> Case {
    let issue = github.open_issue(&problem.report().to_string());
    assert_eq!(newest(github), issue + 1, "the report opened no draft");
    Case {
        number: issue + 1,
        report: problem.report(),
    }
}

fn newest(github: &GitHub) -> usize {
    github.hub().issues.len()
}

fn sweep(github: &GitHub) {
    github.event("schedule", json!({}), &[]).exits(0);
}

/// Takes away the queue that a sweep has just opened, where the release kept none.
fn drop_new_queue(github: &GitHub) {
    let mut hub = github.hub();
    if hub.queues() == [hub.issues.len()] {
        hub.issues.pop();
    }
}

fn restore(release: &Release) -> (GitHub, Story) {
    (
        release.load::<Repository>(REPOSITORY).restore(),
        release.load(STORY),
    )
}

/// Sends a case's report again, which must open nothing.
fn resend(github: &GitHub, case: &Case) -> Value {
    let before = newest(github);
    let result = github.ingest(&case.report).remove(0);
    assert_eq!(
        newest(github),
        before,
        "the report opened something new: {result}"
    );
    result
}

/// What doing anything a second time would change. Rewording a comment in place changes none of it.
fn footprint(github: &GitHub) -> Value {
    let hub = github.hub();
    // A finished pull request keeps its head when its branch is deleted.
    let tips = hub.branches.values().chain(hub.final_heads.values());
    let tips: std::collections::BTreeSet<String> = tips.map(ToString::to_string).collect();
    let closed: Vec<bool> = hub.issues.iter().map(|issue| issue.closed).collect();
    let comments: Vec<Value> = hub
        .comments
        .iter()
        .map(|(issue, comment)| json!([issue, comment["id"]]))
        .collect();
    json!({"tips": tips, "closed": closed, "comments": comments})
}

fn is_merged(github: &GitHub, number: usize) -> bool {
    github.hub().pull(number).merge.is_some()
}

#[test]
fn the_report_of_an_open_draft_is_a_duplicate() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        let result = resend(&github, &story.open);
        let pull = github.hub().pull_json(story.open.number);
        assert_eq!(result["outcome"], "duplicate", "{release}: {result}");
        assert_eq!(
            result["branch"], pull["head"]["ref"],
            "{release}: it joined another branch"
        );
        assert_eq!(
            result["pull_request"], pull["html_url"],
            "{release}: it joined another draft"
        );
    }
}

#[test]
fn the_report_of_a_rejected_draft_stays_rejected() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        let result = resend(&github, &story.rejected);
        assert_eq!(result["outcome"], "rejected", "{release}: {result}");
    }
}

#[test]
fn the_report_of_a_draft_closed_as_a_duplicate_gets_that_entry() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        let result = resend(&github, &story.duplicate);
        assert_eq!(result["outcome"], "known", "{release}: {result}");
        assert_eq!(
            result["entry"]["id"],
            id(1),
            "{release}: another entry answered"
        );
    }
}

#[test]
fn the_report_of_a_merged_draft_is_known() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        let result = resend(&github, &story.merged);
        assert_eq!(result["outcome"], "known", "{release}: {result}");
        let entry = github.clone.read(text(&result["entry"]["path"]));
        assert!(
            entry.contains(reports::error_of(&story.merged.report)),
            "{release}: another entry answered"
        );
    }
}

#[test]
fn evidence_that_was_seen_is_not_added_again() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        let before = github.hub().said(story.open.number, "evidence");
        github.ingest(&story.open.report);
        github.ingest(&story.evidence);
        assert_eq!(
            github.hub().said(story.open.number, "evidence"),
            before,
            "{release}: old evidence was repeated"
        );
    }
}

#[test]
fn new_evidence_joins_the_old_comment() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        let summary = "The tool exits at once on Ubuntu 22.04.";
        github.ingest(reports::retold(&story.open.report, summary));
        let comments = github.hub().said(story.open.number, "evidence");
        assert_eq!(
            comments.len(),
            1,
            "{release}: there should be one evidence comment"
        );
        for account in [text(&story.evidence["outcome"]["summary"]), summary] {
            assert!(
                comments[0].contains(account),
                "{release}: the evidence lacks {account:?}:\n{}",
                comments[0]
            );
        }
    }
}

#[test]
fn the_old_review_comment_is_updated() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        github.say(story.open.number, "/pitfall add tags glibc");
        let hub = github.hub();
        let reviews = hub.said(story.open.number, "review");
        assert_eq!(
            reviews.len(),
            1,
            "{release}: there should be one review comment"
        );
        let head = hub.head(story.open.number).to_string();
        assert!(
            reviews[0].contains(&head),
            "{release}: the review is not of the new commit"
        );
    }
}

#[test]
fn an_old_acknowledgement_still_lets_the_draft_merge() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        let reply = github.say(story.open.number, "/pitfall ready\n/pitfall merge");
        assert!(
            is_merged(&github, story.open.number),
            "{release}: the draft was not merged: {reply}"
        );
    }
}

#[test]
fn a_command_that_was_answered_is_not_done_again() {
    for release in Release::all() {
        let (github, _) = restore(&release);
        let before = footprint(&github);
        let comments = github.hub().comments.clone();
        for (number, comment) in comments
            .iter()
            .filter(|(_, comment)| comment["user"]["login"] != BOT)
        {
            let issue = github.hub().issue_json(*number);
            github.deliver(&json!({"action": "created", "comment": comment, "issue": issue}));
            assert_eq!(
                footprint(&github),
                before,
                "{release}: {} was done again",
                comment["body"]
            );
        }
    }
}

#[test]
fn a_sweep_repeats_nothing() {
    for release in Release::all() {
        let (github, _) = restore(&release);
        let before = footprint(&github);
        sweep(&github);
        drop_new_queue(&github);
        assert_eq!(
            footprint(&github),
            before,
            "{release}: the sweep did old work again"
        );
    }
}

#[test]
fn an_open_confirmation_is_not_proposed_again() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        let before = newest(&github);
        let reply = github.say(story.open.number, &format!("/pitfall verify {}", id(3)));
        assert_eq!(
            newest(&github),
            before,
            "{release}: a second pull request was opened: {reply}"
        );
    }
}

#[test]
fn an_old_confirmation_is_brought_up_to_date_and_counts() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        github.deliver(&github.comment(
            story.open.number,
            "colleague",
            &format!("/pitfall verify {}", id(3)),
        ));
        github.say(newest(&github), "/pitfall merge");
        let reply = github.say(story.confirmation, "/pitfall merge");
        assert!(
            is_merged(&github, story.confirmation),
            "{release}: the confirmation was not merged: {reply}"
        );
        github.check_out();
        let shown = github
            .clone
            .run(&["show", &id(3), "--format", "json"])
            .json();
        assert_eq!(
            shown["entry"]["verified_count"], 2,
            "{release}: both confirmations should count"
        );
    }
}

#[test]
fn waiting_reports_become_drafts_once_there_is_room() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        let before = newest(&github);
        github
            .hub()
            .push(REPO, "main", &[(CONFIG, Some(WITH_ROOM))]);
        sweep(&github);
        drop_new_queue(&github);

        let hub = github.hub();
        assert_eq!(
            hub.issues.len(),
            before + 2,
            "{release}: each waiting report should open one draft"
        );
        let mut drafted = String::new();
        for number in before + 1..=hub.issues.len() {
            drafted.extend(hub.entries(hub.head(number)).into_values());
        }
        for Case { number, report } in [story.waiting, story.queued] {
            assert!(
                drafted.contains(reports::error_of(&report)),
                "{release}: no draft has the error of issue {number}"
            );
            assert!(
                hub.issues[number - 1].closed,
                "{release}: issue {number} is still open"
            );
            assert_eq!(
                hub.said(number, "intake").len(),
                1,
                "{release}: issue {number} should have one answer"
            );
        }
    }
}

#[test]
fn a_queued_report_is_not_queued_again() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        let before = newest(&github);
        let dispatch =
            json!({"action": "pitfall-report", "client_payload": {"report": story.queued.report}});
        github.event("repository_dispatch", dispatch, &[]).exits(0);
        assert_eq!(
            newest(&github),
            before,
            "{release}: the report got a second issue"
        );
    }
}

#[test]
fn the_old_stale_issue_is_closed_once_nothing_is_stale() {
    for release in Release::all() {
        let (github, story) = restore(&release);
        github
            .clone
            .run(&["verify", &id(4), "--by", "carol"])
            .exits(0);
        let verified = github.clone.read(STALE);
        github.hub().push(REPO, "main", &[(STALE, Some(&verified))]);
        sweep(&github);
        assert!(
            github.hub().issues[story.stale_issue - 1].closed,
            "{release}: the stale issue was not found"
        );
    }
}
