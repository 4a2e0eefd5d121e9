//! The spool's tables, and bringing those of an earlier version up to date.

use anyhow::{Result, bail, ensure};
use rusqlite::Transaction;

/// "pitf", which tells a spool from any other database.
const APPLICATION_ID: i32 = 0x7069_7466;
/// The `user_version` of a spool that has had every migration.
pub(super) const VERSION: u32 = MIGRATIONS.len() as u32;
/// What makes each version of the one before. A new spool takes them all.
const MIGRATIONS: [&str; 2] = [VERSION_1, VERSION_2];

const VERSION_1: &str = "
    CREATE TABLE reports (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        received INTEGER NOT NULL,
        fingerprint TEXT NOT NULL,
        wording TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('pending', 'done', 'aside')),
        attempts INTEGER NOT NULL DEFAULT 0,
        not_before INTEGER NOT NULL DEFAULT 0,
        result TEXT
    );
    CREATE INDEX pending ON reports (fingerprint, wording) WHERE state = 'pending';
    -- Apart, so that changing a report's state does not rewrite its text.
    CREATE TABLE observations (
        number INTEGER PRIMARY KEY REFERENCES reports ON DELETE CASCADE,
        json TEXT NOT NULL
    );";

const VERSION_2: &str = "
    DROP INDEX pending;
    -- The worker fills it in where it is null.
    ALTER TABLE reports ADD COLUMN problem TEXT;
    ALTER TABLE reports ADD COLUMN sender TEXT NOT NULL DEFAULT '';
    ALTER TABLE reports ADD COLUMN report_key TEXT NOT NULL DEFAULT '';
    ALTER TABLE reports ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
    -- Reports of unknown senders take turns as if one had sent them all.
    UPDATE reports SET turn = number WHERE state != 'done';
    CREATE INDEX by_turn ON reports (not_before, turn) WHERE state = 'pending';
    CREATE INDEX by_problem ON reports (problem, not_before) WHERE state = 'pending';
    CREATE INDEX by_sender ON reports (sender, turn) WHERE state = 'pending';
    -- What each sender has had today. It is apart, so that pruning leaves it.
    CREATE TABLE usage (
        sender TEXT NOT NULL,
        day TEXT NOT NULL,
        drafts INTEGER NOT NULL,
        repeats INTEGER NOT NULL,
        PRIMARY KEY (sender, day)
    );
    -- One row. `retries` counts the runs of `pitfall spool retry`, so that a server notices them.
    CREATE TABLE spool (salt BLOB NOT NULL, retries INTEGER NOT NULL);
    INSERT INTO spool VALUES (randomblob(32), 0);";

/// Makes the tables in an empty database, or migrates those of an earlier version.
pub(super) fn migrate(setup: &Transaction) -> Result<()> {
    let number = |query: &str| setup.query_row(query, [], |row| row.get::<_, i32>(0));
    let mut version = 0;
    if number("PRAGMA application_id")? == APPLICATION_ID {
        version = number("PRAGMA user_version")?.cast_unsigned();
    } else if number("SELECT count(*) FROM sqlite_schema")? > 0 {
        bail!("it is some other program's database; give a new file");
    }
    ensure!(
        version <= VERSION,
        "it has version {version}, and this pitfall reads up to version {VERSION}; use a newer pitfall"
    );
    if version == VERSION {
        return Ok(());
    }
    for migration in &MIGRATIONS[version as usize..] {
        setup.execute_batch(migration)?;
    }
    setup.pragma_update(None, "application_id", APPLICATION_ID)?;
    setup.pragma_update(None, "user_version", VERSION)?;
    Ok(())
}
