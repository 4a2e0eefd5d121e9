//! What a draft says.

use serde_json::Value;

use super::{ERROR, told};
use crate::support::fake_github::GitHub;
use crate::support::{Sandbox, assert_says, entry, text};

fn draft(sandbox: &Sandbox, report: Value) -> String {
    text(&sandbox.ingest(report, &["--dry-run"])[0]["markdown"]).to_owned()
}

fn line<'a>(markdown: &'a str, field: &str) -> &'a str {
    let mut lines = markdown.lines();
    lines.find_map(|line| line.strip_prefix(field)).unwrap()
}

#[test]
fn a_title_keeps_the_message_of_a_long_error() {
    let titles = [
        "acme.errors.ClientError: An error occurred (SnapshotsNotSupported) when calling the PutSnapshot operation on this volume: The volume does not allow snapshots",
        "fatal: [web2]: FAILED! => {\"changed\": false, \"msg\": \"The volume does not allow snapshots\"}",
        "Error: W3005\n\nThe widget schema is not empty. Read more: https://docs.example.com/baseline",
        "error: the snapshot at /var/lib/widgets/spool/2026/a.snap is not readable",
        "Your application signs in with the default credentials of this computer. The snapshot service requires a billing project, which is not set by default.",
        "The snapshot guide passes a number for the expiry without naming its unit, and two of its samples use 60 and 60000 for one minute.",
        "Error: Spool is locked",
    ]
    .map(|obstacle| line(&draft(&Sandbox::new(), told("a", obstacle)), "title: ").to_owned());
    insta::assert_snapshot!(titles.join("\n"));
}

#[test]
fn a_pull_request_s_title_keeps_the_signs_of_its_error() {
    let github = GitHub::start(Sandbox::new());
    github.ingest(told(
        "a",
        "SpoolError: `acme/spool` needs C++17 and widgets>=2.0 <b>now</b>",
    ));
    assert_says(
        &github.hub().issue(1).title,
        "SpoolError: 'acme/spool' needs C++17 and widgets≥2.0 b now",
    );
}

#[test]
fn what_fixed_it_is_offered_as_the_sender_s_claim() {
    for (status, summary, is_claim) in [
        (
            "success_with_friction",
            "Switching to a block volume fixed it.",
            true,
        ),
        (
            "success_with_friction",
            "Moved the spool to a block volume.",
            true,
        ),
        ("failure", "Moved the spool to a block volume.", false),
        ("failure", "Nothing fixed it.", false),
    ] {
        let mut report = told("a", ERROR);
        report["outcome"]["status"] = status.into();
        report["outcome"]["summary"] = summary.into();
        let markdown = draft(&Sandbox::new(), report);
        assert_says(line(&markdown, "fix: "), "TODO");
        assert_eq!(
            line(&markdown, "fix: ").contains(summary),
            is_claim,
            "{summary}"
        );
    }
}

#[test]
fn entries_that_link_to_a_site_give_its_reports_their_category() {
    let sandbox = Sandbox::new();
    let changes = "category: storage\nlinks: [https://docs.example.com/volumes]";
    sandbox.write("pitfalls/storage/a.md", entry(1, changes));
    assert_eq!(
        line(&draft(&sandbox, told("a", ERROR)), "category: "),
        "storage"
    );
}

#[test]
fn our_own_sample_text_is_a_placeholder() {
    let findings = Sandbox::with(&["root_cause: Why it happens."]).findings(&[]);
    assert_eq!(findings, ["error placeholder trap-1.md:9"]);
}
