//! The links from an entry's page to GitHub, and what the bot makes of the issues that they open.

use regex::Regex;
use url::Url;

use super::{build, page, run_build};
use crate::support::fake_github::GitHub;
use crate::support::{Sandbox, assert_says, entry, id};

fn in_a_workflow() -> Sandbox {
    let mut sandbox = Sandbox::with(&[""]);
    sandbox.set("GITHUB_REPOSITORY", "acme/pitfalls");
    sandbox
}

/// Where the link with these words leads.
fn link(page: &str, words: &str) -> Url {
    let pattern = Regex::new(&format!(r#"href="([^"]*)">{words}<"#)).unwrap();
    let address = &pattern.captures(page).unwrap()[1];
    Url::parse(&address.replace("&#x2f;", "/").replace("&amp;", "&")).unwrap()
}

/// The text of the issue that the link with these words fills in.
fn issue_text(words: &str) -> String {
    let address = link(page(&build(&in_a_workflow()), 1), words);
    assert_eq!(address.path(), "/acme/pitfalls/issues/new");
    let (_, body) = address
        .query_pairs()
        .find(|(name, _)| name == "body")
        .unwrap();
    body.into_owned()
}

fn start_github(role: &str) -> GitHub {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(
        ".github/pitfall.yml",
        format!("bot: {{commands: {{verify: {role}}}}}"),
    );
    GitHub::start(sandbox)
}

fn is_open(github: &GitHub, issue: usize) -> bool {
    github.hub().issue_json(issue)["state"] == "open"
}

#[test]
fn this_worked_becomes_the_reader_s_confirmation_once() {
    let github = start_github("anyone");
    let issue = github.open_issue_as("bob", issue_text("This worked"));
    github.issue_event(issue, "opened").exits(0);
    let replies = github.hub().said(issue, "reply");
    assert_eq!(replies.len(), 1);
    assert_says(&replies[0], "Opened #2");
    assert!(!is_open(&github, issue));

    assert_says(&github.say(2, "/pitfall merge"), "Merged");
    let hub = github.hub();
    assert_says(
        &hub.entries(hub.main())["pitfalls/git/trap-1.md"],
        "reproduced by `bob`",
    );
}

#[test]
fn a_confirmation_that_is_refused_stays_open_for_a_maintainer() {
    let github = start_github("write");
    let issue = github.open_issue_as("bob", issue_text("This worked"));
    assert_says(
        &github.hub().said(issue, "reply").concat(),
        "Only maintainers",
    );
    assert!(is_open(&github, issue));
}

#[test]
fn an_edited_issue_and_other_commands_in_an_issue_do_nothing() {
    let github = start_github("anyone");
    let edited = github.open_missed_issue("bob", "/pitfall verify trap-1");
    github.issue_event(edited, "edited").exits(0);
    github.open_issue_as("maintainer", "/pitfall retire trap-1");
    github.open_issue_as("bob", "Should I write this?\n/pitfall verify trap-1");
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn this_is_wrong_waits_for_a_maintainer_with_a_command_that_works() {
    let github = start_github("anyone");
    let text = issue_text("This is wrong");
    let issue = github.open_issue_as("bob", &text);
    assert_eq!(github.writes(), [""; 0]);
    let command = text
        .split('`')
        .find(|part| part.starts_with("/pitfall edit"))
        .unwrap();
    let reply = github.say(
        issue,
        &format!("{command}\n/pitfall set fix Fetch the whole history first."),
    );
    assert_says(&reply, "Opened #2");
}

#[test]
fn edit_knows_the_server_the_branch_and_the_folder() {
    let mut sandbox = Sandbox::new();
    sandbox.write("docs/kb/pitfalls/git/trap-1.md", entry(1, ""));
    sandbox.commit();
    let git = sandbox.git();
    let mut branch = git2::Branch::wrap(git.head().unwrap());
    branch.rename("trunk", true).unwrap();
    sandbox.set("GITHUB_SERVER_URL", "https://git.example.com/");
    let out = sandbox.outside("site");
    sandbox
        .run(&[
            "--root", "docs/kb", "build", "--out", &out, "--repo", "acme/app",
        ])
        .exits(0);
    assert_eq!(
        link(&sandbox.read(&format!("../site/p/{}.html", id(1))), "Edit").as_str(),
        "https://git.example.com/acme/app/edit/trunk/docs/kb/pitfalls/git/trap-1.md"
    );
}

#[test]
fn a_relative_link_to_a_file_leads_to_the_repository_and_never_out_of_it() {
    let sandbox = in_a_workflow();
    let body = "\n[Guide](../../docs/a.md#b), [Top](/README.md), [Out](../../../../../x), [Host](//example.com/x)\n";
    sandbox.write("pitfalls/git/trap-1.md", entry(1, "") + body);
    let site = build(&sandbox);
    let files = "href=\"https://github.com/acme/pitfalls/blob/HEAD";
    for part in [
        &format!("{files}/docs/a.md#b\""),
        &format!("{files}/README.md\""),
        "Out (../",
        "Host (//",
    ] {
        assert_says(page(&site, 1), part);
    }
}

#[test]
fn a_server_that_is_no_web_address_is_refused() {
    let mut sandbox = in_a_workflow();
    sandbox.set("GITHUB_SERVER_URL", "git.example.com");
    run_build(&sandbox)
        .exits(2)
        .says("GITHUB_SERVER_URL must be");
}
