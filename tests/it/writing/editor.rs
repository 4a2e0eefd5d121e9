//! `pitfall edit` with no flag, which opens the person's editor.

use crate::support::pty::Session;
use crate::support::{Sandbox, assert_says, entry};

const FILE: &str = "pitfalls/git/trap-1.md";
const EDIT: &str = "\"$0\" edit trap-1";

/// A registry of one entry, and an editor that runs this script on the file `$1`.
fn with_editor(script: &str) -> Sandbox {
    let mut sandbox = Sandbox::with(&[""]);
    sandbox.write("editor", script);
    sandbox.set("EDITOR", "sh editor");
    sandbox.write("../tmp/.keep", "");
    let temporary = sandbox.outside("tmp");
    sandbox.set("TMPDIR", &temporary);
    sandbox
}

/// The texts of the copies that were left behind.
fn kept_copies(sandbox: &Sandbox) -> Vec<String> {
    let folders = std::fs::read_dir(sandbox.outside("tmp")).unwrap();
    let copies = folders.map(|folder| folder.unwrap().path().join("trap-1.md"));
    copies.flat_map(std::fs::read_to_string).collect()
}

#[test]
fn the_saved_text_is_dated_and_follows_its_category() {
    let sandbox = with_editor(r#"sed -i 's/Fetch more/Get more/; s/y: git/y: vcs/' "$1""#);
    Session::start(&sandbox, EDIT).ends_with(0);
    let expected = entry(1, "updated: 2026-06-01").replace("Fetch more", "Get more");
    assert_eq!(
        sandbox.read("pitfalls/vcs/trap-1.md"),
        expected.replace("y: git", "y: vcs")
    );
    assert_eq!(kept_copies(&sandbox), [""; 0]);
}

#[test]
fn closing_the_editor_changes_nothing() {
    let sandbox = with_editor("true");
    Session::start(&sandbox, EDIT).ends_with(0);
    assert_eq!(sandbox.read(FILE), entry(1, ""));
}

#[test]
fn a_text_that_fails_the_check_is_opened_again() {
    let sandbox =
        with_editor(r#"sed -i 's/^fix: a: b/fix: Deepen it./; s/^fix: Fetch.*/fix: a: b/' "$1""#);
    let mut session = Session::start(&sandbox, EDIT);
    session.expect("trap-1.md:8:");
    session.answer("Edit it again?", "\n");
    session.ends_with(0);
    assert_says(&sandbox.read(FILE), "fix: Deepen it.");
}

#[test]
fn giving_up_keeps_both_the_entry_and_the_text() {
    let sandbox = with_editor(r#"sed -i 's/^title: .*/title: Short/' "$1""#);
    let mut session = Session::start(&sandbox, EDIT);
    session.answer("Edit it again?", "n\n");
    session.expect("Your text is in");
    session.ends_with(1);
    assert_eq!(sandbox.read(FILE), entry(1, ""));
    assert_says(&kept_copies(&sandbox)[0], "title: Short");
}

#[test]
fn a_change_made_while_the_editor_is_open_is_kept() {
    let script = format!(r#"sed -i 's/Fetch more/Get more/' "$1"; sed -i 's/, ci]/]/' {FILE}"#);
    let sandbox = with_editor(&script);
    Session::start(&sandbox, EDIT).ends_with(0);
    assert_says(&sandbox.read(FILE), "Get more");
    assert_says(&sandbox.read(FILE), "tags: [git]");
}
