//! One line of a reported problem, and how it stands to a line of another.

use std::collections::{BTreeMap, BTreeSet};

use super::comparison::{Comparison, Verdict, compare};
use super::gist::{self, Gist};
use super::grammar::pattern;
use super::lines::{self, Class, Role};
use super::signature::Signature;
use super::symptom::Symptom;
use super::token::Kind;

/// The share of a line that another repeats when the two are one message about different things.
const MIN_TEMPLATE_SHARE: f64 = 0.5;
/// The same for people's sentences, which differ in words that decide nothing.
const MIN_TEMPLATE_SHARE_IF_TOLD: f64 = 0.7;
/// The share of the briefer line's words that two lines on one subject have in common.
const MIN_RELATED_SHARE: f64 = 0.5;
/// The same for two lines that a maintainer should compare.
const MIN_CLOSE_SHARE: f64 = 0.65;
const MIN_SHARED_WORDS: usize = 2;
const MIN_CLOSE_WORDS: usize = 3;
/// How much a description has in common with an error, or with another description, of its problem.
const MIN_RETOLD_WORDS: usize = 4;
const MIN_RETOLD_SHARE: f64 = 0.3;
/// Two lines with so many words in common are close, though each has names of its own.
const MIN_LONG_MESSAGE_WORDS: usize = 7;
/// What a message must count for to be looked for without the rest of its line.
const MIN_MESSAGE_WEIGHT: f64 = 3.0;
/// The same for any other clause, and the share of it that the other line must repeat.
const MIN_CLAUSE_WEIGHT: f64 = 4.5;
const MIN_CLAUSE_SHARE: f64 = 0.9;
/// A message that counts for less may be the operating system's, which says it of anything.
const MIN_OWN_MESSAGE_WEIGHT: f64 = 6.0;
/// What a name or a value counts for beside a word.
const NAME_WEIGHT: f64 = 2.0;

/// One line of a problem.
#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub symptom: Symptom,
    pub signature: Signature,
    /// Its message, if the line has more than that.
    message: Option<Symptom>,
    /// Its clauses that are long enough to be recognised alone.
    clauses: Vec<Symptom>,
    /// What stands before its message.
    lead_in: Signature,
    /// Its telling words, with what each counts for.
    words: BTreeMap<String, f64>,
    /// Whether it says no more than that a run failed, as any run may.
    is_bare_failure: bool,
    /// Whether it reads as a tool's words, and not as a person's sentence.
    is_copied: bool,
}

impl Statement {
    pub fn new(text: &str) -> Self {
        let signature = Signature::of(text);
        let mut words = BTreeMap::new();
        for token in &signature.tokens {
            let weight = match token.kind {
                Kind::Filler | Kind::Common | Kind::Slot => continue,
                Kind::Word | Kind::Class | Kind::Status | Kind::Errno => 1.0,
                Kind::Name | Kind::Code | Kind::Value | Kind::File => NAME_WEIGHT,
            };
            words.insert(token.key().to_owned(), weight);
        }
        let is_failure =
            lines::classified(text).all(|line| line.class == Class::Role(Role::Failure));
        let gist = Gist::of(text);
        let clauses = gist::complaints(text).into_iter().map(Symptom::reported);
        Self {
            symptom: Symptom::reported(text),
            message: (gist.message.len() < text.len()).then(|| Symptom::reported(gist.message)),
            clauses: clauses
                .filter(|clause| clause.weight() >= MIN_CLAUSE_WEIGHT)
                .collect(),
            lead_in: Signature::of(gist.lead_in),
            is_bare_failure: is_failure && words.len() < MIN_CLOSE_WORDS,
            is_copied: pattern!(copied).is_match(text.as_bytes())
                || !gist.lead_in.is_empty()
                || !text.ends_with('.'),
            signature,
            words,
        }
    }

    /// Whether it has too few words of its own to agree or disagree with anything.
    pub fn is_vague(&self) -> bool {
        self.words.len() < MIN_SHARED_WORDS
    }

    fn comparisons(&self, other: &Self) -> [Comparison; 2] {
        [
            compare(&self.symptom, &other.signature),
            compare(&other.symptom, &self.signature),
        ]
    }

