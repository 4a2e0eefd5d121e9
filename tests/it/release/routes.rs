//! The endpoint's routes: their statuses and bodies.

use serde_json::{Value, json};

use super::exchange::{self, Exchange};
use super::fixture::Release;
use super::reports::{CURSOR, KNOWN, UPLOAD};
use crate::serve::Server;
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::web::{Answer, request};
use crate::support::{eventually, text};

const FILE: &str = "routes.json";
const TOKEN: &str = "Authorization: Bearer second";
/// Stands for the id of the report that was last accepted.
const LAST_ID: &str = "{id}";
/// The headers that a client acts on.
const HEADERS: [&str; 3] = ["allow", "retry-after", "www-authenticate"];

/// Stores requests to one server, in order, with its answers.
pub fn record(release: &Release) {
    let status = || send("GET /reports/{id}", "", &["id", "received"]);
    let script = vec![
        send("GET /.well-known/breadcrumb", "", &[]),
        send("GET /schemas/report-0.1.schema.json", "", &["title"]),
        send("GET /health", "", &[]),
        send("POST /reports", CURSOR.report(), &["id"]),
        status(),
        send("POST /reports", CURSOR.report(), &["id"]),
        status(),
        send("POST /reports", KNOWN.report(), &["id"]),
        status(),
        send(
            "POST /reports",
            UPLOAD.report_with("/outcome/confidence", 0.1),
            &["id"],
        ),
        status(),
        send("POST /reports", "not JSON", &[]),
        send(
            "POST /reports",
            UPLOAD.report_with("/privacy/user_prompt_included", true),
            &[],
        ),
        Exchange::new(
            json!({"line": "POST /reports", "headers": [], "body": "{}"}),
            &[],
        ),
        Exchange::new(
            json!({"line": "POST /reports", "headers": [TOKEN, "Content-Length: 32769"], "body": ""}),
            &[],
        ),
        send("GET /reports", "", &[]),
        send("GET /reports/no-such-id", "", &[]),
        send("GET /no-such-route", "", &[]),
    ];
    exchange::record(release, FILE, script, play);
}

fn send(line: &str, body: impl ToString, free: &[&str]) -> Exchange {
    Exchange::new(
        json!({"line": line, "headers": [TOKEN], "body": body.to_string()}),
        free,
    )
}

fn play(release: &Release, script: &[Exchange]) -> Vec<Value> {
    let mut github = GitHub::start(release.sandbox());
    github.clone.set("PITFALL_SERVE_TOKENS", "first,second");
    let flags = [
        "--repo",
        REPO,
        "--public-url",
        "https://reports.example.com",
    ];
    let server = Server::start(&github.clone, "reports.db", &flags);

    let mut last_id = String::new();
    let mut answers = Vec::new();
    for exchange in script {
        let answer = settled_answer(&server, &exchange.request, &last_id);
        if answer.status == 202 {
            last_id = text(&answer.body["id"]).to_owned();
        }
        let mut headers = json!({});
        for name in HEADERS {
            if answer.headers.contains(&format!("\n{name}:")) {
                headers[name] = true.into();
            }
        }
        answers.push(json!({"status": answer.status, "headers": headers, "body": answer.body}));
    }
    answers
}

/// A report's state is asked for until it is final, since `pending` depends on timing.
fn settled_answer(server: &Server, sent: &Value, last_id: &str) -> Answer {
    let line = text(&sent["line"]).replace(LAST_ID, last_id);
    let headers: Vec<&str> = sent["headers"]
        .as_array()
        .unwrap()
        .iter()
        .map(text)
        .collect();
    let ask = || request(server.address, &line, &headers, text(&sent["body"])).unwrap();
    if text(&sent["line"]).contains(LAST_ID) {
        eventually(|| ask().body["state"] != "pending");
    }
    ask()
}

#[test]
fn every_route_keeps_its_status_and_body() {
    exchange::replay(FILE, play);
}
