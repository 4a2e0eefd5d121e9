//! Text to the terms that BM25 counts. `templates/site/terms.js` does the same in the browser.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use crate::matcher::{self, is_spaceless};

/// English function words, sorted. Negations stay, since errors turn on them.
pub const STOP_WORDS: &[&str] = &[
    "a", "about", "after", "all", "also", "am", "an", "and", "any", "are", "as", "at", "be",
    "because", "been", "being", "but", "by", "can", "could", "did", "do", "does", "for", "from",
    "had", "has", "have", "he", "her", "him", "his", "how", "i", "if", "in", "into", "is", "it",
    "its", "just", "me", "my", "of", "on", "or", "our", "s", "she", "should", "so", "some", "t",
    "than", "that", "the", "their", "them", "then", "there", "these", "they", "this", "those",
    "to", "us", "was", "we", "were", "what", "when", "where", "which", "while", "who", "why",
    "will", "with", "would", "you", "your",
];

/// Signs after which digits go on with a number or a position, as in `1.200` or `a.py:404`.
const NUMBER_JOINERS: [char; 5] = ['.', ':', '-', ',', '#'];

/// Calls `visit` with each word of a folded text, and whether it is part of a path or an address.
/// Numbers and ids are left out.
pub fn words<'a>(text: &'a str, mut visit: impl FnMut(&'a str, bool)) {
    for chunk in text.split_ascii_whitespace() {
        if chunk.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            visit(chunk, false);
            continue;
        }
        let is_path = is_path(chunk);
        let mut rest = chunk;
        while let Some(start) = rest.find(is_word_character) {
            let is_in_number = rest.len() < chunk.len() && rest[..start].ends_with(NUMBER_JOINERS);
            let word = first_word(&rest[start..]);
            if !is_volatile(word, is_in_number) {
                visit(word, is_path);
            }
            rest = &rest[start + word.len()..];
        }
    }
}

/// The terms that a word stands for: an identifier whole and in parts, and Chinese or Japanese in
/// pairs of characters.
pub fn terms(word: &str) -> Vec<String> {
    let letters: Vec<char> = word.chars().collect();
    if word.starts_with(is_spaceless) {
        return letters
            .windows(letters.len().min(2))
            .map(String::from_iter)
            .collect();
    }
    let snake_case = snake_case(&letters);
    let parts: Vec<&str> = snake_case
        .split('_')
        .filter(|part| !part.is_empty())
        .collect();
    let mut terms = Vec::new();
    if parts.len() > 1 {
        terms.push(stem(&parts.concat()));
    }
    for part in parts {
        if STOP_WORDS.binary_search(&part).is_err() {
            terms.push(stem(part));
        }
    }
    terms
}

/// All the terms of a text.
pub fn terms_of_text(text: &str) -> Vec<String> {
    let mut all = Vec::new();
    words(&matcher::fold(text), |word, _| all.extend(terms(word)));
    all
}

fn is_path(chunk: &str) -> bool {
    let bare = chunk.trim_start_matches(['"', '\'', '`', '(', '[', '<']);
    ["/", "~", "./", "../"]
        .iter()
        .any(|start| bare.starts_with(start))
        || bare.contains(":\\")
        || bare.matches('/').nth(1).is_some()
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The word that a text starts with. It also ends where the script changes to or from one without spaces.
fn first_word(text: &str) -> &str {
    let starts_spaceless = text.starts_with(is_spaceless);
    let end = text.find(|c| !is_word_character(c) || is_spaceless(c) != starts_spaceless);
    &text[..end.unwrap_or(text.len())]
}

/// Whether a word is a number or an id. Three digits alone are a status or an exit code, and a few
/// letters with a few digits are an error code.
fn is_volatile(word: &str, is_in_number: bool) -> bool {
    let length = word.chars().count();
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    if digits == 0 {
        return length > 60 && word.is_ascii();
    }
    if digits == length {
        return digits != 3 || is_in_number;
    }
    let is_hash = length >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_random = digits > 5 || length > 40 || (length > 14 && digits > 2);
    word.starts_with(|c: char| c.is_ascii_digit()) || is_hash || is_random
}

/// `HTTPError` as `http_error`. The `s` of `URLs` starts no part.
fn snake_case(letters: &[char]) -> String {
    let mut snake_case = String::new();
    for (position, &letter) in letters.iter().enumerate() {
        if position > 0 && letter.is_uppercase() {
            let before = letters[position - 1];
            let starts_word = letters
                .get(position + 1)
                .is_some_and(|&next| next.is_lowercase() && next != 's');
            if before.is_lowercase() || (before.is_uppercase() && starts_word) {
                snake_case.push('_');
            }
        }
        snake_case.extend(letter.to_lowercase());
    }
    snake_case
}

fn stem(part: &str) -> String {
    static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    if part.bytes().all(|byte| byte.is_ascii_lowercase()) {
        STEMMER.stem(part).into_owned()
    } else {
        part.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        terms_of_text(text).join(" ")
    }

    #[test]
    fn an_identifier_counts_whole_and_in_parts() {
        assert_eq!(
            read("TypeError: max_tokens is missing"),
            "typeerror type error maxtoken max token miss"
        );
    }

    #[test]
    fn codes_stay_and_particulars_go() {
        assert_eq!(
            read("2026-03-04T10:00:00.123Z 429 TS2769 in 3f2b8c1e after 30s"),
            "429 ts2769"
        );
    }

    #[test]
    fn a_script_without_spaces_is_read_in_pairs() {
        assert_eq!(read("权限不足error"), "权限 限不 不足 error");
    }

    #[test]
    fn accents_are_folded() {
        assert_eq!(read("répertoire"), read("re\u{301}pertoire"));
        assert_eq!(read("répertoire"), read("repertoire"));
    }

    #[test]
    fn the_stop_words_are_sorted_for_binary_search() {
        assert!(STOP_WORDS.is_sorted());
    }
}
