//! Opening a spool of version 1. `release/spool.rs` holds what becomes of its reports.

use rusqlite::Connection;

use super::{FAST, configured, spool};
use crate::support::Sandbox;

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
