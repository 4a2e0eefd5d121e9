//! Picking a report's symptoms from what its sender wrote.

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
        symptoms.extend(bare.map(|message| text::one_line(message)));
    }
    if symptoms.is_empty() {
        symptoms = errors(asides);
    }
    if symptoms.is_empty() {
        symptoms = descriptions(obstacles);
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
fn descriptions(obstacles: &[String]) -> Vec<String> {
    let mut all: Vec<String> = obstacles
        .iter()
        .map(|obstacle| text::one_line(obstacle))
        .collect();
    all.retain(|description| !description.is_empty());
    let describes = |text: &String| worth::is_specific(text) && !matcher::is_narration(text);
    if all.iter().any(describes) {
        all.retain(describes);
    }
    all.sort_by_cached_key(|description| {
        std::cmp::Reverse(Signature::of(description).telling_words().count())
    });
    all
}
