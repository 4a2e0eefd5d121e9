//! Cutting a result down, so that one long entry cannot fill an agent's context.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::advice::last_sentence_end;
use crate::base::source;

const MAX_ITEMS: usize = 20;
/// Texts this short, such as ids and paths, are kept even when the budget is spent.
const ALWAYS_KEPT_BYTES: usize = 200;
/// The members that hold sentences, where others may hold code.
const PROSE: [&str; 2] = ["fix", "root_cause"];
const CUT_MARK: &str = "[cut short: do not act on this part]";

/// A record whose texts have been cut to a budget. It has the record's own shape.
#[derive(Serialize)]
pub(super) struct Bounded(Value);

impl Bounded {
    /// Keeps about `budget` bytes of text, earlier fields first.
    pub(super) fn new(record: impl Serialize, mut budget: usize) -> Result<Self> {
        let mut value = serde_json::to_value(record)?;
        cut(&mut value, false, &mut budget);
        Ok(Self(value))
    }
}

/// Texts are cut only at the end of a line, or of a sentence of prose, since half of a command can
/// be a different command. An object says in `items_left_out` how much each of its lists has lost.
fn cut(value: &mut Value, is_prose: bool, budget: &mut usize) {
    match value {
        Value::String(text) => {
            if text.len() > ALWAYS_KEPT_BYTES.max(*budget) {
                let limit = text.floor_char_boundary(*budget);
                let end = match source::line_start(text, limit) {
                    0 if is_prose => last_sentence_end(&text[..limit]).map_or(0, |end| end + 1),
                    line_start => line_start,
                };
                text.truncate(end);
                text.push_str(CUT_MARK);
            }
            *budget = budget.saturating_sub(text.len());
        }
        Value::Array(items) => {
            items.truncate(MAX_ITEMS);
            for item in items {
                cut(item, false, budget);
            }
        }
        Value::Object(fields) => {
            let mut left_out = Map::new();
            for (name, field) in fields.iter_mut() {
                let length = field.as_array().map_or(0, Vec::len);
                if length > MAX_ITEMS {
                    left_out.insert(name.clone(), (length - MAX_ITEMS).into());
                }
                cut(field, PROSE.contains(&name.as_str()), budget);
            }
            if !left_out.is_empty() {
                fields.insert("items_left_out".to_owned(), left_out.into());
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
