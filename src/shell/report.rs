//! Hazards, and collecting those of one passage.

use super::kind::HazardKind;
use crate::base::source::Span;

/// A dangerous or contested command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub kind: HazardKind,
    /// Where the command is in the scanned text.
    pub span: Span,
    /// What the command does, in words that complete the sentence "this …".
    pub effect: &'static str,
}

impl Hazard {
    /// Whether the command is dangerous, rather than only contested or hard to follow.
    pub fn is_dangerous(&self) -> bool {
        self.kind.rule().is_dangerous_shell()
    }
}

/// Collects the hazards of one passage.
#[derive(Default)]
pub struct Reporter {
    /// The part of the passage that is being followed, which gets the blame for what is reported.
    span: Span,
    hazards: Vec<Hazard>,
}

impl Reporter {
    /// Blames `span` for whatever is reported from here on.
    pub fn blame(&mut self, span: Span) {
        self.span = span;
    }

    /// Records a hazard. `effect` completes the sentence "this …".
    pub fn report(&mut self, kind: HazardKind, effect: &'static str) {
        let span = self.span.clone();
        let hazard = Hazard { kind, span, effect };
        if self.hazards.last() != Some(&hazard) {
            self.hazards.push(hazard);
        }
    }

    /// The [`distinct`] hazards.
    pub fn finish(self) -> Vec<Hazard> {
        distinct(self.hazards)
    }
}

/// The hazards by rule and then position. Of those that overlap under one rule only the first is
/// kept, and a passage is called unreadable only once.
pub fn distinct(mut hazards: Vec<Hazard>) -> Vec<Hazard> {
    hazards.sort_by_key(|hazard| (hazard.kind.rule(), hazard.span.start));
    hazards.dedup_by(|later, earlier| {
        let overlaps = later.span.start < earlier.span.end;
        later.kind == earlier.kind && (overlaps || later.kind == HazardKind::Unreadable)
    });
    hazards
}
