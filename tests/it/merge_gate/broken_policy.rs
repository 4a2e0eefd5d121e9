//! The default branch's configuration or schema is broken. That can be fixed, and lets nothing in.

use serde_json::json;

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::Edit;
use crate::support::{assert_says, entry, without_commits};

const SCHEMA: &str = "schemas/pitfall.schema.json";
const CODE: (&str, Edit) = ("src/main.rs", Edit::File("fn main() {}"));
const REPAIR: (&str, Edit) = (CONFIG, Edit::File("bot: {merge_method: squash}"));

fn start_broken() -> GitHub {
    start_with("bot: {merge_method: sqash}", &["", ""])
}

#[test]
fn the_repair_passes_and_is_merged_by_hand() {
    let github = start_broken();
    let pull = open_from_fork(&github, &[REPAIR]);
    insta::assert_snapshot!(without_commits(&github.review(pull)), @"
    <!-- pitfall:v1 review head=COMMIT -->
    ### Passes

    - Other files, not checked: `.github/pitfall.yml`

    The configuration or schema on `main` is broken, so the bot takes no commands: ``.github/pitfall.yml:1:21: `bot.merge_method` cannot be `sqash` (did you mean `squash`?)``

    **Next:** a maintainer reviews it, and merges it from this page.

    <sub>Checked `COMMIT`. `/pitfall help` lists the commands.</sub>
    ");
    assert_status(&github, pull, "success");
}

#[test]
fn the_repair_of_a_schema_passes() {
    let github = start();
    push_to_main(&github, SCHEMA, "{");
    let pull = open_from_fork(&github, &[(SCHEMA, Edit::File("{}"))]);
    github.review(pull);
    assert_status(&github, pull, "success");
}

#[test]
fn a_repair_that_is_broken_too_fails() {
    let github = start_broken();
    let pull = open_from_fork(
        &github,
        &[(CONFIG, Edit::File("bot: {merge_method: skwash}"))],
    );
    github.review(pull);
    assert_status(&github, pull, "failure");
}

#[test]
fn a_change_to_code_passes_the_check_and_the_review() {
    let github = start_broken();
    let pull = open_from_fork(&github, &[CODE]);
    github.finish_check(pull).exits(0).says("Warning: ");
    assert_status(&github, pull, "success");

    let event = json!({"action": "opened", "pull_request": github.hub().pull_json(pull)});
    github.clone.write("../event.json", event.to_string());
    let head = github.hub().head(pull);
    github.reset_to(head);
    let mut sandbox = github.clone;
    let path = sandbox.outside("event.json");
    sandbox.set("GITHUB_EVENT_NAME", "pull_request");
    sandbox.set("GITHUB_EVENT_PATH", &path);
    sandbox
        .run(&["bot"])
        .exits(0)
        .says("leaves the registry alone");
    sandbox.put(3, "");
    sandbox.run(&["bot"]).exits(2);
}

#[test]
fn no_change_to_an_entry_passes_even_beside_the_repair() {
    let text = entry(3, "");
    let added = (NEW, Edit::File(&text));
    let deleted = (FIRST, Edit::Delete);
    for edits in [&[added][..], &[added, REPAIR], &[deleted, REPAIR]] {
        let github = start_broken();
        let pull = open_from_fork(&github, edits);
        assert_says(&github.review(pull), "Not checked yet");
        assert_status(&github, pull, "pending");
    }
}

#[test]
fn a_waiting_entry_is_checked_on_request_after_the_repair() {
    let github = start_broken();
    let pull = open_from_fork(&github, &[(NEW, Edit::File(&entry(3, "")))]);
    insta::assert_snapshot!(without_commits(&github.review(pull)), @"
    <!-- pitfall:v1 review head=COMMIT -->
    ### Not checked yet

    - Adds [`Trap A0003 B0003 D0003 F0003`](https://github.example/acme/registry/blob/COMMIT/pitfalls/git/new.md)
      - Compare with [`Trap A0001 B0001 D0001 F0001`](https://github.example/acme/registry/blob/COMMIT/pitfalls/git/trap-1.md) (`00000001`)

    The configuration or schema on `main` is broken, so the bot takes no commands: ``.github/pitfall.yml:1:21: `bot.merge_method` cannot be `sqash` (did you mean `squash`?)``

    **Next:** fix that file in a pull request that changes no entry. Once it is merged, comment `/pitfall check` here.

    <sub>Checked `COMMIT`. `/pitfall help` lists the commands.</sub>
    ");
    push_to_main(&github, CONFIG, "");
    github.say(pull, "/pitfall check");
    assert_status(&github, pull, "success");
}

#[test]
fn no_command_is_carried_out_under_the_built_in_roles() {
    let github = start_broken();
    let pull = open_from_fork(&github, &[REPAIR]);
    github.review(pull);
    let event = github.comment(pull, "maintainer", "/pitfall merge");
    github.event("issue_comment", event, &[]).exits(2);
    assert_eq!(github.hub().pull(pull).merge, None);
}
