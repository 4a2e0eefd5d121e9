//! What one sender may do in a day, and being rid of one.

use serde_json::Value;

use super::{Server, assert_refused, configured, from, problem, reworded, spool};
use super::{publishing_server, unpolled_server};
use crate::support::fake_github::GitHub;
use crate::support::{Sandbox, assert_says, eventually, text};

const ONE_A_DAY: &str = "serve: {reports_per_minute: 1000000}\nintake: {max_drafts_per_sender: 1}";
const CAPPED: &str = "kept for another day";

fn local_server(sandbox: &Sandbox) -> Server {
    Server::start(sandbox, "spool.db", &["--trust-proxy"])
}

/// Has sender 1 open their one draft, and gives the ids of so many more problems of theirs that wait.
fn use_up_the_day(server: &Server, waiting: usize) -> Vec<Value> {
    let first = server.deliver(problem(0), &[&from(1)]);
    assert_eq!(first["outcome"], "drafted");
    let ids: Vec<Value> = (1..=waiting)
        .map(|number| server.submit(problem(number), &[&from(1)]))
        .collect();
    server.wait_for_reason(&ids[waiting - 1], CAPPED);
    ids
}

#[test]
fn a_stranger_opens_five_drafts_a_day_and_the_rest_on_the_next() {
    let mut sandbox = configured("");
    let server = local_server(&sandbox);
    let ids: Vec<Value> = (0..7)
        .map(|number| server.submit(problem(number), &[]))
        .collect();
    server.wait_for_reason(&ids[6], CAPPED);
    drop(server);
    // Neither a restart nor pruning gives the sender a new day.
    let pruned = spool(&sandbox, "spool.db", &["prune", "--days", "0"]);
    assert_eq!(pruned["pruned"], 5);
    let server = local_server(&sandbox);
    server.wait_for_reason(&server.submit(problem(7), &[]), CAPPED);
    drop(server);
    assert_eq!(spool(&sandbox, "spool.db", &[])["pending"], 3);

    sandbox.set("PITFALL_TODAY", "2040-01-01");
    let server = local_server(&sandbox);
    for id in &ids[5..] {
        assert_eq!(server.settled(id)["outcome"], "drafted");
    }
}

#[test]
fn a_sender_with_a_token_has_no_daily_cap() {
    let mut sandbox = configured(ONE_A_DAY);
    sandbox.set("PITFALL_SERVE_TOKENS", "key");
    let server = local_server(&sandbox);
    for number in 0..3 {
        server.submit(problem(number), &["Authorization: Bearer key"]);
    }
    eventually(|| spool(&sandbox, "spool.db", &[])["done"] == 3);
}

#[test]
fn a_capped_sender_still_joins_open_drafts() {
    let sandbox = configured(ONE_A_DAY);
    let server = local_server(&sandbox);
    use_up_the_day(&server, 1);
    let repeat = server.deliver(reworded(0, "It fails on a Mac too."), &[&from(1)]);
    assert_eq!(repeat["outcome"], "duplicate");
}

#[test]
fn a_capped_report_does_not_keep_its_problem_from_another_sender() {
    let sandbox = configured(ONE_A_DAY);
    let server = local_server(&sandbox);
    let capped = use_up_the_day(&server, 2);
    let other = server.deliver(problem(2), &[&from(2)]);
    assert_eq!(other["outcome"], "drafted");
    assert_eq!(server.settled(&capped[1])["outcome"], "duplicate");
    assert_eq!(server.status(&capped[0])["state"], "pending");
}

#[test]
fn a_capped_report_joins_a_draft_that_is_opened_elsewhere() {
    let github = GitHub::start(configured(ONE_A_DAY));
    let server = publishing_server(&github);
    let capped = use_up_the_day(&server, 2);
    github.ingest(problem(2));
    assert_eq!(server.settled(&capped[1])["outcome"], "duplicate");
}

