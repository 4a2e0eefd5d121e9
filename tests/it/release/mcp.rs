//! The MCP server's tools: their names, arguments and results.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use super::arguments::narrowings;
use super::entries::CONFIRMED_ERROR;
use super::exchange::{self, Exchange};
use super::fixture::Release;
use super::reports::{CURSOR, KNOWN};
use super::shape::assert_none;
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{Sandbox, entry, id, text};

const TOOLS: &str = "mcp-tools.json";
const PREVIEWS: &str = "mcp-previews.json";
const WRITES: &str = "mcp-writes.json";

/// A connection to `pitfall mcp`, which is stopped when this is dropped.
pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    /// Starts the server with these flags, and greets it.
    pub fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let mut server = sandbox
            .command(&[&["mcp"], flags].concat())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { server, replies };
        let identity = json!({"name": "test", "version": "1"});
        client.ask(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": identity}),
        );
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        loop {
            let mut line = String::new();
            self.replies.read_line(&mut line).unwrap();
            let mut reply: Value =
                serde_json::from_str(&line).unwrap_or_else(|_| panic!("{method} got {line:?}"));
            if reply["id"] == 1 {
                return result_of(&mut reply);
            }
        }
    }

    /// A tool's result, without the text that repeats it.
    pub fn call(&mut self, request: &Value) -> Value {
        let result = self.ask("tools/call", request.clone());
        json!({"isError": result["isError"] == true, "structuredContent": result["structuredContent"]})
    }

    /// Each tool's input schema, by name.
    fn tools(&mut self) -> Value {
        let mut schemas = json!({});
        for tool in self.ask("tools/list", json!({}))["tools"]
            .as_array()
            .unwrap()
        {
            schemas[text(&tool["name"])] = tool["inputSchema"].clone();
        }
        schemas
    }
}

