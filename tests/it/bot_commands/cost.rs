//! How many requests each command costs. The maintainer's guide gives these counts.

use super::scene::DANGEROUS;
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{Sandbox, entry};

const COMMANDS: &[&str] = &[
    "help",
    "search x",
    "check",
    "set fix Go.",
    "ready",
    "merge",
    "reject No.",
    "duplicate trap-1",
    "edit trap-1\n/pitfall set fix Go.",
    "supersede trap-1 trap-2",
    "retire trap-1",
    "verify trap-1",
    "refute trap-1 m1",
    "ack-unsafe",
];

/// The requests that a command makes on a reviewed pull request of its own.
fn cost(github: &GitHub, command: &str) -> usize {
    let number = 1000 + github.hub().issues.len();
    let changes = if command == "ack-unsafe" {
        DANGEROUS
    } else {
        ""
    };
    let path = format!("pitfalls/git/{number}.md");
    let branch = format!("topic-{number}");
    let pull = github
        .hub()
        .open_pull(REPO, &branch, &[(&path, Some(&entry(number, changes)))]);
    github.hub().pull_mut(pull).draft = command == "ready";
    github.review(pull);
    github.calls();
    let reply = github.say(pull, &format!("/pitfall {command}"));
    assert!(!reply.contains("Not done"), "{reply}");
    github.calls().len()
}

/// Each command's name and cost, in a registry of this size.
fn costs(entries: usize) -> String {
    let github = GitHub::start(Sandbox::with(&vec![""; entries]));
    let mut costs = Vec::new();
    for command in COMMANDS {
        let name = command.split(' ').next().unwrap();
        costs.push(format!("{name} {}", cost(&github, command)));
    }
    costs.join(", ")
}

#[test]
fn a_command_s_cost_does_not_grow_with_the_registry() {
    let small = costs(2);
    assert_eq!(small, costs(150));
    insta::assert_snapshot!(
        small,
        @"help 4, search 5, check 11, set 15, ready 13, merge 12, reject 10, duplicate 18, edit 14, supersede 14, retire 14, verify 14, refute 14, ack-unsafe 11"
    );
}
