//! A step's error, cut down to what it says. Branch names derive from all of this, so none of it may change.

use crate::intake::clean::clean;
use crate::text;
use crate::text::{invisible, secret};

/// The format has no length limits, so these are ours.
const MAX_TEXT_LENGTH: usize = 1000;
const MAX_LINES: usize = 5;

/// Redacted and short.
pub(super) fn bounded(text: &str) -> String {
    text::shorten(&start_of(text), MAX_TEXT_LENGTH)
}

fn start_of(text: &str) -> String {
    clean(&text[..text.floor_char_boundary(16 * MAX_TEXT_LENGTH)])
}

/// The symptom, and the same without its particulars. Of a log, only the last lines that speak of an error count.
pub(super) fn gist(message: &str) -> (String, String) {
    // A key is recognised by its first line, so it has to go before lines are picked.
    let message = secret::redact(&invisible::strip(message));
    let mut lines: Vec<&str> = message
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let speaks_of_error = |line: &&str| {
        let line = line.to_ascii_lowercase();
        [
            "error",
            "err!",
            "fatal",
            "fail",
            "panic",
            "exception",
            "denied",
        ]
        .iter()
        .any(|word| line.contains(word))
            && !is_bare(&without_particulars(&line))
    };
    if lines.len() > 2 * MAX_LINES {
        if lines.iter().any(speaks_of_error) {
            lines.retain(speaks_of_error);
        }
        lines.drain(..lines.len().saturating_sub(MAX_LINES));
    }
    let kept = start_of(&lines.join("\n"));
    (
        text::shorten(&kept, MAX_TEXT_LENGTH),
        without_particulars(&kept),
    )
}

/// Whether an error without its particulars says no more than that something failed.
pub(super) fn is_bare(masked: &str) -> bool {
    const WORDS: &str = "* a the in process command build job step completed exited failed returned with exit code status non-zero error";
    masked
        .split_whitespace()
        .all(|word| WORDS.split(' ').any(|known| known == word) || word.parse::<u16>().is_ok())
}

/// The text without what differs between two runs: commit ids, numbers and paths. Error and status codes stay.
pub(super) fn without_particulars(text: &str) -> String {
    let (mut words, mut before) = (Vec::<String>::new(), [String::new(), String::new()]);
    let is_path = |chunk: &str| {
        chunk.contains('\\') || chunk.matches('/').count() > usize::from(chunk.contains('@'))
    };
    let chunks = text.split_whitespace().map(|chunk| (chunk, is_path(chunk)));
    for word in
        chunks.flat_map(|(chunk, is_path)| chunk.split(move |c| !is_path && "[]()=,;:".contains(c)))
    {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/' && c != '@');
        if word.is_empty() {
            continue;
        }
        let is_kept = !varies(word) || is_code(word, &before);
        words.push(if is_kept {
            word.to_lowercase()
        } else {
            "*".to_owned()
        });
        before = [std::mem::take(&mut before[1]), word.to_lowercase()];
    }
    words.dedup();
    words.join(" ")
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
        || word.contains(secret::REDACTED)
        || (word.contains(['/', '\\']) && !is_package)
        || word.contains(|c: char| c.is_ascii_digit())
}

/// `TS2769`, `HTTP 403` or `exit code 137`. `before` holds the two words before it.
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

    #[test]
    fn a_log_keeps_its_cause_and_loses_its_keys() {
        let log = |end: &str| gist(&format!("{}{end}", "Zk3Q/p9Lm/2Xv7/Rt5B\n".repeat(12))).0;
        assert!(
            log("sh: tsc: not found\nError: Process completed with exit code 1.")
                .contains("tsc: not found")
        );
        let key = format!(
            "bad key\n-----BEGIN PRIVATE KEY-----\n{}",
            "Zk3Q/p9Lm/2Xv7/Rt5B\n".repeat(12)
        );
        assert_eq!(gist(&key).0, "bad key REDACTED");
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
            assert_eq!(without_particulars(text), masked);
        }
    }
}
