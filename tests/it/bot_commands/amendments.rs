//! `set`, `add` and `remove`, which commit to a pull request's entry.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::hub::{FORK, REPO};
use crate::support::{TOKEN, assert_says, entry};

const MOVED: &str = "pitfalls/shell/new.md";

/// The reply to a comment that must leave the branch where it is.
#[track_caller]
fn refusal(comment: &str) -> String {
    let github = start();
    let before = github.hub().head(PULL);
    let reply = answer(&github, comment);
    assert_eq!(github.hub().head(PULL), before, "it committed: {reply}");
    reply
}

#[test]
fn a_misspelt_field_gets_a_suggestion() {
    assert_snapshot!(
        refusal("/pitfall set rootcause Why."),
        @"`set rootcause`: **Not done.** There is no field `rootcause`; did you mean `root_cause`?"
    );
}

#[test]
fn an_id_cannot_be_set() {
    assert_snapshot!(
        refusal("/pitfall set id x"),
        @"`set id`: **Not done.** `id` cannot be set by hand; counts rise with `verify`, and ids never change."
    );
}

#[test]
fn an_id_cannot_be_set_in_capitals_either() {
    assert_snapshot!(
        refusal("/pitfall set ID x"),
        @"`set ID`: **Not done.** `id` cannot be set by hand; counts rise with `verify`, and ids never change."
    );
}

#[test]
fn one_invalid_item_refuses_the_whole_list() {
    assert_snapshot!(
        refusal("/pitfall add tags lock, Bad_Tag"),
        @"`add tags`: **Not done.** Nothing was changed, because `tags[3]` is `bad_tag`, which is not a valid name (write `bad-tag`)."
    );
}

#[test]
fn only_a_list_can_be_added_to() {
    assert_snapshot!(
        refusal("/pitfall add fix more"),
        @"`add fix`: **Not done.** `fix` is not a list; use `/pitfall set fix VALUE`, or `/pitfall unset fix` to remove it."
    );
}

#[test]
fn a_dangerous_fix_is_refused() {
    assert_snapshot!(
        refusal("/pitfall set fix Run `rm -rf /`."),
        @"`set fix`: **Not done.** Nothing was changed, because this deletes the root, a home or a system folder (name the exact folder that the problem is in; if the entry must show it, set `fix_unsafe` to `true`)."
    );
}

#[test]
fn a_secret_is_refused_and_not_repeated() {
    assert_snapshot!(
        refusal(&format!("/pitfall set fix Use {TOKEN}")),
        @"`set fix`: **Not done.** Nothing was changed, because this looks like a GitHub token (revoke it now, since Git keeps what was pushed, and write `<token>` in its place)."
    );
}

#[test]
fn a_value_that_the_entry_has_makes_no_commit() {
    assert_snapshot!(
        refusal("/pitfall set category git"),
        @"`set category`: The entry says so already."
    );
}

#[test]
fn code_split_between_the_line_and_a_code_block_is_refused() {
    let reply = refusal("/pitfall set fix_code Run this:\n```sh\nls\n```");
    assert_says(&reply, "put all of it in one");
}

#[test]
fn a_command_that_markdown_swallows_is_never_stored() {
    for value in ["Do it.\n> Quoted", "Run:\n```sh\nls", "\n```sh\nls"] {
        let reply = refusal(&format!("/pitfall set fix {value}\n/pitfall ready"));
        assert_says(&reply, "`/pitfall ready` would become part of the text");
    }
}

#[test]
fn what_cannot_be_unset_says_what_to_do_instead() {
    assert_says(&refusal("/pitfall unset fix"), "`/pitfall set fix VALUE`");
    assert_says(
        &refusal("/pitfall unset links x"),
        "`/pitfall remove links VALUE`",
    );
    assert_says(&refusal("/pitfall set agent"), "`/pitfall unset agent`");
}

#[test]
fn a_field_s_name_may_have_capitals() {
    let github = start();
    assert_says(&answer(&github, "/pitfall set Category shell"), "Committed");
    assert_says(&text_at_head(&github, PULL, MOVED), "\ncategory: shell\n");
}

#[test]
fn a_tag_that_is_typed_twice_is_added_once() {
    let github = start();
    github.say(PULL, "/pitfall add tags lock, index, lock");
    assert_eq!(
        text_at_head(&github, PULL, NEW),
        entry(3, "").replace("[git, ci]", "[git, ci, lock, index]")
    );
}

#[test]
fn the_amendments_of_one_comment_make_one_commit() {
    let github = start();
    let comment = "/pitfall add tag lock\n/pitfall remove tags ci\n/pitfall set category shell";
    assert_snapshot!(
        answer(&github, comment),
        @r"
        `add tag`, `remove tags`, `set category`: Committed as `COMMIT`.

        `tags` is now `git, lock`

        `category` is now `shell`

        The file is now `pitfalls/shell/new.md`.
        "
    );
    let expected = entry(3, "")
        .replace("category: git", "category: shell")
        .replace("[git, ci]", "[git, lock]");
    assert_eq!(text_at_head(&github, PULL, MOVED), expected);
    let hub = github.hub();
    let head = hub.head(PULL);
    assert!(!hub.entries(head).contains_key(NEW), "the old file is left");
    assert_eq!(
        hub.message_of(head),
        "Change tags, category in new\n\nRequested-by: maintainer\n"
    );
}

#[test]
fn a_push_that_races_an_edit_survives_it() {
    let github = start();
    github.review(PULL);
    let mut racing = Some(entry(3, "agent: theirs"));
    github.meddle(move |call, hub| {
        if call.starts_with("PATCH /git/refs") {
            hub.push(REPO, "topic", &[(NEW, Some(&racing.take()?))]);
        }
        None
    });
    let reply = github.say(PULL, "/pitfall set fix Ours.\n/pitfall merge");
    assert_says(&reply, "Committed");
    assert_says(&reply, "had not been checked");
    assert_eq!(
        text_at_head(&github, PULL, NEW),
        entry(3, "agent: theirs").replace("Fetch more history first.", "Ours.")
    );
}

#[test]
fn a_fork_gets_a_patch_that_applies() {
    let github = start();
    let pull = github
        .hub()
        .open_pull(FORK, "topic", &[(NEW, Some(&entry(4, "")))]);
    let head = github.hub().head(pull);
    let reply = github.say(pull, "/pitfall set category shell");
    let (_, patch) = reply.split_once("```diff\n").unwrap();
    let diff = git2::Diff::from_buffer(patch.trim_end_matches('`').as_bytes()).unwrap();

    let hub = github.hub();
    assert_eq!(hub.head(pull), head, "the bot pushed to a fork");
    let tree = hub.git.find_tree(hub.tree_of(head)).unwrap();
    let applied = hub.git.apply_to_tree(&tree, &diff, None).unwrap();
    assert!(applied.get_path(MOVED.as_ref(), 0).is_some(), "{patch}");
}
