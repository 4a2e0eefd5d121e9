//! Telling at a glance that a passage holds no hazard by itself, as most Python and JSON do not.

use super::lex::MAX_NESTING;
use super::{foreign, hazards, vocabulary};
use crate::base::byte_set::ByteSet;

/// The signs with which text is put together, piped, written or escaped.
static SYNTAX: ByteSet = ByteSet::of(b"$`|&>\\");
static NAME: ByteSet = ByteSet::alphanumeric_and(b"_-.");

/// The starts of the .NET methods that download, delete or run, in lower case.
const METHODS: &[&str] = &[".download", ".delete", ".invokescript"];

/// Whether the text names no program that could be part of a hazard, and has no way to spell one.
pub fn is_quiet(text: &str) -> bool {
    let brackets = memchr::memchr2_iter(b'(', b'{', text.as_bytes()).count();
    !SYNTAX.occurs_in(text)
        && brackets < MAX_NESTING
        && !text.contains("::")
        && !has_telling_word(text)
        && !foreign::is_worth_reading(text)
}

/// Quotes do not end a word, since a shell reads `r"m"` as `rm`.
fn has_telling_word(text: &str) -> bool {
    let mut word = String::with_capacity(text.len());
    for byte in text.bytes() {
        if NAME.has(byte) {
            word.push(char::from(byte.to_ascii_lowercase()));
        } else if byte != b'"' && byte != b'\'' && !word.is_empty() {
            if is_telling(&word, byte) {
                return true;
            }
            word.clear();
        }
    }
    is_telling(&word, b' ')
}

/// Whether a word, which the byte `next` ends, is a program, a variable or a method that matters.
fn is_telling(word: &str, next: u8) -> bool {
    let word = word.trim_start_matches('-');
    let is_call_or_assignment = match next {
        b'(' => METHODS.iter().any(|method| word.contains(method)),
        b'=' => hazards::is_judged_variable(word),
        // An address starts with its scheme, which is also the name of a client.
        b':' if word.starts_with("http") => return false,
        _ => false,
    };
    is_call_or_assignment || vocabulary::is_known(word)
}
