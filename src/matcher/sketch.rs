//! A rough and very quick look at a symptom, for sifting thousands before any is compared.

use super::token::{Kind, Token};
use crate::base::byte_set::ByteSet;

/// Signs that stand around a word in a sentence. Quotes are not among them, as they mark a value.
static PUNCTUATION: ByteSet = ByteSet::of(b".,:;!()[]");
static QUOTES: ByteSet = ByteSet::of(b"'\"`<");
static SLASHES: ByteSet = ByteSet::of(b"/\\");

/// Two words of its own make any symptom recognisable.
const RECOGNISABLE_WORDS: usize = 2;

/// The pieces of a text that are neither in quotes, nor paths, nor numbers.
/// Two texts that are the same error have most of these in common, in any case.
pub fn fixed_words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text
        .split_ascii_whitespace()
        .map(|piece| PUNCTUATION.trim(piece));
    pieces.filter(|piece| piece.starts_with(char::is_alphabetic) && !SLASHES.occurs_in(piece))
}

/// Whether a text plainly says enough to identify an error. One that does not may still do so.
pub fn is_plainly_specific(text: &str) -> bool {
    let is_own_word = |piece: &&str| {
        piece.len() > 2
            && piece.bytes().all(|byte| byte.is_ascii_lowercase())
            && *piece != "cannot"
            && Token::of_word(piece).kind == Kind::Word
    };
    !QUOTES.occurs_in(text)
        && fixed_words(text)
            .filter(is_own_word)
            .nth(RECOGNISABLE_WORDS - 1)
            .is_some()
}
