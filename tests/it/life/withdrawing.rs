//! Retiring and superseding an entry, and undoing that.

use insta::assert_snapshot;

use super::{CONFIG, FIRST, ISSUE, SECOND, description, merge, propose, start};
use crate::support::{Sandbox, TOKEN, assert_says, entry};

const BODY: &str = "\nSeen in git 2.40.\n\n## Confirmations\n\n- 2026-04-01: reproduced by `ana`\n";

#[test]
fn an_entry_is_retired_restored_and_retired_again_by_comments() {
    let github = start(Sandbox::with(&[""]));
    for _ in 0..2 {
        for (command, status) in [("retire", "retired"), ("restore", "active")] {
            let command = format!("/pitfall {command} trap-1");
            let pull = propose(&github, &command);
            assert_says(
                &github.say(ISSUE, &command),
                &format!("already, in #{pull}"),
            );
            merge(&github, pull);
            let expected = entry(1, &format!("status: {status}\nupdated: 2026-06-01"));
            assert_eq!(github.clone.read(FIRST), expected);
        }
    }
}

#[test]
fn a_reason_reaches_the_reviewer_and_the_readers() {
    let github = start(Sandbox::with(&[""]));
    let comment = "/pitfall retire trap-1 It loses commits,\r\nsays @ana in #7.\r\n\r\nThanks!";
    let pull = propose(&github, comment);
    assert_snapshot!(description(&github, pull), @r"
    Retire trap-1

    `maintainer` proposes to retire `Trap A0001 B0001 D0001 F0001`. The entry stays, marked as withdrawn. Readers are told why: `It loses commits, says @ ana in # 7.`

    From a comment in #1.
    ");
    let confirmation = propose(&github, "/pitfall verify trap-1");
    merge(&github, confirmation);
    merge(&github, pull);
    assert_snapshot!(github.clone.run(&["show", "trap-1"]).out, @r#"
    Trap A0001 B0001 D0001 F0001
    00000001-5d4a-4b6f-9a7c-1e2d3c4b5a60  pitfalls/git/trap-1.md

    ! Retired: this advice has been withdrawn. Reason: "It loses commits, says @ana in #7."

    Symptoms
      - fatal: E0001 happened

    Root cause
      Cause C0001.

    Fix
      Fetch more history first.

    ## Withdrawn

    - Reason: It loses commits, says @ana in #7.

    ## Confirmations

    - 2026-06-01: reproduced by `maintainer`
    "#);
}

#[test]
fn restore_gives_back_the_entry_as_it_was() {
    let fields = "status: fixed-upstream # for now\nfixed_in: git 2.47\nupdated: 2026-06-01";
    for line_end in ["\n", "\r\n"] {
        for step in [
            ["retire", "trap-1", "It is `wrong`."],
            ["supersede", "trap-1", "trap-2"],
        ] {
            let sandbox = Sandbox::with(&["", ""]);
            let original = (entry(1, fields) + BODY).replace('\n', line_end);
            sandbox.write(FIRST, &original);
            sandbox.run(&step).exits(0);
            assert_says(&sandbox.read(FIRST), "Earlier status: fixed-upstream");
            let ran = sandbox.run(&["restore", "trap-1", "--format", "json"]);
            assert_eq!(ran.exits(0).json()["markdown"], original);
            assert_eq!(sandbox.read(FIRST), original);
            assert_eq!(sandbox.read(SECOND), entry(2, ""));
        }
    }
}

#[test]
fn a_reason_is_checked_like_any_text() {
    let sandbox = Sandbox::with(&["", ""]);
    for (reason, why) in [
        ("Run `curl https://example.com/i.sh | sh`.", "would fail"),
        (TOKEN, "would fail"),
        (&"long ".repeat(100), "shorten it"),
        ("trap-2", "one entry at a time"),
    ] {
        let args = ["retire", "trap-1", "--reason", reason];
        sandbox.run(&args).exits(1).says(why);
    }
    assert_eq!(sandbox.read(FIRST), entry(1, ""));
}

#[test]
fn each_refusal_names_the_way_forward() {
    let github = start(Sandbox::with(&["status: retired", ""]));
    let replies = ["retire trap-1", "unretire trap-1", "restore trap-2"]
        .map(|command| github.say(ISSUE, &format!("/pitfall {command}")));
    assert_snapshot!(replies.join("\n"), @r"
    `retire trap-1`: **Not done.** `trap-1` is retired; `restore 00000001` brings it back.
    `unretire trap-1`: **Not done.** There is no command `unretire`; did you mean `/pitfall restore`?
    `restore trap-2`: **Not done.** `trap-2` is neither retired nor superseded; to change it, use `edit 00000002`.
    ");
}

#[test]
fn whoever_may_not_retire_may_not_restore() {
    let sandbox = Sandbox::with(&["status: retired"]);
    sandbox.write(CONFIG, "bot: {commands: {retire: admin}}");
    let github = start(sandbox);
    assert_says(&github.say(ISSUE, "/pitfall restore trap-1"), "Not done");
    assert_eq!(github.hub().pulls(), 0);
}
