//! Who may give a command.

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::{assert_says, entry};

fn say_as(github: &GitHub, user: &str, body: &str) -> String {
    github.deliver(&github.comment(PULL, user, body))
}

/// The event calls `member` a member of the organisation, which gives no role in the repository.
#[test]
fn permission_is_asked_of_github_not_read_from_the_event() {
    let github = start();
    for user in ["stranger", "member", "triager"] {
        let reply = say_as(&github, user, "/pitfall set fix Mine.");
        assert_says(&reply, "Only maintainers can do this");
    }
    assert_eq!(text_at_head(&github, PULL, NEW), entry(3, ""));
    let reply = say_as(
        &github,
        "maintainer",
        "/pitfall set fix Mine.\r\nseen today",
    );
    assert_says(&reply, "Committed");
}

#[test]
fn the_configuration_can_lower_a_command_s_role() {
    let github = start_with("bot: {commands: {check: triage}}", "");
    assert_says(
        &say_as(&github, "stranger", "/pitfall check"),
        "Only triagers and maintainers can do this",
    );
    assert_says(&say_as(&github, "triager", "/pitfall check"), "no problems");
}

#[test]
fn anyone_may_ask_for_help() {
    assert_says(
        &say_as(&start(), "stranger", "/pitfall help"),
        "| Command |",
    );
}
