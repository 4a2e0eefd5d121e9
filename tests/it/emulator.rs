//! Against `emulate`, a GitHub that somebody else wrote.

use serde_json::{Value, json};

use crate::support::web::request;
use crate::support::{Sandbox, finish, outcomes, provided, report, text};

const REPO: &str = "maintainer/registry";

#[test]
#[ignore = "needs the emulator on loopback, and the shared files"]
fn reports_become_drafts_and_commands_edit_them() {
    let address = provided("PITFALL_EMULATOR")
        .to_str()
        .unwrap()
        .parse()
        .unwrap();
    let api = |method: &str, route: &str, body: Value| {
        let headers = [
            "Authorization: Bearer maintainer-token",
            "Content-Type: application/json",
        ];
        request(
            address,
            &format!("{method} /repos/{REPO}{route}"),
            &headers,
            &if body.is_null() {
                String::new()
            } else {
                body.to_string()
            },
        )
        .unwrap()
        .body
    };
    let mut sandbox = Sandbox::new();
    sandbox.set("GITHUB_API_URL", &format!("http://{address}"));
    sandbox.set("GITHUB_TOKEN", "maintainer-token");
    let samples = provided("PITFALL_SHARED").join("samples/breadcrumb");
    let ingest = || {
        sandbox
            .run(&[
                "ingest",
                samples.to_str().unwrap(),
                "--repo",
                REPO,
                "--format",
                "json",
            ])
            .exits(0)
            .json()["results"]
            .as_array()
            .unwrap()
            .clone()
    };
    assert_eq!(outcomes(&ingest()), ["drafted", "drafted"]);
    assert_eq!(outcomes(&ingest()), ["duplicate", "duplicate"]);
    let pulls = api("GET", "/pulls", Value::Null);
    assert!(
        pulls.as_array().unwrap().len() == 2
            && pulls
                .as_array()
                .unwrap()
                .iter()
                .all(|pull| pull["draft"] == true && pull["labels"][0]["name"] == "pitfall-draft")
    );

    let bot = |name: &str, mut payload: Value| {
        payload["repository"] = json!({"full_name": REPO});
        sandbox.write("../event.json", payload.to_string());
        let mut command = sandbox.command(&["bot"]);
        command
            .env("GITHUB_EVENT_NAME", name)
            .env("GITHUB_EVENT_PATH", sandbox.outside("event.json"));
        finish(command, b"").exits(0)
    };
    let say = |number: u64, body: &str| {
        let comment = api(
            "POST",
            &format!("/issues/{number}/comments"),
            json!({"body": body}),
        );
        bot(
            "issue_comment",
            json!({"action": "created", "comment": comment, "issue": {"number": number, "pull_request": {}}}),
        )
    };
    let issue = api(
        "POST",
        "/issues",
        json!({"title": "Report", "body": report("a").to_string()}),
    );
    bot("issues", json!({"action": "opened", "issue": issue})).says("now a draft entry");
    say(
        4,
        "/pitfall set root_cause It was renamed.\n/pitfall set fix Call `connect`.",
    )
    .says("Committed");
    let branch = text(&api("GET", "/pulls/4", Value::Null)["head"]["ref"]).to_owned();
    let tip = api("GET", &format!("/git/ref/heads/{branch}"), Value::Null);
    assert!(
        text(
            &api(
                "GET",
                &format!("/git/commits/{}", text(&tip["object"]["sha"])),
                Value::Null
            )["message"]
        )
        .starts_with("Change root_cause, fix")
    );

    // The emulator has no GraphQL, so it cannot follow `/pitfall ready`.
    say(1, "/pitfall reject Fixed since.").says("Closed");
    api("PATCH", "/pulls/2", json!({"draft": false}));
    api("PUT", "/pulls/2/merge", json!({}));
    assert_eq!(outcomes(&ingest()), ["rejected", "known"]);
}
