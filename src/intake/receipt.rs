//! ExecutionReceipt 1.0.0: the failures in one that would come again.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Format, Observation, Reading, clean, items_of, text_of, words};
use crate::digest;
use crate::schema::{Embedded, Schema};
use crate::text::{self, quote};

static SCHEMA: Embedded =
    Embedded::new(|| Schema::embedded(include_str!("../../schemas/execution-receipt-1.schema.json")));

pub(super) const FORMAT: Format = Format {
    name: "ExecutionReceipt 1.0.0",
    clue: "\"stepResults\"",
    // Another format has the same `schemaVersion`, and may have a `phase` too.
    recognises: |value| value["phase"] == "D3" && value["receipt"].is_object(),
    read: |document, _| read(&document.value),
};

/// The format has no length limits, so these are ours.
const LONGEST_TEXT: usize = 1000;

pub fn validate(document: &Value) -> Result<(), String> {
    match document["schemaVersion"].as_str() {
        Some(version) if version != "1.0.0" => {
            Err(format!("unknown ExecutionReceipt version {}; only 1.0.0 is read", quote(version)))
        }
        _ => SCHEMA.require(document),
    }
}

/// The form of `receipt` that `outputDigest` was taken over. The format names none, so the two in use are tried.
pub fn digest_form(document: &Value) -> Option<&'static str> {
    let claimed = text_of(&document["outputDigest"]).strip_prefix("sha256:")?;
    let mut sorted = document["receipt"].clone();
    sorted.sort_all_objects();
    let forms =
        [("RFC 8785", digest::of_json(&sorted)), ("sorted and indented JSON", digest::hex(format!("{sorted:#}\n")))];
    forms.into_iter().find(|(_, digest)| digest == claimed).map(|(form, _)| form)
}

fn read(document: &Value) -> Result<Vec<Reading>, String> {
    validate(document)?;
    let receipt = &document["receipt"];
    let failures = items_of(&receipt["failures"]);
    if failures.is_empty() {
        return Ok(vec![Reading::skipped(format!(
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
    let verified = digest_form(document).map_or("unverified".to_owned(), |form| format!("matches, as {form}"));
    let reading = |failure: &Value| {
        let observation =
            observe(document, failure, steps.get(&failure["stepId"].to_string()).unwrap_or(&&Value::Null), &verified);
        let why = match text_of(&failure["class"]) {
            _ if observation.symptoms.is_empty() => Some("it has neither an error nor a description"),
            "transient" => Some("a `transient` failure may pass on a retry"),
            "budget_exceeded" => Some("`budget_exceeded` is usually the result of another failure"),
            "external" if observation.guess.is_none() => {
                Some("an `external` failure says nothing lasting without a `rootCause`")
            }
            _ => None,
        };
        Reading { observation, skip: why.map(|why| format!("step {}: {why}", failure["stepId"])) }
    };
    Ok(failures.iter().map(reading).collect())
}

fn observe(document: &Value, failure: &Value, step: &Value, verified: &str) -> Observation {
    let bounded = |value: &Value| {
        text::shorten(&clean(&text_of(value)[..text_of(value).floor_char_boundary(16 * LONGEST_TEXT)]), LONGEST_TEXT)
    };
    let (class, description) = (text_of(&failure["class"]), bounded(&failure["description"]));
    let (code, message) = (text::shorten(&bounded(&step["error"]["code"]), 60), bounded(&step["error"]["message"]));
    // The description is the sender's own wording, which may differ between runs; it counts only without an error.
    let symptom = if message.is_empty() { &description } else { &message };
    let hash = digest::hex(format!("receipt-1|{class}|{code}|{}", without_particulars(symptom)));
    let headline = if description.is_empty() { &message } else { &description };
    let mut seen = Observation {
        origin: "an ExecutionReceipt 1.0.0".into(),
        fingerprint: format!("sha256:{hash}"),
        issue_key: format!("receipt:{class}:{}", text::slug(if code.is_empty() { symptom } else { &code }, 100)),
        title: if headline.chars().count() < 10 {
            format!("A step fails: {headline}")
        } else {
            text::shorten(headline, 120)
        },
        subjects: vec!["automation".into()],
        hints: vec![code.clone()],
        tags: vec!["execution receipt".into(), words(class), words(&code)],
        symptoms: [symptom].into_iter().filter(|symptom| !symptom.is_empty()).cloned().collect(),
        summary: description.clone(),
        guess: Some(bounded(&failure["rootCause"])).filter(|guess| !guess.is_empty()),
        ..Observation::default()
    };
    seen.fact("Failure", format!("{}, at step {}. {description}", words(class), failure["stepId"]));
    seen.fact("Error code", &code);
    seen.fact("The sender's guess at the cause", seen.guess.clone().unwrap_or_default());
    seen.fact("Attempts", step["attempt"].as_u64().map(|count| count.to_string()).unwrap_or_default());
    seen.fact("Run", format!("{}, at {}", text_of(&document["receipt"]["outcome"]), text_of(&document["timestamp"])));
    seen.fact("Commit", text_of(step["evidence"].get("mergeSha").unwrap_or(&step["evidence"]["umbranchSha"])));
    seen.fact("Receipt", format!("{} ({verified})", text_of(&document["outputDigest"])));
    ["prUrl", "commitUrl", "ciRunUrl", "reviewUrl"]
        .into_iter()
        .for_each(|key| seen.link(text_of(&step["evidence"][key])));
    if class == "policy_violation" {
        seen.caveats.push("that the same rule holds outside the sender's repository".into());
    }
    seen
}

/// The text without what differs between two runs: commit ids, numbers and paths.
///
/// Branch names derive from this, so it must never change.
fn without_particulars(text: &str) -> String {
    let word = |word: &str| {
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/');
        let digits = bare.trim_start_matches(|c: char| c.is_ascii_uppercase());
        let is_error_code = (1..=4).contains(&(bare.len() - digits.len()))
            && (3..=5).contains(&digits.len())
            && digits.bytes().all(|byte| byte.is_ascii_digit());
        let is_file = bare.rsplit_once('.').is_some_and(|(name, extension)| {
            name.len() > 1
                && (1..=4).contains(&extension.len())
                && extension.bytes().all(|byte| byte.is_ascii_lowercase())
        });
        let is_commit = bare.len() >= 7 && bare.bytes().all(|byte| byte.is_ascii_hexdigit());
        let varies = is_file || is_commit || bare.contains(['/', '\\']) || bare.contains(|c: char| c.is_ascii_digit());
        if varies && !is_error_code { "*".to_owned() } else { bare.to_lowercase() }
    };
    let mut words: Vec<String> = text.split_whitespace().map(word).filter(|word| !word.is_empty()).collect();
    words.dedup();
    words.join(" ")
}
