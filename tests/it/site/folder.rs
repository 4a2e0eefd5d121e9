//! A build replaces and deletes only the files that an earlier one wrote.

use super::{build, run_build};
use crate::support::{Sandbox, id};

/// A registry of two entries whose site has been built once.
fn built() -> Sandbox {
    let sandbox = Sandbox::with(&["", ""]);
    run_build(&sandbox).exits(0);
    sandbox
}

#[test]
fn another_s_file_in_the_way_stops_the_build() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write("../site/index.html", "mine");
    run_build(&sandbox)
        .exits(2)
        .says("was not written by pitfall");
    assert_eq!(sandbox.read("../site/index.html"), "mine");
}

#[test]
fn another_s_file_beside_the_site_is_kept() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write("../site/CNAME", "mine");
    run_build(&sandbox).exits(0);
    assert_eq!(build(&sandbox)["CNAME"], "mine");
}

#[test]
fn the_files_of_a_deleted_entry_are_deleted() {
    let sandbox = built();
    sandbox.remove("pitfalls/git/trap-2.md");
    for name in build(&sandbox).keys() {
        assert!(!name.contains(&id(2)), "{name} was left behind");
    }
}

#[test]
fn an_edited_file_stops_the_build_until_it_is_moved() {
    let sandbox = built();
    sandbox.write("../site/llms.txt", "mine");
    run_build(&sandbox).exits(2).says("has been edited");
    sandbox.remove("../site/llms.txt");
    run_build(&sandbox).exits(0);
}

#[test]
fn an_edited_file_outlives_its_entry() {
    let sandbox = built();
    sandbox.write("../site/pitfalls/git/trap-1.md", "mine");
    sandbox.remove("pitfalls/git/trap-1.md");
    assert_eq!(build(&sandbox)["pitfalls/git/trap-1.md"], "mine");
}

#[test]
fn a_folder_among_the_entries_is_refused() {
    Sandbox::with(&[""])
        .run(&["build", "--out", "pitfalls/site"])
        .exits(2)
        .says("--out is inside pitfalls/");
}

#[cfg(unix)]
#[test]
fn a_build_that_dies_leaves_the_old_site_and_still_knows_an_edit() {
    let sandbox = built();
    let index = sandbox.read("../site/index.json");
    for number in 3..30 {
        sandbox.put(number, "");
    }
    let script = "ulimit -c 0; ulimit -f 8; exec \"$0\" build --out ../site";
    let args = ["-c", script, env!("CARGO_BIN_EXE_pitfall")];
    let command = sandbox.prepare(std::process::Command::new("/bin/sh"), &args);
    crate::support::finish(command, b"").exits(-1);
    assert_eq!(sandbox.read("../site/index.json"), index);

    sandbox.write("../site/llms.txt", "mine");
    run_build(&sandbox).exits(2).says("has been edited");
    sandbox.remove("../site/llms.txt");
    assert!(build(&sandbox).keys().all(|name| !name.contains("staging")));
}

#[test]
fn a_build_that_stops_among_its_renames_is_finished_by_the_next() {
    let sandbox = built();
    let ledger = || -> serde_json::Value {
        serde_json::from_str(&sandbox.read("../site/.pitfall-build.json")).unwrap()
    };
    let mut interrupted = ledger();
    let old_index = sandbox.read("../site/index.json");
    sandbox.put(3, "");
    let finished = build(&sandbox);
    interrupted["pending"] = ledger()["files"].take();
    sandbox.write("../site/.pitfall-build.json", interrupted.to_string());
    sandbox.write("../site/index.json", old_index);

    sandbox.write("../site/llms.txt", "mine");
    run_build(&sandbox).exits(2).says("llms.txt was not");
    sandbox.remove("../site/llms.txt");
    assert_eq!(build(&sandbox), finished);
}
