//! The errors in what a sender wrote, which may be pasted output, a tale, or both.

use super::gist::{is_announcement, is_specific};
use super::lines::Role;
use super::narration::errors_in;
use super::output::{Line, Output};
use super::paste;
use super::signature::Signature;
use super::symptom::Symptom;
use super::voice::{is_advice, is_narration, states_a_fault};

const MAX_ERRORS: usize = 3;
/// A line with fewer plain words may be a command, or a note of progress.
const MIN_SENTENCE_WORDS: usize = 4;
const CAUSE_LABEL: &str = "Caused by:";

/// How much a line of output says about the problem, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The tool calls it the cause of the others.
    Cause,
    Error,
    /// It says that something is wrong, and nothing marks it as an error.
    Complaint,
    /// It says what failed, and not why.
    Announcement,
    /// It only follows an error.
    Detail,
    /// It is little more than a code.
    Label,
}

/// The errors that a text quotes, each once. The one that says most about the problem is first.
///
/// A text that only describes a problem has none.
pub fn quoted_errors(text: &str) -> Vec<String> {
    let errors = if text.trim().contains('\n') {
        in_paste(&paste::unwrapped(text))
    } else {
        let lines = Output::read(text).lines;
        lines.iter().flat_map(in_line).collect()
    };
    let mut kept: Vec<String> = Vec::new();
    for error in errors {
        let signature = Signature::of(&error);
        if kept.iter().all(|known| Signature::of(known) != signature) && kept.len() < MAX_ERRORS {
            kept.push(error);
        }
    }
    kept
}

/// The errors in a text of one line. One with a log's stamp is a tool's own.
fn in_line(line: &Line) -> Vec<String> {
    let words = paste::without_stamp(&line.text);
    let mut errors = errors_in(words);
    let is_stamped = words.len() < line.text.len();
    if errors.is_empty() && is_stamped && line.role <= Role::Complaint {
        errors.push(words);
    }
    errors.retain(|error| is_recognisable(error));
    errors.sort_by_key(|error| is_announcement(error));
    errors.into_iter().map(str::to_owned).collect()
}

/// The lines of a text that marks no error, but for those that only introduce or advise.
pub fn statements(text: &str) -> Vec<String> {
    let unwrapped = paste::unwrapped(text);
    let mut lines: Vec<&str> = unwrapped.lines().collect();
    let states =
        |line: &&str| !line.ends_with([':', '{']) && !is_advice(line) && is_recognisable(line);
    if lines.iter().any(states) {
        lines.retain(states);
    }
    lines.into_iter().map(str::to_owned).collect()
}

fn in_paste(text: &str) -> Vec<String> {
    let mut errors = in_output(&Output::read(text));
    if errors.first().is_some_and(|error| is_announcement(error)) {
        // The reason may be far from the announcement, and in words that mark nothing as an error.
        let is_reason = |line: &&str| {
            starts_as_message(line)
                && states_a_fault(line)
                && !is_narration(line)
                && !is_announcement(line)
                && !errors.iter().any(|error| line.contains(error.as_str()))
        };
        let reason = text.lines().rfind(is_reason).map(str::to_owned);
        errors.splice(..0, reason);
    }
    errors
}

fn in_output(output: &Output) -> Vec<String> {
    let mut ranked = ranked_lines(output);
    ranked.retain(|(_, error)| is_recognisable(error));
    let Some(best) = ranked.iter().map(|(rank, _)| *rank).min() else {
        return Vec::new();
    };
    // The last cause is the root of the others, while the first error leads to the others.
    let mut candidates = (0..ranked.len()).filter(|&position| ranked[position].0 == best);
    let lead = if best == Rank::Cause {
        candidates.next_back()
    } else {
        candidates.next()
    };
    let lead = lead.unwrap_or_default();
    let mut errors = vec![ranked[lead].1.to_owned()];
    for (position, &(rank, error)) in ranked.iter().enumerate() {
        let is_kept = match rank {
            Rank::Cause | Rank::Error => true,
            Rank::Complaint => best == Rank::Complaint,
            Rank::Detail => false,
            // One that follows the error would follow any other too.
            Rank::Announcement | Rank::Label => position < lead || best == rank,
        };
        if is_kept && position != lead {
            errors.push(error.to_owned());
        }
    }
    errors
}

fn ranked_lines(output: &Output) -> Vec<(Rank, &str)> {
    let mut ranked = Vec::new();
    let mut follows_cause = false;
    let mut has_seen_error = false;
    let mut is_introduced = false;
    for (position, line) in output.lines.iter().enumerate() {
        let words = paste::without_stamp(&line.text);
        let is_cause = follows_cause || words.starts_with(CAUSE_LABEL);
        follows_cause = words == CAUSE_LABEL;
        let words = words.trim_start_matches(CAUSE_LABEL).trim_start();
        let quoted = errors_in(words);
        let rank = match line.role {
            _ if is_cause => Rank::Cause,
            Role::Error => Rank::Error,
            Role::Failure => Rank::Announcement,
            Role::Complaint | Role::Detail if !quoted.is_empty() => Rank::Error,
            // What a tool says before it gives up is why it does.
            Role::Complaint if !has_seen_error && starts_as_message(words) => Rank::Error,
            Role::Complaint => Rank::Complaint,
            Role::Detail if is_introduced => ranked.last().map_or(Rank::Detail, |&(rank, _)| rank),
            Role::Detail if leads_to_announcement(&output.lines[position..]) => Rank::Complaint,
            Role::Detail => Rank::Detail,
        };
        is_introduced = words.ends_with(':') && states_a_fault(words);
        has_seen_error |= line.role == Role::Error;
        let is_tools_own = !is_narration(words)
            && !is_advice(words)
            && (!words.ends_with(':') || states_a_fault(words));
        let whole = (quoted.is_empty() && is_tools_own).then_some(words.trim_end_matches(':'));
        for error in quoted.into_iter().chain(whole) {
            match (rank, is_announcement(error)) {
                (Rank::Detail, true) => {}
                (_, true) if !is_specific(error) => ranked.push((Rank::Label, error)),
                (_, true) => ranked.push((Rank::Announcement, error)),
                (_, false) => ranked.push((rank, error)),
            }
        }
    }
    ranked
}

/// Whether the first of these lines is a sentence, straight after which a tool gives up.
fn leads_to_announcement(lines: &[Line]) -> bool {
    let [line, next, ..] = lines else {
        return false;
    };
    let words = line
        .text
        .split(' ')
        .filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
    let gives_up = next.role != Role::Detail && is_announcement(&next.text);
    gives_up && next.number == line.number + 1 && words.count() >= MIN_SENTENCE_WORDS
}

/// Whether a line starts with a capital or a label, as source code seldom does.
fn starts_as_message(line: &str) -> bool {
    let first_word = line.split(' ').next().unwrap_or(line);
    line.starts_with(char::is_uppercase) || first_word.ends_with(':')
}

fn is_recognisable(error: &str) -> bool {
    !Symptom::reported(error).is_too_general()
}

#[cfg(test)]
mod tests;
