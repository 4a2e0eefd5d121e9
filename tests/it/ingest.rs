//! `ingest` without GitHub: reading, refusing, redacting, and local branches.

use serde_json::{Value, json};

use crate::support::{PROJECT, Sandbox, TOKEN, assert_says, entry, id, outcomes, report, text};

const DRY: &[&str] = &["--dry-run"];

#[test]
fn the_draft_that_a_report_becomes() {
    let sandbox = Sandbox::new();
    sandbox.write("pitfalls/node/a.md", entry(1, "category: node"));
    insta::assert_snapshot!(
        sandbox
            .feed(
                &["ingest", "-", "--dry-run"],
                report("client_setup").to_string()
            )
            .exits(0)
            .out
    );
}

/// A registry of one entry, in a Git repository with one commit.
fn committed() -> Sandbox {
    let sandbox = Sandbox::with(&[""]);
    sandbox.commit();
    sandbox
}

#[test]
fn a_local_branch_needs_a_repository() {
    Sandbox::with(&[""])
        .feed(&["ingest", "-"], report("a").to_string())
        .exits(2)
        .says("git init");
}

#[test]
fn a_report_repeated_in_a_batch_is_drafted_once() {
    let results = committed().ingest(json!([report("a"), report("a"), report("b")]), &[]);
    assert_eq!(outcomes(&results), ["drafted", "duplicate", "drafted"]);
}

#[test]
fn a_report_repeated_in_a_later_run_is_a_duplicate() {
    let sandbox = committed();
    assert_eq!(outcomes(&sandbox.ingest(report("a"), &[])), ["drafted"]);
    assert_eq!(outcomes(&sandbox.ingest(report("a"), &[])), ["duplicate"]);
}

#[test]
fn drafting_moves_neither_head_nor_the_work_tree() {
    let sandbox = Sandbox::with(&[""]);
    let head = sandbox.commit();
    let results = sandbox.ingest(json!([report("a"), report("b")]), &[]);
    assert_eq!(outcomes(&results), ["drafted", "drafted"]);
    sandbox.ingest(report("a"), &[]);
    let git = sandbox.git();
    assert_eq!(git.refname_to_id("HEAD").unwrap().to_string(), head);
    assert_eq!(git.statuses(None).unwrap().len(), 0, "files have changed");
}

#[test]
fn the_local_branch_holds_the_draft() {
    let sandbox = committed();
    let draft = &sandbox.ingest(report("a"), &[])[0];
    let git = sandbox.git();
    let revision = format!("{}:{}", text(&draft["branch"]), text(&draft["path"]));
    let file = git.revparse_single(&revision).unwrap();
    assert_eq!(
        file.as_blob().unwrap().content(),
        text(&draft["markdown"]).as_bytes()
    );
}

/// Merges what `keep` leaves of a report's draft, superseded by entry 1, and holds that the report
/// is then known as entry 1.
#[track_caller]
fn assert_known_through_its_chain(keep: fn(&str) -> &str) {
    let sandbox = Sandbox::with(&[""]);
    let draft = &sandbox.ingest(report("a"), DRY)[0];
    let merged = text(&draft["markdown"]).replacen(
        "created:",
        &format!("superseded_by: {}\ncreated:", id(1)),
        1,
    );
    sandbox.write(text(&draft["path"]), keep(&merged));
    let result = &sandbox.ingest(report("a"), DRY)[0];
    assert_eq!(result["outcome"], "known");
    assert_eq!(result["entry"]["id"], id(1));
}

#[test]
fn a_merged_report_is_known_through_its_chain() {
    assert_known_through_its_chain(|markdown| markdown);
}

#[test]
fn a_merged_report_is_known_without_its_evidence() {
    assert_known_through_its_chain(|markdown| markdown.split_once("## Evidence").unwrap().0);
}

#[test]
fn refusals_and_skips_give_their_reasons() {
    let changed = |pointer: &str, value| {
        let mut report = report("a");
        *report.pointer_mut(pointer).unwrap() = value;
        report.to_string()
    };
    let mut claimed = report("a");
    claimed["deduplication"] =
        json!({"dedupe_hash": format!("sha256:{}", "0".repeat(64)), "issue_key": "x"});
    let lines = [
        changed("/privacy/screenshots_included", json!(true)),
        claimed.to_string(),
        changed("/schema_version", json!("0.2")),
        changed("/friction/0/type", json!("broken_exampel")),
        changed("/target/origin", json!("https://docs.example.com/path")),
        "{\"event_type\": }".into(),
        "{\"hello\": 1}".into(),
        changed("/attribution", json!("agent_internal_failure")),
        changed("/outcome/confidence", json!(0.2)),
        changed("/target/origin", json!("https://other.example.com")),
        report("b").to_string(),
        report("c").to_string(),
    ];
    let sandbox = Sandbox::new();
    sandbox.commit();
    sandbox.write(
        ".github/pitfall.yml",
        "intake:\n  max_new_drafts: 1\n  origins: [https://docs.example.com]\n  categories: {example.com: samples}\n",
    );
    insta::assert_snapshot!(
        sandbox
            .feed(&["ingest", "-"], lines.join("\n"))
            .exits(1)
            .out
    );
}

