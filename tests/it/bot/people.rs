//! The ways in for people: the form for errors, and `/pitfall draft`.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::Issue;
use crate::support::{TOKEN, assert_says};

const TRACEBACK: &str = "Traceback (most recent call last):
  File \"/home/alice/shop/app.py\", line 3, in <module>
    from werkzeug.urls import url_quote
ImportError: cannot import name 'url_quote' from 'werkzeug.urls' (/home/alice/shop/.venv/lib/python3.12/site-packages/werkzeug/urls.py)";
const FIX: &str = "Upgrade Flask, or pin the old version:\n\n```\npip install 'werkzeug<3'\n```";

fn open_plain(github: &GitHub, user: &str, title: &str, body: &str) -> usize {
    let number = github.hub().open(Issue {
        title: title.into(),
        body: body.into(),
        user: user.into(),
        ..Issue::default()
    });
    github.issue_event(number, "opened").exits(0);
    number
}

#[test]
fn a_filled_form_becomes_a_draft_that_keeps_all_that_was_said() {
    let github = start_anew();
    let body = form([TRACEBACK, "Flask 2.2.2", "Werkzeug 3 removed it.", FIX]);
    let issue = open_plain(&github, "alice", "Help!", &body.replace('\n', "\r\n"));
    assert_says(&answer(&github, issue), "now a draft entry");
    assert!(github.hub().issue(issue).closed);
    let (path, entry) = drafted(&github, issue + 1);
    let pull = github.hub().issue(issue + 1).clone();
    let (_marker, description) = pull.body.split_once('\n').unwrap();
    assert_snapshot!(format!(
        "{}\n\n{description}\n======== {path}\n{entry}",
        pull.title
    ));
}

#[test]
fn a_known_error_in_the_form_is_answered_at_once() {
    let github = start_anew();
    let output =
        format!("$ git pull\nFrom example.com:shop\n * branch main -> FETCH_HEAD\n{KNOWN}");
    let issue = github.open_issue(&form([&output, "", "", ""]));
    assert_snapshot!(answer(&github, issue));
    assert_eq!(github.hub().pulls(), 0);
}

#[test]
fn a_person_and_an_agent_with_one_error_share_a_draft() {
    let github = start_anew();
    let error = "TypeError: load_part1 is not a function in store_part1";
    let draft = github.open_issue_as("alice", numbered(1)) + 1;
    let issue = github.open_issue_as("bob", form([error, "", "", "Call `load_parts`."]));
    assert_says(&answer(&github, issue), "has a draft entry already");
    assert_says(
        &github.hub().said(draft, "evidence")[0],
        "Call `load_parts`.",
    );
}

#[test]
fn a_long_log_leaves_its_error_and_no_secret_in_the_draft() {
    let github = start_anew();
    let progress = "Collecting one more package\n".repeat(900);
    let log = format!("{progress}Signing in with {TOKEN}\n{TRACEBACK}\n{progress}");
    let issue = github.open_issue(&form([&log, "", "", ""]));
    assert_says(&answer(&github, issue), "revoke it");
    let (_, entry) = drafted(&github, issue + 1);
    assert_says(&entry, "from werkzeug.urls import url_quote");
    assert!(entry.lines().count() < 80, "{entry}");
    let published = entry + &github.hub().issue(issue + 1).body;
    assert!(
        !published.contains(TOKEN) && !published.contains("alice"),
        "{published}"
    );
}

#[test]
fn a_report_in_the_wrong_form_is_read_for_what_it_is() {
    let github = start_anew();
    let words = github.open_issue(&format!("### Report JSON\n\n```json\nI get {KNOWN}\n```"));
    assert_says(&answer(&github, words), "This is known");
    let json = github.open_issue(&form([&numbered(1).to_string(), "", "", ""]));
    assert_says(
        &github.hub().issue(json + 1).body,
        "a Breadcrumb 0.1 report",
    );
}

#[test]
fn a_registry_can_switch_the_form_off() {
    let github = start("intake: {formats: [breadcrumb]}");
    let issue = github.open_issue(&form([TRACEBACK, "", "", ""]));
    assert_says(
        &answer(&github, issue),
        "does not take reports in people's own words",
    );
    assert_eq!(github.hub().pulls(), 0);
}

#[test]
fn any_issue_becomes_a_draft_on_request_and_only_once() {
    let github = start_anew();
    let body = format!(
        "Since today the shop does not start. I ran `pip install -U flask`.\n\n```\n{TRACEBACK}\n```\n\nAny idea?"
    );
    let issue = open_plain(&github, "alice", "The shop does not start", &body);
    assert_eq!(github.hub().comments_on(issue).count(), 0);
    assert_says(&github.say(issue, "/pitfall draft"), "now a draft entry");
    let (_, entry) = drafted(&github, issue + 1);
    assert_says(
        &entry,
        "title: \"ImportError: cannot import name 'url_quote'",
    );
    assert_says(&github.hub().issue(issue + 1).body, "Since today the shop");
    assert_eq!(senders(&github), ["alice"]);
    assert_says(
        &github.say(issue, "/pitfall draft"),
        "has its draft already",
    );
    assert_eq!(github.hub().pulls(), 1);
}

