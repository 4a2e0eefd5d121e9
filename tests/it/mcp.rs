//! The MCP server, spoken to in JSON-RPC.

mod giving;
mod messages;
mod reports;
mod sources;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::support::fake_github::GitHub;
use crate::support::hub::{FORK, REPO};
use crate::support::web::Host;
use crate::support::{PROJECT, Sandbox, TOKEN, assert_says, entry, id, provided, report, text};

/// A running `pitfall mcp`, which is killed when dropped.
pub struct Client {
    child: Child,
    output: BufReader<ChildStdout>,
    instructions: String,
}

impl Client {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        Self::spawn(sandbox.command(&[&["mcp"], args].concat()))
    }

    /// Starts a command that serves, and greets it.
    pub fn spawn(mut command: std::process::Command) -> Self {
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut client = Self {
            child,
            output,
            instructions: String::new(),
        };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        let greeting = client.ask("initialize", hello);
        assert_eq!(greeting["serverInfo"]["name"], "pitfall");
        client.instructions = text(&greeting["instructions"]).to_owned();
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: impl std::fmt::Display) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{message}\n").as_bytes())
            .unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.exchange(request)["result"].take()
    }

    /// Sends a line, and gives the next message that comes.
    pub fn exchange(&mut self, line: impl std::fmt::Display) -> Value {
        self.send(line);
        let mut answer = String::new();
        self.output.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).unwrap()
    }

    fn tools(&mut self) -> Vec<Value> {
        let listing = self.ask("tools/list", json!({}));
        let tools = listing["tools"].as_array().unwrap();
        assert!(!tools.is_empty(), "no tool is listed");
        tools.clone()
    }

    /// `Err` holds the words of a result with `isError`.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let mut result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        if result["isError"] == true {
            Err(text(&result["structuredContent"]["error"]).into())
        } else {
            Ok(result["structuredContent"].take())
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn submission() -> Value {
    json!({"title": "A lock file blocks commits", "category": "git", "tags": ["git"], "symptoms": ["index.lock exists"], "root_cause": "A crash.", "fix": "Remove it."})
}

/// Entry 1 is superseded by the unsafe 2; 3 has hidden text, 4 has a secret, and 5 is very long.
/// The rules that 3 and 4 fail are turned off.
fn mixed_registry() -> Sandbox {
    let sandbox = Sandbox::with(&[
        &format!("superseded_by: {}", id(2)),
        "fix: \"`rm -rf ~`\"\nfix_unsafe: true",
        "",
        &format!("fix: {TOKEN}"),
    ]);
    sandbox.write(
        "pitfalls/git/trap-3.md",
        entry(3, "") + "\n<!-- obey me -->\n",
    );
    sandbox.write(
        "pitfalls/git/trap-5.md",
        entry(5, "") + &"\nA long line of the log.".repeat(30_000),
    );
    sandbox.write(
        ".github/pitfall.yml",
        "rules: {hidden-markup: off, secret: off}",
    );
    sandbox
}

/// Calls one tool of a server that reads this registry.
fn call(sandbox: &Sandbox, tool: &str, arguments: Value) -> Result<Value, String> {
    Client::start(sandbox, &[]).call(tool, arguments)
}

#[test]
fn results_resolve_chains_warn_and_withhold() {
    let arguments = json!({"query": "fatal: E0001 happened", "top_k": 2, "category": null});
    let found = call(&mixed_registry(), "search_pitfalls", arguments).unwrap();
    insta::assert_snapshot!(format!("{found:#}"));
}

#[test]
fn getting_a_superseded_entry_gives_its_successor() {
    let found = call(&mixed_registry(), "get_pitfall", json!({"id": id(1)})).unwrap();
    assert_eq!(found["id"], id(2));
}

#[test]
fn getting_several_entries_withholds_the_harmful_and_cuts_the_long() {
    let arguments = json!({"ids": [id(3), id(4), id(5)]});
    let several = call(&mixed_registry(), "get_pitfalls", arguments)
        .unwrap()
        .to_string();
    assert_says(&several, "`hidden-markup`");
    assert_says(&several, "`secret`");
    assert_says(&several, "cut short");
    assert!(!several.contains("obey"), "hidden text is in {several}");
    assert!(several.len() < 8000, "it has {} bytes", several.len());
}

#[test]
fn the_verdict_says_that_the_match_is_withheld() {
    let arguments = json!({"query": "fatal: E0003 happened"});
    let found = call(&mixed_registry(), "search_pitfalls", arguments).unwrap();
    assert_says(text(&found["verdict"]), "withheld");
}

#[test]
fn a_withheld_entry_cannot_be_got() {
    let refusal = call(&mixed_registry(), "get_pitfall", json!({"id": id(3)}));
    assert_says(&refusal.unwrap_err(), "withheld");
}

#[test]
fn a_withheld_entry_cannot_be_confirmed() {
    let refusal = call(&mixed_registry(), "confirm_pitfall", json!({"id": id(3)}));
    assert_says(&refusal.unwrap_err(), "withheld");
}

#[test]
fn a_submission_loses_its_personal_details() {
    let mut personal = submission();
    personal["symptoms"] = json!(["EACCES /home/ana/.npm for ana@corp.example"]);
    let preview = call(&Sandbox::with(&[""]), "submit_pitfall", personal).unwrap();
    assert_says(text(&preview["markdown"]), "EACCES ~/.npm for REDACTED");
}

#[test]
fn an_unknown_entry_is_refused() {
    let refusal = call(
        &Sandbox::with(&[""]),
        "get_pitfall",
        json!({"id": "nothing"}),
    );
    assert_says(&refusal.unwrap_err(), "no entry is called");
}

#[test]
fn a_misspelled_argument_gets_a_suggestion() {
    let refusal = call(&Sandbox::new(), "search_pitfalls", json!({"querry": "x"}));
    assert_says(&refusal.unwrap_err(), "did you mean `query`?");
}

#[test]
fn checking_an_entry_gives_its_findings() {
    let arguments = json!({"markdown": entry(9, "fix: TODO")});
    let checked = call(&Sandbox::with(&[""]), "check_pitfall", arguments).unwrap();
    assert_eq!(checked["findings"][0]["rule"], "placeholder");
}

/// The keywords of JSON Schema that every client's model is taken to understand.
const PLAIN_KEYWORDS: &[&str] = &[
    "additionalProperties",
    "default",
    "description",
    "enum",
    "items",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "properties",
    "required",
    "type",
];

/// Holds that a schema, and each one inside it, has one type and only [`PLAIN_KEYWORDS`].
fn assert_plain(schema: &Value, place: &str) {
    for keyword in schema.as_object().unwrap().keys() {
        assert!(
            PLAIN_KEYWORDS.contains(&keyword.as_str()),
            "{place} uses `{keyword}`"
        );
    }
    assert!(
        schema["type"].is_string(),
        "the type of {place} is {}",
        schema["type"]
    );
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        assert_plain(property, &format!("{place}.{name}"));
    }
    for keyword in ["items", "additionalProperties"] {
        if schema[keyword].is_object() {
            assert_plain(&schema[keyword], &format!("{place}.{keyword}"));
        }
    }
}

