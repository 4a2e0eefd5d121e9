//! How the binary reaches GitHub: proxies, redirects, failed connections and lost answers.

use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::REPO;
use crate::support::{Ran, Sandbox, entry, outcomes, report};

const TOKEN: &str = "the-secret-token";
const PROXY_PASSWORD: &str = "the-proxy-password";

/// A server on loopback that keeps the head of each request, in lower case.
struct Server {
    address: SocketAddr,
    heads: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Starts a server that leaves each connection to `handle` once the request's head is read.
    fn start(handle: impl Fn(&str, TcpStream) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let heads = Arc::<Mutex<Vec<String>>>::default();
        let seen = heads.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let head = read_head(&stream);
                seen.lock().unwrap().push(head.clone());
                handle(&head, stream);
            }
        });
        Self { address, heads }
    }

    /// A server with one answer for every request.
    fn answering(answer: String) -> Self {
        Self::start(move |_, mut stream| stream.write_all(answer.as_bytes()).unwrap())
    }

    /// A proxy that opens each tunnel, provided that it leads to loopback.
    fn proxy() -> Self {
        Self::start(|head, mut client| {
            let target: SocketAddr = head.split(' ').nth(1).unwrap().parse().unwrap();
            assert!(
                target.ip().is_loopback(),
                "a tunnel to {target} was asked for"
            );
            let server = TcpStream::connect(target).unwrap();
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            relay(&client, &server);
            relay(&server, &client);
        })
    }

    fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    fn heads(&self) -> Vec<String> {
        self.heads.lock().unwrap().clone()
    }
}

fn read_head(stream: &TcpStream) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    head.join("\n").to_lowercase()
}

fn relay(from: &TcpStream, to: &TcpStream) {
    let mut from = from.try_clone().unwrap();
    let mut to = to.try_clone().unwrap();
    thread::spawn(move || {
        // Either side may hang up at any time, which only ends the tunnel.
        let _ = std::io::copy(&mut from, &mut to);
        let _ = to.shutdown(Shutdown::Write);
    });
}

fn answer(status: u16, body: &Value) -> String {
    let body = body.to_string();
    let length = body.len();
    format!(
        "HTTP/1.1 {status} Status\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}

fn redirect(location: &str) -> String {
    format!(
        "HTTP/1.1 301 Moved\r\nConnection: close\r\nContent-Length: 0\r\nLocation: {location}\r\n\r\n"
    )
}

fn sandbox_with_api(url: &str) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set("GITHUB_API_URL", url);
    sandbox.set("GITHUB_TOKEN", TOKEN);
    sandbox
}

/// Runs an `ingest` that must fail, and must show no secret as it does.
#[track_caller]
fn failed_ingest(sandbox: &Sandbox) -> Ran {
    let args = ["ingest", "-", "--repo", REPO];
    let ran = sandbox.feed(&args, report("a").to_string()).exits(2);
    let output = format!("{}{}", ran.out, ran.err);
    for secret in [TOKEN, PROXY_PASSWORD] {
        assert!(!output.contains(secret), "a secret was shown: {output}");
    }
    ran
}

/// The steps in the receipt of one `ingest`, each as `ACTION: STATUS ATTEMPTS`.
fn receipt_steps(github: &GitHub) -> Vec<String> {
    let path = github.clone.outside("receipt.json");
    let args = ["--repo", REPO, "--receipt", &path];
    github.clone.ingest(report("a"), &args);
    let document: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let mut steps = Vec::new();
    for step in document["receipt"]["stepResults"].as_array().unwrap() {
        let action = step["action"].as_str().unwrap();
        let status = step["status"].as_str().unwrap();
        steps.push(format!("{action}: {status} {}", step["attempt"]));
    }
    steps
}

/// A GitHub with a reviewed pull request that adds a finished entry, and its number.
fn github_with_a_pull() -> (GitHub, usize) {
    let github = GitHub::start(Sandbox::with(&[""]));
    let text = entry(2, "");
    let files = [("pitfalls/git/trap-2.md", Some(text.as_str()))];
    let number = github.hub().open_pull(REPO, "add", &files);
    github.review(number);
    (github, number)
}

#[test]
fn github_is_reached_through_the_proxy() {
    let proxy = Server::proxy();
    let mut github = GitHub::start(Sandbox::with(&[""]));
    github.clone.set("HTTP_PROXY", &proxy.url());
    assert_eq!(outcomes(&github.ingest(report("a"))), ["drafted"]);
    let heads = proxy.heads();
    assert!(!heads.is_empty(), "the proxy was not used");
    assert!(
        heads.iter().all(|head| !head.contains("bot-token")),
        "the request for a tunnel held the token: {heads:?}"
    );
}

#[test]
fn no_proxy_bypasses_the_proxy() {
    let proxy = Server::proxy();
    let mut github = GitHub::start(Sandbox::with(&[""]));
    github.clone.set("HTTP_PROXY", &proxy.url());
    github.clone.set("NO_PROXY", "127.0.0.1");
    assert_eq!(outcomes(&github.ingest(report("a"))), ["drafted"]);
    assert_eq!(proxy.heads(), [""; 0], "the proxy was used");
}

#[test]
fn a_proxy_that_refuses_is_named_without_its_password() {
    let api = Server::answering(answer(200, &json!({})));
    let proxy = Server::answering(answer(407, &json!({})));
    let mut sandbox = sandbox_with_api(&api.url());
    sandbox.set(
        "HTTP_PROXY",
        &format!("http://user:{PROXY_PASSWORD}@{}", proxy.address),
    );
    failed_ingest(&sandbox)
        .says(&format!("through the proxy {}", proxy.address))
        .says("407");
    assert_eq!(api.heads(), [""; 0], "the proxy was bypassed");
}

#[test]
fn a_redirect_within_the_origin_is_followed_with_the_token() {
    let api = Server::start(|head, mut stream| {
        let reply = if head.starts_with("get /repositories/1 ") {
            answer(400, &json!({"message": "Arrived"}))
        } else {
            redirect("/repositories/1")
        };
        stream.write_all(reply.as_bytes()).unwrap();
    });
    failed_ingest(&sandbox_with_api(&api.url())).says("Arrived");
    let redirected = &api.heads()[1];
    assert!(
        redirected.contains(TOKEN),
        "the token was dropped: {redirected}"
    );
}

#[test]
fn a_redirect_to_another_origin_is_not_followed() {
    let other = Server::answering(answer(200, &json!({})));
    let api = Server::answering(redirect(&other.url()));
    failed_ingest(&sandbox_with_api(&api.url())).says("this redirect is not followed");
    assert_eq!(other.heads(), [""; 0], "the other server was reached");
}

#[test]
fn a_request_names_the_tool_and_the_version_of_the_api() {
    let api = Server::answering(answer(400, &json!({})));
    failed_ingest(&sandbox_with_api(&api.url()));
    let head = &api.heads()[0];
    for header in ["user-agent: pitfall/", "x-github-api-version: 2022-11-28"] {
        assert!(head.contains(header), "`{header}` is missing from {head}");
    }
}

#[test]
fn a_token_that_the_server_repeats_is_masked() {
    let api = Server::answering(answer(400, &json!({"message": format!("{TOKEN} is odd")})));
    failed_ingest(&sandbox_with_api(&api.url())).says("*** is odd");
}

#[test]
fn a_refused_connection_is_named() {
    // The port stays ours for the whole test, but nothing listens on it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    failed_ingest(&sandbox_with_api(&url)).says("refused");
}

#[test]
fn a_failed_handshake_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            stream.write_all(b"This is not TLS.").unwrap();
            // Hanging up before the client does would look like a reset instead.
            let _ = std::io::copy(&mut stream, &mut std::io::sink());
        }
    });
    failed_ingest(&sandbox_with_api(&url)).says("failed: TLS");
}

