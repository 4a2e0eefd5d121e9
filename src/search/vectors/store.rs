//! The cache of vectors: a SQLite table keyed by a digest of the model and the text.

use std::path::Path;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};

use crate::base::digest;

/// The cached vectors of one model.
pub(super) struct Store<'a> {
    database: Connection,
    model: &'a str,
}

impl<'a> Store<'a> {
    /// Opens the cache, or creates it, for the model with this identity.
    pub(super) fn open(path: &Path, model: &'a str) -> Result<Self> {
        let database = Connection::open(path)?;
        database.execute_batch(
            "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)",
        )?;
        Ok(Self { database, model })
    }

    /// The vector of this text, if one has been stored.
    pub(super) fn get(&self, text: &str) -> Result<Option<Vec<f32>>> {
        let bytes: Option<Vec<u8>> = self
            .database
            .prepare_cached("SELECT vector FROM vectors WHERE key = ?")?
            .query_row([key(self.model, text)], |row| row.get(0))
            .optional()?;
        Ok(bytes.as_deref().map(decode))
    }

    /// Stores each text's vector, in one transaction.
    pub(super) fn put(&mut self, texts: &[&str], vectors: &[Vec<f32>]) -> Result<()> {
        let transaction = self.database.transaction()?;
        for (text, vector) in texts.iter().zip(vectors) {
            transaction.execute(
                "INSERT OR REPLACE INTO vectors VALUES (?, ?)",
                params![key(self.model, text), encode(vector)],
            )?;
        }
        Ok(transaction.commit()?)
    }
}

fn key(model: &str, text: &str) -> [u8; 32] {
    digest::bytes(format!("{model}\n{text}"))
}

fn encode(vector: &[f32]) -> Vec<u8> {
    vector.iter().flat_map(|part| part.to_le_bytes()).collect()
}

fn decode(bytes: &[u8]) -> Vec<f32> {
    let (parts, _) = bytes.as_chunks();
    parts.iter().copied().map(f32::from_le_bytes).collect()
}
