//! Writing, reading and superseding entries from the command line.

use insta::assert_snapshot;

use crate::support::{Ran, Sandbox, entry, id};

fn by(number: usize) -> String {
    format!("superseded_by: {}", id(number))
}

#[test]
fn broken_chains_are_reported_once_and_blame_the_right_file() {
    let sandbox = Sandbox::with(&[
        &by(2),
        &by(3),
        &by(4),
        &by(2),
        &by(5),
        &by(99),
        &by(8),
        "status: retired",
        &by(10),
        "",
    ]);
    sandbox.write(
        "pitfalls/git/trap-10.md",
        entry(10, "").trim_end_matches("---\n"),
    );
    let expected = [
        "error frontmatter trap-10.md:1",
        "error supersession trap-2.md:10",
        "error supersession trap-5.md:10",
        "error supersession trap-6.md:10",
        "warning retired-successor trap-7.md:10",
    ];
    assert_eq!(sandbox.findings(&[]), expected);
}

/// Entry 1 leads into a loop of 2, 3 and 4.
fn looping_chain() -> Sandbox {
    Sandbox::with(&[&by(2), &by(3), &by(4), &by(2)])
}

#[test]
fn check_spells_out_a_loop() {
    looping_chain()
        .run(&["check"])
        .says("trap-2 -> trap-3 -> trap-4 -> trap-2");
}

#[test]
fn chain_fails_on_a_loop() {
    looping_chain()
        .run(&["chain", "trap-1"])
        .exits(1)
        .says("runs in a loop");
}

/// Entries 1 and 3 are superseded by 2, and that by 4.
fn branching_chain() -> Sandbox {
    Sandbox::with(&[
        &by(2),
        &by(4),
        &by(2),
        "title: The \"last\" one <b>here</b>\nfix_unsafe: true",
    ])
}

