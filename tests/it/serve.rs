//! The Breadcrumb endpoint, over real connections.

mod crashes;
mod failures;
mod migration;
mod queue;
mod requests;
mod routing;
mod senders;
#[cfg(unix)]
mod spool_files;

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::SocketAddr;
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::REPO;
use crate::support::web::{Answer, request};
use crate::support::{Sandbox, TOKEN, assert_says, eventually, example, report, text};

const FAST: &str = "serve: {reports_per_minute: 1000000}\nintake: {max_drafts_per_sender: 1000}";

/// A running `pitfall serve`, which is killed when dropped.
pub struct Server {
    child: Child,
    pub address: SocketAddr,
    log: Arc<Mutex<String>>,
}

impl Server {
    /// Starts it on a free port, with a spool of this name beside the registry.
    pub fn start(sandbox: &Sandbox, spool: &str, args: &[&str]) -> Self {
        let spool = sandbox.outside(spool);
        let serve = ["serve", "--listen", "127.0.0.1:0", "--spool", &spool];
        Self::spawn(sandbox.command(&[&serve, args].concat()))
    }

    /// Starts a command that serves, and waits until it listens.
    pub fn spawn(mut command: std::process::Command) -> Self {
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let address = lines
            .find_map(|line| {
                serde_json::from_str::<Value>(&line).expect(&line)["address"]
                    .as_str()?
                    .parse()
                    .ok()
            })
            .unwrap();
        let log = Arc::new(Mutex::new(String::new()));
        let kept = log.clone();
        std::thread::spawn(move || lines.for_each(|line| *kept.lock().unwrap() += &(line + "\n")));
        Self {
            child,
            address,
            log,
        }
    }

    /// Submits a report.
    pub fn post(&self, body: impl ToString, headers: &[&str]) -> Answer {
        request(self.address, "POST /reports", headers, &body.to_string()).unwrap()
    }

    /// Asks for a route.
    pub fn get(&self, route: &str) -> Answer {
        request(self.address, &format!("GET {route}"), &[], "").unwrap()
    }

    /// Submits a report that is accepted, and gives its id.
    #[track_caller]
    fn submit(&self, report: Value, headers: &[&str]) -> Value {
        let answer = self.post(report, headers);
        assert_eq!(answer.status, 202, "{answer:?}");
        answer.body["id"].clone()
    }

    /// The status of a report.
    fn status(&self, id: &Value) -> Value {
        self.get(&format!("/reports/{}", text(id))).body
    }

    /// Submits a report, and gives its status once it is no longer pending.
    #[track_caller]
    fn deliver(&self, report: Value, headers: &[&str]) -> Value {
        self.settled(&self.submit(report, headers))
    }

    /// Waits until a report's status gives a reason with these words.
    fn wait_for_reason(&self, id: &Value, words: &str) {
        eventually(|| self.status(id)["reason"].to_string().contains(words));
    }

