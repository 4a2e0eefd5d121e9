//! The MCP server, spoken to in JSON-RPC.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::support::fake_github::GitHub;
use crate::support::hub::{FORK, REPO};
use crate::support::web::Host;
use crate::support::{PROJECT, Sandbox, TOKEN, entry, id, provided, report, text};

struct Client(Child, BufReader<ChildStdout>);

impl Client {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut child = sandbox.command(&[&["mcp"], args].concat()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut client = Self(child, output);
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(
            client.ask("initialize", hello)["serverInfo"]["name"],
            "pitfall"
        );
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        self.0
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{message}\n").as_bytes())
            .unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    /// `Err` holds the words of a result with `isError`.
    fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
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
        let _ = (self.0.kill(), self.0.wait());
    }
}

fn submission() -> Value {
    json!({"title": "A lock file blocks commits", "category": "git", "tags": ["git"], "symptoms": ["index.lock exists"], "root_cause": "A crash.", "fix": "Remove it."})
}

#[test]
fn results_resolve_chains_warn_and_withhold() {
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
    let mut client = Client::start(&sandbox, &[]);
    insta::assert_snapshot!(format!(
        "{:#}",
        client
            .call(
                "search_pitfalls",
                json!({"query": "fatal: E0001 happened", "top_k": 2, "category": null})
            )
            .unwrap()
    ));
    assert_eq!(
        client.call("get_pitfall", json!({"id": id(1)})).unwrap()["id"],
        id(2)
    );
    let several = client
        .call("get_pitfalls", json!({"ids": [id(3), id(4), id(5)]}))
        .unwrap()
        .to_string();
    assert!(
        several.contains("`hidden-markup`")
            && several.contains("`secret`")
            && several.contains("cut short")
            && !several.contains("obey")
            && several.len() < 8000
    );
    let found = client
        .call("search_pitfalls", json!({"query": "fatal: E0003 happened"}))
        .unwrap();
    assert!(text(&found["verdict"]).contains("withheld"), "{found}");
    let mut personal = submission();
    personal["symptoms"] = json!(["EACCES /home/ana/.npm for ana@corp.example"]);
    assert!(
        text(&client.call("submit_pitfall", personal).unwrap()["markdown"])
            .contains("EACCES ~/.npm for REDACTED")
    );
    for (tool, arguments, words) in [
        ("get_pitfall", json!({"id": id(3)}), "withheld"),
        ("confirm_pitfall", json!({"id": id(3)}), "withheld"),
        (
            "get_pitfall",
            json!({"id": "nothing"}),
            "no entry is called",
        ),
        (
            "search_pitfalls",
            json!({"querry": "x"}),
            "did you mean `query`?",
        ),
        ("nothing", json!({}), "there is no tool"),
    ] {
        assert!(
            client.call(tool, arguments).unwrap_err().contains(words),
            "{tool}"
        );
    }
    assert_eq!(
        client
            .call("check_pitfall", json!({"markdown": entry(9, "fix: TODO")}))
            .unwrap()["findings"][0]["rule"],
        "placeholder"
    );
}

#[test]
fn writes_only_preview_unless_allowed_and_are_safe_to_retry() {
    for (token, repo) in [("bot-token", REPO), ("outsider-token", FORK)] {
        let mut github = GitHub::start(Sandbox::with(&[""]));
        github.clone.set("GITHUB_TOKEN", token);
        let writes = [
            ("submit_pitfall", submission()),
            ("confirm_pitfall", json!({"id": "trap-1"})),
            (
                "refute_pitfall",
                json!({"id": "trap-1", "model_version": "m1"}),
            ),
            ("report_friction", json!({"report": report("a")})),
        ];
        let mut client = Client::start(&github.clone, &["--repo", REPO]);
        assert!(writes.iter().all(
            |(tool, arguments)| client.call(tool, arguments.clone()).unwrap()["preview"] == true
        ));
        assert_eq!(github.calls(), [""; 0]);
        let mut client = Client::start(&github.clone, &["--repo", REPO, "--allow-writes"]);
        for (tool, arguments) in &writes {
            assert_eq!(
                [0, 1].map(|_| client.call(tool, arguments.clone()).unwrap()["outcome"].clone()),
                ["drafted", "duplicate"]
            );
        }
        let mut dangerous = submission();
        (dangerous["title"], dangerous["fix"]) =
            ("Another title here".into(), "Run `rm -rf /`.".into());
        assert!(
            client
                .call("submit_pitfall", dangerous)
                .unwrap_err()
                .contains("deletes the root")
        );
        let hub = github.hub();
        assert!(
            hub.pulls() == 4
                && (1..=4).all(|number| hub.pull(number).draft && hub.pull(number).repo == repo)
        );
    }
}

#[test]
fn a_published_site_is_cached_and_an_old_copy_says_so() {
    for has_shards in [true, false] {
        let sandbox = Sandbox::with(&["", ""]);
        sandbox
            .run(&["build", "--out", &sandbox.outside("site")])
            .exits(0);
        sandbox.remove(if has_shards {
            "../site/index.json"
        } else {
            "../site/api/v1/sources/_manifest.json"
        });
        let host = Host::folder(&sandbox.outside("site"));
        let (reader, url) = (Sandbox::new(), format!("http://{}/sub/", host.address));
        let read = |seconds| {
            Client::start(&reader, &["--url", &url, "--cache-seconds", seconds])
                .call("get_pitfall", json!({"id": id(2)}))
                .unwrap()
        };
        assert!(read("0")["source_warning"].is_null());
        drop(host);
        assert!(read("3600")["source_warning"].is_null());
        assert!(text(&read("0")["source_warning"]).contains("old copy"));
        assert!(
            Client::start(&Sandbox::new(), &["--url", &url])
                .call("list_categories", json!({}))
                .unwrap_err()
                .contains("no earlier copy")
        );
    }
}

#[test]
#[ignore = "needs the official Python client"]
fn the_official_client_calls_every_tool() {
    let mut client = std::process::Command::new(provided("PITFALL_PYTHON"));
    assert!(
        client
            .args([
                &format!("{PROJECT}/tests/clients/mcp_client.py"),
                env!("CARGO_BIN_EXE_pitfall"),
                PROJECT
            ])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_fork_does_not_draft_what_the_registry_has_drafted() {
    let mut github = GitHub::start(Sandbox::with(&[""]));
    github.ingest(report("a"));
    github.clone.set("GITHUB_TOKEN", "outsider-token");
    let mut client = Client::start(&github.clone, &["--repo", REPO, "--allow-writes"]);
    assert_eq!(
        client
            .call("report_friction", json!({"report": report("a")}))
            .unwrap()["outcome"],
        "duplicate"
    );
    assert_eq!(github.hub().pulls(), 1);
}
