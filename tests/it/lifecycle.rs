//! Writing, reading and superseding entries from the command line.

use insta::assert_snapshot;

use crate::support::{Sandbox, entry, id, text};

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
    sandbox
        .run(&["check"])
        .says("trap-2 -> trap-3 -> trap-4 -> trap-2");
    sandbox
        .run(&["chain", "trap-1"])
        .exits(1)
        .says("runs in a loop");
}

#[test]
fn chain_show_and_list_say_what_replaced_what() {
    let sandbox = Sandbox::with(&[
        &by(2),
        &by(4),
        &by(2),
        "title: The \"last\" one <b>here</b>\nfix_unsafe: true",
    ]);
    let commands: [&[&str]; 5] = [
        &["chain", "00000002"],
        &["chain", "trap-2", "--format", "mermaid"],
        &["list"],
        &["show", "git/trap-1"],
        &["show", "trap-4"],
    ];
    assert_snapshot!(
        commands
            .map(|args| format!(
                "$ pitfall {}\n{}\n",
                args.join(" "),
                sandbox.run(args).exits(0).out
            ))
            .concat()
    );
    let chain = sandbox.run(&["chain", "trap-2", "--format", "json"]).json();
    assert_eq!(
        (
            text(&chain["live"]["id"]),
            chain["predecessors"].as_array().unwrap().len()
        ),
        (&*id(4), 2)
    );
    sandbox
        .run(&["show", "0000"])
        .exits(1)
        .says("could be 4 entries");
    sandbox
        .run(&["list", "--category", "gti"])
        .exits(1)
        .says("did you mean `git`?");
}

#[test]
#[ignore = "writes 100,000 files"]
fn a_chain_of_100_000_resolves() {
    let sandbox = Sandbox::new();
    (1..100_000).for_each(|number| sandbox.put(number, &by(number + 1)));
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

#[test]
fn new_writes_a_draft_or_a_whole_entry() {
    let sandbox = Sandbox::new();
    let args = [
        "new",
        "--title",
        "Café: no #1 fails",
        "--category",
        "Git",
        "--symptom",
        "Error: C:\\temp",
    ];
    assert_eq!(
        sandbox.run(&args).exits(0).out,
        "pitfalls/git/cafe-no-1-fails.md\n"
    );
    sandbox.run(&["check", "--draft"]).exits(0);
    sandbox.run(&["check"]).exits(1).says("3 errors");
    sandbox.run(&args).exits(1).says("exists already");
    sandbox
        .run(
            &[
                &args[..],
                &[
                    "--slug",
                    "other",
                    "--root-cause",
                    "Why.",
                    "--fix",
                    "One\nTwo",
                ],
            ]
            .concat(),
        )
        .exits(0);
    sandbox
        .run(&["check", "pitfalls/git/other.md", "--deny-warnings"])
        .exits(0);
    sandbox
        .run(&[&args[..], &["--slug", "third", "--fix", "`rm -rf /`"]].concat())
        .exits(1)
        .says("add --fix-unsafe");
    sandbox
        .run(&["new", "--title", "In the wrong place", "--category", "gti"])
        .exits(0)
        .says("did you mean `git`?");
    sandbox
        .run(&["new"])
        .exits(1)
        .says("give --title and --category");
}

#[test]
fn each_step_is_a_minimal_edit() {
    let sandbox = Sandbox::with(&["verified_count: 0 # so far", ""]);
    sandbox.run(&["verify", "trap-1", "--by", "Ana"]).exits(0);
    sandbox
        .run(&["verify", "trap-1", "--by", "@ana"])
        .exits(1)
        .says("each person counts once");
    sandbox
        .run(&["refute", "trap-1", "4.10", "--by", "bo"])
        .exits(0);
    sandbox.run(&["supersede", "trap-1", "trap-2"]).exits(0);
    assert_snapshot!(sandbox.read("pitfalls/git/trap-1.md"));
    sandbox
        .run(&["supersede", "trap-2", "trap-1"])
        .exits(1)
        .says("in a loop");
    assert_eq!(sandbox.read("pitfalls/git/trap-2.md"), entry(2, ""));
    sandbox.run(&["retire", "trap-2"]).exits(0);
    assert_eq!(
        sandbox.read("pitfalls/git/trap-2.md"),
        entry(2, "status: retired\nupdated: 2026-06-01")
    );
}

#[test]
fn only_fields_of_the_schema_are_written() {
    let sandbox = Sandbox::with(&["", ""]);
    sandbox.write(
        "schemas/pitfall.schema.json",
        r#"{"properties": {"superseded_by": {"type": "string"}}}"#,
    );
    sandbox
        .run(&["retire", "trap-1"])
        .exits(1)
        .says("has no `status` field");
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
fn a_chain_that_ends_nowhere_can_be_pointed_elsewhere() {
    let sandbox = Sandbox::with(&[&by(2), "status: retired", &by(4), "", "fix: a: b"]);
    sandbox
        .run(&["supersede", "trap-1", "trap-5"])
        .exits(1)
        .says("has to be mended first");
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
