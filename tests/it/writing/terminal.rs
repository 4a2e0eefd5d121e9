//! `pitfall new` with a person at a terminal.

use std::time::Duration;

use insta::assert_snapshot;

use super::outputs::{NODE, NODE_ERROR, known_node_error};
use crate::support::pty::Session;
use crate::support::{Sandbox, assert_says, eventually};

const FILE: &str = "pitfalls/node/typeerror-reduce-of-empty-array-with-no-initial-value.md";
const ENTER_TWICE: &str = "Press Enter twice when done.";
const PIPED: &str = r#"cat node.log | "$0" new --from -"#;

/// Pastes an answer of several lines, and ends it with Ctrl-D.
fn paste(session: &mut Session, text: &str) {
    session.answer(ENTER_TWICE, text);
    session.expect(text.trim_end().rsplit('\n').next().unwrap());
    session.answer("\n", "\x04");
}

fn accept_proposals(session: &mut Session) {
    for question in ["Title", "Category", "Tags", "The tool and its version"] {
        session.answer(question, "\n");
    }
}

fn skip_cause_and_fix(session: &mut Session) {
    session.answer(ENTER_TWICE, "\x04");
    session.answer(ENTER_TWICE, "\x04");
}

#[test]
fn a_pasted_traceback_becomes_its_error_and_nothing_is_left_for_the_shell() {
    let sandbox = Sandbox::new();
    let mut session = Session::start(&sandbox, r#""$0" new"#);
    session.answer(ENTER_TWICE, &format!("\n\n{NODE}"));
    session.expect("Node.js v22.3.0");
    // A person presses Enter until the next question comes.
    eventually(|| {
        std::thread::sleep(Duration::from_millis(200));
        session.send("\n");
        (0..40).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            session.shows("Symptom:")
        })
    });
    accept_proposals(&mut session);
    paste(
        &mut session,
        "Oops\x7f\x7f\x7f\x7fIt has\nno first value.\n",
    );
    paste(&mut session, "Pass one:\n\n    items.reduce(sum, 0)\n");
    session.ends_with(0);
    let entry = sandbox.read(FILE);
    assert_snapshot!(entry[entry.find("title:").unwrap()..], @r#"
    title: "TypeError: Reduce of empty array with no initial value"
    category: node
    tags:
      - node
      - javascript
    symptoms:
      - "TypeError: Reduce of empty array with no initial value"
    root_cause: |-
      It has
      no first value.
    fix: |-
      Pass one:

          items.reduce(sum, 0)
    verified_count: 0
    created: 2026-06-01
    ---

    Seen with Node.js v22.3.0.

    ## Output

    ```text
    ~/shop/cart.js:14
    	const total = items.reduce(sum);
    	                    ^

    TypeError: Reduce of empty array with no initial value
        at Array.reduce (<anonymous>)
        at checkout (~/shop/cart.js:14:22)
        at Module._compile (node:internal/modules/cjs/loader:1521:14) {
      code: undefined
    }

    Node.js v22.3.0
    ```
    "#);
    sandbox.run(&["check", "--deny-warnings"]).exits(0);
}

#[test]
fn a_long_paste_between_a_terminals_marks_is_read_whole() {
    let sandbox = Sandbox::new();
    let steps = "compiled another module\n".repeat(300);
    let mut session = Session::start(&sandbox, r#""$0" new"#);
    session.answer(ENTER_TWICE, &format!("\x1b[200~{steps}{NODE}\x1b[201~"));
    session.answer("Node.js v22.3.0", "\x04");
    accept_proposals(&mut session);
    skip_cause_and_fix(&mut session);
    session.ends_with(0);
    let entry = sandbox.read(FILE);
    assert_says(&entry, &format!("symptoms:\n  - \"{NODE_ERROR}\"\n"));
    assert_says(&entry, "\ncompiled another module\n");
    assert_says(&entry, "Node.js v22.3.0\n```");
}

#[test]
fn a_paste_where_one_line_is_asked_for_answers_nothing_else() {
    let sandbox = Sandbox::new();
    let flags =
        "--category node --tag js --symptom 'the cart is empty' --root-cause Why. --fix How.";
    let mut session = Session::start(&sandbox, &format!(r#""$0" new {flags}"#));
    session.answer("Title", "Short\n");
    session.expect("a title needs 10 to 120");
    session.answer("Title", &format!("An empty cart\n{NODE}"));
    session.answer("The tool and its version", &format!("node 22\n{NODE}"));
    session.ends_with(0);
    assert_says(
        &sandbox.read("pitfalls/node/an-empty-cart.md"),
        "Seen with node 22.",
    );
}

#[test]
fn a_known_error_ends_the_questions() {
    let sandbox = Sandbox::with(&[&known_node_error()]);
    let mut session = Session::start(&sandbox, r#""$0" new"#);
    paste(&mut session, NODE);
    session.expect("fix: Give reduce a first value.");
    session.answer("Start another entry anyway?", "\n");
    session.ends_with(1);
    assert!(!sandbox.root().join(FILE).exists());
}

#[test]
fn piped_output_is_opened_in_the_editor_and_then_checked() {
    let mut sandbox = Sandbox::new();
    sandbox.write("node.log", NODE);
    sandbox.write(
        "my editor",
        r#"test -t 0 && sed -i 's/"TODO: .*/Written by hand./' "$1""#,
    );
    sandbox.set("EDITOR", "sh 'my editor'");
    let mut session = Session::start(&sandbox, PIPED);
    session.answer("Open it in", "\n");
    session.expect("Checked 1 entry: no problems.");
    session.ends_with(0);
    assert_says(&sandbox.read(FILE), "fix: Written by hand.");
}

#[test]
fn an_editor_that_does_not_start_loses_nothing() {
    let mut sandbox = Sandbox::new();
    sandbox.write("node.log", NODE);
    sandbox.set("VISUAL", "./no-such-editor");
    let mut session = Session::start(&sandbox, PIPED);
    session.answer("Open it in", "y\n");
    session.expect("open the file yourself");
    session.ends_with(0);
    assert_says(&sandbox.read(FILE), NODE_ERROR);
}
