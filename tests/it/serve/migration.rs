//! Opening a spool of version 1. `release/spool.rs` holds what becomes of its reports.

use rusqlite::Connection;
use serde_json::{Value, json};

use super::{FAST, Server, configured, spool};
use crate::support::{Sandbox, text};

const SPOOL: &str = "reports.db";

fn sandbox_with_version_1() -> Sandbox {
    let sandbox = configured(FAST);
    let folder = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/releases/b5d0f0e/spool"
    );
    for name in [SPOOL, "reports.db-wal"] {
        std::fs::copy(format!("{folder}/{name}"), sandbox.outside(name)).unwrap();
    }
    sandbox
}

fn number(sandbox: &Sandbox, query: &str) -> i64 {
    let db = Connection::open(sandbox.outside(SPOOL)).unwrap();
    db.query_row(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn opening_raises_the_version_and_keeps_every_report() {
    let sandbox = sandbox_with_version_1();
    assert_eq!(spool(&sandbox, SPOOL, &[])["pending"], 1);
    assert_eq!(number(&sandbox, "PRAGMA user_version"), 2);
    assert_eq!(
        number(
            &sandbox,
            "SELECT count(*) FROM reports NATURAL JOIN observations"
        ),
        4
    );
}

/// Adds a pending report to a spool of version 1, with the fingerprint of the one that is there.
fn add_pending(sandbox: &Sandbox, id: &str, host: &str, sentence: &str) {
    let db = Connection::open(sandbox.outside(SPOOL)).unwrap();
    let query = "SELECT json FROM reports NATURAL JOIN observations WHERE state = 'pending'";
    let stored: String = db.query_row(query, [], |row| row.get(0)).unwrap();
    let mut report: Value = serde_json::from_str(&stored).unwrap();
    report["host"] = host.into();
    report["symptoms"] = json!([sentence]);
    db.execute(
        "INSERT INTO reports (id, received, fingerprint, wording, state) VALUES (?1, 0, ?2, ?1, 'pending')",
        [id, text(&report["fingerprint"])],
    )
    .unwrap();
    let insert = "INSERT INTO observations VALUES (last_insert_rowid(), ?)";
    db.execute(insert, [report.to_string()]).unwrap();
}

#[test]
fn its_pending_reports_are_routed_by_their_errors() {
    let cases = [
        (
            "drafted",
            "docs.example.com",
            "Importing it fails with `ModuleNotFoundError: No module named 'yaml_tools'`.",
        ),
        (
            "known",
            "docs.example.com",
            "I tried three times, and always got `fatal: E0001 happened`.",
        ),
        (
            "skipped",
            "wiki.corp.internal",
            "TypeError: open_wiki is not a function",
        ),
    ];
    let sandbox = sandbox_with_version_1();
    for (outcome, host, sentence) in cases {
        add_pending(&sandbox, outcome, host, sentence);
    }
    let server = Server::start(&sandbox, SPOOL, &[]);
    for (outcome, ..) in cases {
        let status = server.settled(&outcome.into());
        assert_eq!(status["outcome"], outcome, "{status}");
    }
}

#[test]
fn a_migration_that_fails_at_its_end_changes_nothing() {
    let sandbox = sandbox_with_version_1();
    Connection::open(sandbox.outside(SPOOL))
        .unwrap()
        .execute_batch("CREATE TABLE spool (in_the_way)")
        .unwrap();
    sandbox
        .run(&["spool", "--spool", &sandbox.outside(SPOOL)])
        .exits(2);
    assert_eq!(number(&sandbox, "PRAGMA user_version"), 1);
    let added = "SELECT count(*) FROM pragma_table_info('reports') WHERE name = 'turn'";
    assert_eq!(number(&sandbox, added), 0);
}
