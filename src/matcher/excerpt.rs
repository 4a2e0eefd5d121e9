//! Reducing pasted output to the lines that belong in an entry's symptoms.

use super::output::Output;
use super::signature::Signature;
use super::token::RECOGNISABLE;

/// Output of more lines than this is no longer one message.
const MAX_MESSAGE_LINES: usize = 2;
const MAX_ERROR_LINES: usize = 3;

/// The error lines of a text that is whole output, such as a traceback or a log.
///
/// `None` for a text that is one message already, or in which no error can be found.
pub fn error_lines(text: &str) -> Option<Vec<String>> {
    if !text.contains('\n') {
        return None;
    }
    let length = text.lines().filter(|line| !line.trim().is_empty()).count();
    if length <= MAX_MESSAGE_LINES {
        return None;
    }
    let output = Output::read(text);
    let mut seen = Vec::new();
    let mut lines = Vec::new();
    // The first errors are causes more often than the last, which tend to follow from them.
    for line in output.errors() {
        let signature = line.signature.to_string();
        if lines.len() < MAX_ERROR_LINES
            && !seen.contains(&signature)
            && is_telling(&line.signature)
        {
            seen.push(signature);
            lines.push(line.text.clone());
        }
    }
    (!lines.is_empty()).then_some(lines)
}

/// Whether a line has a word of its own, unlike a label such as `npm error` that stands alone.
fn is_telling(signature: &Signature) -> bool {
    signature.weight() >= RECOGNISABLE
        || signature.tokens.iter().any(|token| token.kind.is_anchor())
}