#[test]
fn chain_marks_the_entry_among_its_relatives() {
    let ran = branching_chain().run(&["chain", "00000002"]).exits(0);
    assert_snapshot!(ran.out, @r#"
      00000003  Trap A0003 B0003 D0003 F0003  [superseded by 00000002]
      00000001  Trap A0001 B0001 D0001 F0001  [superseded by 00000002]
    > 00000002  Trap A0002 B0002 D0002 F0002  [superseded by 00000004]
      00000004  The "last" one <b>here</b>  [live]
    "#);
}

#[test]
fn chain_in_mermaid_escapes_titles() {
    let ran = branching_chain()
        .run(&["chain", "trap-2", "--format", "mermaid"])
        .exits(0);
    assert_snapshot!(ran.out, @r#"
    flowchart LR
      e2["Trap A0003 B0003 D0003 F0003"]
      e0["Trap A0001 B0001 D0001 F0001"]
      e1["Trap A0002 B0002 D0002 F0002"]
      e3(["The #34;last#34; one #60;b#62;here#60;#47;b#62;"])
      e2 -->|superseded by| e1
      e0 -->|superseded by| e1
      e1 -->|superseded by| e3
    "#);
}

#[test]
fn chain_in_json_gives_the_live_entry_and_the_predecessors() {
    let chain = branching_chain()
        .run(&["chain", "trap-2", "--format", "json"])
        .json();
    assert_eq!(chain["live"]["id"], id(4));
    assert_eq!(chain["predecessors"].as_array().unwrap().len(), 2);
}

#[test]
fn list_names_the_end_of_each_chain() {
    let ran = branching_chain().run(&["list"]).exits(0);
    assert_snapshot!(ran.out, @r#"
    git
      00000001  Trap A0001 B0001 D0001 F0001  [superseded by 00000004]
      00000002  Trap A0002 B0002 D0002 F0002  [superseded by 00000004]
      00000003  Trap A0003 B0003 D0003 F0003  [superseded by 00000004]
      00000004  The "last" one <b>here</b>  [unsafe fix]
    "#);
}

#[test]
fn show_says_what_superseded_an_entry() {
    let ran = branching_chain().run(&["show", "git/trap-1"]).exits(0);
    assert_snapshot!(ran.out, @r#"
    Trap A0001 B0001 D0001 F0001
    00000001-5d4a-4b6f-9a7c-1e2d3c4b5a60  pitfalls/git/trap-1.md

    ! Superseded by 00000004-5d4a-4b6f-9a7c-1e2d3c4b5a60 (The "last" one <b>here</b>).

    Symptoms
      - fatal: E0001 happened

    Root cause
      Cause C0001.

    Fix
      Fetch more history first.
    "#);
}

#[test]
fn show_warns_of_an_unsafe_fix() {
    let ran = branching_chain().run(&["show", "trap-4"]).exits(0);
    assert_snapshot!(ran.out, @r#"
    The "last" one <b>here</b>
    00000004-5d4a-4b6f-9a7c-1e2d3c4b5a60  pitfalls/git/trap-4.md

    ! This entry shows a dangerous command. Read it closely, and do not run it without a person's consent.

    Symptoms
      - fatal: E0004 happened

    Root cause
      Cause C0004.

    Fix
      Fetch more history first.
    "#);
}

#[test]
fn the_start_of_several_ids_is_refused() {
    branching_chain()
        .run(&["show", "0000"])
        .exits(1)
        .says("could be 4 entries");
}

#[test]
fn list_suggests_the_category_that_was_meant() {
    Sandbox::with(&[""])
        .run(&["list", "--category", "gti"])
        .exits(1)
        .says("did you mean `git`?");
}

#[test]
#[ignore = "writes 100,000 files"]
fn a_chain_of_100_000_resolves() {
    let sandbox = Sandbox::new();
    for number in 1..100_000 {
        sandbox.put(number, &by(number + 1));
    }
    sandbox.put(100_000, "");
    sandbox
        .run(&["check"])
        .exits(0)
        .says("100000 entries: no problems");
    assert_eq!(
        sandbox.run(&["chain", "trap-1", "--format", "json"]).json()["live"]["id"],
        id(100_000)
    );
}

/// Runs `new` with a title, a category and a symptom that each need care, and these arguments.
fn run_new(sandbox: &Sandbox, args: &[&str]) -> Ran {
    let new = [
        "new",
        "--title",
        "Café: no #1 fails",
        "--category",
        "Git",
        "--symptom",
        "Error: C:\\temp is locked by the indexer",
    ];
    sandbox.run(&[&new, args].concat())
}

#[test]
fn new_names_the_file_after_the_title() {
    let ran = run_new(&Sandbox::new(), &[]).exits(0);
    assert_eq!(ran.out, "pitfalls/git/cafe-no-1-fails.md\n");
}

#[test]
fn an_unfinished_new_entry_passes_only_as_a_draft() {
    let sandbox = Sandbox::new();
    run_new(&sandbox, &[]).exits(0);
    sandbox.run(&["check", "--draft"]).exits(0);
    sandbox.run(&["check"]).exits(1).says("3 errors");
}

#[test]
fn new_does_not_overwrite() {
    let sandbox = Sandbox::new();
    run_new(&sandbox, &[]).exits(0);
    run_new(&sandbox, &[]).exits(1).says("exists already");
}

#[test]
fn new_writes_a_whole_entry_beside_a_draft_of_the_same_title() {
    let sandbox = Sandbox::new();
    run_new(&sandbox, &[]).exits(0);
    let args = [
        "--slug",
        "other",
        "--root-cause",
        "Why.",
        "--fix",
        "One\nTwo",
    ];
    run_new(&sandbox, &args).exits(0);
    // The draft has the same symptom, which would be a warning.
    sandbox.remove("pitfalls/git/cafe-no-1-fails.md");
    sandbox
        .run(&["check", "pitfalls/git/other.md", "--deny-warnings"])
        .exits(0);
}

#[test]
fn new_refuses_an_unacknowledged_dangerous_fix() {
    run_new(&Sandbox::new(), &["--fix", "`rm -rf /`"])
        .exits(1)
        .says("add --fix-unsafe");
}

#[test]
fn new_suggests_the_category_that_was_meant() {
    Sandbox::with(&[""])
        .run(&["new", "--title", "In the wrong place", "--category", "gti"])
        .exits(0)
        .says("did you mean `git`?");
}

#[test]
fn new_without_a_terminal_needs_a_title_and_a_category() {
    Sandbox::new()
        .run(&["new"])
        .exits(1)
        .says("give --title and --category");
}

#[test]
fn each_step_is_a_minimal_edit() {
    let sandbox = Sandbox::with(&["verified_count: 0 # so far", ""]);
    sandbox.run(&["verify", "trap-1", "--by", "Ana"]).exits(0);
    sandbox
        .run(&["refute", "trap-1", "4.10", "--by", "bo"])
        .exits(0);
    sandbox.run(&["supersede", "trap-1", "trap-2"]).exits(0);
    assert_snapshot!(sandbox.read("pitfalls/git/trap-1.md"));
}

#[test]
fn each_person_confirms_once() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.run(&["verify", "trap-1", "--by", "Ana"]).exits(0);
    let confirmed = sandbox.read("pitfalls/git/trap-1.md");
    sandbox
        .run(&["verify", "trap-1", "--by", "@ana"])
        .exits(1)
        .says("each person counts once");
    assert_eq!(sandbox.read("pitfalls/git/trap-1.md"), confirmed);
}

#[test]
fn supersede_refuses_to_close_a_loop() {
    let sandbox = Sandbox::with(&["", ""]);
    sandbox.run(&["supersede", "trap-1", "trap-2"]).exits(0);
    sandbox
        .run(&["supersede", "trap-2", "trap-1"])
        .exits(1)
        .says("in a loop");
    assert_eq!(sandbox.read("pitfalls/git/trap-2.md"), entry(2, ""));
}

#[test]
fn retire_adds_only_the_status_and_the_date() {
    let sandbox = Sandbox::with(&[&by(2), ""]);
    sandbox.run(&["retire", "trap-2"]).exits(0);
    assert_eq!(
        sandbox.read("pitfalls/git/trap-2.md"),
        entry(2, "status: retired\nupdated: 2026-06-01")
    );
}

/// Two entries, under a schema whose only field is `superseded_by`.
fn with_narrow_schema() -> Sandbox {
    let sandbox = Sandbox::with(&["", ""]);
    sandbox.write(
        "schemas/pitfall.schema.json",
        r#"{"properties": {"superseded_by": {"type": "string"}}}"#,
    );
    sandbox
}

#[test]
fn retire_needs_a_status_field_in_the_schema() {
    let sandbox = with_narrow_schema();
    sandbox
        .run(&["retire", "trap-1"])
        .exits(1)
        .says("has no `status` field");
    assert_eq!(sandbox.read("pitfalls/git/trap-1.md"), entry(1, ""));
}

#[test]
fn only_fields_of_the_schema_are_written() {
    let sandbox = with_narrow_schema();
    sandbox.run(&["supersede", "trap-1", "trap-2"]).exits(0);
    assert_eq!(sandbox.read("pitfalls/git/trap-1.md"), entry(1, &by(2)));
}

#[test]
fn stale_lists_the_old_and_the_refuted() {
    let sandbox = Sandbox::with(&[
        "created: 2025-01-01",
        "created: 2025-01-01\nlast_verified: 2026-05-01",
        "not_reproduced_on: [a, b]",
        "created: 2025-01-01\nstatus: retired",
    ]);
    assert_snapshot!(sandbox.run(&["stale"]).exits(0).out);
}

#[test]
fn entries_that_moved_in_age_from_that_day() {
    let sandbox = Sandbox::with(&["created: 2024-01-01", "not_reproduced_on: [a, b]"]);
    for (since, stale) in [
        ("2026-05-01", "1 of 2"),
        ("2025-05-01", "2 of 2"),
        ("2999-01-01", "2 of 2"),
    ] {
        sandbox.write(".github/pitfall.yml", format!("stale: {{since: {since}}}"));
        sandbox.run(&["stale"]).exits(0).says(stale);
    }
    sandbox.write(".github/pitfall.yml", "stale: {since: 2026-02-30}");
    sandbox.run(&["stale"]).exits(2).says("pitfall.yml:1");
}

/// Entry 1 is superseded by the retired 2, and 3 by 4. Entry 5 cannot be read.
fn with_dead_end() -> Sandbox {
    Sandbox::with(&[&by(2), "status: retired", &by(4), "", "fix: a: b"])
}

#[test]
fn an_unreadable_entry_cannot_be_a_successor() {
    with_dead_end()
        .run(&["supersede", "trap-1", "trap-5"])
        .exits(1)
        .says("has to be fixed first");
}

#[test]
fn a_chain_that_ends_nowhere_can_be_pointed_elsewhere() {
    let sandbox = with_dead_end();
    sandbox.run(&["supersede", "trap-1", "trap-3"]).exits(0);
    sandbox
        .run(&["verify", "trap-1"])
        .exits(1)
        .says("superseded by `trap-4`");
}

#[test]
fn a_confirmation_is_not_written_into_a_code_block() {
    let sandbox = Sandbox::new();
    sandbox.write("pitfalls/git/a.md", entry(1, "") + "\n```sh\nls\n");
    sandbox
        .run(&["verify", "a"])
        .exits(1)
        .says("ends inside a code block");
}
