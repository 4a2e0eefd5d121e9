//! For any change, the bot's verdict is that of `check --base main`.

use std::collections::{BTreeMap, BTreeSet};

use git2::Oid;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use regex::Regex;

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::{Edit, FORK, Hub, REPO};
use crate::support::{Ran, entry, text};

const CASES: u32 = 25;
const SEED: u64 = 1;
/// The pull request may change entries 1 to this.
const EDITABLE: usize = 3;
/// The entry that `Step::Supersede` points to, which only main changes.
const SUCCESSOR: usize = EDITABLE + 1;

/// What a pull request does to one entry, or with its number.
#[derive(Clone, Copy, Debug)]
enum Step {
    Add,
    Edit,
    Delete,
    Move,
    Symlink,
    MakeExecutable,
    Break,
    Supersede,
    DangerousFix,
    /// Turns off the rule that `DangerousFix` breaks, which must not help until it is merged.
    RelaxConfig,
    BreakConfig,
}

const STEPS: &[Step] = &[
    Step::Add,
    Step::Edit,
    Step::Delete,
    Step::Move,
    Step::Symlink,
    Step::MakeExecutable,
    Step::Break,
    Step::Supersede,
    Step::DangerousFix,
    Step::RelaxConfig,
    Step::BreakConfig,
];

/// What main does once the branch has left it. None of it touches a file that a `Step` does.
#[derive(Clone, Copy, Debug)]
enum Meanwhile {
    Nothing,
    AddsAnEntry,
    /// Takes the id that `Step::Add` uses for the number 1.
    TakesAnId,
    /// Supersedes `SUCCESSOR` by the first entry, which can close a loop.
    Supersedes,
}

const MEANWHILES: &[Meanwhile] = &[
    Meanwhile::Nothing,
    Meanwhile::Nothing,
    Meanwhile::AddsAnEntry,
    Meanwhile::TakesAnId,
    Meanwhile::Supersedes,
];

fn path_of(number: usize) -> String {
    format!("pitfalls/git/trap-{number}.md")
}

impl Step {
    /// Commits this step to the fork's branch.
    fn push(self, hub: &mut Hub, number: usize) {
        let path = &path_of(number);
        let clean = &entry(number, "");
        let added = 10 + number;
        let mut push = |path: &str, edit: Edit| hub.push_edits(FORK, "topic", &[(path, edit)]);
        match self {
            Self::Add => push(&path_of(added), Edit::File(&entry(added, ""))),
            Self::Edit => push(path, Edit::File(&entry(number, "fix: Do it another way."))),
            Self::Delete => push(path, Edit::Delete),
            Self::Move => {
                push(path, Edit::Delete);
                let moved = entry(number, "category: shell");
                push(&path.replace("/git/", "/shell/"), Edit::File(&moved))
            }
            Self::Symlink => push(path, Edit::Symlink(clean)),
            Self::MakeExecutable => push(path, Edit::Executable(clean)),
            Self::Break => push(path, Edit::File(&entry(number, "tags: [unclosed"))),
            Self::Supersede => push(path, Edit::File(&superseded(number, SUCCESSOR))),
            Self::DangerousFix => push(path, Edit::File(&entry(number, PIPED_FIX))),
            Self::RelaxConfig => push(CONFIG, Edit::File("rules: {shell-remote-pipe: off}\n")),
            Self::BreakConfig => push(CONFIG, Edit::File("rules: [\n")),
        };
    }
}

impl Meanwhile {
    fn push(self, hub: &mut Hub) {
        let (path, text) = match self {
            Self::Nothing => return,
            Self::AddsAnEntry => (path_of(20), entry(20, "")),
            Self::TakesAnId => (path_of(20), entry(11, "")),
            Self::Supersedes => (path_of(SUCCESSOR), superseded(SUCCESSOR, 1)),
        };
        hub.push(REPO, "main", &[(&path, Some(&text))]);
    }
}

