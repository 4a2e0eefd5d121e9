//! Where an answer of several lines ends.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Helper, completion::Completer, highlight::Highlighter, hint::Hinter};

/// The lines of a paste follow each other faster than this, and a person's do not.
const TYPING_PAUSE: Duration = Duration::from_millis(80);

/// Ends an answer at a typed empty line.
///
/// A terminal that marks pastes hands them over whole. In one that does not, the empty lines of a
/// traceback arrive as keys, and only their speed tells them apart.
#[derive(Default)]
pub(super) struct Paragraphs {
    last_line_end: Cell<Option<Instant>>,
    lines: RefCell<String>,
}

impl Paragraphs {
    /// The lines that have been ended, for when the input closes before the answer does.
    pub(super) fn so_far(&self) -> String {
        self.lines.take()
    }
}

impl Validator for Paragraphs {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let previous = self.last_line_end.replace(Some(Instant::now()));
        let is_typed = previous.is_none_or(|previous| previous.elapsed() >= TYPING_PAUSE);
        context.input().clone_into(&mut self.lines.borrow_mut());
        Ok(if is_typed && context.input().ends_with('\n') {
            ValidationResult::Valid(None)
        } else {
            ValidationResult::Incomplete
        })
    }
}

impl Completer for Paragraphs {
    type Candidate = String;
}

impl Hinter for Paragraphs {
    type Hint = String;
}

impl Highlighter for Paragraphs {}

impl Helper for Paragraphs {}
