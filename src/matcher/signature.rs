//! One line of an error as tokens, in a form that is the same on every machine.

use std::borrow::Cow;
use std::fmt;

use unicode_normalization::UnicodeNormalization;

use super::grammar::pattern;
use super::token::{Kind, Token};

/// The version of signatures. It rises whenever a text's signature may change, and so tells
/// whatever stores one when to make it again.
pub const VERSION: u32 = 2;
/// No message needs more to be recognised, and comparing takes the product of two lengths.
const MAX_TOKENS: usize = 200;
/// A name with so many dots is read part by part.
const MIN_DOTS_IN_A_PATH: usize = 4;

/// A line's tokens, in order. It is shown with `<>` for each that is variable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub(super) tokens: Vec<Token>,
}

impl Signature {
    /// The signature of one line, without escapes.
    pub fn of(line: &str) -> Self {
        let mut signature = Self::of_any_length(line);
        signature.tokens.truncate(MAX_TOKENS);
        signature
    }

    pub(super) fn of_any_length(text: &str) -> Self {
        let text = fold(text);
        let mut signature = Self::default();
        // Most texts have nothing in which a space does not end a chunk.
        if !text.contains(['\'', '"', '`', '<']) {
            for chunk in text.split_ascii_whitespace() {
                signature.push_chunk(chunk, false);
            }
            return signature;
        }
        for chunk in pattern!(chunk).find_iter(text.as_bytes()) {
            let chunk = &text[chunk.range()];
            if chunk.len() > 2 && chunk.starts_with(['\'', '"', '`']) {
                for part in chunk[1..chunk.len() - 1].split(' ') {
                    signature.push_chunk(part, true);
                }
            } else {
                signature.push_chunk(chunk, false);
            }
        }
        signature
    }

    /// What the tokens count for together.
    pub(super) fn weight(&self) -> f64 {
        self.tokens.iter().map(|token| token.weight()).sum()
    }

    /// What an index can look the line up by.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.tokens
            .iter()
            .filter(|token| token.kind != Kind::Slot)
            .map(Token::key)
    }

    /// Its words and values, without those that any error or any sentence has.
    pub fn telling_words(&self) -> impl Iterator<Item = &str> {
        let telling = self
            .tokens
            .iter()
            .filter(|token| !matches!(token.kind, Kind::Filler | Kind::Common | Kind::Slot));
        telling.map(Token::key)
    }

    /// Whether it has an identifier, a class, a code or a file's name.
    pub fn has_name(&self) -> bool {
        self.tokens
            .iter()
            .any(|token| token.kind.is_anchor() || matches!(token.kind, Kind::Name | Kind::File))
    }

    fn push_chunk(&mut self, chunk: &str, is_quoted: bool) {
        if !is_quoted && is_plain_word(chunk) {
            self.push_word(chunk);
            return;
        }
        if pattern!(path).is_match(chunk.as_bytes()) {
            self.tokens.push(file_of(chunk));
            return;
        }
        for atom in pattern!(atom).find_iter(chunk.as_bytes()) {
            self.push_atom(&chunk[atom.range()], is_quoted);
        }
    }

    fn push_atom(&mut self, atom: &str, is_quoted: bool) {
        if atom.contains(is_spaceless) {
            self.push_spaceless(atom, is_quoted);
        } else if negated_verb(atom).is_some() || (!is_quoted && is_plain_word(atom)) {
            self.push_word(atom);
        } else {
            let previous = self.tokens.last();
            let token = Token::of_atom(atom, is_quoted, previous.map(|token| token.text.as_str()));
            if atom.matches('.').count() >= MIN_DOTS_IN_A_PATH
                && matches!(token.kind, Kind::Name | Kind::File | Kind::Value)
            {
                // A path through a document, or a qualified name, has variable parts among its own.
                for part in atom.split('.').filter(|part| !part.is_empty()) {
                    self.push_atom(part, is_quoted);
                }
            } else {
                self.tokens.push(token);
            }
        }
    }

    fn push_word(&mut self, word: &str) {
        match negated_verb(word) {
            Some(verb) => self.tokens.extend([verb, "not"].map(Token::of_word)),
            None => self.tokens.push(Token::of_word(word)),
        }
    }

    /// Where words have no spaces between them, each character is half of one.
    fn push_spaceless(&mut self, atom: &str, is_quoted: bool) {
        for piece in atom.split_inclusive(is_spaceless) {
            let word = piece.trim_end_matches(is_spaceless);
            if !word.is_empty() {
                self.push_atom(word, is_quoted);
            }
            if word.len() < piece.len() {
                self.tokens
                    .push(Token::new(&piece[word.len()..], Kind::Common));
            }
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<&str> = self
            .tokens
            .iter()
            .map(|token| match token.kind {
                Kind::Slot | Kind::File => "<>",
                _ => &token.text,
            })
            .collect();
        f.write_str(&words.join(" "))
    }
}

/// The text without accents, in one Unicode form, with ASCII quotes, and with a space for every
/// other sign outside ASCII.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let unaccented = text
        .nfkd()
        .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
        .nfc();
    let folded = unaccented.map(|c| match c {
        '‘' | '’' | '‚' | '‹' | '›' => '\'',
        '“' | '”' | '„' | '«' | '»' | '「' | '」' => '"',
        c if c.is_ascii() || c.is_alphanumeric() => c,
        _ => ' ',
    });
    Cow::Owned(folded.collect())
}

/// A path as the name of its file. A last part without an extension is as often a branch or a
/// package of the user's own, so it is left variable.
fn file_of(path: &str) -> Token {
    let last = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let name = last
        .split(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
        .next()
        .unwrap_or(last);
    let name = name.trim_end_matches('.');
    Token::new(
        name,
        if name.contains('.') {
            Kind::File
        } else {
            Kind::Slot
        },
    )
}

/// Whether this is two or more letters, of which at most the first is a capital.
fn is_plain_word(text: &str) -> bool {
    match text.as_bytes() {
        [first, rest @ ..] if !rest.is_empty() => {
            first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_lowercase)
        }
        _ => false,
    }
}

/// The verb of `cannot` or of a contraction such as `isn't`.
fn negated_verb(atom: &str) -> Option<&str> {
    if atom.eq_ignore_ascii_case("cannot") || atom.eq_ignore_ascii_case("can't") {
        return Some("can");
    }
    if atom.eq_ignore_ascii_case("won't") {
        return Some("will");
    }
    atom.strip_suffix("n't")
}

/// Whether a character is of Chinese, Japanese, Korean or Thai.
pub fn is_spaceless(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{e00}'..='\u{e7f}')
}
