//! Cutting a text into clean lines, and telling what each is by its own words.

use super::grammar::pattern;

/// A longer line is read in pieces, so that an error at its end is still seen.
const MAX_LINE_CHARS: usize = 1000;

/// How a line bears on a failure, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It is marked as an error.
    Error,
    /// It says that something is wrong, without such a mark.
    Complaint,
    /// It follows an error, or is part of a very short text.
    Detail,
    /// It says that the run failed, and not why.
    Failure,
}

/// What a line is, taken alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Role(Role),
    /// A stack frame, source code or an echoed command.
    Frame,
    /// It says that the run succeeded.
    Success,
    /// A warning, or a count of no errors.
    Harmless,
    Other,
}

/// A line that is not blank, without escapes, a CI service's prefix or indentation.
#[derive(Clone)]
pub(super) struct RawLine {
    pub number: usize,
    pub text: String,
    pub class: Class,
}

/// Every line of a text.
pub(super) fn classified(text: &str) -> impl Iterator<Item = RawLine> {
    // The indentation of the frame whose source code may follow.
    let mut frame_indent = None;
    numbered_pieces(text).filter_map(move |(number, piece)| {
        let line = clean(piece);
        let text = line.trim_ascii();
        if text.is_empty() {
            return None;
        }
        let indent = line.len() - line.trim_ascii_start().len();
        if pattern!(frame_with_source).is_match(text.as_bytes()) {
            frame_indent = Some(indent);
        } else if frame_indent.is_some_and(|outer| indent <= outer) {
            frame_indent = None;
        }
        let class = if frame_indent.is_some() {
            Class::Frame
        } else {
            classify(text)
        };
        Some(RawLine {
            number,
            text: text.to_owned(),
            class,
        })
    })
}

/// A progress bar redraws its line after a carriage return, so each drawing is a piece.
fn numbered_pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.split('\n')).flat_map(|(number, line)| {
        line.split('\r')
            .flat_map(short_pieces)
            .map(move |piece| (number, piece))
    })
}

fn short_pieces(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut end = line.len();
        if end > MAX_LINE_CHARS
            && let Some((limit, _)) = line.char_indices().nth(MAX_LINE_CHARS)
        {
            // Only a space near the limit will do, or the pieces could be tiny and the work quadratic.
            end = match line[..limit].rfind(' ') {
                Some(space) if line[space..limit].chars().count() < MAX_LINE_CHARS / 2 => space + 1,
                _ => limit,
            };
        }
        let (piece, rest) = line.split_at(end);
        line = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

fn clean(line: &str) -> String {
    let plain: String = pattern!(escape)
        .split(line)
        .map(|part| &line[part.range()])
        .collect();
    let start = pattern!(prefix)
        .find(&plain)
        .map_or(0, |prefix| prefix.end());
    String::from_utf8_lossy(&plain.as_bytes()[start..]).into_owned()
}

fn classify(line: &str) -> Class {
    let line = line.as_bytes();
    if pattern!(frame).is_match(line) {
        return Class::Frame;
    }
    let names_an_error = pattern!(error_name).is_match(line);
    if pattern!(warning).is_match(line) && !names_an_error {
        Class::Harmless
    } else if pattern!(failure).is_match(line) {
        Class::Role(Role::Failure)
    } else if pattern!(success).is_match(line) {
        Class::Success
    } else if pattern!(harmless).is_match(line) {
        Class::Harmless
    } else if names_an_error || pattern!(error_label).is_match(line) {
        Class::Role(Role::Error)
    } else if pattern!(complaint).is_match(line) {
        Class::Role(Role::Complaint)
    } else {
        Class::Other
    }
}