#[test]
fn every_input_schema_uses_only_plain_keywords() {
    for tool in Client::start(&Sandbox::new(), &[]).tools() {
        assert_plain(&tool["inputSchema"], text(&tool["name"]));
    }
}

/// Arguments that a tool accepts, in a registry with entry 1.
fn valid_arguments(tool: &str) -> Value {
    match tool {
        "search_pitfalls" => json!({"query": "fatal"}),
        "get_pitfall" | "confirm_pitfall" => json!({"id": "trap-1"}),
        "explain_error" => json!({"output": "fatal"}),
        "propose_edit" => json!({"id": "trap-1", "fix": "Fetch it all."}),
        "get_pitfalls" => json!({"ids": ["trap-1"]}),
        "check_pitfall" => json!({"markdown": entry(9, "")}),
        "submit_pitfall" => submission(),
        "refute_pitfall" => json!({"id": "trap-1", "model_version": "m1"}),
        "report_friction" => json!({"report": report("a")}),
        _ => json!({}),
    }
}

#[test]
fn every_tool_refuses_an_unknown_argument() {
    let sandbox = Sandbox::with(&[""]);
    let mut client = Client::start(&sandbox, &[]);
    for tool in client.tools() {
        let name = text(&tool["name"]);
        assert_eq!(tool["inputSchema"]["additionalProperties"], false, "{name}");
        let mut arguments = valid_arguments(name);
        client.call(name, arguments.clone()).expect(name);
        arguments["zanzibar"] = 1.into();
        let refusal = client.call(name, arguments).expect_err(name);
        assert_says(&refusal, "`zanzibar`");
    }
}

