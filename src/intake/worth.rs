//! Reports of which no draft is worth making, since no reader could use it.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::observation::{Ground, Item, Observation};
use crate::base::pattern::compile;
use crate::matcher::Signature;

const MIN_SPECIFIC_WORDS: usize = 2;
/// A message of an outage with more words than this says why, and so may be a lasting problem.
const MAX_WORDS_BESIDE_OUTAGE: usize = 2;

/// Words in which one can complain of anything, without their plural `s`.
static VAGUE_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let words = "about above after again all almost along already also although always another anything apparently around
        attempt back before behave behaved behaviour behavior below better bit both broke broken bug came clear clearer
        come complete completed complex complicated config configuration confused confusing confusion correct correctly
        couple describe described detail didn different difficult difficulty doc documentation doing done during each
        easier easy effort either else encountered end enough even eventually every everything exactly example expect
        expected experience explain explained far feel feeling felt few figure fine finish finished first follow
        following friction frustrating gave general generally get getting give go goe going good got great guess guide
        happen happened happening hard harder help helpful here hit hope how however idea improve improved improvement
        info information instruction intuitive issue just kind know large later least less like likely little long longer
        look looked looking lot made make manual many may maybe me might minor more most mostly much my navigate need needed
        nice nothing now obvious odd off ok okay one only option organised organized other our out over overall page part perhap place
        poor possibly pretty probably proceed progress properly quite ran rather read really reason related report
        result right rough same say see seem seemed setting setup several should site slow smooth smoother some somehow
        sometime somewhat somewhere sort step still strange struggled stuck stuff sure take task tbd tell then these
        they thing think those though through time todo too took tool tried trouble try trying unclear understand
        unhelpful unsure up use used useful using usual various very wanted way website weird well what whether where
        which why worked working";
    words.split_whitespace().collect()
});

/// What a client sees while a service is down.
static OUTAGE: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(?:E?50[0234]|529|bad gateway|service (?:temporarily )?unavailable|gateway time-?out|internal server error",
        r"|overloaded\w*|timed out|timeouts?|ETIMEDOUT|ECONNRESET|connection reset|unreachable|(?:was|is|went) down)\b",
    ))
});

/// How a sender says that it passed, or will.
static PASSING: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(?:outage|incident|status page|transient|intermittent\w*|blip|recovered|unchanged|(?:by|on) its(?:elf| own)",
        r"|maintenance|(?:was|went) down|(?:their|the provider's) (?:side|end)|went through|back (?:up|to normal)|no change on|(?:try|retry|tried|worked|succeeded)\w* (?:again )?later|(?:minutes|hour) later",
        r"|for (?:\w+ ){1,4}(?:minutes|hours?))\b",
    ))
});

/// How a sender says that it does not pass.
static LASTING: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"(?i)\b(?:always|every time|whenever|reproduc\w+|because|not an outage|unless)\b")
});

/// The item as it is, or skipped if no reader could use a draft of it.
pub(super) fn screen(item: Item) -> Item {
    let Item::Accepted(observation) = item else {
        return item;
    };
    match objection(&observation) {
        Some(reason) => Item::Skipped {
            observation,
            reason: reason.to_owned(),
            ground: Ground::Wording,
        },
        None => Item::Accepted(observation),
    }
}

/// Why a report is not worth a draft, in words for its sender.
fn objection(report: &Observation) -> Option<&'static str> {
    if is_passing_outage(report) {
        return Some(
            "it reads like an outage that passes by itself; if it happens every time, say so, and say what brings it on",
        );
    }
    let mut texts = report.symptoms.iter().chain([&report.summary]);
    if !texts.any(|text| is_specific(text)) {
        return Some(
            "it says nothing that another reader could recognise; send it again with the error's words, or with what exactly went wrong",
        );
    }
    None
}

/// Whether a text names something, rather than only complaining.
pub(super) fn is_specific(text: &str) -> bool {
    let signature = Signature::of(text);
    signature.has_name() || specific_words(&signature) >= MIN_SPECIFIC_WORDS
}

fn specific_words(signature: &Signature) -> usize {
    let words = signature.telling_words();
    words.filter(|word| !VAGUE_WORDS.contains(word)).count()
}

fn is_passing_outage(report: &Observation) -> bool {
    let account = report.account();
    if report.remedy.is_some() || LASTING.is_match(&account) {
        return false;
    }
    let first = report.symptoms.first().map_or("", String::as_str);
    if !OUTAGE.is_match(first) {
        // With no sign of one in the error, the sender has to say so, and more than in passing.
        let may_be_one = OUTAGE.is_match(&account) || !Signature::of(first).has_name();
        return may_be_one && PASSING.find_iter(&account).count() > 1;
    }
    let beside = OUTAGE.replace_all(&account, "");
    PASSING.is_match(&account) || specific_words(&Signature::of(&beside)) <= MAX_WORDS_BESIDE_OUTAGE
}
