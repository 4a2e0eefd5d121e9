//! Ruling a symptom out for a line in a few instructions, without comparing the two.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::rewording::MIN_SHARE;
use super::signature::Signature;
use super::symptom::Symptom;
use super::token::Kind;

/// Every form of a word starts with so many of its bytes.
const START_BYTES: usize = 3;

/// A symptom's words as one bit each, and how many of them the same error can lack.
#[derive(Clone, Copy)]
pub struct Outline {
    pub words: u64,
    pub max_missing: u32,
}

/// A line's words as one bit each.
#[derive(Clone, Copy)]
pub struct LineOutline(u64);

impl Outline {
    pub fn of(symptom: &Symptom) -> Self {
        let terms = symptom
            .terms
            .iter()
            .filter(|term| !term.token.kind.is_anchor());
        let words = terms
            .skip(symptom.label_length)
            .filter(|term| matches!(term.token.kind, Kind::Word | Kind::Name));
        // A file's name weighs nothing when it is missing, and as a name when it is there.
        let files = symptom
            .terms
            .iter()
            .filter(|term| term.token.kind == Kind::File);
        let most = symptom.weight() + files.count() as f64 * Kind::Name.weight();
        Self {
            words: bits(words.map(|term| term.token.key())),
            // Each weighs at least 1, and no verdict forgives more than a rewording does.
            max_missing: (most * (1.0 - MIN_SHARE)) as u32,
        }
    }

    /// Whether `compare` could find the line to be the same error.
    pub fn admits(self, line: LineOutline) -> bool {
        (self.words & !line.0).count_ones() <= self.max_missing
    }
}

impl LineOutline {
    pub fn of(line: &Signature) -> Self {
        Self(bits(line.tokens.iter().map(|token| token.key())))
    }
}

fn bits<'a>(keys: impl Iterator<Item = &'a str>) -> u64 {
    let mut bits = 0;
    for key in keys {
        let start = key
            .bytes()
            .take(START_BYTES)
            .take_while(|&byte| byte != b'_');
        let mut hasher = FxHasher::default();
        start.for_each(|byte| hasher.write_u8(byte));
        bits |= 1 << (hasher.finish() % u64::from(u64::BITS));
    }
    bits
}

#[cfg(test)]
mod tests {
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::TestRunner;

    use super::*;
    use crate::matcher::{Advice, Verdict, compare};

    #[test]
    fn no_line_that_is_the_same_error_is_ruled_out() {
        const WORDS: [&str; 16] = [
            "git:",
            "TypeError",
            "E0277",
            "configured",
            "configuration",
            "file_path",
            "file path",
            "locks",
            "lock",
            "not",
            "the",
            "a.toml",
            "'ledger'",
            "sealed",
            "refused",
            "quarter",
        ];
        let word = || proptest::sample::select(&WORDS[..]);
        let pairs = proptest::collection::vec((word(), word(), 0..8), 2..12);
        let mut runner = TestRunner::deterministic();
        let (mut same, mut ruled_out) = (0, 0);
        for _ in 0..3000 {
            let pairs = pairs.new_tree(&mut runner).unwrap().current();
            let symptom: Vec<&str> = pairs.iter().map(|pair| pair.0).collect();
            let line: Vec<&str> = pairs
                .iter()
                .map(|&(own, other, dice)| if dice < 3 { other } else { own })
                .collect();
            let symptom = Symptom::new(&symptom.join(" "), &Advice::default());
            let line = Signature::of(&line.join(" "));
            let is_same = compare(&symptom, &line).verdict == Verdict::Same;
            let is_admitted = Outline::of(&symptom).admits(LineOutline::of(&line));
            assert!(is_admitted || !is_same, "{} / {line}", symptom.text);
            same += usize::from(is_same);
            ruled_out += usize::from(!is_admitted);
        }
        assert!(
            same > 200 && ruled_out > 50,
            "{same} same, {ruled_out} ruled out"
        );
    }
}
