//! What a review says of a new entry's place: the entries that are like it, and its category.

use insta::assert_snapshot;

use super::scene::{FIXED, KNOWN, numbered, report_of, start};
use crate::support::hub::REPO;
use crate::support::{assert_says, entry, without_commits};

const NEW: &str = "pitfalls/git/new.md";

#[test]
fn a_draft_s_description_and_review_link_the_same_entries() {
    let github = start("");
    github.ingest(report_of("paging", FIXED));
    github.ingest(numbered(1));
    let links = |text: &str| {
        let link = regex::Regex::new(r"\]\(https:\S+/(trap-\d)\.md\)").unwrap();
        let links = link.captures_iter(text);
        links.map(|link| link[1].to_owned()).collect::<Vec<_>>()
    };
    for (pull, expected) in [(1, &["trap-2"][..]), (2, &[])] {
        assert_eq!(links(&github.review(pull)), expected);
        assert_eq!(links(&github.hub().issue(pull).body), expected);
    }
}

#[test]
fn an_entry_with_a_known_error_is_offered_to_be_closed_as_a_duplicate() {
    let github = start("");
    let text = entry(
        3,
        &format!("symptoms: [\"{KNOWN}\"]\ntitle: Trap A0001 B0001 D0001 again"),
    );
    let pull = github.hub().open_pull(REPO, "topic", &[(NEW, Some(&text))]);
    assert_snapshot!(without_commits(&github.review(pull)));
}

#[test]
fn a_new_category_is_pointed_out() {
    let github = start("");
    let files = [("pitfalls/vcs/new.md", Some(&*entry(3, "category: vcs")))];
    let pull = github.hub().open_pull(REPO, "topic", &files);
    assert_says(
        &github.review(pull),
        "This starts a **new category**, `vcs`.",
    );
}

#[test]
fn an_older_entry_does_not_bring_a_renamed_category_back() {
    let github = start("");
    let pull = github
        .hub()
        .open_pull(REPO, "topic", &[(NEW, Some(&entry(3, "")))]);
    let main = github.hub().main();
    let entries = github.hub().entries(main);
    for (path, text) in entries {
        let moved = path.replace("/git/", "/vcs/");
        let text = text.replace("category: git", "category: vcs");
        github
            .hub()
            .push(REPO, "main", &[(&path, None), (&moved, Some(&text))]);
    }
    assert_says(
        &github.review(pull),
        "**Next:** comment `/pitfall set category vcs`",
    );
    assert_eq!(github.hub().status(pull).as_deref(), Some("pending"));
    assert_snapshot!(github.say(pull, "/pitfall merge"), @"`merge`: **Not done.** The category `git` has been renamed, and merging would bring it back; comment `/pitfall set category vcs` first.");

    assert_says(
        &github.say(pull, "/pitfall set category vcs\n/pitfall merge"),
        "Merged",
    );
    let hub = github.hub();
    let paths = hub.entries(hub.main());
    assert!(paths.keys().all(|path| path.contains("/vcs/")), "{paths:?}");
}
