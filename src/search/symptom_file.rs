//! The symptoms of an index in a SQLite file, of which a lookup reads only the rows that it needs.
//!
//! Loading a whole index would take a hook longer than all the rest of its work.

use std::path::Path;

use anyhow::{Result, ensure};
use rusqlite::{Connection, OpenFlags};

use super::index::Index;
use crate::matcher::{Advice, LineOutline, Outline, Signature, Symptom};

const TABLES: &str = "
    PRAGMA journal_mode = OFF;
    CREATE TABLE made (version INTEGER);
    CREATE TABLE symptoms (number INTEGER PRIMARY KEY, text TEXT, deciding TEXT, chain TEXT);
    CREATE TABLE filed (
        key TEXT, symptom INTEGER, words INTEGER, max_missing INTEGER, PRIMARY KEY (key, symptom)
    ) WITHOUT ROWID;";

/// An open file of symptoms.
pub(super) struct SymptomFile(Connection);

/// A symptom of an entry that gives advice.
pub(super) struct Listed {
    pub symptom: Symptom,
    /// The rank and path of its entry, and of each that leads from there to the live one.
    pub chain: Vec<(usize, String)>,
}

impl SymptomFile {
    /// Opens the file, if it was written for this version of the entries and of the program.
    pub fn open(path: &Path, version: u64) -> Result<Self> {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        // One transaction spares each later query its own lock.
        database.execute_batch("BEGIN")?;
        let made: i64 = database.query_row("SELECT version FROM made", [], |row| row.get(0))?;
        ensure!(made == version.cast_signed(), "it is outdated");
        Ok(Self(database))
    }

    /// Replaces the file in one step.
    pub fn write(path: &Path, version: u64, index: &Index) -> Result<()> {
        let aside =
            tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?.into_temp_path();
        let mut database = Connection::open(&aside)?;
        database.execute_batch(TABLES)?;
        let transaction = database.transaction()?;
        transaction.execute("INSERT INTO made VALUES (?)", [version.cast_signed()])?;
        insert_symptoms(&transaction, index)?;
        transaction.commit()?;
        drop(database);
        Ok(aside.persist(path)?)
    }

    /// The numbers of the symptoms that a line could be, in order.
    pub fn candidates(&self, line: &Signature) -> Result<Vec<u32>> {
        let outline = LineOutline::of(line);
        let mut query = self
            .0
            .prepare_cached("SELECT symptom, words, max_missing FROM filed WHERE key = ?")?;
        let mut numbers = Vec::new();
        for key in line.keys() {
            for row in query.query_map([key], |row| row.try_into())? {
                let (number, words, max_missing): (u32, i64, u32) = row?;
                let words = words.cast_unsigned();
                if (Outline { words, max_missing }).admits(outline) {
                    numbers.push(number);
                }
            }
        }
        numbers.sort_unstable();
        numbers.dedup();
        Ok(numbers)
    }

    pub fn get(&self, number: u32) -> Result<Listed> {
        let mut query = self
            .0
            .prepare_cached("SELECT text, deciding, chain FROM symptoms WHERE number = ?")?;
        let (text, deciding, chain): (String, String, String) =
            query.query_row([number], |row| row.try_into())?;
        Ok(Listed {
            symptom: Symptom::new(&text, &Advice::naming(deciding.split(' '))),
            chain: serde_json::from_str(&chain)?,
        })
    }
}

fn insert_symptoms(database: &Connection, index: &Index) -> Result<()> {
    let symptoms = &index.symptoms;
    let mut insert = database.prepare("INSERT INTO symptoms VALUES (?, ?, ?, ?)")?;
    let mut outlines = Vec::new();
    for number in 0..symptoms.len() {
        let chain = index.chain(symptoms.entry(number)).into_iter();
        let chain: Vec<_> = chain
            .map(|entry| (index.rank(entry), index.path(entry)))
            .collect();
        let chain = serde_json::to_string(&chain)?;
        insert.execute((
            number as u32,
            symptoms.text(number),
            symptoms.deciding_words(number),
            chain,
        ))?;
        outlines.push(Outline::of(&symptoms.symptom(number)));
    }
    let mut insert = database.prepare("INSERT INTO filed VALUES (?, ?, ?, ?)")?;
    for (key, numbers) in symptoms.by_key.rows() {
        for &number in numbers {
            let Outline { words, max_missing } = outlines[number as usize];
            if !index.is_withdrawn(symptoms.entry(number as usize)) {
                insert.execute((key, number, words.cast_signed(), max_missing))?;
            }
        }
    }
    Ok(())
}
