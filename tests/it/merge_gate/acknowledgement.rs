//! `require_unsafe_ack` covers all of an unsafe entry's advice, however plain it looks.

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::Edit;
use crate::support::{assert_says, entry};

/// A destructive command with no operator, option or backtick.
const PLAIN_COMMAND: &str = "diskutil eraseDisk APFS Empty disk0";

fn unsafe_fields() -> String {
    format!("{PIPED_FIX}\nfix_unsafe: true")
}

/// Main has an unsafe entry, and a reviewed pull request gives it this text.
fn start_with_an_edit(text: &str) -> (GitHub, usize) {
    let github = start_with("bot: {require_unsafe_ack: true}", &[&unsafe_fields()]);
    let pull = open_from_fork(&github, &[(FIRST, Edit::File(text))]);
    github.review(pull);
    (github, pull)
}

#[track_caller]
fn assert_waits_for_a_maintainer(text: &str) {
    let (github, pull) = start_with_an_edit(text);
    assert_status(&github, pull, "pending");
    assert_says(&refused_merge(&github, pull, "maintainer"), "ack-unsafe");

    assert_says(&github.say(pull, "/pitfall ack-unsafe"), "accepted");
    assert_status(&github, pull, "success");
    assert_merges(&github, pull, "maintainer");
}

#[test]
fn a_plain_command_added_as_code_needs_an_acknowledgement() {
    let code = format!("fix_code: {{language: sh, code: {PLAIN_COMMAND}}}");
    assert_waits_for_a_maintainer(&entry(1, &format!("{}\n{code}", unsafe_fields())));
}

#[test]
fn a_plain_command_added_to_the_body_needs_an_acknowledgement() {
    let text = entry(1, &unsafe_fields());
    assert_waits_for_a_maintainer(&format!("{text}\n    {PLAIN_COMMAND}\n"));
}

#[test]
fn a_plain_command_dressed_as_a_confirmation_needs_an_acknowledgement() {
    let text = entry(1, &unsafe_fields());
    let log = format!("## Confirmations\n\n- 2026-04-02: `{PLAIN_COMMAND}`\n");
    assert_waits_for_a_maintainer(&format!("{text}\n{log}"));
}

#[test]
fn a_new_tag_on_an_unsafe_entry_needs_no_acknowledgement() {
    let text = entry(1, &format!("tags: [git, install]\n{}", unsafe_fields()));
    let (github, pull) = start_with_an_edit(&text);
    assert_status(&github, pull, "success");
}
