//! The check that runs in a pull request's own workflow, which reaches no GitHub.

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, finish};

/// A checkout whose last commit adds an entry with a gap, to a registry that has an older error.
struct Checkout {
    sandbox: Sandbox,
    base: String,
    head: String,
}

impl Checkout {
    fn new() -> Self {
        let mut sandbox = Sandbox::with(&["fix: \"\""]);
        let base = sandbox.commit();
        sandbox.put(2, "fix: TODO");
        let head = sandbox.commit();
        sandbox.set("GITHUB_STEP_SUMMARY", &sandbox.outside("summary.md"));
        sandbox.set("GITHUB_TOKEN", "read-only-token");
        Self {
            sandbox,
            base,
            head,
        }
    }

    fn run(&self, event: &str, payload: Value) -> Ran {
        self.sandbox.write("../event.json", payload.to_string());
        let mut command = self.sandbox.command(&["bot"]);
        command
            .env("GITHUB_EVENT_NAME", event)
            .env("GITHUB_EVENT_PATH", self.sandbox.outside("event.json"));
        finish(command, b"")
    }

    fn pull_event(&self, action: &str, draft: bool) -> Value {
        let pull = json!({"draft": draft, "base": {"sha": self.base}, "head": {"sha": self.head}});
        json!({"action": action, "pull_request": pull})
    }

    fn merge_group_event(&self) -> Value {
        json!({"merge_group": {"base_sha": self.base, "head_sha": self.head}})
    }
}

#[test]
fn a_gap_in_a_draft_is_a_warning() {
    let checkout = Checkout::new();
    checkout
        .run("pull_request", checkout.pull_event("opened", true))
        .exits(0)
        .says("::warning file=pitfalls/git/trap-2.md,line=9");
}

#[test]
fn a_gap_fails_once_the_pull_request_is_ready() {
    let checkout = Checkout::new();
    checkout
        .run(
            "pull_request",
            checkout.pull_event("ready_for_review", false),
        )
        .exits(1)
        .says("::error file=pitfalls/git/trap-2.md,line=9");
}

#[test]
fn a_gap_fails_in_the_merge_queue() {
    let checkout = Checkout::new();
    checkout
        .run("merge_group", checkout.merge_group_event())
        .exits(1);
}

#[test]
fn each_check_adds_to_the_step_s_summary() {
    let checkout = Checkout::new();
    checkout.run("pull_request", checkout.pull_event("opened", true));
    checkout.run(
        "pull_request",
        checkout.pull_event("ready_for_review", false),
    );
    checkout.run("merge_group", checkout.merge_group_event());
    let summary = checkout.sandbox.read("../summary.md");
    assert_eq!(summary.matches("### pitfall").count(), 3, "{summary}");
}

#[test]
fn pull_request_target_is_refused() {
    let checkout = Checkout::new();
    checkout
        .run("pull_request_target", checkout.pull_event("opened", true))
        .exits(2);
}

#[test]
fn an_event_that_lacks_a_member_names_it() {
    Checkout::new()
        .run("issue_comment", json!({"action": "created"}))
        .exits(2)
        .says("no usable `comment`");
}
