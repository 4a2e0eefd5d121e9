//! Undoing what terminals and tools do to a message as they print it: margins and wrapping.

use std::sync::LazyLock;

use regex::Regex;

use super::lines::{self, Class};
use crate::base::pattern::compile;

/// No tool wraps its lines at fewer characters than this.
const MIN_WRAPPED_CHARS: usize = 50;

/// What a tool puts before every line of another's output, and the sides of a box.
static QUOTING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:(?:[\u{2500}-\u{257f}×]+>?|(?:npm|gyp) (?:error|ERR!)(?: stack)?|remote:|#\d+|[\w.-]+ +\|)(?: |$))+| *[\u{2500}-\u{257f}]+$";
    compile(pattern)
});

/// What a log puts before a message that is no part of it: a time, a level, a thread, a place.
static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"^(?:[\u{2500}-\u{257f}×⨯✗✘✖>]+ *|\S+\.rb:\d+:in [`'][^']*': |\[\w+ @ 0x\w+\] |E  +|(?:[A-Z]{3,4} )?\[\d+\]:? |\S*/\S+:\d+(?::\d+)?: |\S+: line \d+: ",
        r"|[\w.-]+-\d+ +\| |[*#]\d+ |\d+[/:#-][\d/:#.,TZ+-]+ +|\[(?i:error|crit|emerg|alert|fatal)\]:? +)+",
    );
    compile(pattern)
});

/// A few words at a message's end that only lead to the next line, as in `; to add:`.
static HANDOVER: LazyLock<Regex> = LazyLock::new(|| compile(r"[;.](?: \w+){1,4}:$"));

/// Pasted output with one message to a line, and without stack frames.
pub(super) fn unwrapped(text: &str) -> String {
    // This is how .NET marks an exception's cause.
    let text = text.replace("\n ---> ", "\nCaused by: ");
    let unquoted: Vec<String> = without_frames(&text)
        .map(|line| QUOTING.replace_all(&line, "").into_owned())
        .collect();
    let mut messages: Vec<String> = Vec::new();
    // Frames may have hidden behind the margin.
    for line in without_frames(&unquoted.join("\n")) {
        match messages.last_mut() {
            Some(previous) if continues(previous, &line) => *previous += &format!(" {line}"),
            _ => messages.push(line),
        }
    }
    for message in &mut messages {
        *message = HANDOVER.replace(message, "").into_owned();
    }
    messages.join("\n")
}

/// A line without its log's stamp.
pub(super) fn without_stamp(line: &str) -> &str {
    STAMP.find(line).map_or(line, |stamp| &line[stamp.end()..])
}

fn without_frames(text: &str) -> impl Iterator<Item = String> {
    let lines = lines::classified(text).filter(|line| line.class != Class::Frame);
    lines.map(|line| line.text)
}

/// Whether a line goes on with a sentence that the one before has left open.
fn continues(previous: &str, line: &str) -> bool {
    let last_word = previous.rsplit(' ').next().unwrap_or(previous);
    let is_open =
        last_word.ends_with(',') || last_word.bytes().all(|byte| byte.is_ascii_lowercase());
    let first_word = line.split(' ').next().unwrap_or(line);
    let starts_anew =
        first_word.ends_with(':') || !line.starts_with(|c: char| c.is_lowercase() || c == '`');
    previous.len() >= MIN_WRAPPED_CHARS && is_open && !starts_anew
}