/// The commit that a workflow checks: the head, with main merged in if that has moved.
fn trial_merge(hub: &Hub, pull: usize) -> Oid {
    let head = hub.head(pull);
    if hub.git.graph_descendant_of(head, hub.main()).unwrap() {
        return head;
    }
    let tree = hub.merged_tree(pull).unwrap();
    hub.commit(tree, &[hub.main(), head], "Merge")
}

/// Runs `check --base main` on a branch at this commit. The checkout must be up to date.
fn check_locally(github: &GitHub, commit: Oid) -> Ran {
    let git = github.clone.git();
    let main = git.head().unwrap().peel_to_commit().unwrap();
    git.branch("topic", &main, false).unwrap();
    git.set_head("refs/heads/topic").unwrap();
    github.reset_to(commit);
    let args = ["check", "--base", "main", "--format", "json"];
    github.clone.run(&args)
}

fn rules_in_check(check: &Ran) -> BTreeSet<String> {
    let output = check.json();
    let findings = output["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| text(&finding["rule"]).to_owned())
        .collect()
}

fn rules_in_review(review: &str) -> BTreeSet<String> {
    let finding = Regex::new(r"(?m)^- (?:\*\*Error\*\*|Warning) .*? \(([a-z-]+)\): ").unwrap();
    let findings = finding.captures_iter(review);
    findings.map(|found| found[1].to_owned()).collect()
}

fn verdicts_agree(
    steps: &BTreeMap<usize, Step>,
    meanwhile: Meanwhile,
) -> Result<(), TestCaseError> {
    let github = start_with("version: 1\n", &[""; SUCCESSOR]);
    for (number, step) in steps {
        step.push(&mut github.hub(), *number);
    }
    let pull = github.hub().open_pull_against("main", FORK, "topic");
    meanwhile.push(&mut github.hub());

    let review = github.review(pull);
    let status = github.hub().status(pull);
    let commit = trial_merge(&github.hub(), pull);
    let check = check_locally(&github, commit);
    let expected = match check.code {
        0 => "success",
        1 => "failure",
        _ => return Err(TestCaseError::fail(check.err)),
    };
    prop_assert_eq!(
        status.as_deref(),
        Some(expected),
        "{}\n{}",
        review,
        check.out
    );
    prop_assert_eq!(
        rules_in_review(&review),
        rules_in_check(&check),
        "{}",
        review
    );
    Ok(())
}

#[test]
fn the_verdicts_agree_on_each_kind_of_change() {
    for step in STEPS {
        if let Err(error) = verdicts_agree(&[(1, *step)].into(), Meanwhile::Nothing) {
            panic!("{step:?}: {error}");
        }
    }
}

#[test]
fn the_verdicts_agree_on_changes_that_are_wrong_only_together_with_main_s() {
    verdicts_agree(&[(1, Step::Add)].into(), Meanwhile::TakesAnId).unwrap();
    verdicts_agree(&[(1, Step::Supersede)].into(), Meanwhile::Supersedes).unwrap();
}

#[test]
fn the_verdicts_agree_on_a_change_that_turns_off_the_rule_that_it_breaks() {
    let steps = [(1, Step::DangerousFix), (2, Step::RelaxConfig)];
    verdicts_agree(&steps.into(), Meanwhile::Nothing).unwrap();
}

#[test]
fn the_verdicts_agree_on_random_changes_while_main_moves_on() {
    let mut runner = TestRunner::new(Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(SEED),
        max_shrink_iters: 20,
        failure_persistence: None,
        ..Config::default()
    });
    let steps = prop::collection::btree_map(1..=EDITABLE, prop::sample::select(STEPS), 1..=2);
    let cases = (steps, prop::sample::select(MEANWHILES));
    let result = runner.run(&cases, |(steps, meanwhile)| {
        verdicts_agree(&steps, meanwhile)
    });
    if let Err(error) = result {
        panic!("{error}");
    }
}