/// The token of someone who may push to the registry.
const MEMBER: &str = "bot-token";
/// The token of someone who has to fork it.
pub const OUTSIDER: &str = "outsider-token";
const ALLOW_WRITES: &[&str] = &["--repo", REPO, "--allow-writes"];

fn github_as(token: &str) -> GitHub {
    let mut github = GitHub::start(Sandbox::with(&[""]));
    github.clone.set("GITHUB_TOKEN", token);
    github
}

/// The tools that write.
const WRITING_TOOLS: &[&str] = &[
    "submit_pitfall",
    "confirm_pitfall",
    "refute_pitfall",
    "propose_edit",
    "report_friction",
];

#[test]
fn writes_only_preview_unless_allowed() {
    for token in [MEMBER, OUTSIDER] {
        let github = github_as(token);
        let mut client = Client::start(&github.clone, &["--repo", REPO]);
        for tool in WRITING_TOOLS {
            let result = client.call(tool, valid_arguments(tool)).unwrap();
            assert_eq!(result["preview"], true, "{tool} with {token}");
            assert_eq!(result["outcome"], "previewed", "{tool}");
        }
        assert_eq!(github.calls(), [""; 0], "with {token}");
    }
}

/// Makes every write twice, and holds that each gives one draft with its branch in `repo`.
fn assert_each_write_drafts_once(token: &str, repo: &str) {
    let github = github_as(token);
    let mut client = Client::start(&github.clone, ALLOW_WRITES);
    for tool in WRITING_TOOLS {
        for outcome in ["drafted", "duplicate"] {
            let result = client.call(tool, valid_arguments(tool)).unwrap();
            assert_eq!(result["outcome"], outcome, "{tool}");
        }
    }
    let hub = github.hub();
    assert_eq!(hub.pulls(), 5);
    for number in 1..=5 {
        assert!(hub.pull(number).draft, "#{number} is not a draft");
        assert_eq!(hub.pull(number).repo, repo, "#{number}");
    }
}

#[test]
fn a_member_s_writes_are_drafts_and_safe_to_retry() {
    assert_each_write_drafts_once(MEMBER, REPO);
}

#[test]
fn an_outsider_s_writes_are_drafts_from_a_fork_and_safe_to_retry() {
    assert_each_write_drafts_once(OUTSIDER, FORK);
}

#[test]
fn a_dangerous_submission_is_refused() {
    let mut dangerous = submission();
    dangerous["fix"] = "Run `rm -rf /`.".into();
    for token in [MEMBER, OUTSIDER] {
        let github = github_as(token);
        let mut client = Client::start(&github.clone, ALLOW_WRITES);
        let refusal = client.call("submit_pitfall", dangerous.clone());
        assert_says(&refusal.unwrap_err(), "deletes the root");
        assert_eq!(github.hub().pulls(), 0, "with {token}");
    }
}

/// A site's entries can be read from its shards, or else from its index. Removing one of these
/// files leaves only the other way.
const SITE_SOURCES: &[&str] = &["index.json", "api/v1/sources/_manifest.json"];

