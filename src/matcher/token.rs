//! One word or value of an error, and how much it says.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::grammar::{GRAMMAR, pattern};

/// The weight of words that tells an error from others, whatever else its line holds.
pub(super) const SPECIFIC: f64 = 2.5;
/// Less than this does not identify an error, even as a whole line.
pub(super) const RECOGNISABLE: f64 = 1.5;
const LONG_NAME_PARTS: usize = 4;

/// A word or a value, folded to lower case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    pub text: String,
    pub kind: Kind,
}

/// The part that a token plays in an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A word such as `the`, or a label such as `error`.
    Filler,
    /// A word that errors of every kind use, such as `failed`.
    Common,
    Word,
    /// An identifier, such as `max_tokens`.
    Name,
    /// A number that is a code, as in `HTTP 429`.
    Status,
    /// An exception's class, with its package if it was given.
    Class,
    /// A code that stands for one error, such as `E0277`.
    Code,
    /// A code that stands for a kind of failure, such as `ENOENT`.
    Errno,
    /// Something in quotes, or a sign such as `[[`. It may or may not decide the problem.
    Value,
    /// The name of a file, without its folders.
    File,
    /// A number, an id or a placeholder, which never decides the problem.
    Slot,
}

impl Kind {
    /// What a token of this kind counts for when it agrees. An ordinary word counts 1.
    pub fn weight(self) -> f64 {
        match self {
            Self::Slot | Self::File | Self::Value => 0.0,
            Self::Filler => 0.25,
            Self::Common => 0.5,
            Self::Word | Self::Status | Self::Class => 1.0,
            Self::Name | Self::Errno => 1.5,
            Self::Code => 2.5,
        }
    }

    /// Whether it differs from one occurrence of an error to the next, as a rule.
    pub fn is_variable(self) -> bool {
        matches!(self, Self::Value | Self::File | Self::Slot)
    }

    /// Whether it names the error, wherever in the line it stands.
    pub fn is_anchor(self) -> bool {
        matches!(self, Self::Class | Self::Code | Self::Errno)
    }
}

impl Token {
    pub(super) fn new(text: &str, kind: Kind) -> Self {
        Self {
            text: text.to_lowercase(),
            kind,
        }
    }

    /// The token for one atom of a line. `previous` is the last word before it.
    pub(super) fn of_atom(atom: &str, is_quoted: bool, previous: Option<&str>) -> Self {
        let bytes = atom.as_bytes();
        let is_quoted_letter = is_quoted && bytes.len() == 1 && bytes[0].is_ascii_lowercase();
        let kind = if pattern!(code).is_match(bytes) {
            Kind::Code
        } else if pattern!(errno).is_match(bytes) {
            Kind::Errno
        } else if pattern!(class).is_match(bytes) {
            Kind::Class
        } else if !is_quoted && is_status(atom, previous) {
            Kind::Status
        } else if pattern!(volatile).is_match(bytes)
            || (pattern!(placeholder).is_match(bytes) && !is_quoted_letter)
        {
            Kind::Slot
        } else if is_file_name(atom) {
            Kind::File
        } else if is_quoted || !atom.contains(char::is_alphanumeric) || atom.starts_with('\\') {
            Kind::Value
        } else if is_identifier(atom) {
            Kind::Name
        } else {
            return Self::of_word(atom);
        };
        Self::new(atom, kind)
    }

    pub(super) fn of_word(word: &str) -> Self {
        static FILLER: LazyLock<FxHashSet<&str>> =
            LazyLock::new(|| GRAMMAR.filler.iter().copied().collect());
        static COMMON: LazyLock<FxHashSet<&str>> =
            LazyLock::new(|| GRAMMAR.common.iter().copied().collect());
        let text = word.to_lowercase();
        let kind = if FILLER.contains(text.as_str()) {
            Kind::Filler
        } else if COMMON.contains(singular(&text)) {
            Kind::Common
        } else {
            Kind::Word
        };
        Self { text, kind }
    }

    /// What it counts for when it agrees. A name of many parts stands for one thing, as a code does.
    pub(super) fn weight(&self) -> f64 {
        let is_long_name = self.kind == Kind::Name
            && self.text.split('_').filter(|part| !part.is_empty()).count() >= LONG_NAME_PARTS;
        if is_long_name {
            Kind::Code.weight()
        } else {
            self.kind.weight()
        }
    }

    /// What two tokens must share to agree. Tools count things, give a class with or without its
    /// package, and change their minds about what is fatal.
    pub fn key(&self) -> &str {
        match self.kind {
            Kind::Class => self.text.rsplit('.').next().unwrap_or(&self.text),
            _ if matches!(self.text.as_str(), "fatal" | "err") => "error",
            _ => singular(&self.text),
        }
    }

    pub(super) fn is_negation(&self) -> bool {
        GRAMMAR.negations.contains(&self.text.as_str())
    }
}

fn singular(word: &str) -> &str {
    match word.strip_suffix('s') {
        Some(singular)
            if singular.is_ascii() && singular.len() > 2 && !singular.ends_with(['s', 'u']) =>
        {
            singular
        }
        _ => word,
    }
}

fn is_status(atom: &str, previous: Option<&str>) -> bool {
    if !atom.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    match previous {
        Some(word) => atom.len() <= 5 && GRAMMAR.before_status.contains(&word),
        None => atom.len() == 3 && atom.starts_with(['4', '5']),
    }
}

fn is_file_name(atom: &str) -> bool {
    atom.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.is_ascii() && extension.len() <= 4 && !extension.contains(char::is_uppercase)
    })
}

fn is_identifier(atom: &str) -> bool {
    let mut pairs = atom.as_bytes().windows(2);
    atom.contains(['_', '.', '+', '#'])
        || pairs.any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
}
