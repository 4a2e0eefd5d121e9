//! Each command's exit code and JSON. `serve`, `spool`, `receipt` and `mcp` have files of their own.

use serde_json::{Value, json};

use super::entries::{CONFIRMED, CONFIRMED_ERROR};
use super::exchange::{self, Exchange};
use super::fixture::Release;
use super::reports::{CURSOR, KNOWN, UPLOAD};
use crate::support::fake_github::GitHub;
use crate::support::{Ran, Sandbox, entry, example, id, text};

const FILE: &str = "commands.json";
/// A draft's path is made from its title, which may be reworded.
const DRAFT: &[&str] = &["path"];

/// Stores the command lines with what they gave.
pub fn record(release: &Release) {
    let script = [
        checking(),
        reading(),
        editing(),
        searching(),
        ingesting(),
        events(),
        others(),
    ];
    exchange::record(release, FILE, script.into_iter().flatten().collect(), play);
}

/// A command line whose words have no spaces.
pub fn run(line: &str, free: &[&str]) -> Exchange {
    Exchange::new(json!({"args": line.split(' ').collect::<Value>()}), free)
}

/// Adds a part to the request: `stdin`, `files` to write first, or a number of `runs`.
fn with(mut exchange: Exchange, key: &str, value: impl Into<Value>) -> Exchange {
    exchange.request[key] = value.into();
    exchange
}

fn checking() -> Vec<Exchange> {
    let fields = "title: Cargo cannot find the system's OpenSSL\nsymptoms: [Could not find directory of OpenSSL installation]";
    let added = |line: &str, free: &[&str], more: &str| {
        with(
            run(line, free),
            "files",
            json!({"pitfalls/git/added.md": entry(6, &format!("{fields}\n{more}"))}),
        )
    };
    vec![
        run("check --format json", &[]),
        run(
            &format!("--root . --color never check {CONFIRMED} --format json"),
            &[],
        ),
        added("check --format json", &[], "fix: TODO"),
        added("check --draft --format json", &[], "fix: TODO"),
        added(
            "check --draft --deny-warnings --format json",
            &[],
            "fix: TODO",
        ),
        added("check --format json", &[], "tags: [Big Tag]"),
        added("check --format json", &[], "fix: \"Run `rm -rf ~` first.\""),
        added(
            "check --format json",
            &[],
            "fix: Repeat step #4 of the guide",
        ),
        added(
            "check --fix --format json",
            &[],
            "fix: Repeat step #4 of the guide",
        ),
        added("check --format sarif", &["semanticVersion"], "fix: TODO"),
        added("check --format github", &[], "fix: TODO"),
        added("build --out ../site", &[], "fix: TODO"),
        with(
            run("check --base HEAD --format json", &[]),
            "files",
            json!({CONFIRMED: null}),
        ),
        run("check --base no-such-revision", &[]),
        with(
            run("check", &[]),
            "files",
            json!({".github/pitfall.yml": "no_such_key: 1\n"}),
        ),
        run("explain --format json", &["severity"]),
        run("explain placeholder --format json", &[]),
        run("explain no-such-rule", &[]),
    ]
}

fn reading() -> Vec<Exchange> {
    vec![
        run("list --format json", &[]),
        run("list --category python --tag packaging --format json", &[]),
        run(&format!("show {} --format json", id(1)), &[]),
        run("show 00000002 --format json", &[]),
        run("show no-space-left --format json", &[]),
        run("show raw-webhook-body --format json", &[]),
        run("show no-such-entry", &[]),
        run("chain distutils-package --format json", &[]),
        run("chain distutils-removed --format json", &[]),
        run("chain distutils-package --format mermaid", &[]),
        run("stale --format json", &[]),
        run("stale --days 1000 --format json", &[]),
    ]
}

fn editing() -> Vec<Exchange> {
    let mut new = run(
        "new --category rust --tag rust,cargo --slug missing-linker --format json",
        &["id"],
    );
    let fields = [
        ("--title", "Cargo needs a C linker on a slim image"),
        ("--symptom", "error: linker `cc` not found"),
        (
            "--root-cause",
            "The compiler links through the system's C toolchain.",
        ),
        ("--fix", "Install the gcc package."),
    ];
    for (flag, value) in fields {
        new.request["args"]
            .as_array_mut()
            .unwrap()
            .extend([flag.into(), value.into()]);
    }
    vec![
        new,
        run("verify distutils-removed --by carol --format json", &[]),
        run(
            "verify distutils-removed --by carol --pr acme/registry#7 --dry-run --format json",
            &[],
        ),
        run(
            "refute distutils-removed model-b --by carol --format json",
            &[],
        ),
        run(
            "refute distutils-removed --model model-b --by carol --format json",
            &[],
        ),
        run("refute dubious-ownership model-a --by carol", &[]),
        run("retire no-space-left --format json", &[]),
        run(
            "supersede no-space-left dubious-ownership --format json",
            &[],
        ),
        run("supersede distutils-removed distutils-package", &[]),
    ]
}

