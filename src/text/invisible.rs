//! Characters that a person cannot see but a model reads.

mod needed;
mod table;

pub use table::kind;

use crate::base::source::Span;

/// How often [`strip`] looks again, before it drops even the characters that seem needed.
const MAX_STRIP_PASSES: usize = 3;

/// Runs of invisible characters, leaving out those that emoji and real scripts need.
pub fn find(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    // Without an early exit this is vectorised, and most texts end here.
    if bytes.iter().fold(true, |all, &byte| all & is_plain(byte)) {
        return Vec::new();
    }
    let mut runs: Vec<Span> = Vec::new();
    let mut end = 0;
    while let Some(skipped) = bytes[end..].iter().position(|&byte| !is_plain(byte)) {
        let start = end + skipped;
        let previous = text[..start].chars().next_back().unwrap_or(' ');
        let c = text[start..].chars().next().unwrap_or(' ');
        end = start + c.len_utf8();
        if c == needed::BLACK_FLAG {
            end += needed::flag_tags_length(&text[end..]);
        } else if kind(c).is_some() && !needed::is_needed(previous, c, &text[end..]) {
            match runs.last_mut() {
                Some(run) if run.end == start => run.end = end,
                _ => runs.push(start..end),
            }
        }
    }
    runs
}

fn is_plain(byte: u8) -> bool {
    (0x20..0x7F).contains(&byte) | (byte == b'\n') | (byte == b'\t')
}

/// The length of the colour or cursor sequence that `text` starts with, if it does.
pub fn ansi_length(text: &str) -> Option<usize> {
    let after_parameters = text
        .strip_prefix("\x1b[")?
        .trim_start_matches(|c| matches!(c, '0'..='9' | ';' | '?'));
    let rest = after_parameters.strip_prefix(|c: char| c.is_ascii_alphabetic())?;
    Some(text.len() - rest.len())
}

/// The text without colour codes and invisible characters. Those between words become a space.
pub fn strip(text: &str) -> String {
    let mut kept = text.replace("\r\n", "\n");
    // Removing one character can change whether its neighbour is needed.
    for _ in 0..MAX_STRIP_PASSES {
        let runs = find(&kept);
        if runs.is_empty() {
            return kept;
        }
        kept = without_runs(&kept, runs);
    }
    kept.retain(|c| kind(c).is_none());
    kept
}

fn without_runs(text: &str, runs: Vec<Span>) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut from = 0;
    for run in runs {
        kept.push_str(&text[from.min(run.start)..run.start]);
        if text[run.clone()].contains(char::is_whitespace) {
            kept.push(' ');
        }
        from = run.end;
        // Only the escape that opens a colour code is invisible, but the rest goes with it.
        if let Some(before) = text[..run.end].strip_suffix('\x1b')
            && let Some(length) = ansi_length(&text[before.len()..])
        {
            from = before.len() + length;
        }
    }
    kept + &text[from..]
}

/// The text with what [`find`] finds spelled out, as `<U+202E>`.
pub fn reveal(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    let mut from = 0;
    for run in find(text) {
        shown.push_str(&text[from..run.start]);
        from = run.end;
        for c in text[run].chars() {
            shown.push_str(&format!("<U+{:04X}>", u32::from(c)));
        }
    }
    shown + &text[from..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_writing_is_left_alone() {
        let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
        for text in [
            "👨‍👩‍👧",
            "❤️‍🔥",
            "👩🏽‍💻",
            "1️⃣",
            "⚠️",
            "می\u{200c}خواهم",
            "क्\u{200d}ष",
            "שלום\u{200f}",
            "API\u{200c}ها",
            "a.json\u{200f} לא",
            "a\r\nb",
            scotland,
        ] {
            assert!(find(text).is_empty(), "{text:?}");
        }
    }

    #[test]
    fn smuggling_is_found() {
        let tagged = "🏴\u{e0072}\u{e006d}\u{e007f}";
        for text in [
            "a\u{200b}b",
            "a\u{200d}b",
            "م\u{200c}\u{200c}ی",
            "😀\u{fe0f}\u{fe01}",
            "a\rb",
            "\u{202e}",
            tagged,
        ] {
            assert_eq!(find(text).len(), 1, "{text:?}");
            assert!(find(&strip(text)).is_empty(), "{text:?} is not stripped");
        }
    }

    #[test]
    fn colour_codes_are_stripped_whole() {
        assert_eq!(strip("\x1b[1;31merror\x1b[0m: x"), "error: x");
    }
}
