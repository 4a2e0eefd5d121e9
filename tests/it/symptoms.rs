//! What `check` says of symptoms, and what becomes of whole output in a new entry.

use insta::assert_snapshot;

use crate::support::{Sandbox, assert_says, entry, id, report, text};

const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"/srv/app/db.py\", line 3, in <module>\n    connect()\nLookupError: unknown encoding: utf8mb4";

fn with_symptom(symptom: &str) -> String {
    format!("symptoms: [{}]", serde_json::to_string(symptom).unwrap())
}

fn rules(sandbox: &Sandbox) -> Vec<String> {
    let checked = sandbox.run(&["check", "--format", "json"]).exits(0).json();
    let findings = checked["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| format!("{} {}", text(&finding["path"]), text(&finding["rule"])))
        .collect()
}

#[test]
fn a_traceback_is_a_warning() {
    assert_eq!(
        rules(&Sandbox::with(&[&with_symptom(TRACEBACK)])),
        ["pitfalls/git/trap-1.md symptom-output"]
    );
}

#[test]
fn fix_keeps_the_error_line_and_moves_the_traceback_above_the_confirmations() {
    let sandbox = Sandbox::new();
    let log = "\nSeen with MySQL.\n\n## Confirmations\n\n- 2026-03-05: reproduced by ana\n";
    sandbox.write(
        "pitfalls/git/trap-1.md",
        entry(1, &with_symptom(TRACEBACK)) + log,
    );
    sandbox.run(&["check", "--fix"]).exits(0);
    assert_snapshot!(sandbox.read("pitfalls/git/trap-1.md"), @r#"
    ---
    id: 00000001-5d4a-4b6f-9a7c-1e2d3c4b5a60
    title: Trap A0001 B0001 D0001 F0001
    category: git
    tags: [git, ci]
    root_cause: Cause C0001.
    fix: Fetch more history first.
    created: 2026-03-04
    symptoms: ["LookupError: unknown encoding: utf8mb4"]
    ---

    Seen with MySQL.

    ## Output

    ```text
    Traceback (most recent call last):
      File "/srv/app/db.py", line 3, in <module>
        connect()
    LookupError: unknown encoding: utf8mb4
    ```

    ## Confirmations

    - 2026-03-05: reproduced by ana
    "#);
    assert_eq!(rules(&sandbox), [""; 0]);
}

#[test]
fn a_general_symptom_is_a_warning() {
    for symptom in [
        "Error",
        "build failed",
        "Something went wrong.",
        "Permission denied",
        "TypeError",
    ] {
        let sandbox = Sandbox::with(&[&with_symptom(symptom)]);
        assert_eq!(
            rules(&sandbox),
            ["pitfalls/git/trap-1.md symptom-general"],
            "for {symptom}"
        );
    }
}

#[test]
fn a_short_symptom_that_names_its_error_is_no_warning() {
    for symptom in [
        "ERR_REQUIRE_ESM",
        "a.sh: 1: [[: not found",
        "no merge base",
        "权限不足无法写入",
    ] {
        assert_eq!(
            rules(&Sandbox::with(&[&with_symptom(symptom)])),
            [""; 0],
            "for {symptom}"
        );
    }
}

/// Two entries whose symptoms differ only in their particulars.
fn twins(more: &str) -> Sandbox {
    Sandbox::with(&[
        &format!(
            "{}\n{more}",
            with_symptom("fatal: cannot lock ref 'refs/heads/a/b' at 3f2b8c1e9")
        ),
        &with_symptom("error: Cannot lock ref 'refs/heads/c/d' at 77aa01fe2"),
    ])
}

#[test]
fn the_later_of_two_entries_with_one_error_gets_a_warning() {
    assert_snapshot!(twins("").run(&["check"]).exits(0).out, @r#"
    warning[symptom-shared]: this is the same error as `fatal: cannot lock ref 'refs/heads/a/b' at 3f2b8c1e9` in pitfalls/git/trap-1.md
     --> pitfalls/git/trap-2.md:9:12
      |
    9 | symptoms: ["error: Cannot lock ref 'refs/heads/c/d' at 77aa01fe2"]
      |            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
      |
      = help: if it is the same trap, add to that entry or supersede it; if not, add the words that tell the two apart

    Checked 2 entries: 1 warning.
    "#);
}

#[test]
fn a_successor_may_repeat_its_predecessor_s_error() {
    assert_eq!(rules(&twins(&format!("superseded_by: {}", id(2)))), [""; 0]);
}

#[test]
fn errors_that_differ_in_a_deciding_value_are_no_warning() {
    let missing = |name: &str| {
        format!(
            "{}\nfix: Install `{name}`.",
            with_symptom(&format!("No module named '{name}'"))
        )
    };
    assert_eq!(
        rules(&Sandbox::with(&[&missing("yaml"), &missing("distutils")])),
        [""; 0]
    );
}

#[test]
fn new_keeps_the_error_line_and_puts_the_output_in_the_body() {
    let sandbox = Sandbox::with(&[""]);
    let output = format!("\x1b[31m{TRACEBACK}\x1b[0m");
    let flags = [
        "--title",
        "MySQL's name for UTF-8",
        "--category",
        "python",
        "--root-cause",
        "Python lacks it.",
        "--fix",
        "Say utf8.",
    ];
    let path = sandbox
        .run(&[&["new", "--symptom", &output], &flags[..]].concat())
        .exits(0)
        .out;
    let written = sandbox.read(path.trim());
    assert_snapshot!(written[written.find("symptoms:").unwrap()..], @r#"
    symptoms:
      - "LookupError: unknown encoding: utf8mb4"
    root_cause: "Python lacks it."
    fix: "Say utf8."
    verified_count: 0
    created: 2026-06-01
    ---

    ## Output

    ```text
    Traceback (most recent call last):
      File "/srv/app/db.py", line 3, in <module>
        connect()
    LookupError: unknown encoding: utf8mb4
    ```
    "#);
}

#[test]
fn a_report_s_traceback_becomes_its_error_line() {
    let mut report = report("a");
    report["friction"][0]["summary"] = TRACEBACK.into();
    let results = Sandbox::with(&[""]).ingest(report, &["--dry-run"]);
    let (frontmatter, body) = text(&results[0]["markdown"]).split_once("\n---\n").unwrap();
    assert_says(
        frontmatter,
        "  - \"LookupError: unknown encoding: utf8mb4\"\n",
    );
    assert_says(body, "/srv/app/db.py");
}
