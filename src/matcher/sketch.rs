//! A rough and very quick look at a symptom, for sifting thousands before any is compared.

use super::token::{Kind, Token};

/// Signs that stand around a word in a sentence. Quotes are not among them, as they mark a value.
const PUNCTUATION: [char; 9] = ['.', ',', ':', ';', '!', '(', ')', '[', ']'];

/// Two words of its own make any symptom recognisable.
const RECOGNISABLE_WORDS: usize = 2;

/// The pieces of a text that are neither in quotes, nor paths, nor numbers.
/// Two texts that are the same error have most of these in common, in any case.
pub fn fixed_words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text
        .split_ascii_whitespace()
        .map(|piece| piece.trim_matches(PUNCTUATION));
    pieces.filter(|piece| piece.starts_with(char::is_alphabetic) && !piece.contains(['/', '\\']))
}

/// Whether a text plainly says enough to identify an error. One that does not may still do so.
pub fn is_plainly_specific(text: &str) -> bool {
    let is_own_word = |piece: &&str| {
        piece.len() > 2
            && piece.bytes().all(|byte| byte.is_ascii_lowercase())
            && *piece != "cannot"
            && Token::of_word(piece).kind == Kind::Word
    };
    !text.contains(['\'', '"', '`', '<'])
        && fixed_words(text)
            .filter(is_own_word)
            .nth(RECOGNISABLE_WORDS - 1)
            .is_some()
}
