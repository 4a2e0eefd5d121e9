//! A step's error, cut down to what it says: once for readers, and once for its fingerprint.
//!
//! Branch names derive from the second, so nothing that it passes through may change.

use crate::intake::clean::{clean, clean_lines};
use crate::text::{self, secret::frozen};

/// The format has no length limits, so these are ours.
const MAX_TEXT_LENGTH: usize = 1000;
const MAX_CLEANED_BYTES: usize = 16 * MAX_TEXT_LENGTH;
const MAX_LOG_LINES: usize = 5;

/// A message of more lines than this is a log.
const MAX_MESSAGE_LINES: usize = 2 * MAX_LOG_LINES;

/// Words by which a line of a log is seen to be about an error.
const ERROR_WORDS: &[&str] = &[
    "error",
    "err!",
    "fatal",
    "fail",
    "panic",
    "exception",
    "denied",
];

/// Words that say no more than that something failed.
const GENERIC_WORDS: &[&str] = &[
    "*",
    "a",
    "the",
    "in",
    "process",
    "command",
    "build",
    "job",
    "step",
    "completed",
    "exited",
    "failed",
    "returned",
    "with",
    "exit",
    "code",
    "status",
    "non-zero",
    "error",
];

/// An error message, redacted. Of a log, only the last lines about an error are kept.
#[derive(Default)]
pub(super) struct ErrorText {
    /// The text for a reader.
    pub symptom: String,
    /// The text for a fingerprint, as [`normalise`] gives it. It is not fit to be shown.
    pub normalised: String,
}

impl ErrorText {
    /// Cuts a message down.
    pub fn new(message: &str) -> Self {
        // A key is recognised by its first line, so it has to go before lines are picked.
        let shown = relevant_lines(&clean_lines(message)).join("\n");
        let hashed = relevant_lines(&frozen::lines(message)).join("\n");
        Self {
            symptom: clean_and_shorten(&shown),
            normalised: normalise(&frozen::line(start_of(&hashed))),
        }
    }
}

/// The text, redacted and within the length limit.
pub(super) fn clean_and_shorten(text: &str) -> String {
    text::shorten(&clean(start_of(text)), MAX_TEXT_LENGTH)
}

/// The text as a fingerprint takes it, within the length limit. It is not fit to be shown.
pub(super) fn for_fingerprint(text: &str) -> String {
    text::shorten(&frozen::line(start_of(text)), MAX_TEXT_LENGTH)
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_CLEANED_BYTES)]
}

fn relevant_lines(message: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = message
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    if lines.len() <= MAX_MESSAGE_LINES {
        return lines;
    }
    if lines.iter().any(|line| names_an_error(line)) {
        lines.retain(|line| names_an_error(line));
    }
    lines.split_off(lines.len().saturating_sub(MAX_LOG_LINES))
}

fn names_an_error(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ERROR_WORDS.iter().any(|word| line.contains(word)) && !is_generic(&normalise(&line))
}

/// Whether a normalised error says no more than that something failed.
pub(super) fn is_generic(normalised: &str) -> bool {
    normalised
        .split_whitespace()
        .all(|word| GENERIC_WORDS.contains(&word) || word.parse::<u16>().is_ok())
}

/// The text in lower case, with `*` for what differs between two runs: commit ids, numbers and paths.
///
/// Error and status codes stay.
pub(super) fn normalise(text: &str) -> String {
    let mut normalised = Vec::new();
    let mut before = [String::new(), String::new()];
    for word in split_words(text) {
        if varies(word) && !is_code(word, &before) {
            normalised.push("*".to_owned());
        } else {
            normalised.push(word.to_lowercase());
        }
        before.rotate_left(1);
        before[1] = word.to_lowercase();
    }
    normalised.dedup();
    normalised.join(" ")
}

/// The words of a text, without the punctuation around them. A path is one word, whatever it holds.
fn split_words(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for chunk in text.split_whitespace() {
        if is_path(chunk) {
            parts.push(chunk);
        } else {
            parts.extend(chunk.split(['[', ']', '(', ')', '=', ',', ';', ':']));
        }
    }
    parts
        .into_iter()
        .map(|part| part.trim_matches(|c: char| !c.is_alphanumeric() && c != '/' && c != '@'))
        .filter(|word| !word.is_empty())
        .collect()
}

/// The one slash of a package's name, as in `@scope/name`, does not make it a path.
fn is_path(chunk: &str) -> bool {
    chunk.contains('\\') || chunk.matches('/').count() > usize::from(chunk.contains('@'))
}

fn varies(word: &str) -> bool {
    let is_file = word.rsplit_once('.').is_some_and(|(_, extension)| {
        (1..=4).contains(&extension.len())
            && extension.bytes().all(|byte| byte.is_ascii_lowercase())
    });
    let is_package = word.starts_with('@') && word.matches('/').count() == 1;
    let is_commit = word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_file
        || is_commit
        || word.contains(frozen::REDACTED)
        || (word.contains(['/', '\\']) && !is_package)
        || word.contains(|c: char| c.is_ascii_digit())
}

/// Whether a word is a code, as in `TS2769`, `HTTP 403` or `exit code 137`. `before` holds the two words before it.
fn is_code(word: &str, before: &[String; 2]) -> bool {
    let digits = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let Ok(number) = digits.parse::<u32>() else {
        return false;
    };
    match (word.len() - digits.len(), &*before[0], &*before[1]) {
        (1..=4, ..) => (3..=5).contains(&digits.len()),
        (0, _, "code" | "exit" | "signal" | "errno") | (0, "exit", "status") => number < 1000,
        (0, _, name) => {
            (400..600).contains(&number) && (name.starts_with("http") || name == "status")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise() -> String {
        "Zk3Q/p9Lm/2Xv7/Rt5B\n".repeat(12)
    }

    #[test]
    fn a_log_keeps_its_cause() {
        let log = noise() + "sh: tsc: not found\nError: Process completed with exit code 1.";
        let symptom = ErrorText::new(&log).symptom;
        assert!(symptom.contains("tsc: not found"), "{symptom}");
    }

    #[test]
    fn a_log_loses_its_keys() {
        let log = format!("bad key\n-----BEGIN PRIVATE KEY-----\n{}", noise());
        assert_eq!(ErrorText::new(&log).symptom, "bad key REDACTED");
    }

    #[test]
    fn particulars_go_and_codes_stay() {
        for (text, masked) in [
            (
                "Conflict in a.ts at 3f2b8c1e (PR #12, 3.5s)",
                "conflict in * at * pr *",
            ),
            ("error[E0502]: in src/a.rs:4:9", "error e0502 in *"),
            (
                "HTTP/1.1 403, status=404, exit status 2, exit code 137",
                "* 403 status 404 exit status 2 exit code 137",
            ),
            (
                "error: 3 tests failed after 500 ms",
                "error * tests failed after * ms",
            ),
            (
                "Timeout error (450 ms) for req_REDACTED",
                "timeout error * ms for *",
            ),
            (
                r"GET https://h.example/a?ref=main, C:\a\x and app/[id]/page failed",
                "get * and * failed",
            ),
            (
                "Cannot find module '@a/b' from /srv/x",
                "cannot find module @a/b from *",
            ),
        ] {
            assert_eq!(normalise(text), masked);
        }
    }
}
