//! ExecutionReceipt 1.0.0: whether one is intact, and the failures in it that would come again.

mod document;
mod error_text;
mod observe;
mod verify;

use rustc_hash::FxHashMap;
use serde_json::{Number, Value};

pub use self::document::Class;
use self::document::{Document, Failure, StepResult};
use self::observe::Step;
pub use self::verify::{digest_of, verify};
use super::format::{self, Format};
use super::observation::{Item, Observation};
use super::policy;
use crate::base::json::with_whole_numbers;
use crate::registry::policy::config::{Intake, ReportFormat};

/// This format's row in the table of formats.
pub(super) const FORMAT: Format = Format {
    id: ReportFormat::Receipt,
    name: "ExecutionReceipt 1.0.0",
    clue: "\"stepResults\"",
    recognises,
    read: |document, policy| read(&document.value, policy),
};

/// Another format has the same `schemaVersion`, and may have a `phase` too.
fn recognises(document: &Value) -> bool {
    format::claim(document, "phase") == Some("D3")
        && document.get("receipt").is_some_and(Value::is_object)
}

fn read(json: &Value, policy: &Intake) -> Result<Vec<Item>, String> {
    let document: Document = document::parse(&with_whole_numbers(json))?;
    let receipt = &document.receipt;
    if receipt.failures.is_empty() {
        return Ok(vec![Item::skipped(format!(
            "the receipt classifies no failure (its outcome is `{}`)",
            receipt.outcome
        ))]);
    }
    if let Some(reason) = policy::origin_objection(policy, &receipt.addresses()) {
        return Ok(vec![Item::skipped(reason)]);
    }
    let form = verify(json)?.form;
    let steps = steps_by_id(&receipt.step_results);
    let unknown_step = Step::default();
    let mut items = Vec::new();
    for failure in &receipt.failures {
        let step = steps.get(&failure.step_id).unwrap_or(&unknown_step);
        let observation = observe::observe(&document, failure, step, form);
        let reason = skip_reason(failure, &observation)
            .map(|reason| format!("step {}: {reason}", failure.step_id));
        items.push(Item::new(observation, reason));
    }
    Ok(items)
}

/// A step's id repeats when it was retried, and the last attempt with an error is the one meant.
fn steps_by_id(results: &[StepResult]) -> FxHashMap<&Number, Step<'_>> {
    let mut chosen = FxHashMap::default();
    for result in results {
        if result.error.is_some() || !chosen.contains_key(&result.step_id) {
            chosen.insert(&result.step_id, result);
        }
    }
    chosen
        .into_iter()
        .map(|(id, result)| (id, Step::new(result)))
        .collect()
}

fn skip_reason(failure: &Failure, observation: &Observation) -> Option<&'static str> {
    if observation.symptoms.is_empty() {
        return Some("it has neither an error nor a description");
    }
    match failure.class {
        Class::Transient => Some("a `transient` failure may pass on a retry"),
        Class::BudgetExceeded => Some("`budget_exceeded` is usually the result of another failure"),
        Class::External if observation.guess.is_none() => {
            Some("an `external` failure says nothing lasting without a `rootCause`")
        }
        Class::External | Class::Deterministic | Class::PolicyViolation => None,
    }
}
