//! Queries for which somebody has said what the right answers are.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::base::json_documents;
use crate::base::refusal::refuse;

/// Where a registry keeps its own judgments, from its root.
pub const JUDGMENTS: &str = "judgments.jsonl";

/// A query, and the entries that answer it. It is one line of a file of judgments.
#[derive(Clone, Deserialize, Serialize)]
pub struct Judgment {
    pub query: String,
    /// Each is any name that a command takes for an entry, such as the start of its id.
    pub expected_ids: Vec<String>,
}

/// Reads the judgments in `text`. Refusals call the file by `name`.
pub fn judgments(name: &str, text: &str) -> Result<Vec<Judgment>> {
    let mut judgments = Vec::new();
    for (line, document) in json_documents::documents(text) {
        let document = match document {
            Ok(document) => document,
            Err(reason) => refuse!("{name}:{line}: {reason}"),
        };
        match Judgment::deserialize(document.value) {
            Ok(judgment) if !judgment.query.trim().is_empty() => judgments.push(judgment),
            _ => refuse!(
                "{name}:{line}: a judgment needs `query` (text) and `expected_ids` (a list of ids)"
            ),
        }
    }
    if judgments.is_empty() {
        refuse!(
            "{name} holds no judgment; write one object with `query` and `expected_ids` on each line"
        );
    }
    Ok(judgments)
}