#[test]
fn a_graphql_error_reaches_the_commenter() {
    let errors = json!({"errors": [{"type": "FORBIDDEN", "message": "Not for this token"}]});
    let graphql = crate::support::web::Host::start(
        axum::Router::new().fallback(async move |_: String| axum::Json(errors.clone())),
    );
    let (mut github, number) = github_with_a_pull();
    github.hub().issues[number - 1].pull.as_mut().unwrap().draft = true;
    github
        .clone
        .set("GITHUB_GRAPHQL_URL", &format!("http://{}", graphql.address));
    let event = github.comment(number, "maintainer", "/pitfall ready");
    github.event("issue_comment", event, &[]).exits(2);
    let replies = github.hub().said(number, "reply").concat();
    for words in ["Not for this token", "contents: write"] {
        assert!(
            replies.contains(words),
            "`{words}` is missing from {replies}"
        );
    }
}

#[test]
fn a_merge_is_not_resent_unjudged_when_the_base_moved() {
    let (github, number) = github_with_a_pull();
    let message = "Base branch was modified. Review and try the merge again.";
    github.fail("PUT /pulls/1/merge", 1, Fault::new(405, message));
    github.calls();
    github.say(number, "/pitfall merge");
    let calls = github.calls();
    let after_refusal = calls
        .iter()
        .skip_while(|call| !call.starts_with("PUT"))
        .skip(1);
    let before_next_try: Vec<_> = after_refusal
        .take_while(|call| !call.starts_with("PUT"))
        .collect();
    let tries = calls.iter().filter(|call| call.starts_with("PUT")).count();
    let is_judged_again = before_next_try
        .iter()
        .any(|call| *call == "GET /git/ref/heads/main");
    assert!(
        tries == 1 || is_judged_again,
        "the merge was sent again blindly: {calls:#?}"
    );
}

#[test]
fn a_write_that_is_sent_twice_is_one_step_of_the_receipt() {
    let github = GitHub::start(Sandbox::with(&[""]));
    github.fail("POST /pulls", 1, Fault::new(502, "Bad Gateway"));
    assert_eq!(
        receipt_steps(&github)[3..],
        [
            "open the pull request: success 2",
            "add the label: success 1"
        ]
    );
}

#[test]
fn a_write_that_fails_is_one_step_of_the_receipt() {
    let github = GitHub::start(Sandbox::with(&[""]));
    github.fail("POST /git/trees", 1, Fault::new(422, "Validation Failed"));
    assert_eq!(receipt_steps(&github), ["store the files: failed 1"]);
}
