//! What the endpoint answers to each kind of request.

use super::*;

/// A server that wants a token, and takes few reports, of one event and one origin.
struct Guarded {
    server: Server,
    _sandbox: Sandbox,
}

impl Guarded {
    fn start() -> Self {
        let mut sandbox = configured(
            "serve: {reports_per_minute: 12, events: [task_failed]}\nintake: {origins: [https://docs.example.com]}",
        );
        sandbox.set("PITFALL_SERVE_TOKENS", "old-key, new-key");
        Self {
            server: Server::start(&sandbox, "spool.db", &[]),
            _sandbox: sandbox,
        }
    }

    fn get(&self, route: &str) -> Answer {
        self.server.get(route)
    }

    /// Submits a report with the token.
    fn post(&self, body: impl ToString, headers: &[&str]) -> Answer {
        self.server.post(body, &[&[KEY], headers].concat())
    }
}

#[test]
fn the_manifest_says_where_and_how_to_submit() {
    let manifest = Guarded::start().get("/.well-known/breadcrumb").body;
    assert_eq!(manifest["submission_url"], "/reports");
    assert_eq!(manifest["authentication"]["type"], "bearer");
}

#[test]
fn the_manifest_s_schema_is_served() {
    let guarded = Guarded::start();
    let manifest = guarded.get("/.well-known/breadcrumb").body;
    let address = guarded.server.address.to_string();
    let (_scheme, route) = text(&manifest["report_schema_url"])
        .split_once(&address)
        .unwrap();
    assert_eq!(guarded.get(route).body["type"], "object");
}

#[test]
fn reports_cannot_be_listed() {
    assert_eq!(Guarded::start().get("/reports").status, 405);
}

#[test]
fn health_needs_no_token() {
    assert_eq!(Guarded::start().get("/health").status, 200);
}

#[test]
fn a_report_s_status_needs_a_token() {
    assert_eq!(Guarded::start().get("/reports/x").status, 401);
}

#[test]
fn a_report_without_a_good_token_is_challenged() {
    let guarded = Guarded::start();
    for headers in [&[][..], &["Authorization: Bearer wrong"]] {
        let answer = guarded.server.post(report("a"), headers);
        assert_eq!(answer.status, 401, "with {headers:?}");
        assert_says(&answer.headers, "www-authenticate: bearer");
    }
}

#[test]
fn an_accepted_report_gets_an_id() {
    let answer = Guarded::start().post(report("a"), &[]);
    assert_eq!(answer.status, 202, "{answer:?}");
    assert!(answer.body["id"].is_string(), "no id in {answer:?}");
}

#[test]
fn broken_json_is_a_400() {
    assert_refused(&Guarded::start().post("{", &[]), 400);
}

#[test]
fn a_declared_length_over_the_limit_is_a_413() {
    assert_refused(&Guarded::start().post("", &["Content-Length: 40000"]), 413);
}

#[test]
fn a_chunked_body_over_the_limit_is_a_413() {
    let chunked = format!("9000\r\n{}\r\n0\r\n\r\n", "x".repeat(0x9000));
    let answer = Guarded::start().post(chunked, &["Transfer-Encoding: chunked"]);
    assert_refused(&answer, 413);
}

#[test]
fn json_that_is_no_report_is_a_422() {
    assert_refused(&Guarded::start().post("[]", &[]), 422);
}

#[test]
fn a_report_that_declares_private_content_is_a_422() {
    let private = changed_report("false", "true");
    assert_refused(&Guarded::start().post(private, &[]), 422);
}

#[test]
fn a_report_of_another_event_is_a_422() {
    let degraded = changed_report("task_failed", "task_degraded");
    assert_refused(&Guarded::start().post(degraded, &[]), 422);
}

#[test]
fn a_report_about_another_origin_is_a_422() {
    let foreign = changed_report("https://docs.", "https://other.");
    assert_refused(&Guarded::start().post(foreign, &[]), 422);
}

#[test]
fn a_report_of_another_format_is_a_422_that_names_the_format() {
    let sandbox = configured(FAST);
    let answer = Server::start(&sandbox, "spool.db", &[]).post(example("receipt"), &[]);
    assert_refused(&answer, 422);
    assert_says(text(&answer.body["error"]), "ExecutionReceipt");
}

#[test]
fn a_client_is_limited_whatever_address_it_claims() {
    let guarded = Guarded::start();
    let limited = (0..50)
        .map(|client| guarded.post("{", &[&format!("X-Forwarded-For: 127.0.1.{client}")]))
        .find(|answer| answer.status == 429)
        .expect("no request was limited");
    assert_says(&limited.headers, "retry-after: ");
}

#[test]
fn behind_a_proxy_each_client_has_its_own_allowance() {
    let sandbox = configured("serve: {reports_per_minute: 1}");
    let server = Server::start(&sandbox, "spool.db", &["--trust-proxy"]);
    let statuses = ["127.0.1.1", "127.0.1.2", "127.0.1.9, 127.0.1.1"].map(|clients| {
        server
            .post("{", &[&format!("X-Forwarded-For: {clients}")])
            .status
    });
    assert_eq!(statuses, [400, 400, 429]);
}

#[test]
fn a_stalled_client_is_cut_off_and_frees_its_slot() {
    let sandbox = configured(FAST);
    let server = Server::start(&sandbox, "spool.db", &["--max-connections", "1"]);
    let mut stalled = std::net::TcpStream::connect(server.address).unwrap();
    stalled
        .write_all(b"POST /reports HTTP/1.1\r\nHost")
        .unwrap();
    assert_eq!(server.get("/health").status, 200);
    stalled.set_nonblocking(true).unwrap();
    assert!(
        stalled.read_to_end(&mut Vec::new()).is_ok(),
        "it was closed before the next was served"
    );
}
