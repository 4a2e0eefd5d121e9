//! Where the endpoint sends a report, and what its sender is told.

use serde_json::{Value, json};

use super::{FAST, Server, assert_refused, configured, from, publishing_server, unpolled_server};
use crate::support::fake_github::GitHub;
use crate::support::web::{Answer, request};
use crate::support::{Sandbox, TOKEN, assert_says, eventually, id, report, text};

const MISSING: &str = "ModuleNotFoundError: No module named 'yaml_tools'";
const REFUSED: &str = "error: the certificate for the proxy is signed by an unknown authority";
/// The symptom of the registry's one entry.
const KNOWN: &str = "fatal: E0001 happened";

/// A report of this error. All of them have one fingerprint.
fn of(error: &str) -> Value {
    let mut report = report("a");
    report["friction"][0]["summary"] = error.into();
    report
}

/// A report of this error with another fingerprint.
fn on_page(page: &str, error: &str) -> Value {
    let mut report = of(error);
    report["target"]["uri"] = format!("https://docs.example.com/{page}").into();
    report
}

fn post_with(server: &Server, query: &str, report: &Value) -> Answer {
    let line = format!("POST /reports?{query}");
    request(server.address, &line, &[], &report.to_string()).unwrap()
}

fn local_server(sandbox: &Sandbox) -> Server {
    Server::start(sandbox, "spool.db", &["--trust-proxy"])
}

#[test]
fn two_errors_with_one_fingerprint_get_a_draft_each() {
    let github = GitHub::start(configured(FAST));
    let server = unpolled_server(&github);
    let ids = [MISSING, REFUSED, MISSING, REFUSED].map(|error| server.submit(of(error), &[]));
    let statuses = ids.map(|id| server.settled(&id));
    let outcomes = statuses.each_ref().map(|status| text(&status["outcome"]));
    assert_eq!(outcomes, ["drafted", "drafted", "duplicate", "duplicate"]);
    assert_eq!(statuses[0]["fingerprint"], statuses[1]["fingerprint"]);
    assert_ne!(statuses[0]["branch"], statuses[1]["branch"]);
    assert_eq!(statuses[0]["branch"], statuses[2]["branch"]);
    assert_eq!(statuses[1]["branch"], statuses[3]["branch"]);
}

#[test]
fn routing_by_fingerprint_alone_gives_them_one_draft() {
    let sandbox = configured("intake: {routing: fingerprint}");
    let server = local_server(&sandbox);
    let first = server.deliver(of(MISSING), &[]);
    let second = server.deliver(of(REFUSED), &[]);
    assert_eq!(second["branch"], first["branch"]);
    assert_eq!(second["matched"]["by"], "fingerprint");
}

#[test]
fn a_rejection_holds_for_its_error_and_not_for_its_fingerprint() {
    let github = GitHub::start(configured(FAST));
    let server = unpolled_server(&github);
    server.deliver(of(MISSING), &[]);
    github.say(1, "/pitfall reject not a trap");
    let rejected = server.deliver(of(MISSING), &[&from(1)]);
    assert_eq!(rejected["outcome"], "rejected", "{rejected}");
    assert_eq!(server.deliver(of(REFUSED), &[])["outcome"], "drafted");
    assert_eq!(server.deliver(of(MISSING), &[])["outcome"], "rejected");
}

#[test]
fn a_merge_holds_for_its_error_on_any_page_before_the_next_poll() {
    let github = GitHub::start(configured(FAST));
    let server = unpolled_server(&github);
    server.deliver(of(MISSING), &[]);
    github.hub().merge(1, "Merge").unwrap();
    // Until the worker has slept, its list of drafts counts as fresh.
    let mut page = 0;
    eventually(|| {
        page += 1;
        let report = on_page(&"x".repeat(page), MISSING);
        server.deliver(report, &[])["outcome"] == "known"
    });
    assert_eq!(github.hub().pulls(), 1);
    assert_eq!(server.deliver(of(REFUSED), &[])["outcome"], "drafted");
}

#[test]
fn a_known_error_is_answered_with_its_fix() {
    let sandbox = configured(FAST);
    let server = local_server(&sandbox);
    let mut answer = server.post(of(KNOWN), &[]).body;
    let status = server.status(&answer["id"]);
    for field in ["outcome", "reason", "matched", "entry", "note"] {
        assert_eq!(status[field], answer[field], "{field}");
    }
    answer["id"] = "ID".into();
    insta::assert_snapshot!(format!("{answer:#}"));
}

