//! Which words decide an error that comes from a report, where no entry's advice says so.

use super::grammar::pattern;
use super::signature::Signature;
use super::symptom::{Advice, Symptom};
use super::token::{Kind, Token};

/// A message with fewer words of its own is about the file that it names.
const MIN_WORDS_WITHOUT_PATH: usize = 3;
/// A message with fewer words may be about the very table or queue that it names.
const MIN_WORDS_WITHOUT_OWN_NAMES: usize = 6;
/// Things that each user names for themselves.
const OWN_THINGS: &[&str] = &[
    "branch",
    "bucket",
    "column",
    "container",
    "database",
    "namespace",
    "page",
    "pod",
    "project",
    "queue",
    "table",
    "vhost",
];
/// The endings by which a host is told from a file.
const DOMAINS: &[&str] = &[".com", ".org", ".net"];

impl Symptom {
    /// The symptom that a report gives. Each value decides, but for those that are plainly the
    /// sender's own.
    pub(super) fn reported(text: &str) -> Self {
        let mut tokens = without_own_names(without_paths(text));
        // What a tool puts in quotes is what it complains of. Other names only say where.
        let has_value = tokens.iter().any(|token| token.kind == Kind::Value);
        tokens.retain(|token| match token.kind {
            Kind::Name => !has_value,
            Kind::File => !DOMAINS.iter().any(|domain| token.text.ends_with(domain)),
            _ => true,
        });
        let mut symptom = Self::new(text, &Advice::naming(tokens.iter().map(Token::key)));
        symptom.is_retold = false;
        // Like a file's name, one that only says where counts for nothing.
        for term in &mut symptom.terms {
            if term.token.kind == Kind::Name && !term.is_deciding {
                term.token.kind = Kind::File;
            }
        }
        symptom
    }
}

/// A text's tokens, without its paths if it says enough without them.
fn without_paths(text: &str) -> Vec<Token> {
    let mut chunks: Vec<&str> = text.split_whitespace().collect();
    chunks.retain(|chunk| !pattern!(path).is_match(chunk.as_bytes()));
    let tokens = Signature::of(&chunks.join(" ")).tokens;
    let is_own = |token: &&Token| {
        matches!(
            token.kind,
            Kind::Word | Kind::Name | Kind::Value | Kind::Code
        )
    };
    if tokens.iter().filter(is_own).count() < MIN_WORDS_WITHOUT_PATH {
        return Signature::of(text).tokens;
    }
    tokens
}

/// The tokens without the names that a user or a counter chose.
fn without_own_names(tokens: Vec<Token>) -> Vec<Token> {
    let words = tokens.iter().filter(|token| token.kind == Kind::Word);
    let is_long = words.count() >= MIN_WORDS_WITHOUT_OWN_NAMES;
    let mut kept = Vec::new();
    let mut follows_noun = false;
    for token in tokens {
        let is_own_name = is_numbered(&token.text) || (follows_noun && is_long);
        follows_noun = OWN_THINGS.contains(&token.text.as_str());
        if !is_own_name {
            kept.push(token);
        }
    }
    kept
}

/// Whether a name ends in a counter, as `stmt_3` and `s0` do.
fn is_numbered(name: &str) -> bool {
    let name = name.trim_end_matches('_');
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.len() < name.len() && (stem.len() == 1 || stem.ends_with('_'))
}
