//! Editing a merged entry.

use insta::assert_snapshot;

use super::{FIRST, ISSUE, SECOND, description, merge, propose, start};
use crate::support::{Sandbox, TOKEN, assert_says, entry, id};

#[test]
fn edit_and_the_lines_under_it_make_one_pull_request() {
    let github = start(Sandbox::with(&["agent: any"]));
    let comment = "\
/pitfall edit trap-1
/pitfall set fix Fetch more history.

Then try again.
/pitfall add tags clone
/pitfall remove tags ci
/pitfall unset agent
/pitfall set body Seen in git 2.47.";
    assert_snapshot!(github.say(ISSUE, comment), @"");
    assert_snapshot!(description(&github, 2), @"");
    assert_says(&github.say(ISSUE, comment), "proposed already, in #2");
    merge(&github, 2);
    assert_snapshot!(github.clone.read(FIRST), @"");
    assert_says(&github.say(ISSUE, comment), "says so already");
}

#[test]
fn edits_of_different_fields_that_are_open_together_are_all_merged() {
    let github = start(Sandbox::with(&["agent: any"]));
    let pulls = [
        "edit trap-1\n/pitfall set fix Use a full clone.",
        "verify trap-1",
        "edit trap-1\n/pitfall add tags clone\n/pitfall unset agent\n/pitfall set body Notes.",
        "edit trap-1\n/pitfall set category vcs",
    ]
    .map(|command| propose(&github, &format!("/pitfall {command}")));
    for pull in pulls {
        merge(&github, pull);
    }
    assert_snapshot!(github.clone.read("pitfalls/vcs/trap-1.md"), @"");
}

#[test]
fn an_edit_does_not_overwrite_another_of_its_field_unseen() {
    let github = start(Sandbox::with(&[""]));
    let set_fix = |fix| {
        propose(
            &github,
            &format!("/pitfall edit trap-1\n/pitfall set fix {fix}"),
        )
    };
    let first = set_fix("Use a full clone.");
    let second = set_fix("Deepen the clone.");
    merge(&github, first);
    assert_snapshot!(github.say(second, "/pitfall merge"), @"");

    for fix in [
        "Deepen the clone.",
        "Use a full clone.",
        "Deepen the clone.",
    ] {
        merge(&github, set_fix(fix));
        assert_says(&github.clone.read(FIRST), fix);
    }
}

#[test]
fn each_edit_in_a_comment_has_its_own_entry_even_on_a_pull_request() {
    let github = start(Sandbox::with(&["", ""]));
    let pull = propose(&github, "/pitfall refute trap-1 m1");
    let head = github.hub().head(pull);
    let comment =
        "/pitfall edit trap-1\n/pitfall add tags one\n/pitfall edit trap-2\n/pitfall add tags two";
    github.say(pull, comment);
    assert_eq!(github.hub().head(pull), head);
    merge(&github, pull + 1);
    merge(&github, pull + 2);
    assert_says(&github.clone.read(FIRST), "[git, ci, one]");
    assert_says(&github.clone.read(SECOND), "[git, ci, two]");
}

#[test]
fn an_edit_that_cannot_be_made_opens_nothing() {
    let github = start(Sandbox::with(&[""]));
    let replies = ["", "\n/pitfall set title Short"]
        .map(|lines| github.say(ISSUE, &format!("/pitfall edit trap-1{lines}")));
    assert_snapshot!(replies.join("\n"), @"");
    let comment = "/pitfall edit trap-1\n/pitfall set fix Give up.";
    let reply = github.deliver(&github.comment(ISSUE, "stranger", comment));
    assert_says(&reply, "Not done");
    assert_eq!(github.hub().pulls(), 0);
}

#[test]
fn flags_change_fields_and_the_body_and_keep_the_log() {
    let sandbox = Sandbox::with(&["agent: any\nmodel_version: m1 # a guess"]);
    sandbox.run(&["verify", "trap-1", "--by", "ana"]).exits(0);
    let args = [
        &["edit", "trap-1", "--format", "json"][..],
        &["--set", "fix", "--unshallow \"helps\".\n/pitfall merge"],
        &["--set", "model-version", "m2"],
        &[
            "--add",
            "symptoms",
            "error: bad object",
            "--remove",
            "tags",
            "ci",
        ],
        &["--unset", "agent", "--body", "-"],
    ];
    let result = sandbox.feed(&args.concat(), "Notes.\n").exits(0).json();
    assert_eq!(result["id"], id(1));
    assert_eq!(result["markdown"], sandbox.read(FIRST));
    assert_snapshot!(sandbox.read(FIRST), @"");
}

#[test]
fn a_new_category_moves_the_file_unless_it_is_a_dry_run() {
    let sandbox = Sandbox::with(&[""]);
    let args = ["edit", "trap-1", "--set", "category", "vcs"];
    let preview = sandbox.run(&[&args[..], &["--dry-run"]].concat()).exits(0);
    assert_eq!(sandbox.read(FIRST), entry(1, ""));
    sandbox.run(&args).exits(0);
    assert_eq!(sandbox.read("pitfalls/vcs/trap-1.md"), preview.out);
    assert!(!sandbox.root().join("pitfalls/git").exists());
}

#[test]
fn a_new_entry_is_filled_in_one_field_at_a_time() {
    let sandbox = Sandbox::with(&["root_cause: TODO\nfix: TODO"]);
    for field in ["root_cause", "fix"] {
        sandbox.run(&["check"]).exits(1);
        let args = ["edit", "trap-1", "--set", field, "The clone is shallow."];
        sandbox.run(&args).exits(0);
    }
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn refused_flags_change_nothing() {
    let sandbox = Sandbox::with(&[""]);
    let refusals = [
        &[][..],
        &["--unset", "fix"],
        &["--add", "fix", "More."],
        &["--set", "fxi", "More."],
        &["--set", "fix it", "More."],
        &["--set", "title", "One line\nand another"],
        &["--set", "verified_count", "9"],
        &["--set", "fix", "Fetch more history first."],
        &["--set", "fix", TOKEN],
    ]
    .map(|flags| {
        sandbox
            .run(&[&["edit", "trap-1"], flags].concat())
            .exits(1)
            .err
    });
    assert_snapshot!(refusals.concat(), @"");
    assert_eq!(sandbox.read(FIRST), entry(1, ""));
}