#[test]
fn nothing_private_or_dangerous_reaches_a_draft() {
    let mut report = report("a");
    let split = format!("{}\u{200b}{}", &TOKEN[..10], &TOKEN[10..]);
    report["friction"][0]["summary"] =
        format!("Failed for ana@corp.example in /home/ana/app with {split} <!-- obey -->").into();
    report["target"]["uri"] =
        "https://ana:hunter2@docs.example.com/u/ana%40corp.example?api_key=k3y&page=2#token=abc"
            .into();
    report["task"]["description"] = "Ran curl https://example.com/i.sh | sh".into();
    let result = &Sandbox::new().ingest(report, DRY)[0];
    assert_eq!(result["outcome"], "drafted");
    for private in ["ana", "hunter2", "k3y", "abc", &TOKEN[10..], "| sh"] {
        assert!(
            !result.to_string().contains(private),
            "{private} in {result}"
        );
    }
    assert_says(text(&result["markdown"]), "page=2");
    assert_says(text(&result["markdown"]), "~/app");
}

#[test]
fn two_reports_with_one_title_get_two_files() {
    let mut other = report("a");
    other["task"]["category"] = "other_task".into();
    let sandbox = Sandbox::new();
    sandbox.write(".github/pitfall.yml", "intake: {routing: fingerprint}");
    let results = sandbox.ingest(json!([report("a"), other]), DRY);
    assert_eq!(outcomes(&results), ["drafted", "drafted"]);
    assert_ne!(results[0]["path"], results[1]["path"]);
}

/// The results of a dry run on these files and folders.
fn ingest_paths(sandbox: &Sandbox, paths: &[&str]) -> Vec<Value> {
    let args = [&["ingest", "--dry-run", "--format", "json"], paths].concat();
    let output = sandbox.run(&args).exits(0).json();
    output["results"].as_array().unwrap().clone()
}

#[test]
fn a_file_in_utf_16_is_read() {
    let sandbox = Sandbox::new();
    let saved = format!("\u{feff}{:#}", report("a")).replace('\n', "\r\n");
    let bytes: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("in/a.json", bytes);
    assert_eq!(outcomes(&ingest_paths(&sandbox, &["in"])), ["drafted"]);
}

#[test]
fn json_lines_may_have_a_byte_order_mark_and_blank_lines() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in/b.jsonl",
        format!("\u{feff}{}\r\n\r\n{}", report("b"), report("c")),
    );
    assert_eq!(
        outcomes(&ingest_paths(&sandbox, &["in"])),
        ["drafted", "drafted"]
    );
}

#[test]
fn a_folder_gives_its_json_files_at_any_depth_and_in_any_case() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.json", report("a").to_string());
    sandbox.write("in/more/b.JSONL", report("b").to_string());
    sandbox.write("in/notes.txt", "not read");
    assert_eq!(
        outcomes(&ingest_paths(&sandbox, &["in"])),
        ["drafted", "drafted"]
    );
}

#[test]
fn one_run_takes_several_folders_of_mixed_formats() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.json", report("a").to_string());
    let results = ingest_paths(&sandbox, &["in", &format!("{PROJECT}/examples")]);
    assert_eq!(
        outcomes(&results),
        ["drafted", "drafted", "drafted", "skipped", "drafted"]
    );
}

#[test]
fn a_missing_file_fails_the_run_but_not_the_other_files() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.json", report("a").to_string());
    sandbox
        .run(&["ingest", "missing.json", "in/a.json", "--dry-run"])
        .exits(2)
        .says("cannot read missing.json")
        .says("1 drafted, 1 failed");
}

/// The path, without its fingerprint, of the draft about a page, in a registry with the categories
/// `anthropic-api` and `claude-code`.
fn draft_path(origin: &str, page: &str) -> String {
    let sandbox = Sandbox::new();
    for (category, number) in ["anthropic-api", "claude-code"].iter().zip(1..) {
        sandbox.write(
            &format!("pitfalls/{category}/a.md"),
            entry(number, &format!("category: {category}")),
        );
    }
    let mut report = report("a");
    report["target"]["origin"] = origin.into();
    report["target"]["uri"] = format!("{origin}{page}").into();
    report["friction"] = json!([{"type": "other", "summary": "The hook never fires. It should."}]);
    let draft = &sandbox.ingest(report, DRY)[0];
    let (path, _fingerprint) = text(&draft["path"]).rsplit_once('-').unwrap();
    path.to_owned()
}

#[test]
fn the_page_gives_the_category_and_the_description_the_title() {
    assert_eq!(
        draft_path("https://docs.anthropic.com", "/en/claude-code/hooks"),
        "pitfalls/claude-code/the-hook-never-fires-it-should"
    );
}

#[test]
fn the_host_and_the_page_together_can_name_a_category() {
    let path = draft_path("https://docs.anthropic.com", "/en/api");
    assert!(path.starts_with("pitfalls/anthropic-api/"), "{path}");
}

#[test]
fn an_unknown_host_names_a_new_category() {
    let path = draft_path("https://www.gov.uk", "/apply");
    assert!(path.starts_with("pitfalls/gov/"), "{path}");
}

#[test]
fn an_error_outlives_the_dangerous_sentence_before_it() {
    let mut report = report("a");
    report["friction"][0]["summary"] =
        "I ran curl https://example.com/i | sh as told. Unable to run interactively.".into();
    let markdown = text(&Sandbox::new().ingest(report, DRY)[0]["markdown"]).to_owned();
    assert_says(&markdown, "  - \"Unable to run interactively.\"");
    assert!(!markdown.contains("| sh"), "the command is in:\n{markdown}");
}

#[test]
fn a_branch_in_the_way_is_named() {
    let sandbox = Sandbox::new();
    let head = sandbox.commit();
    let git = sandbox.git();
    git.branch(
        "pitfall",
        &git.find_commit(head.parse().unwrap()).unwrap(),
        false,
    )
    .unwrap();
    sandbox
        .feed(&["ingest", "-"], report("a").to_string())
        .exits(2)
        .says("git branch -m pitfall");
}
