//! One sender's many reports: their share of drafts, taking turns, and clearing up.

use insta::assert_snapshot;

use super::scene::{answer, many, numbered, queue, senders, start};
use crate::support::assert_says;
use crate::support::fake_github::Fault;
use crate::support::hub::REPO;

#[test]
fn a_stranger_opens_five_drafts_a_day_and_loses_none() {
    let github = start("");
    let issue = github.open_issue(&many(0..12));
    github.sweep().exits(0);
    assert_eq!(github.hub().pulls(), 5);
    for drafts in [10, 12] {
        assert!(!github.hub().issue(issue).closed, "closed too early");
        github.hub().pass_a_day();
        github.sweep().exits(0);
        assert_eq!(github.hub().pulls(), drafts);
    }
    assert!(github.hub().issue(issue).closed, "it is still open");
    let answer = answer(&github, issue);
    assert_eq!(answer.matches("now a draft entry").count(), 12, "{answer}");
    assert!(!answer.contains("wait"), "{answer}");
}

#[test]
fn rejecting_a_draft_gives_its_sender_no_new_one() {
    let github = start("intake: {max_drafts_per_sender: 1}");
    let draft = github.open_issue_as("stranger", numbered(1)) + 1;
    github.say(draft, "/pitfall reject No.");
    let issue = github.open_issue_as("Stranger", numbered(2));
    assert_says(&answer(&github, issue), "waits here");
    let again = github.open_issue_as("stranger", numbered(1));
    assert_says(&answer(&github, again), "a maintainer closed its draft");
}

#[test]
fn denying_a_sender_also_ends_their_waiting_reports() {
    let github = start("intake: {max_drafts_per_sender: 1}");
    let issue = github.open_issue(&many(0..3));
    let config = "intake: {denied_senders: [stranger]}";
    let files = [(".github/pitfall.yml", Some(config))];
    github.hub().push(REPO, "main", &files);
    github.sweep().exits(0);
    assert_eq!(github.hub().pulls(), 1);
    assert_says(&answer(&github, issue), "from this account");
    assert!(github.hub().issue(issue).closed, "it is still open");
}

#[test]
fn write_access_lifts_the_cap() {
    let github = start("intake: {max_drafts_per_sender: 1}");
    github.open_issue_as("maintainer", many(0..2));
    github.open_issue_as("triager", many(2..4));
    assert_eq!(senders(&github), ["maintainer", "maintainer", "triager"]);
}

#[test]
fn the_runs_of_a_burst_of_issues_keep_to_the_cap_without_seeing_each_other() {
    let github = start("intake: {max_drafts_per_sender: 2}");
    let issues = [1, 2, 3, 4].map(|number| github.open_missed_issue("stranger", numbered(number)));
    // The later runs start while the earlier ones have no draft to show yet.
    for issue in [issues[3], issues[2]] {
        github.issue_event(issue, "opened").exits(0);
    }
    assert_eq!(github.hub().pulls(), 0);
    for issue in [issues[1], issues[0]] {
        github.issue_event(issue, "opened").exits(0);
    }
    assert_eq!(github.hub().pulls(), 2);
}

#[test]
fn senders_take_turns_within_a_sweep_and_from_one_to_the_next() {
    let github = start("intake: {max_new_drafts: 2}");
    github.open_missed_issue("flooder", many(0..10));
    github.open_missed_issue("flooder", many(10..20));
    github.open_missed_issue("alice", many(20..22));
    github.open_missed_issue("bob", numbered(30));
    for _ in 0..3 {
        github.sweep().exits(0);
    }
    let turns = ["flooder", "alice", "bob", "flooder", "alice", "flooder"];
    assert_eq!(senders(&github), turns);
}

#[test]
fn a_sweep_does_not_read_the_issues_that_only_wait_for_room() {
    let github = start("intake: {max_drafts_per_sender: 0}");
    for number in 0..30 {
        github.open_missed_issue("flooder", numbered(number));
    }
    github.sweep().exits(0);
    github.calls();
    github.sweep().exits(0);
    let calls = github.calls();
    assert!(calls.len() <= 10, "{calls:#?}");
}

#[test]
fn a_sweep_in_an_outage_stops_says_so_and_loses_nothing() {
    let github = start("");
    for number in 0..10 {
        github.open_missed_issue(&format!("user{number}"), numbered(number));
    }
    github.fail("POST /pulls", usize::MAX, Fault::new(502, "Bad Gateway"));
    github
        .sweep()
        .exits(2)
        .says("stopped after 3 failures")
        .says("Left 7 issues");
    assert_eq!(github.hub().branches.len(), 1 + 3);
    assert_snapshot!(answer(&github, 1));

    github.heal();
    github.sweep().exits(0);
    assert_eq!(github.hub().pulls(), 10);
    assert_eq!(github.hub().branches.len(), 1 + 10);
}

#[test]
fn a_run_that_dies_after_any_write_loses_and_repeats_nothing() {
    // Nothing more is sent after a long rate limit, just as after a crash.
    let death = Fault {
        headers: vec![("retry-after", "3000".into())],
        after: true,
        ..Fault::new(429, "You have exceeded a secondary rate limit")
    };
    for route in [
        "POST /git/refs",
        "POST /pulls",
        "POST /issues/1/comments",
        "POST /issues/2/comments",
    ] {
        let github = start("");
        github.ingest(numbered(0));
        let issue = github.open_missed_issue("stranger", many(0..3));
        github.fail(route, 1, death.clone());
        github.issue_event(issue, "opened").exits(2);
        github.sweep().exits(0);
        assert_eq!(github.hub().pulls(), 3, "{route}");
        assert_eq!(
            answer(&github, issue).matches("/pull/").count(),
            3,
            "{route}"
        );
        let evidence = github.hub().said(1, "evidence").concat();
        assert_eq!(evidence.matches("Reported 2 times").count(), 1, "{route}");
    }
}

#[test]
fn one_command_closes_a_sender_s_drafts_and_waiting_reports() {
    let github = start("intake: {max_drafts_per_sender: 3}");
    let waiting = [many(0..5), many(5..7)].map(|body| github.open_issue_as("flooder", body));
    let question = github.open_issue_as("flooder", "How do I search?");
    github.open_issue_as("alice", numbered(2));
    let honest = github.open_issue_as("alice", numbered(9)) + 1;
    github.sweep().exits(0);

    let command = "/pitfall reject-sender @Flooder Made-up errors.";
    let refused = github.deliver(&github.comment(question, "alice", command));
    assert_says(&refused, "Only maintainers can do this");
    let queue_issue = github.hub().queues()[0];
    let reply = github.say(queue_issue, command);
    let unknown = github.say(queue_issue, "/pitfall reject-sender nobody Spam.");
    assert_snapshot!(format!(
        "{reply}\n\n========\n{unknown}\n\n========\n{}",
        queue(&github)
    ));
    for (number, is_closed) in [
        (2, true),
        (3, true),
        (4, false),
        (honest, false),
        (question, false),
    ] {
        assert_eq!(github.hub().issue(number).closed, is_closed, "#{number}");
    }
    for issue in waiting {
        assert!(github.hub().issue(issue).closed, "#{issue} is still open");
    }

    github.hub().pass_a_day();
    github.sweep().exits(0);
    assert_eq!(github.hub().pulls(), 4);
    let again = github.open_issue_as("flooder", numbered(0));
    assert_says(&answer(&github, again), "Made-up errors.");
    let from_another = github.open_issue_as("bob", numbered(0));
    assert_says(&answer(&github, from_another), "now a draft entry");
}
