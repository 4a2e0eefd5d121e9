//! The errors in what a sender wrote, which may be pasted output, a tale, or both.

use std::sync::LazyLock;

use regex::Regex;

use super::lines::Role;
use super::narration::{errors_in, is_narration};
use super::output::{Line, Output};
use super::signature::Signature;
use super::symptom::Symptom;
use super::token::{Kind, SPECIFIC};

const MAX_ERRORS: usize = 3;

/// What tools put before a message that is no part of it: a box's side, a time, a place in a file.
static MARGIN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:[\u{2500}-\u{257f}×>]+ *|E  +|(?:[A-Z]{3,4} )?\[\d+\] |\S*/\S+:\d+(?::\d+)?: |\S+: line \d+: )+";
    Regex::new(pattern).expect("a valid pattern")
});

/// The errors that a text quotes, each once. The one that says most about the problem is first.
///
/// A text that only describes a problem has none.
pub fn quoted_errors(text: &str) -> Vec<String> {
    let output = Output::read(text);
    let is_one_line = !text.trim().contains('\n');
    let mut errors = Vec::new();
    let mut follows_cause = false;
    for line in &output.lines {
        let words = MARGIN.replace(&line.text, "");
        let is_cause = follows_cause || words.starts_with("Caused by");
        follows_cause = words == "Caused by:";
        let mut found = errors_in(&words);
        if found.is_empty() && !is_one_line && (is_cause || is_output(line, &output)) {
            found.push(&words);
        }
        for error in found {
            // The last cause is the root of the others.
            let position = if is_cause { 0 } else { errors.len() };
            errors.insert(
                position,
                error.trim_start_matches("Caused by:").trim().to_owned(),
            );
        }
    }
    most_telling(errors)
}

/// Whether a line among several is a tool's word on what went wrong.
fn is_output(line: &Line, output: &Output) -> bool {
    if is_narration(&line.text) || line.text.ends_with(':') {
        return false;
    }
    match line.role {
        Role::Error | Role::Complaint => true,
        Role::Failure => false,
        // What follows an error explains it, which is only needed where the error says little.
        Role::Detail => {
            let errors = output.errors();
            !errors.is_empty() && errors.iter().all(|error| !is_specific(&error.signature))
        }
    }
}

fn most_telling(errors: Vec<String>) -> Vec<String> {
    let mut kept: Vec<(Signature, String)> = Vec::new();
    for error in errors {
        let signature = Signature::of(&error);
        let is_new = kept.iter().all(|(known, _)| *known != signature);
        if is_new && !Symptom::reported(&error).is_too_general() {
            kept.push((signature, error));
        }
    }
    kept.sort_by_key(|(signature, _)| !is_specific(signature));
    kept.truncate(MAX_ERRORS);
    kept.into_iter().map(|(_, error)| error).collect()
}

/// Whether a line says what failed, unlike `npm error code ERESOLVE` or `Build failed`.
fn is_specific(signature: &Signature) -> bool {
    let own = signature.tokens.iter().filter(|token| {
        !matches!(
            token.kind,
            Kind::Filler | Kind::Common | Kind::Errno | Kind::Slot
        )
    });
    own.map(|token| token.weight().max(Kind::Word.weight()))
        .sum::<f64>()
        >= SPECIFIC
}
