//! Cutting a result down, so that one long entry cannot fill an agent's context.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::base::source;

const MAX_ITEMS: usize = 20;
/// Texts this short, such as ids and paths, are kept even when the budget is spent.
const ALWAYS_KEPT_BYTES: usize = 200;
const CUT_MARK: &str = "[cut short: do not act on this part]";

/// A record whose texts have been cut to a budget. It has the record's own shape.
#[derive(Serialize)]
pub(super) struct Bounded(Value);

impl Bounded {
    /// Keeps about `budget` bytes of text, earlier fields first.
    pub(super) fn new(record: impl Serialize, mut budget: usize) -> Result<Self> {
        let mut value = serde_json::to_value(record)?;
        cut(&mut value, &mut budget);
        Ok(Self(value))
    }
}

/// Texts are cut only at a line's end, since half of a command can be a different command.
fn cut(value: &mut Value, budget: &mut usize) {
    match value {
        Value::String(text) => {
            if text.len() > ALWAYS_KEPT_BYTES.max(*budget) {
                text.truncate(source::line_start(text, text.floor_char_boundary(*budget)));
                text.push_str(CUT_MARK);
            }
            *budget = budget.saturating_sub(text.len());
        }
        Value::Array(items) => {
            items.truncate(MAX_ITEMS);
            for item in items {
                cut(item, budget);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                cut(field, budget);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
