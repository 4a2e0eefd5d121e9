//! An entry's life after its merge, by comments and on the command line.

mod confirming;
mod editing;
mod renaming;
mod withdrawing;

use crate::support::fake_github::GitHub;
use crate::support::hub::Issue;
use crate::support::{Sandbox, assert_says};

/// The issue that comments are written in.
const ISSUE: usize = 1;
const FIRST: &str = "pitfalls/git/trap-1.md";
const SECOND: &str = "pitfalls/git/trap-2.md";
const CONFIG: &str = ".github/pitfall.yml";

/// A GitHub with this registry, and `ISSUE`.
fn start(sandbox: Sandbox) -> GitHub {
    let github = GitHub::start(sandbox);
    github.hub().open(Issue::default());
    github
}

/// Gives a command as a maintainer, and gives the number of the pull request that it opens.
#[track_caller]
fn propose(github: &GitHub, comment: &str) -> usize {
    let number = github.hub().issues.len() + 1;
    assert_says(&github.say(ISSUE, comment), &format!("Opened #{number}."));
    number
}

/// Merges a pull request, and brings the checkout up to date.
#[track_caller]
fn merge(github: &GitHub, pull: usize) {
    assert_says(&github.say(pull, "/pitfall merge"), "Merged");
    github.check_out();
    github.clone.run(&["check"]).exits(0);
}

/// A pull request's title and description, without its marker.
fn description(github: &GitHub, pull: usize) -> String {
    let hub = github.hub();
    let issue = hub.issue(pull);
    let (_marker, text) = issue.body.split_once('\n').unwrap();
    format!("{}\n\n{text}", issue.title)
}
