//! Confirming entries: several at once, again after a long time, and where doubt remains.

use insta::assert_snapshot;

use super::{CONFIG, FIRST, ISSUE, SECOND, description, merge, propose, start};
use crate::support::{Sandbox, assert_says, entry, id};

const OLD: &str = "created: 2025-01-01";

#[test]
fn a_comment_s_confirmations_make_one_pull_request() {
    let github = start(Sandbox::with(&[OLD, OLD, OLD, "status: retired"]));
    let comment = "/pitfall verify trap-3, trap-1\n/pitfall refute trap-1 m1\n/pitfall verify trap-2 trap-4 trap-1";
    assert_snapshot!(github.say(ISSUE, comment), @"
    `refute trap-1 m1`: Opened #2. It takes effect once a maintainer merges it there.

    `verify trap-3, trap-1`, `verify trap-2 trap-4 trap-1`: Opened #3. It takes effect once a maintainer merges it there.
    - Left out: `trap-4` is retired; `restore 00000004` brings it back.
    ");
    assert_snapshot!(description(&github, 3), @r"
    Verify 3 entries

    `maintainer` reproduced the problem of each of these entries.

    - `Trap A0001 B0001 D0001 F0001`. This records their confirmation.
    - `Trap A0002 B0002 D0002 F0002`. This records their confirmation.
    - `Trap A0003 B0003 D0003 F0003`. This records their confirmation.

    From a comment in #1.
    ");
    assert_says(
        &github.say(ISSUE, "/pitfall verify trap-1 trap-2 trap-3 trap-4"),
        "proposed already, in #3",
    );
    merge(&github, 3);
    github.clone.run(&["stale"]).says("0 of 4");
}

#[test]
fn a_whole_registry_is_confirmed_for_the_requests_of_one_entry() {
    let cost = |entries: usize| {
        let github = start(Sandbox::with(&vec![OLD; entries]));
        let ids: Vec<String> = (1..=entries).map(id).collect();
        github.calls();
        let pull = propose(&github, &format!("/pitfall verify {}", ids.join(" ")));
        let calls = github.calls().len();
        merge(&github, pull);
        github.clone.run(&["stale"]).says("0 of");
        calls
    };
    assert_eq!(cost(54), cost(1));
}

#[test]
fn confirmations_that_overlap_all_count_once() {
    let listed = "verified_count: 0\nverification_prs: []";
    let github = start(Sandbox::with(&["", listed]));
    let single = propose(&github, "/pitfall verify trap-1");
    let both = propose(&github, "/pitfall verify trap-1 trap-2");
    github.deliver(&github.comment(ISSUE, "colleague", "/pitfall verify trap-1 trap-2"));
    for pull in [single, both, both + 1] {
        merge(&github, pull);
    }
    for path in [FIRST, SECOND] {
        assert_says(&github.clone.read(path), "verified_count: 2");
    }
}

#[test]
fn a_confirmation_that_has_gone_stale_is_renewed_and_not_counted_again() {
    let mut github = start(Sandbox::with(&[""]));
    let first = propose(&github, "/pitfall verify trap-1");
    assert_snapshot!(description(&github, first), @r"
    Verify trap-1

    `maintainer` reproduced the problem of `Trap A0001 B0001 D0001 F0001`. This records their confirmation.

    From a comment in #1.
    ");
    merge(&github, first);
    assert_snapshot!(github.say(ISSUE, "/pitfall verify trap-1"), @"`verify trap-1`: **Not done.** `maintainer` has already confirmed `trap-1`, and each person counts once; it can be renewed 180 days after 2026-06-01.");

    github.clone.set("PITFALL_TODAY", "2027-01-01");
    github.clone.run(&["stale"]).says("1 of 1");
    merge(&github, propose(&github, "/pitfall verify trap-1"));
    github.clone.run(&["stale"]).says("0 of 1");
    assert_says(&github.clone.read(FIRST), "verified_count: 1\n");
}

#[test]
fn only_a_maintainer_proposes_again_what_was_closed() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(CONFIG, "bot: {commands: {refute: anyone}}");
    let github = start(sandbox);
    let command = "/pitfall refute trap-1 m1";
    let as_stranger = || github.deliver(&github.comment(ISSUE, "stranger", command));
    assert_says(&as_stranger(), "Opened #2");
    github.say(2, "/pitfall reject Not credible.");
    assert_says(&as_stranger(), "ask a maintainer there");
    merge(&github, propose(&github, command));
}

#[test]
fn verify_takes_several_entries_and_says_which_it_left_out() {
    let sandbox = Sandbox::with(&["", "", "status: retired"]);
    let args = ["trap-1", "trap-2", "trap-3", "--format", "json"];
    let result = sandbox.run(&[&["verify"], &args[..]].concat()).json();
    assert_eq!(result["markdown"], sandbox.read(FIRST));
    assert_eq!(result["others"][0]["id"], id(2));
    assert_says(&sandbox.read(SECOND), "verified_count: 1");
    assert_snapshot!(result["remarks"], @r#"["left out: `trap-3` is retired; `restore 00000003` brings it back"]"#);
}

#[test]
fn an_unknown_name_among_several_changes_nothing() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.run(&["verify", "trap-1", "nothing"]).exits(1);
    assert_eq!(sandbox.read(FIRST), entry(1, ""));
}

#[test]
fn a_confirmation_says_which_warnings_it_does_not_lift() {
    let sandbox = Sandbox::with(&[
        "status: fixed-upstream\nfixed_in: git 2.47",
        "not_reproduced_on: [a, b]",
    ]);
    let ran = sandbox.run(&["verify", "trap-1", "trap-2"]).exits(0);
    assert_snapshot!(ran.out + &ran.err, @r"
    Changed pitfalls/git/trap-1.md.
    Changed pitfalls/git/trap-2.md.
    note: `trap-1` stays marked as fixed upstream in `git 2.47`; if you met it in a version with that fix, set its `status` to `active` with `edit 00000001`
    note: `trap-2` is still shown as not reproduced on 2 models; if that no longer holds, change its `not_reproduced_on` with `edit 00000002`
    ");
}
