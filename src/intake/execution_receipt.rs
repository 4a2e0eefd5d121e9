//! ExecutionReceipt 1.0.0: the failures in one that would come again.

mod error_text;

use error_text::{bounded, gist, is_bare, without_particulars};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::clean::words;
use super::fingerprint::Fingerprint;
use super::format::{Format, items_of, text_of};
use super::observation::{Item, Observation};
use crate::base::{digest, embed};
use crate::registry::policy::schema::{Embedded, Schema};
use crate::text::{self, quote};

static SCHEMA: Embedded =
    Embedded::new(|| Schema::embedded(embed!("schemas/execution-receipt-1.schema.json")));

pub(super) const FORMAT: Format = Format {
    name: "ExecutionReceipt 1.0.0",
    clue: "\"stepResults\"",
    // Another format has the same `schemaVersion`, and may have a `phase` too.
    recognises: |value| value["phase"] == "D3" && value["receipt"].is_object(),
    read: |document, _| read(&document.value),
};

pub fn validate(document: &Value) -> Result<(), String> {
    match document["schemaVersion"].as_str() {
        Some(version) if version != "1.0.0" => Err(format!(
            "unknown ExecutionReceipt version {}; only 1.0.0 is read",
            quote(version)
        )),
        _ => SCHEMA.require(document),
    }
}

/// The form of `receipt` that `outputDigest` was taken over. The format names none, so the two in use are tried.
pub fn digest_form(document: &Value) -> Option<&'static str> {
    let claimed = text_of(&document["outputDigest"]).strip_prefix("sha256:")?;
    let mut sorted = document["receipt"].clone();
    sorted.sort_all_objects();
    let forms = [
        ("RFC 8785", digest::of_json(&sorted)),
        (
            "sorted and indented JSON",
            digest::hex(format!("{sorted:#}\n")),
        ),
    ];
    forms
        .into_iter()
        .find(|(_, digest)| digest == claimed)
        .map(|(form, _)| form)
}

fn read(document: &Value) -> Result<Vec<Item>, String> {
    validate(document)?;
    let receipt = &document["receipt"];
    let failures = items_of(&receipt["failures"]);
    if failures.is_empty() {
        return Ok(vec![Item::skipped(format!(
            "the receipt classifies no failure (its outcome is `{}`)",
            text_of(&receipt["outcome"])
        ))]);
    }
    // A step's id repeats when it was retried, and the last attempt with an error is the one meant.
    let mut steps = FxHashMap::<String, &Value>::default();
    for step in items_of(&receipt["stepResults"]) {
        let known = steps.entry(step["stepId"].to_string()).or_insert(step);
        if step["error"].is_object() {
            *known = step;
        }
    }
    let steps: FxHashMap<String, _> = steps
        .into_iter()
        .map(|(id, step)| (id, Step::new(step)))
        .collect();
    let absent = Step::new(&Value::Null);
    let verified = digest_form(document).map_or("unverified".to_owned(), |form| {
        format!("matches, as {form}")
    });
    let reading = |failure: &Value| {
        let observation = observe(
            document,
            failure,
            steps.get(&failure["stepId"].to_string()).unwrap_or(&absent),
            &verified,
        );
        let why = match text_of(&failure["class"]) {
            _ if observation.symptoms.is_empty() => {
                Some("it has neither an error nor a description")
            }
            "transient" => Some("a `transient` failure may pass on a retry"),
            "budget_exceeded" => Some("`budget_exceeded` is usually the result of another failure"),
            "external" if observation.guess.is_none() => {
                Some("an `external` failure says nothing lasting without a `rootCause`")
            }
            _ => None,
        };
        Item::new(
            observation,
            why.map(|why| format!("step {}: {why}", failure["stepId"])),
        )
    };
    Ok(failures.iter().map(reading).collect())
}

/// Read once, since any number of failures may name one step.
struct Step<'a> {
    result: &'a Value,
    code: String,
    message: String,
    masked: String,
}

impl<'a> Step<'a> {
    fn new(result: &'a Value) -> Self {
        let (message, masked) = gist(text_of(&result["error"]["message"]));
        Self {
            result,
            code: text::shorten(&bounded(text_of(&result["error"]["code"])), 60),
            message,
            masked,
        }
    }
}

fn observe(document: &Value, failure: &Value, step: &Step, verified: &str) -> Observation {
    let (class, description) = (
        text_of(&failure["class"]),
        bounded(text_of(&failure["description"])),
    );
    let Step {
        result: step,
        code,
        message,
        masked,
    } = step;
    let symptom = if message.is_empty() {
        &description
    } else {
        message
    };
    // The description is the sender's own wording, which may differ between runs, so it counts only where it must.
    let described = if is_bare(masked) {
        without_particulars(&description)
    } else {
        String::new()
    };
    let hash = digest::hex(format!("receipt-1|{class}|{code}|{masked}|{described}"));
    let headline = if description.is_empty() {
        message
    } else {
        &description
    };
    let mut seen = Observation {
        origin: "an ExecutionReceipt 1.0.0".into(),
        fingerprint: Fingerprint::sha256(&hash),
        issue_key: format!(
            "receipt:{class}:{}",
            text::slug(if code.is_empty() { symptom } else { code }, 100)
        ),
        title: if headline.chars().count() < 10 {
            format!("A step fails: {headline}")
        } else {
            text::shorten(headline, 120)
        },
        subjects: vec!["automation".into()],
        hints: vec![code.clone()],
        tags: vec!["execution receipt".into(), words(class), words(code)],
        symptoms: [symptom]
            .into_iter()
            .filter(|symptom| !symptom.is_empty())
            .cloned()
            .collect(),
        summary: description.clone(),
        guess: Some(bounded(text_of(&failure["rootCause"]))).filter(|guess| !guess.is_empty()),
        ..Observation::default()
    };
    seen.add_fact(
        "Failure",
        format!(
            "{}, at step {}. {description}",
            words(class),
            failure["stepId"]
        ),
    );
    seen.add_fact("Error code", code);
    seen.add_fact(
        "The sender's guess at the cause",
        seen.guess.clone().unwrap_or_default(),
    );
    seen.add_fact(
        "Attempts",
        step["attempt"]
            .as_u64()
            .map(|count| count.to_string())
            .unwrap_or_default(),
    );
    seen.add_fact(
        "Run",
        format!(
            "{}, at {}",
            text_of(&document["receipt"]["outcome"]),
            text_of(&document["timestamp"])
        ),
    );
    seen.add_fact(
        "Commit",
        text_of(
            step["evidence"]
                .get("mergeSha")
                .unwrap_or(&step["evidence"]["umbranchSha"]),
        ),
    );
    seen.add_fact(
        "Receipt",
        format!("{} ({verified})", text_of(&document["outputDigest"])),
    );
    ["prUrl", "commitUrl", "ciRunUrl", "reviewUrl"]
        .into_iter()
        .for_each(|key| seen.add_link(text_of(&step["evidence"][key])));
    if class == "policy_violation" {
        seen.caveats
            .push("that the same rule holds outside the sender's repository".into());
    }
    seen
}
