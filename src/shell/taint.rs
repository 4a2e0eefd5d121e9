//! The marks that stand for text that cannot be known.
//!
//! Marks are characters inside ordinary strings, because their position matters: a download as a
//! command's name is run, and the same download as its argument is not. They are Unicode
//! noncharacters, and [`neutralise`] takes those out of all input, so only the analysis makes one.

use std::borrow::Cow;
use std::ops::RangeInclusive;

/// The characters that the analysis keeps for itself, for these marks and for the lexer's.
pub const RESERVED: RangeInclusive<char> = '\u{fdd0}'..='\u{fdef}';

/// Whatever a server sent.
pub const REMOTE: char = '\u{fdd0}';
/// Text that a reviewer saw only in base64 or hex.
pub const DECODED: char = '\u{fdd1}';
/// A key, a credentials file or the environment.
pub const SECRET: char = '\u{fdd2}';
/// Whatever the other end of a raw connection says.
pub const SOCKET: char = '\u{fdd3}';
/// The output of a shell that takes its commands from standard input.
pub const SHELL: char = '\u{fdd4}';
/// Any other text that cannot be known.
pub const UNKNOWN: char = '\u{fdd5}';
/// Before a path: everything under it, as `find` lists it.
pub const TREE: char = '\u{fdd6}';
/// Before some text: the name of a file that holds that text, as `<(…)` gives.
pub const FILE: char = '\u{fdd7}';

/// The marks of code that nobody has read.
pub const UNREAD: [char; 3] = [SOCKET, REMOTE, DECODED];

/// The marks that say where text came from, and so survive any filter.
const ORIGINS: [char; 5] = [REMOTE, DECODED, SECRET, SOCKET, SHELL];

/// The longest value that is kept in full.
const MAX_VALUE_BYTES: usize = 4096;

/// Replaces each reserved character with U+FFFD, so that input cannot forge a mark. Both take three
/// bytes, so offsets into the result are offsets into `text`.
pub fn neutralise(text: &str) -> Cow<'_, str> {
    let is_reserved = |c: char| RESERVED.contains(&c);
    if text.is_ascii() || !text.contains(is_reserved) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace(is_reserved, "\u{fffd}"))
}

/// The marks in `text` that say where it came from, once each.
pub fn origins(text: &str) -> impl Iterator<Item = char> {
    let is_unmarked = text.is_ascii() || text.chars().eq([UNKNOWN]);
    let candidates: &[char] = if is_unmarked { &[] } else { &ORIGINS };
    candidates
        .iter()
        .copied()
        .filter(|&mark| text.contains(mark))
}

/// Unknown text with the same origins as `text`: what is left of it after a filter whose effect is
/// not modelled.
pub fn of(text: &str) -> String {
    let mut marks = String::from(UNKNOWN);
    marks.extend(origins(text));
    marks
}

/// A copy of `text`, or only its taint if it is long. This keeps a value that is copied many times
/// from costing more than linear time.
pub fn bounded(text: &str) -> String {
    if text.len() > MAX_VALUE_BYTES {
        of(text)
    } else {
        text.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neutralising_keeps_offsets_and_other_characters() {
        for mark in RESERVED {
            let text = format!("é{mark}；");
            let neutral = neutralise(&text);
            assert_eq!(neutral, "é\u{fffd}；");
            assert_eq!(neutral.len(), text.len());
        }
    }

    #[test]
    fn a_filter_keeps_origins_and_drops_the_rest() {
        let text = format!("a{SECRET}{TREE}b{REMOTE}{SECRET}");
        assert_eq!(of(&text), format!("{UNKNOWN}{REMOTE}{SECRET}"));
    }
}
