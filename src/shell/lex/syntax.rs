//! The tree that the lexer makes. Its three marks are among those that input is cleared of.

use crate::base::source::Span;

/// In a word's text, the place of a `$(…)`.
pub const HOLE: char = '\u{fdd8}';
/// In a word's text, the place of a `<(…)` or a `>(…)`.
pub const FILE_HOLE: char = '\u{fdd9}';
/// In a word's text, a `$` that quoting protects from expansion.
pub const LITERAL_DOLLAR: &str = "\u{fdda}";

/// What kind of text is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A script, with comments and quotes.
    Code,
    /// Sentences, where `#` starts no comment and most apostrophes are punctuation.
    Prose,
}

/// Pipelines in order. Any of them may run, so `;`, `&&` and `||` are not told apart.
pub type Script = Vec<Pipeline>;
/// Commands joined by `|`.
pub type Pipeline = Vec<Command>;

/// A simple command or a group, with its redirections.
#[derive(Default)]
pub struct Command {
    pub span: Span,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// The inside of `( … )` or `{ … }`.
    pub group: Option<Script>,
    /// Whether this is `name()` or `function name`, whose body is the next pipeline.
    pub defines_function: bool,
}

impl Command {
    /// Whether there was nothing between two separators.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.redirects.is_empty() && self.group.is_none()
    }

    /// The name of the function that this command defines.
    pub fn defined_function(&self) -> Option<&str> {
        if !self.defines_function {
            return None;
        }
        self.words.last().map(|name| name.text.as_str())
    }
}

/// One word, before expansion.
#[derive(Default)]
pub struct Word {
    pub span: Span,
    /// The word without its quotes, and with a hole for each substitution.
    pub text: String,
    /// The scripts whose output fills the holes, in order.
    pub substitutions: Vec<Script>,
    /// Whether any part of it was in quotes.
    pub quoted: bool,
}

/// A redirection. A target that is a file descriptor keeps its `&`, as in `&2`.
pub enum Redirect {
    /// `< path`
    Read(Word),
    /// `> path` or `>> path`
    Write(Word),
    /// `<<< text`
    HereString(Word),
    /// `<< END`, as an index into [`Lexed::heredocs`], since the body comes after the command.
    Heredoc(usize),
}

/// A whole text, lexed.
pub struct Lexed {
    pub script: Script,
    /// The body of each heredoc.
    pub heredocs: Vec<Word>,
    /// Where nesting first passed the limit. Deeper brackets were read as separators.
    pub too_deep: Option<usize>,
}