/// A reply's result. Release b5d0f0e wrongly gave an unknown tool as a tool's failure, where the
/// specification has the protocol error -32602. That is corrected, so only the words are compared.
fn result_of(reply: &mut Value) -> Value {
    let error = &reply["error"];
    if error["code"] == -32602 && text(&error["message"]).starts_with("there is no tool") {
        let failure = json!({"schema_version": 1, "error": error["message"]});
        return json!({"isError": true, "structuredContent": failure});
    }
    reply["result"].take()
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// Stores the tools, and calls of each with and without leave to write.
pub fn record(release: &Release) {
    let tools = Client::start(&release.sandbox(), &[]).tools();
    release.save(TOOLS, &tools);
    let previews: Vec<Exchange> = reads().into_iter().chain(proposals()).collect();
    for name in tools.as_object().unwrap().keys() {
        assert!(
            previews.iter().any(|call| call.request["name"] == **name),
            "add a call of {name} to the script"
        );
    }
    exchange::record(release, PREVIEWS, previews, play_previews);
    // The second round finds the pull requests of the first.
    exchange::record(
        release,
        WRITES,
        proposals().into_iter().chain(proposals()).collect(),
        play_writes,
    );
}

fn call(name: &str, arguments: Value, free: &[&str]) -> Exchange {
    Exchange::new(json!({"name": name, "arguments": arguments}), free)
}

fn reads() -> Vec<Exchange> {
    let filtered = json!({"query": CONFIRMED_ERROR, "category": "git", "tag": "git", "top_k": 1, "model_version": "model-b"});
    let unfinished = entry(6, "fix: TODO");
    vec![
        call(
            "search_pitfalls",
            json!({"query": CONFIRMED_ERROR, "category": null}),
            &["verdict"],
        ),
        call("search_pitfalls", filtered, &["verdict"]),
        call(
            "explain_error",
            json!({"output": CONFIRMED_ERROR}),
            &["verdict"],
        ),
        call(
            "search_pitfalls",
            json!({"query": "No module named 'distutils.util'"}),
            &["verdict"],
        ),
        call("search_pitfalls", json!({}), &[]),
        call("get_pitfall", json!({"id": id(1)}), &[]),
        call("get_pitfall", json!({"id": id(2)}), &[]),
        call("get_pitfall", json!({"id": id(4)}), &[]),
        call("get_pitfall", json!({"id": id(9)}), &[]),
        call("get_pitfalls", json!({"ids": [id(3), id(5), id(9)]}), &[]),
        call("list_categories", json!({}), &[]),
        call("describe_source", json!({}), &["location", "version"]),
        call(
            "check_pitfall",
            json!({"markdown": unfinished, "path": "pitfalls/git/added.md"}),
            &[],
        ),
        call(
            "check_pitfall",
            json!({"markdown": unfinished, "draft": true}),
            &["path"],
        ),
        call("no_such_tool", json!({}), &[]),
    ]
}

fn proposals() -> Vec<Exchange> {
    let submission = json!({
        "title": "Cargo needs a C linker on a slim image",
        "category": "rust",
        "tags": ["rust", "cargo"],
        "symptoms": ["error: linker `cc` not found"],
        "root_cause": "The compiler links through the system's C toolchain.",
        "fix": "Install the gcc package.",
        "body": "Seen on an image with no build tools.",
        "agent": "example-agent",
        "model_version": "model-b",
        "links": ["https://doc.rust-lang.org/cargo/"],
        "severity": "blocker",
        "applies_to": {"tool": "cargo"},
        "fix_code": {"language": "sh", "code": "apt-get install gcc"},
        "aliases": ["no linker"],
        "fix_unsafe": false,
    });
    vec![
        call("submit_pitfall", submission, &["path"]),
        call(
            "propose_edit",
            json!({"id": id(3), "add_tags": ["locks"]}),
            &[],
        ),
        call(
            "confirm_pitfall",
            json!({"id": id(3), "agent": "example-agent"}),
            &[],
        ),
        call(
            "refute_pitfall",
            json!({"id": id(3), "model_version": "model-b"}),
            &[],
        ),
        call(
            "report_friction",
            json!({"report": CURSOR.report()}),
            &["path"],
        ),
        call(
            "report_friction",
            json!({"report": KNOWN.report(), "dry_run": true}),
            &[],
        ),
    ]
}

fn play_previews(release: &Release, script: &[Exchange]) -> Vec<Value> {
    let sandbox = release.sandbox();
    let mut client = Client::start(&sandbox, &[]);
    let mut answers = Vec::new();
    for exchange in script {
        let mut answer = client.call(&exchange.request);
        // A path of the recording machine has no place in a fixture.
        if let Some(Value::String(location)) = answer.pointer_mut("/structuredContent/location") {
            *location = "ROOT".into();
        }
        // Release b5d0f0e wrongly said `drafted` where it could write nothing. That is corrected.
        if let Some(outcome) = answer.pointer_mut("/structuredContent/outcome")
            && *outcome == "previewed"
        {
            *outcome = "drafted".into();
        }
        answers.push(answer);
    }
    answers
}

fn play_writes(release: &Release, script: &[Exchange]) -> Vec<Value> {
    let github = GitHub::start(release.sandbox());
    let mut client = Client::start(&github.clone, &["--allow-writes", "--repo", REPO]);
    script
        .iter()
        .map(|exchange| client.call(&exchange.request))
        .collect()
}

#[test]
fn every_tool_still_takes_its_arguments() {
    for release in Release::all() {
        let current = Client::start(&release.sandbox(), &[]).tools();
        let mut breaks = Vec::new();
        let mut recorded = release.load::<Value>(TOOLS);
        // Release b5d0f0e refused a report without these, though its schema did not say so.
        recorded["report_friction"]["properties"]["report"]["required"] = json!([
            "schema_version",
            "event_type",
            "target",
            "task",
            "outcome",
            "dimensions",
            "friction",
            "metrics",
            "agent",
            "privacy",
            "attribution"
        ]);
        for (name, schema) in recorded.as_object().unwrap() {
            breaks.extend(narrowings(name, schema, &current[name]));
        }
        assert_none(format!("tool calls of {release} would be refused"), &breaks);
    }
}

#[test]
fn reads_and_previews_keep_their_results() {
    exchange::replay(PREVIEWS, play_previews);
}

#[test]
fn writes_keep_their_results_and_branches() {
    exchange::replay(WRITES, play_writes);
}
