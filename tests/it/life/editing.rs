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
    assert_snapshot!(github.say(ISSUE, comment), @"
    `edit trap-1`, `set fix`, `add tags`, `remove tags`, `unset agent`, `set body`: Opened #2. It takes effect once a maintainer merges it there.

    `fix` is now:

    ```
    Fetch more history.

    Then try again.
    ```

    `tags` is now `git, clone`

    `agent` is removed.

    `body` is now `Seen in git 2.47.`

    `updated` is now `2026-06-01`
    ");
    assert_snapshot!(description(&github, 2), @r"
    Edit trap-1

    `maintainer` proposes to edit `Trap A0001 B0001 D0001 F0001`. This changes its body, `agent`, `fix`, `tags`.

    From a comment in #1.
    ");
    assert_says(&github.say(ISSUE, comment), "proposed already, in #2");
    merge(&github, 2);
    assert_snapshot!(github.clone.read(FIRST), @r#"
    ---
    id: 00000001-5d4a-4b6f-9a7c-1e2d3c4b5a60
    title: Trap A0001 B0001 D0001 F0001
    category: git
    tags: [git, clone]
    symptoms: ["fatal: E0001 happened"]
    root_cause: Cause C0001.
    fix: |-
      Fetch more history.

      Then try again.
    created: 2026-03-04
    updated: 2026-06-01
    ---

    Seen in git 2.47.
    "#);
    let again = github.say(ISSUE, "/pitfall edit trap-1\n/pitfall add tags clone");
    assert_says(&again, "says so already");
}

#[test]
fn edits_of_different_fields_that_are_open_together_are_all_merged() {
    let github = start(Sandbox::with(&["agent: any"]));
    let pulls = [
        "edit trap-1\n/pitfall set fix Use a full clone.",
        "verify trap-1",
        "edit trap-1\n/pitfall add tags clone\n/pitfall unset agent\n/pitfall set body Notes.",
        "edit trap-1\n/pitfall set category vcs",
        "edit trap-1\n/pitfall set root_cause The clone is shallow.",
    ]
    .map(|command| propose(&github, &format!("/pitfall {command}")));
    for pull in pulls {
        merge(&github, pull);
    }
    assert_snapshot!(github.clone.read("pitfalls/vcs/trap-1.md"), @r#"
    ---
    id: 00000001-5d4a-4b6f-9a7c-1e2d3c4b5a60
    title: Trap A0001 B0001 D0001 F0001
    category: vcs
    tags:
      - git
      - ci
      - clone
    symptoms: ["fatal: E0001 happened"]
    root_cause: "The clone is shallow."
    fix: "Use a full clone."
    created: 2026-03-04
    updated: 2026-06-01
    verified_count: 1
    last_verified: 2026-06-01
    ---

    Notes.

    ## Confirmations

    - 2026-06-01: reproduced by `maintainer`
    "#);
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
    assert_snapshot!(github.say(second, "/pitfall merge"), @"`merge`: **Not done.** `pitfalls/git/trap-1.md` has changed on `main` too, and the two edits have not been checked together; update the branch first, or close this and give its command again.");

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
    assert_snapshot!(replies.join("\n"), @r"
    `edit trap-1`: **Not done.** Say what to change on the lines under `/pitfall edit ID`, each as a command, such as `/pitfall set fix TEXT`.
    `edit trap-1`, `set title`: **Not done.** The result would fail `pitfall check`: `pitfalls/git/trap-1.md:3:8`: `title` has 5 characters (write at least 10).
    ");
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
    assert_snapshot!(sandbox.read(FIRST), @r#"
    ---
    id: 00000001-5d4a-4b6f-9a7c-1e2d3c4b5a60
    title: Trap A0001 B0001 D0001 F0001
    category: git
    tags: [git]
    symptoms: ["fatal: E0001 happened", "error: bad object"]
    root_cause: Cause C0001.
    fix: |-
      --unshallow "helps".
      /pitfall merge
    created: 2026-03-04
    model_version: m2 # a guess
    verified_count: 1
    last_verified: 2026-06-01
    updated: 2026-06-01
    ---

    Notes.

    ## Confirmations

    - 2026-06-01: reproduced by `ana`
    "#);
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
    assert_snapshot!(refusals.concat(), @"
    error: say what to change, as with --set FIELD VALUE, or set EDITOR and run this on a terminal
    error: every entry has `fix`; change it with `--set fix VALUE`
    error: `fix` is not a list; use `--set fix VALUE`, or `--unset fix` to remove it
    error: there is no field `fxi`; did you mean `fix`?
    error: `fix it` is no field; give the field and its value as two arguments
    error: `title` holds one line, and the value has more; write it on one line
    error: `verified_count` cannot be set by hand; counts rise with `verify`, and ids never change
    error: `trap-1` says so already, so nothing was changed
    error: the result would fail `pitfall check`: pitfalls/git/trap-1.md:8:6: this looks like a GitHub token (revoke it now, since Git keeps what was pushed, and write `<token>` in its place)
    ");
    assert_eq!(sandbox.read(FIRST), entry(1, ""));
}