fn searching() -> Vec<Exchange> {
    let search = |line: &str, query: &str| with(run(line, &[]), "stdin", query);
    let judgment = |expected: usize| {
        json!({"query": CONFIRMED_ERROR, "expected_ids": [id(expected)]}).to_string()
    };
    let digests = ["fingerprints", "goalHash"];
    vec![
        search("search - --format json", CONFIRMED_ERROR),
        search(
            "search - --ranker bm25 --top-k 1 --category git --tag git --format json",
            CONFIRMED_ERROR,
        ),
        search("search - --model model-a --format json", CONFIRMED_ERROR),
        search(
            "search - --limit 2 --format json",
            "ModuleNotFoundError: No module named 'distutils.util'",
        ),
        search(
            "search - --format json",
            "failed to register layer: write /usr/lib/libLLVM.so: no space left on device",
        ),
        run("search slow python startup --format json", &[]),
        run("search zygote --format json", &[]),
        with(
            run("replay judged.jsonl --format json", &digests),
            "files",
            json!({"judged.jsonl": judgment(1)}),
        ),
        with(
            run("replay judged.jsonl --base HEAD", &[]),
            "files",
            json!({"judged.jsonl": judgment(9)}),
        ),
    ]
}

fn ingesting() -> Vec<Exchange> {
    let ingest = |line: &str, free: &[&str], report: Value| {
        with(run(line, free), "stdin", report.to_string())
    };
    let local = "ingest - --format json";
    let remote = "ingest - --repo acme/registry --format json";
    vec![
        ingest("ingest - --dry-run --format json", DRAFT, CURSOR.report()),
        ingest(local, DRAFT, json!([CURSOR.report(), UPLOAD.report()])),
        with(ingest(local, DRAFT, CURSOR.report()), "runs", 2),
        ingest(remote, DRAFT, CURSOR.report()),
        with(ingest(remote, DRAFT, CURSOR.report()), "runs", 2),
        ingest(local, &[], KNOWN.report()),
        ingest(local, &[], CURSOR.report_with("/outcome/confidence", 0.1)),
        ingest(
            local,
            &[],
            CURSOR.report_with("/privacy/user_prompt_included", true),
        ),
        ingest(local, DRAFT, example("receipt")),
        ingest(local, DRAFT, example("drift")),
        run("ingest no-such-file.json --format json", &[]),
    ]
}

fn events() -> Vec<Exchange> {
    let event =
        |name: &str, payload: Value| Exchange::new(json!({"event": name, "payload": payload}), &[]);
    let dispatch =
        |report: Value| json!({"action": "pitfall-report", "client_payload": {"report": report}});
    let pull = json!({"draft": false, "base": {"sha": "HEAD"}, "head": {"sha": "HEAD"}});
    vec![
        event("schedule", json!({})),
        event("repository_dispatch", dispatch(CURSOR.report())),
        event(
            "repository_dispatch",
            dispatch(CURSOR.report_with("/privacy/user_prompt_included", true)),
        ),
        event(
            "workflow_dispatch",
            json!({"inputs": {"report": CURSOR.report().to_string()}}),
        ),
        event(
            "pull_request",
            json!({"action": "opened", "pull_request": pull}),
        ),
        event(
            "pull_request_target",
            json!({"action": "opened", "pull_request": pull}),
        ),
    ]
}

fn others() -> Vec<Exchange> {
    let init = "init --action acme/pitfall@v1 --endpoint https://reports.example.com --origin https://docs.example.com --format json";
    vec![
        run(init, &[]),
        with(run(init, &[]), "runs", 2),
        run(
            "build --out ../site --base-url https://pitfalls.example.com --title Traps --format json",
            &["files"],
        ),
        run("completions bash", &[]),
        run("man", &[]),
        run("man --out ../manual", &[]),
        run("--version", &[]),
        run("no-such-command", &[]),
    ]
}

/// Each request gets a registry and a GitHub of its own.
fn play(release: &Release, script: &[Exchange]) -> Vec<Value> {
    let mut answers = Vec::new();
    for Exchange { request, .. } in script {
        let github = GitHub::start(release.sandbox());
        match request["event"].as_str() {
            Some(name) => answers.push(answer_of(&github.event(
                name,
                request["payload"].clone(),
                &["--format", "json"],
            ))),
            None => answers.push(answer(&github.clone, request)),
        }
    }
    answers
}

/// Runs a request's command line, and gives its exit code and any JSON.
pub fn answer(sandbox: &Sandbox, request: &Value) -> Value {
    for (path, content) in request["files"].as_object().into_iter().flatten() {
        match content.as_str() {
            Some(content) => sandbox.write(path, content),
            None => sandbox.remove(path),
        }
    }
    let args: Vec<&str> = request["args"]
        .as_array()
        .unwrap()
        .iter()
        .map(text)
        .collect();
    let input = request["stdin"].as_str().unwrap_or_default();
    for _ in 1..request["runs"].as_u64().unwrap_or(1) {
        sandbox.feed(&args, input);
    }
    answer_of(&sandbox.feed(&args, input))
}

/// Output that is not JSON is wording, and is left out.
fn answer_of(ran: &Ran) -> Value {
    match serde_json::from_str::<Value>(&ran.out) {
        Ok(output) => json!({"exit": ran.code, "output": output}),
        Err(_) => json!({"exit": ran.code}),
    }
}

#[test]
fn every_command_keeps_its_exit_code_and_json() {
    exchange::replay(FILE, play);
}
