//! One failure in a receipt as an observation.

use serde_json::Number;

use super::document::{Class, Document, Evidence, Failure, StepResult};
use super::error_text::{ErrorText, clean_and_shorten, for_fingerprint, is_generic, normalise};
use super::verify::DigestForm;
use crate::base::digest;
use crate::intake::clean::words;
use crate::intake::fingerprint::Fingerprint;
use crate::intake::observation::Observation;
use crate::text;

const MAX_CODE_LENGTH: usize = 60;

/// A step's result with its error cleaned. That is done once, since any number of failures may name one step.
#[derive(Default)]
pub(super) struct Step<'a> {
    code: String,
    code_for_fingerprint: String,
    error: ErrorText,
    attempts: Option<u64>,
    evidence: Option<&'a Evidence>,
}

impl<'a> Step<'a> {
    /// Cleans a step's result.
    pub fn new(result: &'a StepResult) -> Self {
        let mut step = Self {
            attempts: result.attempt.as_ref().and_then(Number::as_u64),
            evidence: result.evidence.as_ref(),
            ..Self::default()
        };
        if let Some(error) = &result.error {
            step.code = text::shorten(&clean_and_shorten(&error.code), MAX_CODE_LENGTH);
            step.code_for_fingerprint =
                text::shorten(&for_fingerprint(&error.code), MAX_CODE_LENGTH);
            step.error = ErrorText::new(&error.message);
        }
        step
    }
}

/// The observation of a failure at `step`. `form` is that in which the receipt's digest matches.
pub(super) fn observe(
    document: &Document,
    failure: &Failure,
    step: &Step,
    form: Option<DigestForm>,
) -> Observation {
    let class = failure.class.as_str();
    let description = clean_and_shorten(&failure.description);
    let symptom = or_if_empty(&step.error.symptom, &description);
    let topic = text::slug(or_if_empty(&step.code, symptom), 100);
    let mut observation = Observation {
        origin: "an ExecutionReceipt 1.0.0".into(),
        fingerprint: fingerprint(class, step, &failure.description),
        issue_key: format!("receipt:{class}:{topic}"),
        title: title(or_if_empty(&description, symptom)),
        subjects: vec!["automation".into()],
        hints: vec![step.code.clone()],
        tags: vec!["execution receipt".into(), words(class), words(&step.code)],
        summary: description.clone(),
        ..Observation::default()
    };
    if !symptom.is_empty() {
        observation.symptoms.push(symptom.to_owned());
    }
    if failure.class == Class::PolicyViolation {
        let caveat = "that the same rule holds outside the sender's repository";
        observation.caveats.push(caveat.into());
    }
    let what_failed = format!(
        "{}, at step {}. {description}",
        words(class),
        failure.step_id
    );
    observation.add_fact("Failure", what_failed);
    observation.add_fact("Error code", &step.code);
    let guess = clean_and_shorten(&failure.root_cause);
    if !guess.is_empty() {
        observation.add_fact("The sender's guess at the cause", &guess);
        observation.guess = Some(guess);
    }
    add_run(&mut observation, document, step, form);
    observation
}

fn fingerprint(class: &str, step: &Step, description: &str) -> Fingerprint {
    let error = &step.error.normalised;
    // The description is the sender's own wording, which may differ between runs, so it counts only where it must.
    let description = if is_generic(error) {
        normalise(&for_fingerprint(description))
    } else {
        String::new()
    };
    let code = &step.code_for_fingerprint;
    let parts = format!("receipt-1|{class}|{code}|{error}|{description}");
    Fingerprint::sha256(&digest::hex(parts))
}

fn title(headline: &str) -> String {
    if headline.chars().count() < 10 {
        format!("A step fails: {headline}")
    } else {
        text::shorten(headline, 120)
    }
}

fn add_run(
    observation: &mut Observation,
    document: &Document,
    step: &Step,
    form: Option<DigestForm>,
) {
    if let Some(attempts) = step.attempts {
        observation.add_fact("Attempts", attempts.to_string());
    }
    observation.add_fact(
        "Run",
        format!("{}, at {}", document.receipt.outcome, document.timestamp),
    );
    if let Some(evidence) = step.evidence {
        add_evidence(observation, evidence);
    }
    let digest = &document.output_digest;
    let receipt = match form {
        Some(form) => format!("{digest} (matches, as {form})"),
        None => format!("{digest} (unverified)"),
    };
    observation.add_fact("Receipt", receipt);
}

fn add_evidence(observation: &mut Observation, evidence: &Evidence) {
    if let Some(commit) = evidence
        .merge_sha
        .as_ref()
        .or(evidence.umbranch_sha.as_ref())
    {
        observation.add_fact("Commit", commit);
    }
    for page in evidence.pages() {
        observation.add_link(page);
    }
}

fn or_if_empty<'a>(text: &'a str, fallback: &'a str) -> &'a str {
    if text.is_empty() { fallback } else { text }
}
