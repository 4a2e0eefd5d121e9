//! A known error, and which of its words decide it.

use rustc_hash::FxHashSet;

use super::excerpt::error_lines;
use super::grammar::pattern;
use super::signature::Signature;
use super::token::{Kind, RECOGNISABLE, SPECIFIC, Token};

/// Common words alone must weigh this much, as in "no such file or directory".
const RECOGNISABLE_IF_COMMON: f64 = 2.0;
const MAX_LABEL_TOKENS: usize = 2;

/// What a value counts for when it decides the problem.
const DECIDING_VALUE: f64 = 1.5;
const MAX_TOKENS: usize = 60;

/// The words of what an entry says about its error: its cause and its fix.
///
/// A value that they name is the problem, as `__dirname` may be. Any other is only an example.
#[derive(Default)]
pub struct Advice(FxHashSet<String>);

/// An error as an entry gives it.
#[derive(Clone, Debug)]
pub struct Symptom {
    /// The line that it was made from.
    pub text: String,
    pub(super) terms: Vec<Term>,
    /// Whether it reads as a person's sentence, with no label or name of a program that would show
    /// it to have been copied from a tool.
    pub(super) is_retold: bool,
    /// How many terms at its start are a label, such as `bash:` or `Edit failed:`. A label belongs
    /// to whatever passed the message on, so a line may do without it.
    pub(super) label_length: usize,
}

/// One token of a symptom.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub token: Token,
    /// Whether the entry's advice turns on it, so that a line must not have another in its place.
    pub is_deciding: bool,
}

impl Advice {
    /// The words of these texts.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut words = FxHashSet::default();
        for text in texts {
            words.extend(Signature::of_any_length(text).keys().map(str::to_owned));
            words.extend(module_names(text));
        }
        // One letter is a variable in anybody's example.
        words.retain(|word| word.len() > 1);
        Self(words)
    }

    /// Advice that names only these words, as [`Symptom::deciding_words`] gave them.
    pub fn naming<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        Self(words.into_iter().map(str::to_owned).collect())
    }
}

impl Symptom {
    /// The symptoms by which an entry is recognised, from the texts that it lists.
    ///
    /// Whole output stands for its error lines. A line that gives only a kind of failure, as
    /// `code EUSAGE` does, is left out beside any other, since that one says which failure it is.
    pub fn all<'a>(texts: impl IntoIterator<Item = &'a str>, advice: &Advice) -> Vec<Self> {
        let mut symptoms = Vec::new();
        for text in texts {
            match error_lines(text) {
                Some(lines) => symptoms.extend(lines.iter().map(|line| Self::new(line, advice))),
                None => symptoms.push(Self::new(text, advice)),
            }
        }
        symptoms.retain(|symptom| !symptom.is_too_general());
        if !symptoms.iter().all(Self::gives_only_a_kind) {
            symptoms.retain(|symptom| !symptom.gives_only_a_kind());
        }
        symptoms
    }

    /// The symptom that one message gives.
    pub fn new(text: &str, advice: &Advice) -> Self {
        // What follows a first sentence that says enough is mostly advice, which tools reword.
        let mut signature = Signature::of(first_sentence(text));
        if signature.weight() < SPECIFIC && first_sentence(text).len() < text.len() {
            signature = Signature::of(text);
        }
        signature.tokens.truncate(MAX_TOKENS);
        // Without its values, such a symptom would be any error at all.
        let needs_values = signature.weight() < SPECIFIC
            && !signature.tokens.iter().any(|token| token.kind.is_anchor());
        let label_length = label_length(text, &signature);
        let terms = signature.tokens.into_iter().map(|token| {
            let is_deciding = match token.kind {
                Kind::Slot | Kind::Filler => false,
                // Any failure may exit with 1 or 2.
                Kind::Status => token.text.len() > 1,
                // A sign or an escape is in a message because it is what went wrong.
                Kind::Value
                    if needs_values
                        || !token
                            .text
                            .starts_with(|c: char| c.is_alphanumeric() || c == '_') =>
                {
                    true
                }
                _ => advice.0.contains(token.key()),
            };
            Term { token, is_deciding }
        });
        Self {
            text: text.to_owned(),
            terms: terms.collect(),
            label_length,
            is_retold: !pattern!(copied).is_match(text.as_bytes()),
        }
    }

    /// Whether it says too little to identify any error, and so never matches.
    pub fn is_too_general(&self) -> bool {
        let mut kinds = self
            .terms
            .iter()
            .filter(|term| term.weight() > 0.0)
            .map(|term| term.token.kind);
        if kinds
            .clone()
            .all(|kind| matches!(kind, Kind::Common | Kind::Filler))
        {
            return self.weight() < RECOGNISABLE_IF_COMMON;
        }
        self.weight() < RECOGNISABLE && !kinds.any(|kind| kind == Kind::Class)
    }

    /// Whether it is an exception's class and nothing else, and so fits any message of that class.
    pub fn is_bare_class(&self) -> bool {
        matches!(&self.terms[..], [term] if term.token.kind == Kind::Class)
    }

    /// The words that count for most, of which a line with this error has nearly all.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let telling = self
            .terms
            .iter()
            .filter(|term| term.weight() > Kind::Filler.weight());
        telling.map(|term| term.token.key())
    }

    /// The words that must not differ. With its text, they are all that it takes to make it again.
    pub fn deciding_words(&self) -> impl Iterator<Item = &str> {
        self.terms
            .iter()
            .filter(|term| term.is_deciding)
            .map(|term| term.token.key())
    }

    pub(super) fn weight(&self) -> f64 {
        self.terms.iter().map(Term::weight).sum()
    }

    fn gives_only_a_kind(&self) -> bool {
        matches!(&self.terms[..], [.., label, last] if label.token.text == "code" && last.token.kind == Kind::Errno)
    }
}

impl Term {
    pub(super) fn weight(&self) -> f64 {
        if self.is_deciding && self.token.kind.is_variable() {
            DECIDING_VALUE
        } else {
            self.token.weight()
        }
    }
}

/// The modules that a text names indirectly: as their package `a-b`, or as the start of `a.b`.
fn module_names(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    words.filter_map(|word| {
        let word = word.trim_matches(['-', '.']);
        let start = word.split('.').next()?;
        let is_indirect = start.len() < word.len() || start.contains('-');
        let name = Token::new(&start.replace('-', "_"), Kind::Name);
        is_indirect.then(|| name.key().to_owned())
    })
}

/// The number of plain words before the first colon, if they are few and the rest can stand alone.
fn label_length(text: &str, signature: &Signature) -> usize {
    let Some((label, _)) = text.split_once(": ") else {
        return 0;
    };
    let label = Signature::of(label);
    let is_plain = label
        .tokens
        .iter()
        .all(|token| matches!(token.kind, Kind::Word | Kind::Common | Kind::Filler));
    let can_go = is_plain
        && label.tokens.len() <= MAX_LABEL_TOKENS
        && signature.weight() - label.weight() >= SPECIFIC;
    if can_go { label.tokens.len() } else { 0 }
}

fn first_sentence(text: &str) -> &str {
    pattern!(sentence_end)
        .find(text.as_bytes())
        .map_or(text, |end| &text[..end.start()])
}
