//! Finding the lines that report an error, in a terminal's output, a log or a person's account.

use std::collections::{BTreeMap, VecDeque};

use super::lines::{self, Class, RawLine, Role};
use super::signature::Signature;

/// A text of so few lines was picked out by whoever asks, so every line of it counts.
const MAX_PICKED_LINES: usize = 3;
/// A longer text is mostly about something other than its error.
const MAX_SHORT_LINES: usize = 30;
/// How many lines after an error may go on explaining it.
const DETAIL_LINES: usize = 3;
/// How many distinct lines of one role are kept from the start of a text, and as many from its end.
const KEPT_AT_EACH_END: usize = 200;

/// What a text says went wrong.
#[derive(Debug)]
pub struct Output {
    /// The lines to compare with symptoms, in order, each once. A passing run has none.
    pub lines: Vec<Line>,
    /// The parts of the text that say what it is about, for ranking by words.
    pub passages: Vec<Passage>,
}

/// One line that may be a known error.
#[derive(Clone, Debug)]
pub struct Line {
    /// Its number in the text, from 1.
    pub number: usize,
    /// Its text, without escapes or a CI service's prefix.
    pub text: String,
    pub role: Role,
    pub signature: Signature,
}

/// A line to rank by.
#[derive(Debug)]
pub struct Passage {
    pub text: String,
    /// Whether it is only near the error, as a stack frame is.
    pub is_peripheral: bool,
}

/// What has been seen of a text so far. Its size is bounded, whatever the text's.
#[derive(Default)]
struct Scanner {
    /// How many lines are not frames.
    length: usize,
    /// The first lines, which are all of a short text.
    opening: Vec<RawLine>,
    by_role: BTreeMap<Role, Ends>,
    details_left: usize,
    /// Whether the text has said that all is well since its last error.
    has_recovered: bool,
    /// The last line, if it is an error whose message is on the next.
    heading: Option<RawLine>,
}

/// The first and the last of many distinct lines.
#[derive(Default)]
struct Ends {
    first: Vec<RawLine>,
    last: VecDeque<RawLine>,
}

impl Output {
    /// Reads a text, in time that is linear in its length.
    pub fn read(text: &str) -> Self {
        let mut scanner = Scanner::default();
        for line in lines::classified(text) {
            scanner.read(line);
        }
        scanner.finish()
    }

    /// The lines that say what went wrong: those that are marked as errors or, if there are none,
    /// the next best.
    pub fn errors(&self) -> Vec<&Line> {
        let best = self
            .lines
            .iter()
            .map(|line| line.role)
            .filter(|&role| role != Role::Detail)
            .min();
        self.lines
            .iter()
            .filter(|line| Some(line.role) == best)
            .collect()
    }
}

impl Scanner {
    fn read(&mut self, line: RawLine) {
        if let Some(mut heading) = self.heading.take() {
            if line.class != Class::Frame {
                heading.text = format!("{} {}", heading.text, line.text);
            }
            self.keep(Role::Error, heading);
        }
        if line.class != Class::Frame {
            self.length += 1;
        }
        if self.opening.len() < KEPT_AT_EACH_END {
            self.opening.push(line.clone());
        }

        let is_detail = self.details_left > 0;
        match line.class {
            Class::Frame => {}
            Class::Role(Role::Error) => {
                self.details_left = DETAIL_LINES;
                self.has_recovered = false;
            }
            class => {
                self.details_left = self.details_left.saturating_sub(1);
                self.has_recovered |= class == Class::Success;
            }
        }
        match line.class {
            Class::Role(Role::Error) if line.text.ends_with(':') => self.heading = Some(line),
            Class::Role(role) => self.keep(role, line),
            Class::Other if is_detail => self.keep(Role::Detail, line),
            Class::Other | Class::Frame | Class::Success | Class::Harmless => {}
        }
    }

    fn keep(&mut self, role: Role, line: RawLine) {
        self.by_role.entry(role).or_default().add(line);
    }

    fn finish(mut self) -> Output {
        if let Some(heading) = self.heading.take() {
            self.keep(Role::Error, heading);
        }
        if self.length <= MAX_PICKED_LINES {
            self.keep_picked_lines();
        }
        let is_long = self.length > MAX_SHORT_LINES;
        let has_error = self.by_role.contains_key(&Role::Error);
        let has_failure = self.by_role.contains_key(&Role::Failure);
        let has_passed = self.has_recovered && !has_failure && self.length > MAX_PICKED_LINES;
        if has_passed || (is_long && !has_error && !has_failure) {
            self.by_role.clear();
        }

        let mut lines = Vec::new();
        for (role, ends) in self.by_role {
            for RawLine { number, text, .. } in ends.first.into_iter().chain(ends.last) {
                lines.push(Line {
                    number,
                    signature: Signature::of(&text),
                    text,
                    role,
                });
            }
        }
        lines.sort_by_key(|line| line.number);

        let passages = match (is_long, lines.is_empty()) {
            (true, false) => lines.iter().map(Passage::of_log).collect(),
            (true, true) if has_passed => Vec::new(),
            _ => self
                .opening
                .into_iter()
                .map(Passage::of_short_text)
                .collect(),
        };
        Output { lines, passages }
    }

    /// A frame counts only if it is all that there is, and so is probably none.
    fn keep_picked_lines(&mut self) {
        for line in self.opening.clone() {
            match line.class {
                Class::Role(_) => {}
                Class::Frame if self.length > 0 => {}
                Class::Frame | Class::Success | Class::Harmless | Class::Other => {
                    self.keep(Role::Detail, line)
                }
            }
        }
    }
}

impl Ends {
    fn add(&mut self, line: RawLine) {
        if self
            .first
            .iter()
            .chain(&self.last)
            .any(|kept| kept.text == line.text)
        {
            return;
        }
        if self.first.len() < KEPT_AT_EACH_END {
            self.first.push(line);
            return;
        }
        if self.last.len() == KEPT_AT_EACH_END {
            self.last.pop_front();
        }
        self.last.push_back(line);
    }
}

impl Passage {
    fn of_log(line: &Line) -> Self {
        Self {
            text: line.text.clone(),
            is_peripheral: line.role != Role::Error,
        }
    }

    fn of_short_text(line: RawLine) -> Self {
        Self {
            text: line.text,
            is_peripheral: line.class == Class::Frame,
        }
    }
}
