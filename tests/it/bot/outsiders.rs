//! What people without a role may do, in a new registry and in one that has been upgraded.

use super::scene::*;
use crate::support::hub::{FORK, Issue};
use crate::support::{assert_says, entry};

const FILL_IN: &str = "/pitfall set root_cause Version 3 renamed the function.
/pitfall set fix Call `load_parts` instead.
/pitfall ready";

#[test]
fn a_sender_fills_in_their_own_draft_and_a_maintainer_merges_it() {
    let github = start_anew();
    let draft = github.open_issue_as("alice", numbered(1)) + 1;
    assert_says(
        &say_as(&github, "bob", draft, FILL_IN),
        "Only the author and maintainers can do this",
    );
    assert_says(
        &say_as(&github, "Alice", draft, FILL_IN),
        "Ready for review",
    );
    assert_says(
        &say_as(&github, "alice", draft, "/pitfall merge"),
        "Only maintainers can do this",
    );
    assert_says(&github.say(draft, "/pitfall merge"), "Merged");
}

#[test]
fn a_marker_that_the_bot_did_not_write_makes_nobody_an_author() {
    let github = start_anew();
    let number = github.hub().open(Issue {
        body: "<!-- pitfall:v1 report fingerprint=ab12 seen=0a1b sender=bob -->".into(),
        user: "alice".into(),
        ..Issue::default()
    });
    assert_says(
        &say_as(&github, "bob", number, "/pitfall check"),
        "Only the author",
    );
}

#[test]
fn a_contributor_checks_their_own_pull_request_only() {
    let github = start_anew();
    let files = [("pitfalls/git/new.md", Some(&*entry(3, "")))];
    let pull = github.hub().open_pull(FORK, "topic", &files);
    let author = github.hub().issue(pull).user.clone();
    assert_says(&say_as(&github, &author, pull, "/pitfall check"), "Checked");
    assert_says(
        &say_as(&github, "bob", pull, "/pitfall check"),
        "Only the author",
    );
}

#[test]
fn anybody_confirms_an_entry_but_cannot_change_it_that_way() {
    let github = start_anew();
    let issue = github.open_issue("Works for me.");
    assert_says(
        &say_as(&github, "bob", issue, "/pitfall verify trap-1"),
        "Opened #2",
    );
    assert_says(
        &say_as(&github, "bob", 2, "/pitfall set fix Mine."),
        "Only the author",
    );
    assert_says(
        &say_as(&github, "bob", issue, "/pitfall retire trap-1"),
        "Only maintainers",
    );
}

#[test]
fn an_outsider_cannot_bury_the_maintainers_in_proposals() {
    let github = start("intake: {max_drafts_per_sender: 1}\nbot: {commands: {refute: anyone}}");
    let issue = github.open_issue("Hello.");
    let refute = |user, version| {
        say_as(
            &github,
            user,
            issue,
            &format!("/pitfall refute trap-1 git {version}"),
        )
    };
    assert_says(&refute("bob", "2.1"), "Opened #2");
    assert_says(&refute("bob", "2.2"), "You have 1 pull request waiting");
    assert_says(&refute("carol", "2.2"), "Opened #3");
    github.say(2, "/pitfall reject Too old.");
    assert_says(&refute("bob", "2.3"), "Opened #4");
}

#[test]
fn a_denied_sender_gives_no_command() {
    let github = start("intake: {denied_senders: [spammer]}\nbot: {commands: {verify: anyone}}");
    let issue = github.open_issue("Hello.");
    let reply = say_as(&github, "Spammer", issue, "/pitfall verify trap-1");
    assert_says(&reply, "does not take commands from this account");
}

#[test]
fn an_upgraded_registry_lets_outsiders_do_no_more_than_before() {
    let github = start("version: 1");
    let issue = github.open_issue_as("alice", numbered(1));
    for (number, command) in [
        (issue, "draft"),
        (issue, "verify trap-1"),
        (issue, "refute trap-1 git 2.47"),
        (issue + 1, "check"),
        (issue + 1, "set fix Mine."),
        (issue + 1, "ready"),
    ] {
        let reply = say_as(&github, "alice", number, &format!("/pitfall {command}"));
        assert_says(&reply, "Only maintainers can do this");
    }
}
