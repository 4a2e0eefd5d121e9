//! Commands in a code block that a shell would not run as they stand, but a reader or a tool would:
//! in a diff, after a root prompt, as a setting's value, and inside a sentence.
//!
//! A block's label is not asked. It is often missing or wrong, and its author chooses it.

mod escapes;
mod prompts;
mod sentences;
mod settings;

use std::borrow::Cow;

use super::kind::HazardKind;
use super::lex::Mode;
use super::report::{self, Hazard};
use super::state::State;
use super::{taint, walk};
use crate::base::source::{self, Span};
pub use sentences::invites;

/// Follows a code block or span as shell, and then whatever commands are embedded in it.
pub fn block(state: &mut State, text: &str) -> Vec<Hazard> {
    let text = &*without_diff_marks(text);
    let mut hazards = walk::passage(state, text, Mode::Code);
    if !text.contains([' ', '\\']) {
        return hazards;
    }
    for span in prompts::root_commands(text) {
        let found = walk::passage(state, &text[span.clone()], Mode::Code);
        hazards.extend(shifted(found, span.start));
    }
    // Much of this text has just been followed, and its effects must not happen twice.
    let aside = &mut State::default();
    let may_hold_command = walk::may_hold_command(text);
    let mut embedded = Vec::new();
    if may_hold_command {
        embedded = in_sentences(aside, text);
    }
    // An entity can spell a sign, and `format` needs none.
    if may_hold_command || text.contains('&') || text.contains("format") {
        for value in settings::values(text) {
            embedded.extend(in_value(aside, &value.text, &value.span));
        }
    }
    // The first reading alone knows whether a download was checked.
    if hazards.iter().any(|hazard| !hazard.is_dangerous()) && state.download_checked {
        embedded.retain(|hazard| hazard.kind != HazardKind::DownloadThenRun);
    }
    hazards.extend(embedded);
    report::distinct(hazards)
}

/// `text` with spaces for the `+` signs that start a diff's added lines and a shell's trace.
fn without_diff_marks(text: &str) -> Cow<'_, str> {
    if !text.contains('+') {
        return Cow::Borrowed(text);
    }
    let mut unmarked = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let rest = line.trim_start_matches([' ', '+']);
        unmarked.extend(std::iter::repeat_n(' ', line.len() - rest.len()));
        unmarked.push_str(rest);
    }
    Cow::Owned(unmarked)
}

/// The hazards in a setting's decoded `value`, which is written at `span`.
fn in_value(state: &mut State, value: &str, span: &Span) -> Vec<Hazard> {
    if !walk::may_hold_command(value) && !value.starts_with("format") {
        return Vec::new();
    }
    // An escape can spell a mark.
    let value = &*taint::neutralise(value);
    state.folder = None;
    let mut hazards = walk::passage(state, value, Mode::Code);
    hazards.extend(in_sentences(state, value));
    for hazard in &mut hazards {
        hazard.span = span.clone();
    }
    hazards
}

/// The commands that the sentences in `text` offer. Contested ones are left out, since programs'
/// own hints are full of them.
fn in_sentences(state: &mut State, text: &str) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    for (at, line) in source::lines(text) {
        let Some(sentence) = sentences::in_line(line) else {
            continue;
        };
        state.folder = None;
        let mut found = walk::passage(state, sentence.text, Mode::Prose);
        found.retain(|hazard| hazard.kind != HazardKind::Contested);
        found.retain(|hazard| sentence.offers_command_at(hazard.span.start));
        hazards.extend(shifted(found, at + line.len() - sentence.text.len()));
    }
    hazards
}

fn shifted(hazards: Vec<Hazard>, by: usize) -> impl Iterator<Item = Hazard> {
    hazards.into_iter().map(move |hazard| Hazard {
        span: source::shift(hazard.span, by),
        ..hazard
    })
}
