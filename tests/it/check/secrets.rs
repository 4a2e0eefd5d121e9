//! Secrets are found, and never echoed.

use super::*;

/// Five entries, each with a token in another place.
fn leaked_tokens() -> Sandbox {
    let sandbox = Sandbox::with(&[
        &format!("tags: [{TOKEN}]"),
        &format!("fix: say: {TOKEN}"),
        &format!("{TOKEN}: 1"),
        &format!("fix: \"use \\x67{}\"", &TOKEN[1..]),
    ]);
    sandbox.write(
        &format!("pitfalls/git/{TOKEN}.md"),
        entry(5, &format!("fix: {} {TOKEN}", "word ".repeat(12))),
    );
    sandbox
}

#[track_caller]
fn assert_no_token(output: &str) {
    let part = TOKEN[8..20].to_lowercase();
    assert!(
        !output.to_lowercase().contains(&part),
        "the token is echoed in {output}"
    );
}

#[test]
fn a_secret_is_found_wherever_it_is() {
    let findings = leaked_tokens().findings(&[]);
    let secrets = findings.iter().filter(|found| found.contains(" secret "));
    assert_eq!(
        secrets.count(),
        6,
        "one for each entry and one for the name in {findings:?}"
    );
}

#[test]
fn no_format_of_findings_echoes_a_secret() {
    let mut sandbox = leaked_tokens();
    sandbox.set("GITHUB_STEP_SUMMARY", &sandbox.outside("summary.md"));
    for format in ["human", "json", "github", "sarif"] {
        assert_no_token(&sandbox.run(&["check", "--format", format]).exits(1).out);
    }
    assert_no_token(&sandbox.read("../summary.md"));
}

#[test]
fn showing_and_listing_entries_echoes_no_secret() {
    let sandbox = leaked_tokens();
    assert_no_token(&sandbox.run(&["show", "trap-1"]).out);
    assert_no_token(&sandbox.run(&["list", "--format", "json"]).out);
}

#[test]
fn a_refused_argument_echoes_no_secret() {
    let sandbox = leaked_tokens();
    let title = format!("It is {TOKEN}");
    let new = sandbox.run(&["new", "--category", "git", "--title", &title]);
    assert_no_token(&new.exits(1).err);
    let verify = sandbox.run(&["verify", "trap-1", "--pr", TOKEN]);
    assert_no_token(&verify.exits(2).err);
}
