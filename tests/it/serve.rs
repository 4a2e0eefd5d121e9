//! The Breadcrumb endpoint, over real connections.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::SocketAddr;
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::REPO;
use crate::support::web::{Answer, request};
use crate::support::{Sandbox, TOKEN, eventually, report, text};

const FAST: &str = "serve: {reports_per_minute: 1000000}";

/// Killed when dropped.
pub struct Server {
    child: Child,
    pub address: SocketAddr,
    log: Arc<Mutex<String>>,
}

impl Server {
    pub fn start(sandbox: &Sandbox, spool: &str, args: &[&str]) -> Self {
        Self::spawn(
            sandbox.command(
                &[
                    &[
                        "serve",
                        "--listen",
                        "127.0.0.1:0",
                        "--spool",
                        &sandbox.outside(spool),
                    ],
                    args,
                ]
                .concat(),
            ),
        )
    }

    fn spawn(mut command: std::process::Command) -> Self {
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

    fn post(&self, body: impl ToString, headers: &[&str]) -> Answer {
        request(self.address, "POST /reports", headers, &body.to_string()).unwrap()
    }

    pub fn get(&self, route: &str) -> Answer {
        request(self.address, &format!("GET {route}"), &[], "").unwrap()
    }

    fn settled(&self, id: &Value) -> Value {
        let status = || self.get(&format!("/reports/{}", text(id))).body;
        eventually(|| status()["state"] != "pending");
        status()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn configured(config: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(".github/pitfall.yml", config);
    sandbox.commit();
    sandbox
}

fn spool(sandbox: &Sandbox, name: &str, args: &[&str]) -> Value {
    sandbox
        .run(
            &[
                &[
                    "spool",
                    "--spool",
                    &sandbox.outside(name),
                    "--format",
                    "json",
                ],
                args,
            ]
            .concat(),
        )
        .exits(0)
        .json()
}

#[test]
fn the_protocol_s_statuses() {
    let mut sandbox = configured(
        "serve: {reports_per_minute: 12, events: [task_failed]}\nintake: {origins: [https://docs.example.com]}",
    );
    sandbox.set("PITFALL_SERVE_TOKENS", "old-key, new-key");
    let (server, key) = (
        Server::start(&sandbox, "spool.db", &[]),
        "Authorization: Bearer new-key",
    );
    let manifest = server.get("/.well-known/breadcrumb").body;
    assert_eq!(
        (
            text(&manifest["submission_url"]),
            text(&manifest["authentication"]["type"])
        ),
        ("/reports", "bearer")
    );
    assert_eq!(
        server
            .get(
                text(&manifest["report_schema_url"])
                    .split_once(&server.address.to_string())
                    .unwrap()
                    .1
            )
            .body["type"],
        "object"
    );
    assert_eq!(
        [
            server.get("/reports").status,
            server.get("/health").status,
            server.get("/reports/x").status
        ],
        [405, 200, 401]
    );
    for headers in [&[][..], &["Authorization: Bearer wrong"]] {
        let answer = server.post(report("a"), headers);
        assert!(answer.status == 401 && answer.headers.contains("www-authenticate: bearer"));
    }
    let changed = |from: &str, to: &str| report("a").to_string().replacen(from, to, 1);
    let chunked = format!("9000\r\n{}\r\n0\r\n\r\n", "x".repeat(0x9000));
    for (body, header, status) in [
        (report("a").to_string(), "Accept: */*", 202),
        ("{".into(), "Accept: */*", 400),
        (String::new(), "Content-Length: 40000", 413),
        (chunked, "Transfer-Encoding: chunked", 413),
        ("[]".into(), "Accept: */*", 422),
        (changed("false", "true"), "Accept: */*", 422),
        (changed("task_failed", "task_degraded"), "Accept: */*", 422),
        (
            changed("https://docs.", "https://other."),
            "Accept: */*",
            422,
        ),
    ] {
        let answer = server.post(body, &[key, header]);
        assert!(
            answer.status == status
                && answer.body[if status == 202 { "id" } else { "error" }].is_string(),
            "{answer:?}"
        );
    }
    let limited = (0..50)
        .map(|client| server.post("{", &[key, &format!("X-Forwarded-For: 127.0.1.{client}")]))
        .find(|answer| answer.status == 429)
        .unwrap();
    assert!(limited.headers.contains("retry-after: "));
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

#[cfg(unix)]
#[test]
fn a_report_is_redacted_stored_and_published_locally() {
    let (sandbox, mut report) = (configured(FAST), report("a"));
    let mut server = Server::start(
        &sandbox,
        "spool.db",
        &["--receipts", &sandbox.outside("receipts")],
    );
    report["outcome"]["summary"] = format!("It printed {TOKEN}").into();
    let status = server.settled(&server.post(report, &[]).body["id"]);
    assert_eq!(status["outcome"], "drafted");
    sandbox
        .git()
        .revparse_single(text(&status["branch"]))
        .unwrap();
    let receipt = std::fs::read_dir(sandbox.outside("receipts"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    sandbox
        .run(&["receipt", "verify", receipt.to_str().unwrap()])
        .exits(0);
    let stored = ["spool.db", "spool.db-wal"]
        .map(|name| {
            String::from_utf8_lossy(&std::fs::read(sandbox.outside(name)).unwrap()).into_owned()
        })
        .concat();
    assert!(stored.contains("It printed REDACTED") && !stored.contains(TOKEN));

    std::process::Command::new("sh")
        .args(["-c", &format!("kill -TERM {}", server.child.id())])
        .status()
        .unwrap();
    assert!(server.child.wait().unwrap().success());
    eventually(|| server.log.lock().unwrap().contains("\"stopped\""));
    assert!(!server.log.lock().unwrap().contains("It printed"));
    assert_eq!(
        (
            &spool(&sandbox, "spool.db", &["prune"])["pruned"],
            &spool(&sandbox, "spool.db", &["prune", "--days", "0"])["pruned"]
        ),
        (&json!(0), &json!(1))
    );
}

#[test]
fn health_comes_back_once_a_full_spool_is_pruned() {
    let sandbox = configured(FAST);
    let (server, mut report) = (
        Server::start(&sandbox, "spool.db", &["--max-spool-mib", "1"]),
        report("a"),
    );
    report["attribution"] = "agent_internal_failure".into();
    report["friction"] = vec![json!({"type": "other", "summary": "word ".repeat(190)}); 15].into();
    assert!((0..200).any(|_| server.post(&report, &[]).status == 500));
    assert_eq!(server.get("/health").status, 503);
    spool(&sandbox, "spool.db", &["prune", "--days", "0"]);
    assert_eq!(server.get("/health").status, 200);
    let receipt = server.post(crate::support::example("receipt"), &[]);
    assert!(receipt.status == 422 && text(&receipt.body["error"]).contains("ExecutionReceipt"));
}

#[cfg(unix)]
#[test]
fn a_full_spool_or_disk_is_never_a_202() {
    let sandbox = configured(FAST);
    let full = Server::start(&sandbox, "full.db", &["--max-spool-mib", "0"]);
    assert_eq!(
        [
            full.post(report("a"), &[]).status,
            full.get("/health").status
        ],
        [500, 503]
    );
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
    let (counts, accepted) = (
        spool(&sandbox, "small.db", &[]),
        statuses.iter().filter(|&&status| status == 202).count(),
    );
    assert!(accepted > 0 && statuses.contains(&500), "{statuses:?}");
    assert_eq!(
        counts["pending"].as_u64().unwrap() + counts["done"].as_u64().unwrap(),
        accepted as u64
    );
}

#[test]
fn a_spool_of_another_version_is_refused() {
    let sandbox = configured(FAST);
    drop(Server::start(&sandbox, "spool.db", &[]));
    rusqlite::Connection::open(sandbox.outside("spool.db"))
        .unwrap()
        .execute_batch("PRAGMA user_version = 2")
        .unwrap();
    sandbox
        .run(&["spool", "--spool", &sandbox.outside("spool.db")])
        .exits(2)
        .says("use a newer pitfall");
}

#[test]
fn a_hopeless_report_is_set_aside_and_a_merged_one_is_answered_at_once() {
    let github = GitHub::start(configured(FAST));
    github.fail("POST /git/trees", 999, Fault::new(422, "Validation Failed"));
    let server = Server::start(
        &github.clone,
        "spool.db",
        &["--repo", REPO, "--refresh-seconds", "0"],
    );
    let id = server.post(report("a"), &[]).body["id"].clone();
    let status = server.settled(&id);
    assert!(status["state"] == "aside" && text(&status["reason"]).contains("422"));
    github.heal();
    assert_eq!(
        server.settled(&server.post(report("b"), &[]).body["id"])["outcome"],
        "drafted"
    );
    assert_eq!(spool(&github.clone, "spool.db", &["retry"])["retried"], 1);
    assert_eq!(server.settled(&id)["outcome"], "drafted");
    github.hub().merge(1, "Merge").unwrap();
    eventually(|| {
        server.post(report("b"), &[]).body["entry"]["title"]
            == "Broken example in b on docs.example.com"
    });
}

#[test]
fn ten_thousand_reports_of_one_fingerprint_cost_a_handful_of_calls() {
    let github = GitHub::start(configured(FAST));
    let server = Server::start(
        &github.clone,
        "spool.db",
        &["--repo", REPO, "--refresh-seconds", "3600"],
    );
    let send = |number: usize| {
        assert_eq!(
            server
                .post(
                    report("a")
                        .to_string()
                        .replace("createClient", &format!("client{number}")),
                    &[]
                )
                .status,
            202
        )
    };
    std::thread::scope(|scope| {
        (0..20).for_each(|lane| {
            drop(scope.spawn(move || (0..500).for_each(|number| send(lane * 500 + number))))
        })
    });
    eventually(|| spool(&github.clone, "spool.db", &[])["done"] == 10_000);
    let calls = github.calls();
    assert!(github.hub().pulls() == 1 && calls.len() <= 25, "{calls:?}");
}

#[test]
fn every_202_survives_kills_and_outages_with_one_or_two_servers() {
    for spools in [&["one.db"][..], &["left.db", "right.db"]] {
        let github = GitHub::start(configured(FAST));
        let mut seed = 7_u64;
        let mut random = move |bound: u64| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) % bound
        };
        let mut weather = random;
        github.meddle(move |_, _| {
            (weather(3) == 0).then(|| Fault {
                after: weather(2) == 0,
                ..Fault::new(502, "Bad Gateway")
            })
        });
        let accepted = Mutex::new(Vec::new());
        for round in 0..8 {
            let servers: Vec<Server> = spools
                .iter()
                .map(|spool| Server::start(&github.clone, spool, &["--repo", REPO]))
                .collect();
            let (addresses, stop): (Vec<_>, _) = (
                servers.iter().map(|server| server.address).collect(),
                AtomicBool::new(false),
            );
            std::thread::scope(|scope| {
                for (which, &address) in addresses.iter().enumerate().cycle().take(4) {
                    let (accepted, stop) = (&accepted, &stop);
                    scope.spawn(move || {
                        for number in (0..500).take_while(|_| !stop.load(Ordering::Relaxed)) {
                            let answer = request(
                                address,
                                "POST /reports",
                                &[],
                                &report(&format!("c{}", round * 2 + number % 3)).to_string(),
                            );
                            accepted.lock().unwrap().extend(
                                answer
                                    .filter(|answer| {
                                        answer.status == 202 && answer.body["id"].is_string()
                                    })
                                    .map(|answer| (which, answer.body["id"].clone())),
                            );
                        }
                    });
                }
                std::thread::sleep(std::time::Duration::from_millis(150 + random(600)));
                drop(servers);
                stop.store(true, Ordering::Relaxed);
            });
        }
        github.heal();
        spools
            .iter()
            .for_each(|name| drop(spool(&github.clone, name, &["retry"])));
        let servers: Vec<Server> = spools
            .iter()
            .map(|spool| Server::start(&github.clone, spool, &["--repo", REPO]))
            .collect();
        let accepted = accepted.into_inner().unwrap();
        assert!(
            accepted
                .iter()
                .all(|(which, id)| servers[*which].settled(id)["pull_request"].is_string())
                && !accepted.is_empty()
        );
        spools
            .iter()
            .for_each(|name| eventually(|| spool(&github.clone, name, &[])["pending"] == 0));
        let hub = github.hub();
        let branches: std::collections::BTreeSet<_> = (1..=hub.pulls())
            .map(|number| &hub.pull(number).branch)
            .collect();
        assert_eq!(
            (branches.len(), hub.branches.len() - 1),
            (hub.pulls(), hub.pulls())
        );
    }
}
