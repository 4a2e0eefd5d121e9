//! `pitfall ingest --log`, by which a workflow sends a failure to a registry.

use insta::assert_snapshot;
use serde_json::Value;

use super::scene::{ERROR, FIX, fail_with, with_team};
use crate::support::{Sandbox, TOKEN, text};

fn send(registry: &Sandbox, log: &str) -> Value {
    let ran = registry.feed(&["ingest", "--log", "-", "--format", "json"], log);
    ran.exits(0).json()["results"][0].clone()
}

fn log(time: &str, error: &str) -> String {
    let lines = [
        &format!("using token {TOKEN}"),
        "Building billing",
        error,
        "Process completed with exit code 1.",
    ];
    lines
        .map(|line| format!("2026-06-01T{time}.0000000Z {line}\n"))
        .concat()
}

#[test]
fn an_unknown_failure_is_one_redacted_draft_however_often_it_is_sent() {
    let registry = Sandbox::with(&[""]);
    registry.commit();
    let error = "error: migration lock is held by another deploy of billing";
    let first = send(&registry, &log("10:00:00", error));
    assert_eq!(first["outcome"], "drafted");
    assert_snapshot!(text(&first["markdown"]), @r#"
    ---
    id: ea748cba-15d0-4ff7-8b65-8aa56e9247cb
    title: "migration lock is held by another deploy of billing"
    category: uncategorized
    tags:
      - uncategorized
    symptoms:
      - "error: migration lock is held by another deploy of billing"
    root_cause: "TODO: say why this happens."
    fix: "TODO: say what to do about it."
    verified_count: 0
    created: 2026-06-01
    ---

    ## Evidence

    From a failed command's log, in the sender's words.

    - Fingerprint: `sha256:b235adf056985845fb128b7a6bd6136fde5806906214f8014aebb50f852760b2`

    ## Output

    ```text
    2026-06-01T10:00:00.0000000Z using token REDACTED
    2026-06-01T10:00:00.0000000Z Building billing
    2026-06-01T10:00:00.0000000Z error: migration lock is held by another deploy of billing
    2026-06-01T10:00:00.0000000Z Process completed with exit code 1.
    ```
    "#);
    let again = send(&registry, &log("11:30:00", error));
    assert_eq!(
        (&again["outcome"], &again["branch"]),
        (&"duplicate".into(), &first["branch"])
    );
}

#[test]
fn what_run_answered_from_another_source_makes_no_draft_but_a_later_error_does() {
    for in_actions in ["false", "true"] {
        let (mut app, _team) = with_team(&[""]);
        app.set("GITHUB_ACTIONS", in_actions);
        let log = fail_with(&app, ERROR).err;
        let registry = Sandbox::new();
        registry.commit();
        assert_eq!(send(&registry, &log)["outcome"], "skipped");

        for trailer in [
            "make: *** [Makefile:2: all] Error 1\n",
            "##[error]Process completed with exit code 1.\n",
            "error Command failed with exit code 1.\n",
            " ELIFECYCLE  Command failed with exit code 1.\n",
        ] {
            let result = send(&registry, &format!("{log}{trailer}"));
            assert_eq!(result["outcome"], "skipped", "{trailer}");
        }

        let later = send(
            &registry,
            &(log + "error: migration lock is held by billing\n"),
        );
        let draft = text(&later["markdown"]);
        assert!(
            draft.contains("migration lock") && !draft.contains(FIX),
            "{draft}"
        );
    }
}

#[test]
fn a_known_failure_is_answered_and_a_passing_log_is_skipped() {
    let registry = Sandbox::with(&[""]);
    registry.commit();
    assert_eq!(send(&registry, &log("10:00:00", ERROR))["fix"], FIX);
    let passing = "Compiling a\nCompiling b\nCompiling c\ntest result: ok. 3 passed; 0 failed\n";
    assert_eq!(send(&registry, passing)["outcome"], "skipped");
}