    /// One may say more than the other, as a class before the message or a hint after it.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let may_be = !self.is_bare_failure && self.overlap(other).0 > 0;
        if !may_be {
            return false;
        }
        let comparisons = self.comparisons(other);
        if comparisons
            .iter()
            .any(|found| found.verdict == Verdict::Same)
        {
            return true;
        }
        let shares_message = self.has_its_message_in(other) || other.has_its_message_in(self);
        let shares_clause = || {
            (self.has_a_clause_in(other) || other.has_a_clause_in(self))
                && !self.is_variant_of(other)
        };
        (shares_message || shares_clause()) && !self.is_about_another_thing_than(other)
    }

    fn has_its_message_in(&self, other: &Self) -> bool {
        self.message.as_ref().is_some_and(|message| {
            message.weight() >= MIN_MESSAGE_WEIGHT
                && compare(message, &other.signature).verdict == Verdict::Same
        })
    }

    fn has_a_clause_in(&self, other: &Self) -> bool {
        let mut found = self
            .clauses
            .iter()
            .map(|clause| compare(clause, &other.signature));
        found.any(|found| found.verdict == Verdict::Same && found.share >= MIN_CLAUSE_SHARE)
    }

    /// Whether what stands before two lines' messages shows them to be different problems. Any
    /// operation may end in `connection reset by peer`.
    fn is_about_another_thing_than(&self, other: &Self) -> bool {
        let differ_in = |kinds: &[Kind], enough: usize| {
            let own = words_of(&self.lead_in, kinds);
            let theirs = words_of(&other.lead_in, kinds);
            own.len().min(theirs.len()) >= enough && own.is_disjoint(&theirs)
        };
        let is_brief = |line: &Self| {
            line.message
                .as_ref()
                .is_some_and(|message| message.weight() < MIN_OWN_MESSAGE_WEIGHT)
        };
        let differ_in_a_word = !self.lead_in.tokens.is_empty()
            && !other.lead_in.tokens.is_empty()
            && self.is_variant_of(other);
        differ_in(&[Kind::Value], 1)
            || differ_in(&[Kind::Code], 1)
            || ((is_brief(self) || is_brief(other))
                && (differ_in_a_word
                    || differ_in(&[Kind::Word, Kind::Name, Kind::File], MIN_SHARED_WORDS)))
    }

    /// Whether two lines are one message about different things.
    pub fn is_variant_of(&self, other: &Self) -> bool {
        let min_share = if self.is_copied || other.is_copied {
            MIN_TEMPLATE_SHARE
        } else {
            MIN_TEMPLATE_SHARE_IF_TOLD
        };
        self.comparisons(other)
            .iter()
            .all(|found| matches!(found.verdict, Verdict::DiffersIn(_)) && found.share >= min_share)
    }

    /// Whether two lines are on one subject, and may be two ways to put one problem.
    pub fn is_related_to(&self, other: &Self) -> bool {
        let (count, share) = self.overlap(other);
        // People put one problem in many ways. A tool does not, so its other words are another error.
        let is_other_message = self.is_copied
            && other.is_copied
            && self.has_words_beyond(other)
            && other.has_words_beyond(self);
        count >= MIN_SHARED_WORDS && share >= MIN_RELATED_SHARE && !is_other_message
    }

    fn has_words_beyond(&self, other: &Self) -> bool {
        self.words
            .keys()
            .any(|word| !other.words.contains_key(word))
    }

    /// Whether two lines have most of their words in common.
    pub fn is_close_to(&self, other: &Self) -> bool {
        let (count, share) = self.overlap(other);
        count >= MIN_CLOSE_WORDS && share >= MIN_CLOSE_SHARE
    }

    /// Whether two lines may be one problem in other words. An error and a description of it share
    /// few words, but those include the name that it is about.
    pub fn may_be(&self, other: &Self) -> bool {
        let (count, share) = self.overlap(other);
        let shares_a_name = self
            .words
            .keys()
            .any(|word| is_identifier(word) && other.words.contains_key(word));
        let is_retold = (shares_a_name && count >= MIN_SHARED_WORDS)
            || (count >= MIN_RETOLD_WORDS && share >= MIN_RETOLD_SHARE);
        self.is_close_to(other)
            || (count >= MIN_LONG_MESSAGE_WORDS && share >= MIN_RELATED_SHARE)
            || (is_retold && !self.is_variant_of(other))
    }

    /// How many words two lines share, and what share of the briefer one those are.
    fn overlap(&self, other: &Self) -> (usize, f64) {
        let mut count = 0;
        let mut shared = 0.0;
        for (word, weight) in &self.words {
            if let Some(other_weight) = other.words.get(word) {
                count += 1;
                shared += weight.max(*other_weight);
            }
        }
        let total = |line: &Self| line.words.values().sum::<f64>();
        (
            count,
            shared / total(self).min(total(other)).max(f64::MIN_POSITIVE),
        )
    }
}

/// Whether a word is a name of several parts that somebody chose, unlike `__init__`.
fn is_identifier(word: &str) -> bool {
    word.trim_matches('_').contains(['_', '.'])
}

fn words_of<'a>(signature: &'a Signature, kinds: &[Kind]) -> BTreeSet<&'a str> {
    let tokens = signature
        .tokens
        .iter()
        .filter(|token| kinds.contains(&token.kind));
    tokens.map(|token| token.key()).collect()
}