#[test]
fn a_withheld_entry_s_words_are_not_in_the_answer() {
    let symptom = format!("{KNOWN} with {TOKEN}");
    let sandbox = Sandbox::with(&[&format!("symptoms: [\"{symptom}\"]")]);
    sandbox.commit();
    let server = local_server(&sandbox);
    let answer = server.post(of(&symptom), &[]).body;
    assert_eq!(answer["withheld"]["id"], id(1), "{answer}");
    for told in [server.status(&answer["id"]), answer] {
        assert!(!told.to_string().contains(TOKEN), "{told}");
    }
}

#[test]
fn a_disputed_entry_becomes_the_twin_of_a_draft() {
    let sandbox = configured(FAST);
    let server = local_server(&sandbox);
    let answer = post_with(&server, &format!("not={}", id(1)), &of(KNOWN)).body;
    assert_eq!(answer["entry"], Value::Null);
    let status = server.settled(&answer["id"]);
    assert_eq!(status["outcome"], "drafted", "{status}");
    assert_eq!(status["twins"][0]["entry"], id(1));
    assert_eq!(status["twins"][0]["relation"], "disputed");
    assert_eq!(server.post(of(KNOWN), &[]).body["entry"]["id"], id(1));
}

#[test]
fn disputing_no_entry_or_too_many_is_a_422() {
    let sandbox = configured(FAST);
    let server = local_server(&sandbox);
    for (query, words) in [
        ("not=nothing".to_owned(), "no entry is called"),
        ("not=trap-1&".repeat(11), "at most 10 times"),
    ] {
        let answer = post_with(&server, &query, &of(KNOWN));
        assert_refused(&answer, 422);
        assert_says(text(&answer.body["error"]), words);
    }
}

#[test]
fn a_draft_counts_reports_and_senders_whatever_their_words() {
    let github = GitHub::start(configured(FAST));
    let server = publishing_server(&github);
    server.deliver(of(MISSING), &[&from(1)]);
    let mut retried = of(MISSING);
    retried["metrics"] = json!({"retries": 9});
    let ids = [
        server.submit(of(MISSING), &[&from(2)]),
        server.submit(of(MISSING), &[&from(3)]),
        server.submit(retried, &[&from(3)]),
        // The very same report from the same sender counts once.
        server.submit(of(MISSING), &[&from(2)]),
    ];
    for id in &ids {
        assert_eq!(server.settled(id)["outcome"], "duplicate");
    }
    let elsewhere = server.deliver(on_page("install", MISSING), &[&from(4)]);
    assert_eq!(elsewhere["matched"]["line"], MISSING, "{elsewhere}");
    let comments = github.hub().said(1, "evidence");
    assert_eq!(comments.len(), 1);
    assert_says(&comments[0], "Reported 5 times, by 4 senders");
}

#[test]
fn a_local_draft_counts_its_senders_too() {
    let sandbox = configured(FAST);
    let server = local_server(&sandbox);
    server.deliver(of(MISSING), &[&from(1)]);
    let second = server.deliver(of(MISSING), &[&from(2)]);
    assert_says(text(&second["reason"]), "2 reports from 2 senders");
}

#[test]
fn a_skipped_report_is_told_why_at_once() {
    let mut private = of(MISSING);
    private["target"]["origin"] = "https://wiki.corp.internal".into();
    private["target"]["uri"] = "https://wiki.corp.internal/setup".into();
    let mut vague = of("It did not work.");
    vague["outcome"]["summary"] = "It failed.".into();
    vague["dimensions"]["executability"] = json!({"status": "blocked"});
    for (config, report, words) in [
        (FAST, private, "private or local address"),
        (FAST, vague, "error"),
        ("intake: {formats: [drift]}", of(MISSING), "does not take"),
    ] {
        let sandbox = configured(config);
        let server = local_server(&sandbox);
        let answer = server.post(report, &[]).body;
        assert_eq!(answer["outcome"], "skipped", "{answer}");
        assert_says(text(&answer["reason"]), words);
        assert_eq!(server.status(&answer["id"])["reason"], answer["reason"]);
    }
}

#[test]
fn a_report_about_a_denied_origin_is_a_422() {
    let sandbox = configured("intake: {denied_origins: [example.com]}");
    assert_refused(&local_server(&sandbox).post(of(MISSING), &[]), 422);
}
