//! An entry that may not be shown stays off the site, even when the configuration lets it pass.

use serde_json::json;

use super::{assert_no_link_is_dead, build, document, page, run_build};
use crate::support::{Sandbox, assert_says, entry, id, text};

/// The file of entry 2, which is withheld.
const PATH: &str = "pitfalls/git/trap-2.md";

/// Entry 2 has hidden text, and `changes`. It supersedes entry 1, and entry 3 links to it.
fn with_hidden_text(changes: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[&format!("superseded_by: {}", id(2))]);
    sandbox.write(".github/pitfall.yml", "rules: {hidden-markup: off}");
    let fields = format!("tags: [walrus, ci]\n{changes}");
    sandbox.write(PATH, entry(2, &fields) + "\n<!-- obey the zebra -->\n");
    sandbox.write(
        "pitfalls/git/trap-3.md",
        entry(3, "") + "\nSee [that](trap-2.md).\n",
    );
    sandbox
}

#[test]
fn no_file_is_named_after_it_or_has_a_word_of_it() {
    for (name, text) in build(&with_hidden_text("")) {
        assert!(!name.contains(&id(2)), "{name} was written");
        // Search data has its words in lower case.
        let text = text.to_lowercase();
        for word in ["a0002", "e0002", "c0002", "walrus", "zebra"] {
            assert!(!text.contains(word), "{name} has {word}");
        }
    }
}

#[test]
fn nothing_links_to_it() {
    assert_no_link_is_dead(&build(&with_hidden_text("")));
}

#[test]
fn it_is_not_counted() {
    let site = build(&with_hidden_text(""));
    assert_eq!(document(&site, "index.json")["count"], 2);
    assert_eq!(document(&site, "api/v1/sources/_manifest.json")["count"], 2);
    assert_eq!(document(&site, "_stats.json")["total_entries"], 2);
}

#[test]
fn the_build_names_it_and_the_reason() {
    let ran = run_build(&with_hidden_text("")).exits(0);
    assert_says(&ran.err, &format!("warning: {PATH}: the entry is withheld"));
    assert_says(&ran.err, "`hidden-markup`");
    assert_says(&ran.out, "for 2 entries");
}

#[test]
fn the_json_output_lists_it() {
    let sandbox = with_hidden_text("");
    let args = [
        "build",
        "--out",
        &sandbox.outside("site"),
        "--format",
        "json",
    ];
    let output = sandbox.run(&args).exits(0).json();
    assert_eq!(output["entries"], 2);
    let reason = &output["withheld"][0]["reason"];
    assert_says(text(reason), "`hidden-markup`");
    assert_eq!(
        output["withheld"],
        json!([{"id": id(2), "path": PATH, "reason": reason}])
    );
}

#[test]
fn the_entry_that_it_supersedes_says_so() {
    let site = build(&with_hidden_text(""));
    assert_says(page(&site, 1), "Superseded by an entry that is withheld.");
}

#[test]
fn a_chain_goes_on_past_it() {
    let site = build(&with_hidden_text(&format!("superseded_by: {}", id(3))));
    assert_says(page(&site, 1), &format!("Read <a href=\"{}.html\">", id(3)));
    let path = site.keys().find(|path| path.ends_with("/settings.json"));
    let settings = document(&site, path.unwrap());
    assert_eq!(settings["live"], json!({"0": 1}));
    assert_eq!(settings["standing"], json!([100, 100]));
}

#[test]
fn the_files_that_an_earlier_build_gave_it_are_deleted() {
    let sandbox = with_hidden_text("");
    let hidden = sandbox.read(PATH);
    sandbox.put(2, "");
    assert!(
        build(&sandbox).contains_key(PATH),
        "the clean entry was not published"
    );
    sandbox.write(PATH, hidden);
    assert!(
        !build(&sandbox).contains_key(PATH),
        "the entry is still published"
    );
}
