//! How much of a comment is a value, where it goes, and what the reply shows of it.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{Sandbox, assert_says, entry};

/// The frontmatter of a file at a pull request's head, as another YAML reader sees it.
fn fields(github: &GitHub, pull: usize, path: &str) -> Value {
    let text = text_at_head(github, pull, path);
    serde_yaml::from_str(text.split("---\n").nth(1).unwrap()).unwrap()
}

#[test]
fn prose_runs_to_the_next_command_and_is_merged_whole() {
    let github = start();
    github.review(PULL);
    let fix = "Fetch first:\n\n```sh\ngit fetch --unshallow\n```\n\nThen:\n\n- merge\n- push";
    let comment = format!(
        "Thanks!\n/pitfall set fix {fix}\n/pitfall set root_cause\nThe clone\nis shallow.\n\n /pitfall merge"
    );
    assert_snapshot!(answer(&github, &comment.replace('\n', "\r\n")), @r"
    `set fix`, `set root_cause`: Committed as `COMMIT`.

    `fix` is now:

    ````
    Fetch first:

    ```sh
    git fetch --unshallow
    ```

    Then:

    - merge
    - push
    ````

    `root_cause` is now:

    ```
    The clone
    is shallow.
    ```

    `merge`: Merged `COMMIT`.
    ");
    let stored = fields(&github, PULL, NEW);
    assert_eq!(stored["fix"], fix);
    assert_eq!(stored["root_cause"], "The clone\nis shallow.");
}

#[test]
fn a_code_block_by_itself_only_wraps_the_value() {
    let github = start();
    github.say(
        PULL,
        "/pitfall set fix\n```\nOne.\nTwo.\n```\n/pitfall set fix_code\n```sh\nls\n```\n\
         /pitfall set root_cause\n```sh\nls\n```\nlists nothing.",
    );
    let stored = fields(&github, PULL, NEW);
    assert_eq!(stored["fix"], "One.\nTwo.");
    assert_eq!(stored["fix_code"], json!({"language": "sh", "code": "ls"}));
    assert_eq!(stored["root_cause"], "```sh\nls\n```\nlists nothing.");
}

#[test]
fn text_under_a_field_of_one_line_is_said_to_be_unused() {
    let github = start();
    assert_snapshot!(answer(&github, "/pitfall set severity minor\nThanks, all."), @r"
    `set severity`: Committed as `COMMIT`.

    `severity` is now `minor`

    The other text under the command for `severity` was not used, since only `root_cause`, `fix` and `body` run on over several lines.
    ");
    assert_eq!(fields(&github, PULL, NEW)["severity"], "minor");
}

#[test]
fn any_field_can_be_set_and_unset() {
    let github = start();
    github.say(
        PULL,
        "/pitfall set applies_to.tool git\n/pitfall set applies_to.product Git 2\n\
         /pitfall set aliases\n- first wording\n- second wording\n/pitfall set fixed-in 2.50",
    );
    let stored = fields(&github, PULL, NEW);
    assert_eq!(
        stored["applies_to"],
        json!({"tool": "git", "product": "Git 2"})
    );
    assert_eq!(
        stored["_aliases"],
        json!(["first wording", "second wording"])
    );
    assert_eq!(stored["fixed_in"], "2.50");

    let comment = "/pitfall unset applies_to.tool\n/pitfall unset applies_to.product\n\
                   /pitfall unset _aliases\n/pitfall unset fixed_in";
    assert_says(&github.say(PULL, comment), "`fixed_in` is removed.");
    assert_eq!(text_at_head(&github, PULL, NEW), entry(3, ""));
}

#[test]
fn a_new_body_keeps_the_entry_s_tie_to_its_report() {
    let github = start();
    let tie = "- Fingerprint: `sha256:00`";
    push(&github, &format!("{}\nOld words.\n\n{tie}\n", entry(3, "")));
    github.say(
        PULL,
        "/pitfall set body ## Why\n\nNew words.\n/pitfall add body More.",
    );
    let text = text_at_head(&github, PULL, NEW);
    let (_, body) = text.rsplit_once("---\n").unwrap();
    assert_eq!(body, format!("\n## Why\n\nNew words.\n\n{tie}\n\nMore.\n"));
}

#[test]
fn a_title_renames_the_pull_request_and_a_new_entry_s_file() {
    let github = start();
    assert_snapshot!(answer(&github, "/pitfall set title A shallow clone has no base, @all"), @r"
    `set title`: Committed as `COMMIT`.

    `title` is now `A shallow clone has no base, @all`

    The file is now `pitfalls/git/a-shallow-clone-has-no-base-all.md`.
    ");
    assert_eq!(
        github.hub().issue(PULL).title,
        "Add pitfall: A shallow clone has no base, all"
    );

    github.say(PULL, "/pitfall set slug Shallow clone");
    let hub = github.hub();
    let paths: Vec<String> = hub.entries(hub.head(PULL)).into_keys().collect();
    assert_eq!(
        paths,
        [
            "pitfalls/git/shallow-clone.md",
            FIRST,
            "pitfalls/git/trap-2.md"
        ]
    );
}

#[test]
fn a_merged_entry_keeps_its_file_and_is_dated_when_its_advice_changes() {
    let github = start();
    let edited = entry(1, "agent: me");
    let pull = github
        .hub()
        .open_pull(REPO, "edit", &[(FIRST, Some(&edited))]);
    github.say(pull, "/pitfall add tags lock");
    assert_eq!(fields(&github, pull, FIRST)["updated"], Value::Null);
    let reply = github.say(pull, "/pitfall set title A better title for it");
    let updated = &fields(&github, pull, FIRST)["updated"];
    assert_says(
        &reply,
        &format!("`updated` is now `{}`", updated.as_str().unwrap()),
    );
}

#[test]
fn a_pull_request_of_several_entries_takes_the_entry_s_name() {
    let github = GitHub::start(Sandbox::with(&[""]));
    let (one, two) = ("pitfalls/git/one.md", "pitfalls/git/two.md");
    let texts = [entry(5, ""), entry(6, "")];
    let files = [
        (one, Some(texts[0].as_str())),
        (two, Some(texts[1].as_str())),
    ];
    let pull = github.hub().open_pull(REPO, "topic", &files);
    assert_snapshot!(answer(&github, "/pitfall set fix Wait."), @"`set fix`: **Not done.** This pull request changes 2 entries, so put the name of one before the field, as in `/pitfall set NAME FIELD VALUE`; they are `one`, `two`.");
    assert_says(
        &answer(&github, "/pitfall set trap-1 fix Wait."),
        "no entry of this pull request",
    );
    assert_says(
        &answer(&github, "/pitfall set one fx Wait."),
        "did you mean `fix`?",
    );
    assert_snapshot!(answer(&github, "/pitfall set one fix Wait.\n/pitfall add two tags lock"), @r"
    `set one`, `add two`: Committed as `COMMIT`.

    **In `one`:**

    `fix` is now `Wait.`

    **In `two`:**

    `tags` is now `git, ci, lock`
    ");
    assert_eq!(fields(&github, pull, one)["fix"], "Wait.");
    assert_eq!(
        fields(&github, pull, two)["tags"],
        json!(["git", "ci", "lock"])
    );
}

#[test]
fn names_are_stored_as_names_and_slips_are_told_together() {
    let github = start();
    let slips = answer(
        &github,
        "/pitfall set severity high\n/pitfall set applies_to.version 2",
    );
    assert_says(&slips, "wasted-cycles");
    assert_says(&slips, "applies_to.version");
    answer(
        &github,
        "/pitfall set tags Python, Pydantic V2\n/pitfall set category Web Apps",
    );
    let stored = fields(&github, PULL, "pitfalls/web-apps/new.md");
    assert_eq!(stored["tags"], json!(["python", "pydantic-v2"]));
    assert_says(
        &answer(&github, "/pitfall remove tags pydantic-v"),
        "did you mean `pydantic-v2`?",
    );
}