#[test]
fn a_capped_sender_s_flood_costs_no_call() {
    let github = GitHub::start(configured(ONE_A_DAY));
    let server = unpolled_server(&github);
    use_up_the_day(&server, 1);
    github.calls();
    for number in 2..100 {
        server.submit(problem(number), &[&from(1)]);
    }
    server.wait_for_reason(&server.submit(problem(100), &[&from(1)]), CAPPED);
    assert_eq!(github.calls(), [""; 0]);
}

#[test]
fn one_error_on_many_pages_costs_a_bounded_number_of_calls() {
    let github = GitHub::start(configured(ONE_A_DAY));
    let server = unpolled_server(&github);
    let on_page = |page: usize| {
        let mut report = problem(0);
        report["target"]["uri"] = format!("https://docs.example.com/{}", "x".repeat(page)).into();
        report
    };
    server.deliver(problem(0), &[&from(1)]);
    github.calls();
    let ids: Vec<Value> = (1..=60)
        .map(|page| server.submit(on_page(page), &[&from(1)]))
        .collect();
    server.wait_for_reason(&ids[59], CAPPED);
    assert_eq!(spool(&github.clone, "spool.db", &[])["pending"], 40);
    let calls = github.calls();
    assert!(calls.len() <= 20 * 4, "{calls:?}");
    let other = server.deliver(on_page(61), &[&from(2)]);
    assert_eq!(other["outcome"], "duplicate");
}

#[test]
fn an_operator_rejects_one_sender_s_waiting_reports() {
    let sandbox = configured(ONE_A_DAY);
    let server = local_server(&sandbox);
    let flood = use_up_the_day(&server, 3);
    server.deliver(problem(8), &[&from(2)]);
    let other = server.submit(problem(9), &[&from(2)]);
    let sender = server.status(&flood[0])["sender"].clone();
    let reject = ["reject", text(&sender)];
    assert_eq!(spool(&sandbox, "spool.db", &reject)["rejected"], 3);
    assert_eq!(server.status(&flood[2])["outcome"], "rejected");
    assert_eq!(server.status(&other)["state"], "pending");
    let path = sandbox.outside("spool.db");
    sandbox
        .run(&["spool", "--spool", &path, "reject", "nobody"])
        .exits(1)
        .says("no pending report is from");
}

#[test]
fn a_denied_sender_is_refused_and_their_waiting_reports_are_skipped() {
    let sandbox = configured(ONE_A_DAY);
    let server = local_server(&sandbox);
    let waiting = use_up_the_day(&server, 1).remove(0);
    let sender = server.status(&waiting)["sender"].clone();
    drop(server);
    let config = format!("intake: {{denied_senders: [{sender}]}}");
    sandbox.write(".github/pitfall.yml", config);
    let server = local_server(&sandbox);
    assert_eq!(server.status(&waiting)["outcome"], "skipped");
    assert_refused(&server.post(problem(5), &[&from(1)]), 403);
    let other = server.deliver(problem(5), &[&from(2)]);
    assert_eq!(other["outcome"], "drafted");
}

#[test]
fn a_waiting_report_is_skipped_once_its_site_is_denied() {
    let sandbox = configured(ONE_A_DAY);
    let waiting = use_up_the_day(&local_server(&sandbox), 1).remove(0);
    let config = "intake: {max_drafts_per_sender: 1, denied_origins: [example.com]}";
    sandbox.write(".github/pitfall.yml", config);
    let status = local_server(&sandbox).settled(&waiting);
    assert_says(text(&status["reason"]), "does not take reports about");
}

#[test]
fn a_draft_that_was_closed_for_its_sender_is_no_answer_to_another() {
    let github = GitHub::start(configured(super::FAST));
    let server = unpolled_server(&github);
    let first = server.deliver(problem(0), &[&from(1)]);
    let command = format!("/pitfall reject-sender {} Made up.", text(&first["sender"]));
    github.say(1, &command);
    let again = server.deliver(reworded(0, "It fails on a Mac too."), &[&from(1)]);
    assert_eq!(again["outcome"], "rejected", "{again}");
    let other = server.deliver(problem(0), &[&from(2)]);
    assert_eq!(other["outcome"], "drafted", "{other}");
}
