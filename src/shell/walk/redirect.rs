//! Where a command's input comes from and its output goes.

use crate::shell::lex::{FILE_HOLE, Script, Word};

/// In a sentence, the most bytes between a command's end and its redirection's target.
const MAX_GAP_BYTES: usize = 6;

/// A command's redirections, expanded.
#[derive(Default)]
pub struct Redirections<'a> {
    /// What replaces the input from the pipe.
    pub input: Option<String>,
    pub targets: Vec<Target<'a>>,
}

/// What follows a `>`. Each `source` argument is the text that the word's span points into.
pub struct Target<'a> {
    pub word: &'a Word,
    /// The word, expanded.
    pub path: String,
}

impl<'a> Target<'a> {
    /// Whether the `>` is the head of an arrow, such as `ls -l` and `cp -v` print.
    pub fn follows_arrow(&self, source: &str) -> bool {
        let before = &source[..self.word.span.start];
        before.ends_with(" -> ") || before.ends_with(" => ")
    }

    /// Whether this comes straight after one of the commands in a sentence, given where they end in
    /// order. Any other `>` there compares or points.
    pub fn follows_command(&self, command_ends: &[usize]) -> bool {
        let start = self.word.span.start;
        let earlier = &command_ends[..command_ends.partition_point(|&end| end <= start)];
        earlier
            .last()
            .is_some_and(|end| start - end <= MAX_GAP_BYTES)
    }

    /// Whether this takes standard output away from the pipe, as `2> log` and `>&2` are not taken to.
    pub fn diverts_output(&self, source: &str) -> bool {
        let before = source[..self.word.span.start].trim_end();
        !self.path.starts_with('&') && !before.ends_with("2>")
    }

    /// The script in `> >(sh)`, which feeds a command and not a file.
    pub fn script(&self) -> Option<&'a Script> {
        if !self.word.text.starts_with(FILE_HOLE) {
            return None;
        }
        self.word.substitutions.first()
    }
}