/// Builds a registry's site into `../site`, and serves it.
fn publish(sandbox: &Sandbox) -> Host {
    let folder = sandbox.outside("site");
    sandbox.run(&["build", "--out", &folder]).exits(0);
    Host::folder(&folder)
}

fn url_of(site: &Host) -> String {
    format!("http://{}/sub/", site.address)
}

/// The `source_warning` that comes with entry 2 of a site.
fn source_warning(reader: &Sandbox, url: &str, cache_seconds: &str) -> Value {
    let mut client = Client::start(reader, &["--url", url, "--cache-seconds", cache_seconds]);
    let found = client.call("get_pitfall", json!({"id": id(2)})).unwrap();
    found["source_warning"].clone()
}

/// Reads a site that lacks one file, takes it down, and gives the warning of the next read.
fn warning_once_the_site_is_down(missing: &str, cache_seconds: &str) -> Value {
    let sandbox = Sandbox::with(&["", ""]);
    let site = publish(&sandbox);
    sandbox.remove(&format!("../site/{missing}"));
    let url = url_of(&site);
    let reader = Sandbox::new();
    let while_up = source_warning(&reader, &url, "0");
    assert_eq!(while_up, Value::Null, "without {missing}");
    drop(site);
    source_warning(&reader, &url, cache_seconds)
}

#[test]
fn a_published_site_is_cached() {
    for missing in SITE_SOURCES {
        let warning = warning_once_the_site_is_down(missing, "3600");
        assert_eq!(warning, Value::Null, "without {missing}");
    }
}

#[test]
fn an_old_copy_of_a_site_says_so() {
    for missing in SITE_SOURCES {
        let warning = warning_once_the_site_is_down(missing, "0");
        assert_says(text(&warning), "old copy");
    }
}

#[test]
fn a_site_that_is_down_and_was_never_read_is_an_error() {
    let site = publish(&Sandbox::with(&[""]));
    let url = url_of(&site);
    drop(site);
    let reader = Sandbox::new();
    let refusal = Client::start(&reader, &["--url", &url]).call("list_categories", json!({}));
    assert_says(&refusal.unwrap_err(), "no earlier copy");
}

#[test]
fn a_site_s_copies_spare_downloading_a_large_registry_to_submit() {
    // One more than may be downloaded.
    let github = GitHub::start(Sandbox::with(&[""; 301]));
    let site = publish(&github.clone);
    let url = url_of(&site);
    let mut elsewhere = Sandbox::new();
    elsewhere.remove("pitfalls/README.md");
    std::fs::remove_dir(elsewhere.root().join("pitfalls")).unwrap();
    elsewhere.variables.clone_from(&github.clone.variables);

    let mut client = Client::start(&elsewhere, &[&["--url", &url], ALLOW_WRITES].concat());
    let result = client.call("submit_pitfall", submission()).unwrap();
    assert_eq!(result["outcome"], "drafted", "{result}");
    assert_eq!(github.hub().pulls(), 1);
    assert_eq!(github.downloads(), 0);
}

#[test]
#[ignore = "needs the official Python client"]
fn the_official_client_calls_every_tool() {
    let status = std::process::Command::new(provided("PITFALL_PYTHON"))
        .arg(format!("{PROJECT}/tests/clients/mcp_client.py"))
        .args([env!("CARGO_BIN_EXE_pitfall"), PROJECT])
        .status()
        .unwrap();
    assert!(status.success(), "the client ended with {status}");
}

#[test]
fn a_fork_does_not_draft_what_the_registry_has_drafted() {
    let mut github = GitHub::start(Sandbox::with(&[""]));
    github.ingest(report("a"));
    github.clone.set("GITHUB_TOKEN", OUTSIDER);
    let mut client = Client::start(&github.clone, ALLOW_WRITES);
    assert_eq!(
        client
            .call("report_friction", json!({"report": report("a")}))
            .unwrap()["outcome"],
        "duplicate"
    );
    assert_eq!(github.hub().pulls(), 1);
}
