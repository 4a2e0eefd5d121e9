//! A lexer for POSIX shell that tolerates PowerShell, prompts, logs and prose. It never fails and
//! never reads text twice.

mod cursor;
mod heredoc;
mod heuristics;
mod lexer;
mod prompt;
mod syntax;
#[cfg(test)]
mod tests;
mod words;

pub use lexer::{MAX_NESTING, lex};
pub use syntax::{Command, FILE_HOLE, HOLE, LITERAL_DOLLAR, Mode, Redirect, Script, Word};