#[test]
fn an_issue_without_an_error_gives_the_draft_its_title() {
    let github = start_anew();
    let title = "rsync copies the folder itself without a trailing slash";
    let issue = open_plain(&github, "alice", title, "");
    assert_says(&github.say(issue, "/pitfall draft"), "now a draft entry");
    assert_says(&drafted(&github, issue + 1).1, title);
}

#[test]
fn a_known_error_is_told_before_it_can_be_overruled() {
    let github = start_anew();
    let issue = open_plain(
        &github,
        "alice",
        "Cannot pull",
        &format!("It says:\n\n    {KNOWN}"),
    );
    assert_says(
        &say_as(&github, "alice", issue, "/pitfall draft"),
        "This is known",
    );
    assert_eq!(github.hub().pulls(), 0);
    assert_says(
        &say_as(&github, "alice", issue, "/pitfall draft"),
        "now a draft entry",
    );
    assert_says(
        &github.hub().issue(issue + 1).body,
        "the sender says that it is not",
    );
}

#[test]
fn a_sender_leaves_a_draft_that_is_not_their_problem() {
    let github = start_anew();
    let error = "TypeError: load_part1 is not a function in store_part1";
    github.open_issue_as("alice", numbered(1));
    let issue = github.open_issue_as("bob", form([error, "", "", ""]));
    assert_says(&answer(&github, issue), "comment `/pitfall draft`");
    assert_says(
        &say_as(&github, "bob", issue, "/pitfall draft"),
        "now a draft entry",
    );
    assert_says(&github.hub().issue(issue + 1).body, "- The draft #2,");
    assert_says(
        &say_as(&github, "bob", issue, "/pitfall draft"),
        "has its draft already",
    );
    assert_eq!(senders(&github), ["alice", "bob"]);
}

#[test]
fn a_sender_cannot_undo_the_rejection_of_their_own_draft() {
    let github = start_anew();
    let issue = github.open_issue_as("alice", numbered(1));
    github.say(issue + 1, "/pitfall reject It is a typo.");
    assert_says(
        &say_as(&github, "alice", issue, "/pitfall draft"),
        "It is a typo.",
    );
    assert_eq!(github.hub().pulls(), 1);
}

#[test]
fn a_sender_overrules_a_guess_and_only_a_maintainer_the_policy() {
    let github = start_anew();
    let outage = github.open_issue_as("alice", form(["502 Bad Gateway", "", "", ""]));
    let mut own_fault = numbered(1);
    own_fault["attribution"] = "local_environment_failure".into();
    let unwanted = github.open_issue_as("alice", own_fault);
    assert_snapshot!(
        [
            answer(&github, outage),
            say_as(&github, "alice", outage, "/pitfall draft"),
            answer(&github, unwanted),
            say_as(&github, "alice", unwanted, "/pitfall draft"),
            say_as(&github, "bob", unwanted, "/pitfall draft"),
            github.say(unwanted, "/pitfall draft"),
        ]
        .map(|text| text.trim().to_owned())
        .join("\n--------\n")
    );
}

#[test]
fn asking_for_drafts_keeps_to_the_sender_s_share() {
    let github = start("intake: {max_drafts_per_sender: 1}\nbot: {commands: {draft: author}}");
    github.open_issue_as("alice", numbered(1));
    let issue = github.open_issue_as("alice", report_of("merge", KNOWN));
    let reply = say_as(&github, "alice", issue, "/pitfall draft");
    assert_says(
        &reply,
        "One sender can open 1 draft a day here; comment again tomorrow",
    );
    github.hub().pass_a_day();
    assert_says(
        &say_as(&github, "alice", issue, "/pitfall draft"),
        "now a draft entry",
    );
}

#[test]
fn of_several_answers_the_wrong_one_has_to_be_named() {
    let github = start_anew();
    let body = format!("{}\n{}", report_of("merge", KNOWN), numbered(1));
    let issue = github.open_issue_as("alice", body);
    assert_says(&answer(&github, issue), "`/pitfall draft not 00000001`");
    assert_says(
        &say_as(&github, "alice", issue, "/pitfall draft"),
        "say which answer is wrong",
    );
    let reply = say_as(&github, "alice", issue, "/pitfall draft not 00000001");
    assert_says(&reply, "now a draft entry");
    assert_eq!(github.hub().pulls(), 2);
}

#[test]
fn split_on_an_issue_gives_a_draft_after_the_other_has_been_merged() {
    let github = start_anew();
    let error = "TypeError: load_part1 is not a function in store_part1";
    let draft = github.open_issue_as("alice", numbered(1)) + 1;
    let issue = github.open_issue_as("bob", form([error, "", "", ""]));
    let finish = "/pitfall set root_cause It moved.\n/pitfall set fix Upgrade.\n/pitfall ready\n/pitfall merge";
    assert_says(&github.say(draft, finish), "Merged");
    assert_says(&github.say(issue, "/pitfall split"), "now a draft entry");
}
