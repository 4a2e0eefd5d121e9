//! Which comments count as commands, and what a slip, a failure or a repeat does to one.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::assert_says;
use crate::support::fake_github::Fault;

#[test]
fn a_misspelt_command_gets_a_suggestion_and_stops_the_next() {
    assert_snapshot!(answer(&start(), "/pitfall serch x\n/pitfall merge"), @r"
    `serch x`: **Not done.** There is no command `serch`; did you mean `/pitfall search`?

    `merge`: Not done, because of the command before it.
    ");
}

#[test]
fn a_pull_request_s_command_is_refused_on_an_issue() {
    assert_says(
        &start().say(ISSUE, "/pitfall ready"),
        "works on a pull request; comment on",
    );
}

#[test]
fn a_command_hidden_by_an_unclosed_tag_is_not_dropped_in_silence() {
    let reply = start().say(PULL, "/pitfall search the <script> tag\n/pitfall ready");
    assert_says(&reply, "put that tag in backticks");
}

#[test]
fn a_quoted_or_hidden_command_does_nothing() {
    let github = start();
    for body in [
        "> /pitfall retire trap-1\n\nWhy?",
        "~~~\n/pitfall verify trap-1\n~~~",
        "<!--\n/pitfall retire trap-1\n-->",
    ] {
        github.say(PULL, body);
        assert_eq!(github.calls(), [""; 0], "{body}");
    }
}

#[test]
fn an_indented_command_is_carried_out() {
    let github = start();
    github.hub().pull_mut(PULL).draft = true;
    github.say(PULL, "Looks good.\n  /pitfall ready");
    assert!(!github.hub().pull(PULL).draft, "it is still a draft");
}

#[test]
fn a_command_after_other_words_is_explained_and_not_carried_out() {
    let github = start();
    github.hub().pull_mut(PULL).draft = true;
    assert_snapshot!(answer(&github, "LGTM /pitfall ready"), @"`ready`: **Not done.** A command has to start its line; if you meant one, comment `/pitfall ready` on a line of its own.");
    assert!(github.hub().pull(PULL).draft, "it was marked ready");
}

#[test]
fn talk_about_a_command_gets_no_reply() {
    let github = start();
    for body in [
        "Next comes `/pitfall ready`.",
        "Next comes \"/pitfall ready\".",
        "We use /pitfall for this.",
    ] {
        github.say(PULL, body);
        assert_eq!(github.calls(), [""; 0], "{body}");
    }
}

#[test]
fn an_edited_comment_does_nothing() {
    let github = start();
    let mut event = github.comment(PULL, "maintainer", "/pitfall retire trap-1");
    event["action"] = "edited".into();
    github.deliver(&event);
    assert_eq!(github.calls(), [""; 0]);
}

#[test]
fn the_bot_s_own_reply_under_a_person_s_token_does_nothing() {
    let mut github = start();
    github.clone.set("GITHUB_TOKEN", "personal-token");
    github.say(
        PULL,
        "<!-- pitfall:v1 reply to=1 -->\n/pitfall retire trap-1",
    );
    assert_eq!(github.calls(), [""; 0]);
}

#[test]
fn a_redelivered_event_changes_nothing_twice() {
    let github = start();
    let body = "/pitfall add symptoms Another one\n/pitfall retire trap-1";
    let event = github.comment(PULL, "maintainer", body);
    github.fail(
        "POST /issues/1/comments",
        usize::MAX,
        Fault::new(500, "Server Error"),
    );
    github.event("issue_comment", event.clone(), &[]).exits(2);
    github.heal();
    let head = github.hub().head(PULL);
    assert_says(&github.deliver(&event), "proposed already");
    assert_eq!(github.deliver(&event), "");
    assert_eq!(github.hub().head(PULL), head);
    assert_eq!(github.hub().pulls(), 2);
}

#[test]
fn a_rerun_skips_the_commands_that_were_done() {
    let github = start();
    let fault = Fault::new(403, "Resource not accessible by integration");
    github.fail("POST /git/refs", 1, fault);
    let event = github.comment(ISSUE, "maintainer", "/pitfall help\n/pitfall retire trap-1");
    github.event("issue_comment", event.clone(), &[]);
    let reply = github.deliver(&event);
    assert_says(&reply, "Opened #3");
    assert!(!reply.contains("help"), "{reply}");
}

#[test]
fn a_reaction_or_label_that_fails_fails_no_command() {
    let github = start_with("", DANGEROUS);
    github.meddle(|call, _| {
        let is_decoration = call.ends_with("/reactions") || call.ends_with("/labels");
        is_decoration.then(|| Fault::new(403, "Forbidden"))
    });
    assert_says(
        &github.say(PULL, "/pitfall set root_cause Why."),
        "Committed",
    );
}
