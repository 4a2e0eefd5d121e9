//! Against `emulate`, a GitHub that somebody else wrote.
//!
//! The emulator has one repository, and each step builds on the pull requests of those before it.
//! So the steps are functions of one test.

use std::net::SocketAddr;

use serde_json::{Value, json};

use crate::support::web::request;
use crate::support::{Ran, Sandbox, finish, outcomes, provided, report, text};

const REPO: &str = "maintainer/registry";

/// The running emulator, and a folder whose environment points the binary at it.
struct Emulator {
    address: SocketAddr,
    sandbox: Sandbox,
}

impl Emulator {
    fn connect() -> Self {
        let address = provided("PITFALL_EMULATOR");
        let address = address.to_str().unwrap().parse().unwrap();
        let mut sandbox = Sandbox::new();
        sandbox.set("GITHUB_API_URL", &format!("http://{address}"));
        sandbox.set("GITHUB_TOKEN", "maintainer-token");
        Self { address, sandbox }
    }

    /// Calls a route of the repository as its maintainer.
    fn send(&self, method: &str, route: &str, body: impl ToString) -> Value {
        let headers = [
            "Authorization: Bearer maintainer-token",
            "Content-Type: application/json",
        ];
        let line = format!("{method} /repos/{REPO}{route}");
        let answer = request(self.address, &line, &headers, &body.to_string());
        answer.unwrap().body
    }

    fn get(&self, route: &str) -> Value {
        self.send("GET", route, "")
    }

    /// The results of `ingest` for the two Breadcrumb samples.
    fn ingest_samples(&self) -> Vec<Value> {
        let samples = provided("PITFALL_SHARED").join("samples/breadcrumb");
        let samples = samples.to_str().unwrap();
        let args = ["ingest", samples, "--repo", REPO, "--format", "json"];
        let output = self.sandbox.run(&args).exits(0).json();
        output["results"].as_array().unwrap().clone()
    }

    /// Runs the bot on an event.
    fn event(&self, name: &str, mut payload: Value) -> Ran {
        payload["repository"] = json!({"full_name": REPO});
        self.sandbox.write("../event.json", payload.to_string());
        let mut command = self.sandbox.command(&["bot"]);
        command
            .env("GITHUB_EVENT_NAME", name)
            .env("GITHUB_EVENT_PATH", self.sandbox.outside("event.json"));
        finish(command, b"").exits(0)
    }

    /// Comments on a pull request, and runs the bot on that.
    fn say(&self, number: u64, body: &str) -> Ran {
        let route = format!("/issues/{number}/comments");
        let comment = self.send("POST", &route, json!({"body": body}));
        let issue = json!({"number": number, "pull_request": {}});
        let payload = json!({"action": "created", "comment": comment, "issue": issue});
        self.event("issue_comment", payload)
    }
}

#[test]
#[ignore = "needs the emulator on loopback, and the shared files"]
fn reports_become_drafts_and_commands_edit_them() {
    let emulator = Emulator::connect();
    samples_are_drafted_once(&emulator);
    an_issue_becomes_a_draft(&emulator);
    a_command_commits_to_the_draft(&emulator);
    closed_and_merged_drafts_answer_their_reports(&emulator);
}

/// Opens #1 and #2.
fn samples_are_drafted_once(emulator: &Emulator) {
    assert_eq!(outcomes(&emulator.ingest_samples()), ["drafted", "drafted"]);
    assert_eq!(
        outcomes(&emulator.ingest_samples()),
        ["duplicate", "duplicate"]
    );
    let pulls = emulator.get("/pulls");
    let pulls = pulls.as_array().unwrap();
    assert_eq!(pulls.len(), 2);
    for pull in pulls {
        assert_eq!(pull["draft"], true, "#{}", pull["number"]);
        assert_eq!(pull["labels"][0]["name"], "pitfall-draft");
    }
}

/// Opens the issue #3, and its draft #4.
fn an_issue_becomes_a_draft(emulator: &Emulator) {
    let fields = json!({"title": "Report", "body": report("a").to_string()});
    let issue = emulator.send("POST", "/issues", fields);
    emulator
        .event("issues", json!({"action": "opened", "issue": issue}))
        .says("now a draft entry");
}

fn a_command_commits_to_the_draft(emulator: &Emulator) {
    let commands = "/pitfall set root_cause It was renamed.\n/pitfall set fix Call `connect`.";
    emulator.say(4, commands).says("Committed");
    let pull = emulator.get("/pulls/4");
    let tip = emulator.get(&format!("/git/ref/heads/{}", text(&pull["head"]["ref"])));
    let commit = emulator.get(&format!("/git/commits/{}", text(&tip["object"]["sha"])));
    let message = text(&commit["message"]);
    assert!(message.starts_with("Change root_cause, fix"), "{message}");
}

fn closed_and_merged_drafts_answer_their_reports(emulator: &Emulator) {
    emulator
        .say(1, "/pitfall reject Fixed since.")
        .says("Closed");
    // The emulator has no GraphQL, so it cannot follow `/pitfall ready`.
    emulator.send("PATCH", "/pulls/2", json!({"draft": false}));
    emulator.send("PUT", "/pulls/2/merge", json!({}));
    assert_eq!(outcomes(&emulator.ingest_samples()), ["rejected", "known"]);
}
