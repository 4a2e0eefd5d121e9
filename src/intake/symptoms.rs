//! Picking a report's symptoms from what its sender wrote.

use std::cmp::Reverse;

use super::clean::clean;
use super::worth;
use crate::matcher::{self, Signature};
use crate::text;

/// The errors that the `obstacles` quote, or else those that the `asides` quote, or else the
/// obstacles that describe something. The one that says most is first.
pub fn find(obstacles: &[String], asides: &[String]) -> Vec<String> {
    let mut symptoms = errors(obstacles);
    if symptoms.is_empty() {
        let bare = obstacles
            .iter()
            .filter(|obstacle| is_bare_message(obstacle));
        symptoms.extend(bare.flat_map(|message| matcher::statements(message)));
    }
    if symptoms.is_empty() {
        symptoms = errors(asides);
    }
    if symptoms.is_empty() {
        symptoms = descriptions(obstacles, asides);
    }
    // Lines that were joined may spell a secret that neither did.
    symptoms.iter().map(|symptom| clean(symptom)).collect()
}

fn errors(texts: &[String]) -> Vec<String> {
    let mut errors = Vec::new();
    for text in texts {
        for error in matcher::quoted_errors(text) {
            let error = text::one_line(&error);
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
    }
    errors
}

/// Whether a text that has no mark of an error was still copied: people end their sentences.
fn is_bare_message(text: &str) -> bool {
    !text.trim_end().ends_with(['.', '!', '。'])
        && !matcher::is_narration(text)
        && worth::is_specific(text)
}

/// Tales of trying, and vague remarks, count only if there is nothing else.
fn descriptions(obstacles: &[String], asides: &[String]) -> Vec<String> {
    let mut all: Vec<String> = obstacles
        .iter()
        .flat_map(|obstacle| matcher::statements(obstacle))
        .collect();
    let describes = |text: &String| worth::is_specific(text) && !matcher::is_narration(text);
    if all.iter().any(describes) {
        all.retain(describes);
    }
    if !all.iter().any(|description| reads_as_error(description)) {
        let sentences = asides.iter().flat_map(|aside| matcher::sentences(aside));
        all.extend(
            sentences
                .filter(|sentence| reads_as_error(sentence) && sentence.contains('"'))
                .map(text::one_line),
        );
    }
    all.sort_by_cached_key(|description| {
        let words = Signature::of(description).telling_words().count();
        Reverse((reads_as_error(description), words))
    });
    all
}

/// Whether a description may hold an error's own words: it names something, and says what is wrong.
fn reads_as_error(description: &str) -> bool {
    matcher::states_a_fault(description) && Signature::of(description).has_name()
}
