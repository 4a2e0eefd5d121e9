//! Whether two reports are of one problem, where no entry says which of their words decide it.

use std::collections::BTreeMap;

use super::comparison::{Comparison, Verdict, compare};
use super::lines::{self, Class, Role};
use super::signature::Signature;
use super::symptom::Symptom;
use super::token::Kind;

/// Further lines cost time, and say little that the first have not.
const MAX_LINES: usize = 8;
/// The share of a line that another repeats when the two are one message about different things.
const MIN_TEMPLATE_SHARE: f64 = 0.5;
/// The share of the briefer line's words that two lines on one subject have in common.
const MIN_RELATED_SHARE: f64 = 0.5;
/// The same for two lines that a maintainer should compare.
const MIN_CLOSE_SHARE: f64 = 0.65;
const MIN_SHARED_WORDS: usize = 2;
const MIN_CLOSE_WORDS: usize = 3;
/// What a name or a value counts for beside a word.
const NAME_WEIGHT: f64 = 2.0;

/// A problem as somebody reported it: its error's lines, or else its description.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// The first says most.
    lines: Vec<Statement>,
}

/// One line of a problem.
#[derive(Clone, Debug)]
struct Statement {
    symptom: Symptom,
    signature: Signature,
    /// Its telling words, with what each counts for.
    words: BTreeMap<String, f64>,
    /// Whether it says no more than that a run failed, as any run may.
    is_bare_failure: bool,
}

/// The lines in which two problems agree.
#[derive(Clone, Copy, Debug)]
pub struct Agreement<'a> {
    pub own: &'a str,
    pub other: &'a str,
}

impl Problem {
    /// The problem with these lines, the most telling first.
    pub fn new<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let lines = lines.into_iter().take(MAX_LINES).map(Statement::new);
        Self {
            lines: lines.collect(),
        }
    }

    /// A text that is equal for two problems whose lines differ only as between machines.
    pub fn identity(&self) -> String {
        let mut lines = Vec::new();
        for line in &self.lines {
            let deciding: Vec<&str> = line.symptom.deciding_words().collect();
            lines.push(format!("{}|{}", line.signature, deciding.join(" ")));
        }
        lines.join("\n")
    }

    /// The lines that show two problems to be the same, if they are.
    pub fn same_as<'a>(&'a self, other: &'a Self) -> Option<Agreement<'a>> {
        for (own_position, own) in self.lines.iter().enumerate() {
            for (other_position, theirs) in other.lines.iter().enumerate() {
                // A line that neither puts first may be one that a tool prints after any failure.
                let leads = own_position == 0 || other_position == 0;
                if leads
                    && own.is_same_as(theirs)
                    && !self.differs_beside(own_position, other, other_position)
                {
                    return Some(Agreement {
                        own: &own.symptom.text,
                        other: &theirs.symptom.text,
                    });
                }
            }
        }
        None
    }

    /// Whether the words show two problems to be different, whatever else says that they are one.
    pub fn contradicts(&self, other: &Self) -> bool {
        if self.is_vague()
            || other.is_vague()
            || self.identity() == other.identity()
            || self.same_as(other).is_some()
        {
            return false;
        }
        let has_same_line = self
            .pairs(other)
            .any(|(own, theirs)| own.is_same_as(theirs));
        let is_related = |(own, theirs): (&Statement, &Statement)| {
            own.is_related_to(theirs) && !own.is_variant_of(theirs)
        };
        // A line in common has not made them the same, so it is beside different causes.
        has_same_line || !self.pairs(other).any(is_related)
    }

    /// Whether two problems are so alike that a maintainer should compare them.
    pub fn is_close_to(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (self.lines.first(), other.lines.first()) else {
            return false;
        };
        other.lines.iter().any(|line| own.is_close_to(line))
            || self.lines.iter().any(|line| theirs.is_close_to(line))
    }

    fn is_vague(&self) -> bool {
        self.lines
            .iter()
            .all(|line| line.words.len() < MIN_SHARED_WORDS)
    }

    fn pairs<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a Statement, &'a Statement)> {
        self.lines
            .iter()
            .flat_map(|own| other.lines.iter().map(move |theirs| (own, theirs)))
    }

    /// Whether both have more to say than one line that they share, and agree in none of it.
    fn differs_beside(&self, own_position: usize, other: &Self, other_position: usize) -> bool {
        let own = self.lines_beside(own_position);
        let theirs = other.lines_beside(other_position);
        let agrees = |line: &&Statement| {
            theirs
                .iter()
                .any(|other| line.is_same_as(other) || line.is_close_to(other))
        };
        !own.is_empty() && !theirs.is_empty() && !own.iter().any(agrees)
    }

    fn lines_beside(&self, position: usize) -> Vec<&Statement> {
        let mut lines: Vec<&Statement> = self.lines.iter().collect();
        lines.remove(position);
        lines
    }
}

impl Statement {
    fn new(text: &str) -> Self {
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
        Self {
            symptom: Symptom::reported(text),
            is_bare_failure: is_failure && words.len() < MIN_CLOSE_WORDS,
            signature,
            words,
        }
    }

    fn comparisons(&self, other: &Self) -> [Comparison; 2] {
        [
            compare(&self.symptom, &other.signature),
            compare(&other.symptom, &self.signature),
        ]
    }

    /// One may say more than the other, as a class before the message or a hint after it.
    fn is_same_as(&self, other: &Self) -> bool {
        let may_be = !self.is_bare_failure && self.overlap(other).0 > 0;
        may_be
            && self
                .comparisons(other)
                .iter()
                .any(|found| found.verdict == Verdict::Same)
    }

    /// Whether two lines are one message about different things.
    fn is_variant_of(&self, other: &Self) -> bool {
        self.comparisons(other).iter().all(|found| {
            matches!(found.verdict, Verdict::DiffersIn(_)) && found.share >= MIN_TEMPLATE_SHARE
        })
    }

    fn is_related_to(&self, other: &Self) -> bool {
        let (count, share) = self.overlap(other);
        count >= MIN_SHARED_WORDS && share >= MIN_RELATED_SHARE
    }

    fn is_close_to(&self, other: &Self) -> bool {
        let (count, share) = self.overlap(other);
        count >= MIN_CLOSE_WORDS && share >= MIN_CLOSE_SHARE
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
