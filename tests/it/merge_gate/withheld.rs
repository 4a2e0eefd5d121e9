//! The bot does not repeat the advice of an entry that the MCP server withholds.

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::Issue;
use crate::support::{assert_says, entry, report, text};

/// Main has the entry that `report("a")` became, with this line for its fix.
fn start_with_a_known_report(fix: &str) -> GitHub {
    let github = start();
    let draft = &github.clone.ingest(report("a"), &["--dry-run"])[0];
    let mut finished = String::new();
    for line in text(&draft["markdown"]).lines() {
        finished += match line.split_once(':') {
            Some(("root_cause", _)) => "root_cause: It was renamed.",
            Some(("fix", _)) => fix,
            _ => line,
        };
        finished += "\n";
    }
    push_to_main(&github, text(&draft["path"]), &finished);
    github
}

fn answer_to_the_report(github: &GitHub) -> String {
    let issue = github.open_issue(&report("a").to_string());
    assert_eq!(github.hub().pulls(), 0, "the report was not known");
    github.hub().said(issue, "intake").concat()
}

#[test]
fn a_reporter_is_given_the_fix_of_a_safe_entry() {
    let answer = answer_to_the_report(&start_with_a_known_report("fix: Call it by its new name."));
    assert_says(&answer, "Call it by its new name.");
}

#[test]
fn a_reporter_is_not_given_a_dangerous_fix_that_has_no_flag() {
    let answer = answer_to_the_report(&start_with_a_known_report(PIPED_FIX));
    assert!(!answer.contains("i.sh"), "{answer}");
    assert_says(&answer, "shell-remote-pipe");
}

#[test]
fn a_search_does_not_offer_an_entry_whose_dangerous_fix_has_no_flag() {
    let github = start();
    push_to_main(&github, NEW, &entry(3, PIPED_FIX));
    let issue = github.hub().open(Issue::default());
    let reply = github.say(issue, "/pitfall search fatal: E0003 happened");
    assert!(!reply.contains("i.sh"), "{reply}");
    assert!(!reply.contains("Trap A0003"), "{reply}");
    assert_says(&reply, "may not be shown");
}