    /// The status of a report, once it is no longer pending.
    pub fn settled(&self, id: &Value) -> Value {
        eventually(|| self.status(id)["state"] != "pending");
        self.status(id)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn configured(config: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(".github/pitfall.yml", config);
    sandbox.commit();
    sandbox
}

/// A report whose error and fingerprint no other number gives.
fn problem(number: usize) -> Value {
    let letter = |digit: u8| char::from(digit - b'0' + b'k');
    let name: String = number.to_string().bytes().map(letter).collect();
    let mut report = report(&name);
    report["friction"][0]["summary"] =
        format!("TypeError: load_{name}_data is not a function").into();
    report
}

/// The same problem, in another sender's words.
fn reworded(number: usize, summary: &str) -> Value {
    let mut report = problem(number);
    report["outcome"]["summary"] = summary.into();
    report
}

/// The header with which a proxy names one of several senders.
fn from(sender: u8) -> String {
    format!("X-Forwarded-For: 127.0.1.{sender}")
}

/// The output of `pitfall spool` for the spool of this name.
fn spool(sandbox: &Sandbox, name: &str, args: &[&str]) -> Value {
    let path = sandbox.outside(name);
    let command = ["spool", "--spool", &path, "--format", "json"];
    sandbox.run(&[&command, args].concat()).exits(0).json()
}

/// The header that [`Guarded`] lets in.
const KEY: &str = "Authorization: Bearer new-key";

#[track_caller]
fn assert_refused(answer: &Answer, status: u16) {
    assert_eq!(answer.status, status, "{answer:?}");
    assert!(answer.body["error"].is_string(), "no error in {answer:?}");
}

fn changed_report(old: &str, new: &str) -> String {
    report("a").to_string().replacen(old, new, 1)
}

/// Submits a report with a secret in it, and gives its status once it is drafted.
fn draft_leaky_report(server: &Server) -> Value {
    let mut report = report("a");
    report["outcome"]["summary"] = format!("It printed {TOKEN}").into();
    let status = server.settled(&server.post(report, &[]).body["id"]);
    assert_eq!(status["outcome"], "drafted", "{status}");
    status
}

/// Sends SIGTERM, and holds that the server ends well and logs that it has.
#[cfg(unix)]
fn terminate(server: &mut Server) {
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -TERM {}", server.child.id())])
        .status()
        .unwrap();
    let status = server.child.wait().unwrap();
    assert!(status.success(), "the server ended with {status}");
    eventually(|| server.log.lock().unwrap().contains("\"stopped\""));
}

#[test]
fn a_report_is_published_on_a_local_branch() {
    let sandbox = configured(FAST);
    let status = draft_leaky_report(&Server::start(&sandbox, "spool.db", &[]));
    let git = sandbox.git();
    let branch = git.revparse_single(text(&status["branch"]));
    assert!(branch.is_ok(), "there is no branch for {status}");
}

#[test]
fn a_published_report_leaves_a_receipt_that_verifies() {
    let sandbox = configured(FAST);
    let folder = sandbox.outside("receipts");
    let server = Server::start(&sandbox, "spool.db", &["--receipts", &folder]);
    draft_leaky_report(&server);
    let mut receipts = std::fs::read_dir(folder).unwrap();
    let receipt = receipts.next().expect("no receipt").unwrap().path();
    sandbox
        .run(&["receipt", "verify", receipt.to_str().unwrap()])
        .exits(0);
}

#[cfg(unix)]
#[test]
fn a_report_is_redacted_before_it_is_stored() {
    let sandbox = configured(FAST);
    let server = Server::start(&sandbox, "spool.db", &[]);
    draft_leaky_report(&server);
    let files =
        ["spool.db", "spool.db-wal"].map(|name| std::fs::read(sandbox.outside(name)).unwrap());
    let bytes = files.concat();
    let stored = String::from_utf8_lossy(&bytes);
    assert!(
        stored.contains("It printed REDACTED"),
        "the redacted report is not in the spool"
    );
    assert!(!stored.contains(TOKEN), "the secret is in the spool");
}

#[cfg(unix)]
#[test]
fn the_log_of_a_whole_run_quotes_no_report() {
    let sandbox = configured(FAST);
    let receipts = sandbox.outside("receipts");
    let mut server = Server::start(&sandbox, "spool.db", &["--receipts", &receipts]);
    draft_leaky_report(&server);
    terminate(&mut server);
    let log = server.log.lock().unwrap();
    assert!(!log.contains("It printed"), "the report is in:\n{log}");
}

#[test]
fn pruning_drops_a_finished_report_only_once_it_is_old_enough() {
    let sandbox = configured(FAST);
    draft_leaky_report(&Server::start(&sandbox, "spool.db", &[]));
    assert_eq!(spool(&sandbox, "spool.db", &["prune"])["pruned"], 0);
    assert_eq!(
        spool(&sandbox, "spool.db", &["prune", "--days", "0"])["pruned"],
        1
    );
}

#[test]
fn health_comes_back_once_a_full_spool_is_pruned() {
    let sandbox = configured(FAST);
    let server = Server::start(&sandbox, "spool.db", &["--max-spool-mib", "1"]);
    let mut report = report("a");
    report["attribution"] = "agent_internal_failure".into();
    report["friction"] = vec![json!({"type": "other", "summary": "word ".repeat(190)}); 15].into();
    let is_full = (0..200).any(|_| server.post(&report, &[]).status == 500);
    assert!(is_full, "the spool never filled");
    assert_eq!(server.get("/health").status, 503);
    spool(&sandbox, "spool.db", &["prune", "--days", "0"]);
    assert_eq!(server.get("/health").status, 200);
}

#[test]
fn a_full_spool_is_never_a_202() {
    let sandbox = configured(FAST);
    let server = Server::start(&sandbox, "spool.db", &["--max-spool-mib", "0"]);
    assert_eq!(server.post(report("a"), &[]).status, 500);
    assert_eq!(server.get("/health").status, 503);
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_never_a_202() {
    let sandbox = configured(FAST);
    let args = [
        "-c",
        "trap '' XFSZ; ulimit -f 400; exec \"$0\" serve --listen 127.0.0.1:0 --spool ../small.db",
        env!("CARGO_BIN_EXE_pitfall"),
    ];
    let server = Server::spawn(sandbox.prepare(std::process::Command::new("/bin/sh"), &args));
    let statuses: Vec<u16> = (0..40)
        .map(|_| server.post(report("a"), &[]).status)
        .collect();
    drop(server);
    let accepted = statuses.iter().filter(|&&status| status == 202).count();
    assert!(accepted > 0, "nothing was accepted: {statuses:?}");
    assert!(
        statuses.contains(&500),
        "the disk never filled: {statuses:?}"
    );
    let counts = spool(&sandbox, "small.db", &[]);
    let stored = counts["pending"].as_u64().unwrap() + counts["done"].as_u64().unwrap();
    assert_eq!(stored, accepted as u64, "{counts}");
}

#[test]
fn a_spool_of_another_version_is_refused() {
    let sandbox = configured(FAST);
    drop(Server::start(&sandbox, "spool.db", &[]));
    rusqlite::Connection::open(sandbox.outside("spool.db"))
        .unwrap()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    sandbox
        .run(&["spool", "--spool", &sandbox.outside("spool.db")])
        .exits(2)
        .says("use a newer pitfall");
}

/// A server that publishes to the fake GitHub, and never trusts an earlier reading of it.
fn publishing_server(github: &GitHub) -> Server {
    let args = ["--repo", REPO, "--refresh-seconds", "0", "--trust-proxy"];
    Server::start(&github.clone, "spool.db", &args)
}

/// A server that never polls, so that every call is one that a report caused.
fn unpolled_server(github: &GitHub) -> Server {
    let args = ["--repo", REPO, "--refresh-seconds", "3600", "--trust-proxy"];
    Server::start(&github.clone, "spool.db", &args)
}

/// Submits a report while GitHub refuses it, holds that it is set aside, and gives its id.
fn set_a_report_aside(github: &GitHub, server: &Server) -> Value {
    github.fail("POST /git/trees", 999, Fault::new(422, "Validation Failed"));
    let id = server.post(report("a"), &[]).body["id"].clone();
    let status = server.settled(&id);
    assert_eq!(status["state"], "aside", "{status}");
    assert_says(text(&status["reason"]), "422");
    github.heal();
    id
}

#[test]
fn a_hopeless_report_is_set_aside_and_does_not_block_the_next() {
    let github = GitHub::start(configured(FAST));
    let server = publishing_server(&github);
    set_a_report_aside(&github, &server);
    let next = server.post(report("b"), &[]);
    assert_eq!(server.settled(&next.body["id"])["outcome"], "drafted");
}

#[test]
fn a_report_that_was_set_aside_can_be_retried() {
    let github = GitHub::start(configured(FAST));
    let server = publishing_server(&github);
    let id = set_a_report_aside(&github, &server);
    assert_eq!(spool(&github.clone, "spool.db", &["retry"])["retried"], 1);
    assert_eq!(server.settled(&id)["outcome"], "drafted");
}

#[test]
fn a_merged_report_is_answered_at_once() {
    let github = GitHub::start(configured(FAST));
    let server = publishing_server(&github);
    let first = server.post(report("b"), &[]);
    assert_eq!(server.settled(&first.body["id"])["outcome"], "drafted");
    github.hub().merge(1, "Merge").unwrap();
    eventually(|| server.post(report("b"), &[]).body["outcome"] == "known");
    let answer = server.post(report("b"), &[]).body;
    assert_says(
        text(&answer["entry"]["title"]),
        "create_b is not a function",
    );
    assert_eq!(server.status(&answer["id"])["state"], "done");
    assert_eq!(github.hub().pulls(), 1);
}

#[test]
fn two_thousand_reports_of_one_problem_cost_a_handful_of_calls() {
    let github = GitHub::start(configured(FAST));
    let server = Server::start(
        &github.clone,
        "spool.db",
        &["--repo", REPO, "--refresh-seconds", "3600"],
    );
    std::thread::scope(|scope| {
        for lane in 0..20 {
            let server = &server;
            scope.spawn(move || {
                for number in lane * 100..(lane + 1) * 100 {
                    let reworded = changed_report("createClient", &format!("client{number}"));
                    assert_eq!(server.post(reworded, &[]).status, 202, "report {number}");
                }
            });
        }
    });
    eventually(|| spool(&github.clone, "spool.db", &[])["done"] == 2_000);
    let calls = github.calls();
    assert_eq!(github.hub().pulls(), 1);
    assert!(calls.len() <= 25, "too many calls: {calls:?}");
}
