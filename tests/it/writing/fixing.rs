//! Slips of the hand in an entry: what `check` calls them, and what `--fix` makes of them.

use insta::assert_snapshot;

use crate::support::{Sandbox, entry, id};

const FILE: &str = "pitfalls/git/trap-1.md";

fn holding(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, text);
    sandbox
}

/// A clean entry with one piece replaced.
fn slipped(right: &str, wrong: &str) -> String {
    let clean = entry(1, "severity: minor\nverified_count: 0");
    assert!(clean.contains(right), "{right}");
    clean.replacen(right, wrong, 1)
}

#[test]
fn each_slip_is_one_finding_that_names_it_and_is_fixed() {
    let slips = [
        ("tags: [git, ci]", "tags: git, ci"),
        ("[\"fatal: E0001 happened\"]", "\"fatal: E0001 happened\""),
        ("root_cause", "root-cause"),
        ("root_cause", "Root Cause"),
        ("fix:", "fix\u{a0}:"),
        ("fix: ", "fix:\u{a0}"),
        ("id: ", "id:\u{a0}"),
        ("created", "agent:\ncreated"),
        ("created", "links:\ncreated"),
        ("created", "updated: \"\"\ncreated"),
        ("minor", "\"minor \""),
        ("count: 0", "count: \"0\""),
        ("---\n", "---\n---\n"),
    ];
    let mut said = String::new();
    for (right, wrong) in slips {
        let sandbox = holding(&slipped(right, wrong));
        let out = sandbox.run(&["check", "--format", "concise"]).exits(1).out;
        assert_eq!(out.lines().count(), 1, "{out}");
        said += &out[FILE.len() + 1..];
        sandbox.run(&["check", "--fix"]).exits(0);
        assert_eq!(sandbox.read(FILE), slipped(right, right), "{wrong}");
    }
    assert_snapshot!(said, @r"
    5:7: error: `tags` must be a list, not the text `git, ci` (write it as `[one, two]`, even when there is only one item) [schema]
    6:11: error: `symptoms` must be a list, not the text `fatal: E0001 happened` (write it as `[one, two]`, even when there is only one item) [schema]
    7:1: error: `root-cause` is not a known field (did you mean `root_cause`?) [schema]
    7:1: error: `Root Cause` is not a known field (did you mean `root_cause`?) [schema]
    8:1: error: `fix` has a stray space in its name (did you mean `fix`?) [schema]
    8:1: error: the space before this value is a no-break space, which YAML does not take for one (type an ordinary space there) [yaml-syntax]
    2:1: error: the space before this value is a no-break space, which YAML does not take for one (type an ordinary space there) [yaml-syntax]
    9:7: error: `agent` must be text, not empty (fill it in, or remove it) [schema]
    9:7: error: `links` must be a list, not empty (fill it in, or remove it) [schema]
    9:10: error: `updated` is empty, which is not a date (write a day that exists, as YYYY-MM-DD) [schema]
    10:11: error: `severity` has a stray space around `minor` (remove the space) [schema]
    11:17: error: `verified_count` must be a whole number, not the text `0` (write digits, without quotes) [schema]
    2:1: error: this second `---` closes the frontmatter before its fields (delete this line) [frontmatter]
    ");
}

#[test]
fn entries_without_an_id_each_get_their_own() {
    let sandbox = Sandbox::new();
    let without_id =
        |number, line| entry(number, "").replace(&format!("id: {}\n", id(number)), line);
    sandbox.write(FILE, without_id(1, "").replace('\n', "\r\n"));
    sandbox.write("pitfalls/git/trap-2.md", without_id(2, "id:\n"));
    sandbox.run(&["check", "--fix"]).exits(0).says("Fixed 2");
    let fixed = sandbox.read(FILE);
    assert!(fixed.starts_with("---\r\nid: "), "{fixed}");
    assert_eq!(fixed.matches('\n').count(), fixed.matches("\r\n").count());
}

#[test]
fn no_id_is_made_up_where_the_registry_has_ids_of_its_own() {
    let text = slipped(&format!("id: {}\n", id(1)), "");
    let sandbox = holding(&text);
    let schema = r#"{"required": ["id"], "properties": {"id": {"pattern": "^KB-[0-9]+$"}}}"#;
    sandbox.write("schemas/pitfall.schema.json", schema);
    sandbox.run(&["check", "--fix"]).exits(1);
    assert!(!sandbox.read(FILE).contains("id:"));
}

#[test]
fn what_could_mean_two_things_is_left_to_the_author() {
    let slips = [
        ("created", "link: https://example.com/\ncreated"),
        ("created", "root-cause: Another.\ncreated"),
        ("created", "agent: # ask Ana\ncreated"),
        ("tags: [git, ci]", "tags:"),
        ("count: 0", "count: \"none\""),
    ];
    for (right, wrong) in slips {
        let text = slipped(right, wrong);
        let sandbox = holding(&text);
        sandbox.run(&["check", "--fix"]).exits(1);
        assert_eq!(sandbox.read(FILE), text);
    }
}
