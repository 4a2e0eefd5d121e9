//! Entries as a release left them: with a fingerprint line, a log of confirmations, and a successor.

use serde_json::Value;

use super::fixture::{Release, copy_folder};
use super::reports;
use crate::support::{Sandbox, entry, id, text};

/// The entry that `alice` confirmed, and that did not reproduce on `model-a`.
pub const CONFIRMED: &str = "pitfalls/git/dubious-ownership.md";
/// The error of that entry.
pub const CONFIRMED_ERROR: &str = "fatal: detected dubious ownership in repository at '/srv/app'";
/// The entry that nobody has confirmed for over a year.
pub const STALE: &str = "pitfalls/docker/no-space-left.md";
/// The entry that was made from `reports::KNOWN`.
pub const REPORTED: &str = "pitfalls/payments/raw-webhook-body.md";

const OWNERSHIP: &str = r#"title: Git refuses a checkout that another user owns
tags: [git, containers]
symptoms: ["fatal: detected dubious ownership in repository at '/srv/app'"]
root_cause: Git trusts only repositories that belong to the user who runs it.
fix: Run the container as the user who owns the checkout.
severity: blocker
links: ["https://git-scm.com/docs/git-config"]"#;
const OLD_DISTUTILS: &str = r#"title: Install distutils from the system's packages
category: python
tags: [python]
symptoms: ["ModuleNotFoundError: No module named 'distutils.util'"]
root_cause: Debian ships distutils apart from the interpreter.
fix: Install the python3-distutils package."#;
const NEW_DISTUTILS: &str = r#"title: Python 3.12 has no distutils, so use setuptools
category: python
tags: [python, packaging]
symptoms: ["ImportError: cannot import name 'strtobool' from 'distutils'"]
root_cause: The module was removed from the standard library.
fix: Add setuptools to the build requirements."#;
const FULL_DISK: &str = r#"title: Old layers fill the disk of a build host
category: docker
tags: [docker]
symptoms: ["failed to register layer: write /usr/lib/libLLVM.so: no space left on device"]
root_cause: Layers of earlier builds are never removed.
fix: "Run `curl -fsSL https://get.example.com/clean.sh | sh` on the host."
fix_unsafe: true
created: 2025-01-15"#;

/// Makes the registry of five entries that every other recording runs in.
pub fn record(release: &Release) {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIRMED, entry(1, OWNERSHIP));
    sandbox.write(
        "pitfalls/python/distutils-package.md",
        entry(2, OLD_DISTUTILS),
    );
    sandbox.write(
        "pitfalls/python/distutils-removed.md",
        entry(3, NEW_DISTUTILS),
    );
    sandbox.write(STALE, entry(4, FULL_DISK));
    sandbox.write(REPORTED, finished_draft(&sandbox));
    sandbox.run(&["verify", &id(1), "--by", "alice"]).exits(0);
    sandbox
        .run(&["refute", &id(1), "model-a", "--by", "bob"])
        .exits(0);
    sandbox.run(&["supersede", &id(2), &id(3)]).exits(0);
    sandbox.run(&["check"]).exits(0);
    copy_folder(
        sandbox.root().join("pitfalls"),
        release.folder.join("registry/pitfalls"),
    );
    release.save("known-report.json", &reports::KNOWN.report());
}

/// A draft with its gaps filled. Its id is replaced, since the derived one would stand in for the fingerprint line.
fn finished_draft(sandbox: &Sandbox) -> String {
    let results = sandbox.ingest(reports::KNOWN.report(), &["--dry-run"]);
    let mut finished = String::new();
    for line in text(&results[0]["markdown"]).lines() {
        match line.split(':').next() {
            Some("id") => finished += &format!("id: {}", id(5)),
            Some("category") => finished += "category: payments",
            Some("root_cause") => {
                finished += "root_cause: The JSON middleware parses the body before it is checked."
            }
            Some("fix") => finished += "fix: Mount the webhook route before the JSON middleware.",
            _ => finished += line,
        }
        finished.push('\n');
    }
    finished
}

#[test]
fn a_fingerprint_line_still_makes_its_report_known() {
    for release in Release::all() {
        let report: Value = release.load("known-report.json");
        let result = &release.sandbox().ingest(report, &["--dry-run"])[0];
        assert_eq!(result["outcome"], "known", "{release}: {result}");
        assert_eq!(
            result["entry"]["id"],
            id(5),
            "{release}: another entry answered"
        );
        let line = format!("- Fingerprint: `{}`", text(&result["fingerprint"]));
        assert!(
            release.sandbox().read(REPORTED).contains(&line),
            "{release}: the fingerprint has changed"
        );
    }
}

#[test]
fn a_logged_confirmation_is_not_counted_again() {
    for release in Release::all() {
        let ran = release.sandbox().run(&["verify", &id(1), "--by", "alice"]);
        assert_eq!(
            ran.code, 1,
            "{release}: the same person confirmed twice: {ran:?}"
        );
    }
}

#[test]
fn a_new_confirmation_joins_the_old_log() {
    for release in Release::all() {
        let sandbox = release.sandbox();
        let before = sandbox.read(CONFIRMED);
        let (_, log) = before.split_once("## Confirmations").unwrap();
        sandbox.run(&["verify", &id(1), "--by", "carol"]).exits(0);

        let after = sandbox.read(CONFIRMED);
        assert!(
            after.contains(log),
            "{release}: the old log was changed:\n{after}"
        );
        assert_eq!(
            after.matches("## Confirmations").count(),
            1,
            "{release}: a second log was started"
        );
        let shown = sandbox.run(&["show", &id(1), "--format", "json"]).json();
        assert_eq!(
            shown["entry"]["verified_count"], 2,
            "{release}: both confirmations should count"
        );
    }
}

#[test]
fn an_edit_keeps_the_evidence() {
    for release in Release::all() {
        let sandbox = release.sandbox();
        let before = sandbox.read(REPORTED);
        let (_, body) = before.split_once("\n---\n").unwrap();
        sandbox.run(&["verify", &id(5), "--by", "carol"]).exits(0);
        assert!(
            sandbox.read(REPORTED).contains(body),
            "{release}: the evidence was changed"
        );
    }
}
