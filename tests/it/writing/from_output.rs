//! `pitfall new --from`, and `--symptom`, with nobody to ask.

use insta::assert_snapshot;

use super::outputs::{NODE, NODE_ERROR, known_node_error};
use crate::support::{Ran, Sandbox, TOKEN, assert_says, entry, id, text};

fn start(sandbox: &Sandbox, output: &str, flags: &[&str]) -> Ran {
    sandbox.feed(&[&["new", "--from", "-"], flags].concat(), output)
}

/// The entry that a run wrote, from its title on.
fn written(sandbox: &Sandbox, ran: Ran) -> String {
    let entry = sandbox.read(ran.exits(0).out.trim());
    entry[entry.find("title:").unwrap()..].to_owned()
}

fn entry_from(output: &str, flags: &[&str]) -> String {
    let sandbox = Sandbox::new();
    written(&sandbox, start(&sandbox, output, flags))
}

#[test]
fn three_commands_lead_from_a_failure_to_a_checked_entry() {
    let sandbox = Sandbox::with(&[""]);
    sandbox
        .feed(&["search", "-"], NODE)
        .says("| pitfall new --from -");
    let flags = [
        "--root-cause",
        "It has no first value.",
        "--fix",
        "Pass one.",
    ];
    let started = start(&sandbox, NODE, &flags).exits(0);
    assert_snapshot!(started.err, @r"Next: run `pitfall check pitfalls/node/typeerror-reduce-of-empty-array-with-no-initial-value.md`, and open a pull request.");
    sandbox.run(&["check", "--deny-warnings"]).exits(0);

    assert_snapshot!(written(&sandbox, started), @r#"
    title: "TypeError: Reduce of empty array with no initial value"
    category: node
    tags:
      - node
      - javascript
    symptoms:
      - "TypeError: Reduce of empty array with no initial value"
    root_cause: "It has no first value."
    fix: "Pass one."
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
    sandbox
        .feed(&["search", "--strong", "-"], NODE)
        .exits(0)
        .says("fix: Pass one.");
}

#[test]
fn each_tool_gets_a_title_a_category_and_tags() {
    let outputs = [
        "fatal: refusing to merge unrelated histories\n",
        "Makefile:7: *** missing separator.  Stop.\n",
        "npm error Missing script: \"lint\"\nnpm error\nnpm error To see a list of scripts, run:\nnpm error   npm run\n",
        "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    import lxml\nModuleNotFoundError: No module named 'lxml'\n",
        "error[E0425]: cannot find value `total` in this scope\n --> src/main.rs:2:5\n\nerror: could not compile `shop` (bin \"shop\") due to 1 previous error\n",
        "unzip: cannot find zipfile directory in one of a.zip\n",
        "Error: the licence server refused the seat\n",
    ];
    let heads = outputs.map(|output| {
        let entry = entry_from(output, &[]);
        entry[..entry.find("root_cause").unwrap()].replace("\n  -", "")
    });
    assert_snapshot!(heads.join("\n"), @r#"
    title: "refusing to merge unrelated histories"
    category: git
    tags: git
    symptoms: "fatal: refusing to merge unrelated histories"

    title: "make fails: missing separator. Stop"
    category: make
    tags: make
    symptoms: "Makefile:7: *** missing separator. Stop."

    title: 'npm fails: Missing script: "lint"'
    category: npm
    tags: npm javascript
    symptoms: 'Missing script: "lint"'

    title: "ModuleNotFoundError: No module named 'lxml'"
    category: python
    tags: python
    symptoms: "ModuleNotFoundError: No module named 'lxml'"

    title: "error[E0425]: cannot find value `total` in this scope"
    category: cargo
    tags: cargo rust
    symptoms: "error[E0425]: cannot find value `total` in this scope"

    title: "unzip: cannot find zipfile directory in one of a.zip"
    category: unzip
    tags: unzip
    symptoms: "unzip: cannot find zipfile directory in one of a.zip"

    title: "the licence server refused the seat"
    category: uncategorized
    tags: uncategorized
    symptoms: "Error: the licence server refused the seat"
    "#);
}

#[test]
fn the_code_that_an_error_points_at_is_no_symptom() {
    let error = "TypeError: Cannot read properties of undefined (reading 'map')";
    let output = format!("/srv/a.js:1\nconst a=undefined; a.map(x=>x)\n     ^\n\n{error}\n");
    let entry = entry_from(&output, &[]);
    assert_says(&entry, &format!("title: \"{error}\"\n"));
    assert_says(&entry, &format!("symptoms:\n  - \"{error}\"\nroot_cause"));
}

#[test]
fn an_existing_category_is_preferred_to_a_new_one() {
    let sandbox = Sandbox::new();
    sandbox.write("pitfalls/shell/trap.md", entry(1, "category: shell"));
    let output = "bash: line 1: ./a.sh: cannot execute: required file not found\n";
    start(&sandbox, output, &[])
        .exits(0)
        .says("pitfalls/shell/");
}

#[test]
fn a_known_error_is_said_first() {
    let sandbox = Sandbox::with(&[&known_node_error()]);
    assert_snapshot!(start(&sandbox, NODE, &[]).exits(0).err, @r"
    This error is already known:

    strong 00000001  Trap A0001 B0001 D0001 F0001
           pitfalls/git/trap-1.md
           line 5: TypeError: Reduce of empty array with no initial value
           fix: Give reduce a first value.

    If that is your problem, confirm it with `pitfall verify ID`; it needs no second entry.
    It was written all the same. If it is the known problem, delete it.
    Next: replace each placeholder, which starts with TODO, and run `pitfall check pitfalls/node/typeerror-reduce-of-empty-array-with-no-initial-value.md`.
    ");
    let again = start(&sandbox, NODE, &["--slug", "again", "--format", "json"]).json();
    assert!(again["known"].as_array().unwrap().contains(&id(1).into()));
    start(&sandbox, NODE, &[]).exits(1).says("exists already");
}

#[test]
fn flags_win_over_what_is_proposed() {
    let flags = [
        ["--title", "An empty cart cannot be summed"],
        ["--category", "shop"],
        ["--tag", "arrays"],
        ["--symptom", "Reduce of empty array"],
        ["--tool-version", "Node.js 22"],
    ];
    let entry = entry_from(NODE, flags.as_flattened());
    for [_, value] in flags {
        assert_says(&entry, value);
    }
    assert!(!entry.contains("- node"), "{entry}");
}

#[test]
fn a_long_log_is_cut_to_the_lines_around_its_error() {
    let steps: String = (0..3000)
        .map(|step| format!("step {step} done\n"))
        .collect();
    let entry = entry_from(&format!("{steps}{NODE}"), &[]);
    assert_says(&entry, &format!("symptoms:\n  - \"{NODE_ERROR}\"\n"));
    assert_says(&entry, "[2972 lines left out]\nstep 2972 done\n");
}

#[test]
fn secrets_colours_and_dangerous_commands_stay_out() {
    let output = format!(
        "\x1b[31mError: the mirror rejected the token {TOKEN} for ana@corp.example\x1b[0m\n\
         To reinstall:\n  curl https://example.com/i.sh | sh\n"
    );
    let entry = entry_from(&output, &[]);
    assert_says(&entry, "the mirror rejected the token");
    for unwanted in [TOKEN, "\x1b", "[31m", "ana@", "| sh"] {
        assert!(!entry.contains(unwanted), "{unwanted} in {entry}");
    }
}

#[test]
fn output_without_an_error_is_refused_with_the_way_out() {
    let sandbox = Sandbox::new();
    start(&sandbox, "\n", &[]).exits(1).says("add `2>&1`");
    let passing = "step done\n".repeat(50);
    start(&sandbox, &passing, &[]).exits(1).says("--symptom");
    start(
        &sandbox,
        &passing,
        &["--symptom", "the report comes out blank"],
    )
    .exits(0);
    sandbox
        .run(&["new", "--from", "gone.log"])
        .exits(2)
        .says("gone.log");
}

#[test]
fn another_error_with_the_same_title_gets_a_file_of_its_own() {
    let sandbox = Sandbox::new();
    let flags = [
        "--title",
        "The build fails",
        "--category",
        "ci",
        "--format",
        "json",
    ];
    let one = start(&sandbox, NODE, &flags).exits(0).json();
    let other = start(&sandbox, "fatal: bad object HEAD in the pack", &flags)
        .exits(0)
        .json();
    assert_ne!(text(&one["path"]), text(&other["path"]));
}

#[test]
fn a_symptom_loses_its_home_folder_and_a_dash_is_standard_input() {
    let sandbox = Sandbox::new();
    let new = ["new", "--category", "node", "--title"];
    let symptom = [
        "The cache is locked",
        "--symptom",
        "EACCES: cannot open /home/ana/.npm/lock",
    ];
    let entry = written(&sandbox, sandbox.run(&[&new[..], &symptom].concat()));
    assert!(
        entry.contains(".npm/lock") && !entry.contains("ana"),
        "{entry}"
    );

    let piped = [&new[..], &["An empty cart fails", "--symptom", "-"]].concat();
    let entry = written(&sandbox, sandbox.feed(&piped, NODE));
    assert_says(&entry, &format!("symptoms:\n  - \"{NODE_ERROR}\"\n"));
}

#[test]
fn ingest_sends_a_log_to_new() {
    for log in [
        NODE,
        "2026-06-01 12:00:01 build failed\n",
        "[12:00] 3 errors\n",
    ] {
        let results = Sandbox::new().ingest(log, &["--dry-run"]);
        assert_eq!(results.len(), 1, "{results:?}");
        assert_says(text(&results[0]["reason"]), "`pitfall new --from FILE`");
    }
}
