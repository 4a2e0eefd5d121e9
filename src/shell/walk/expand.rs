//! Turning a word into the text that a program receives.

use crate::shell::args::{Assignment, split_name};
use crate::shell::lex::{FILE_HOLE, HOLE, Script, Word};
use crate::shell::machine::Machine;
use crate::shell::taint::{self, FILE, UNKNOWN};

/// How far the `}` of `${…}` is looked for.
const MAX_BRACED_BYTES: usize = 100;

/// A part of a word.
pub enum Piece<'a> {
    Text(&'a str),
    Variable(Variable<'a>),
    /// `$(…)`, which stands for a script's output.
    Output(&'a Script),
    /// `<(…)`, which stands for a file that holds a script's output.
    OutputFile(&'a Script),
}

/// The parts of a word, in order.
pub struct Pieces<'a> {
    rest: &'a str,
    substitutions: std::slice::Iter<'a, Script>,
}

impl<'a> Pieces<'a> {
    /// Starts at the beginning of `word`.
    pub fn new(word: &'a Word) -> Self {
        Self {
            rest: &word.text,
            substitutions: word.substitutions.iter(),
        }
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        let first = self.rest.chars().next()?;
        let after = &self.rest[first.len_utf8()..];
        let (piece, rest) = match first {
            '$' => {
                let (variable, rest) = Variable::parse(after);
                (Piece::Variable(variable), rest)
            }
            HOLE => (Piece::Output(self.substitutions.next()?), after),
            FILE_HOLE => (Piece::OutputFile(self.substitutions.next()?), after),
            _ => {
                let end = self.rest.find(['$', HOLE, FILE_HOLE]);
                let (text, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
                (Piece::Text(text), rest)
            }
        };
        self.rest = rest;
        Some(piece)
    }
}

/// `$name` or `${name…}`.
pub struct Variable<'a> {
    name: &'a str,
    /// What follows the name inside braces, such as `:-default`.
    modifier: &'a str,
}

impl<'a> Variable<'a> {
    /// Reads the text after a `$`, and returns the variable and what follows it.
    fn parse(text: &'a str) -> (Self, &'a str) {
        if let Some(braced) = text.strip_prefix('{')
            && let Some(end) = braced
                .bytes()
                .take(MAX_BRACED_BYTES)
                .position(|byte| byte == b'}')
            && braced[..end].is_ascii()
        {
            let (name, modifier) = split_name(&braced[..end]);
            return (Self { name, modifier }, &braced[end + 1..]);
        }
        let (name, rest) = split_name(text);
        (Self { name, modifier: "" }, rest)
    }

    /// The variable's value. One that the text never set stays as `$name`, since paths such as
    /// `$HOME` and credentials such as `$GITHUB_TOKEN` are known by their names.
    pub fn value(&self, machine: &mut Machine, input: &str) -> String {
        if let Some(value) = machine.state.variable(self.name) {
            let value = value.to_owned();
            return if machine.spend(value.len()) {
                value
            } else {
                taint::of(&value)
            };
        }
        match (self.name, self.default()) {
            ("IFS", _) => " ".to_owned(),
            // These are PowerShell's names for what comes down the pipe.
            ("_" | "input", _) => taint::of(input),
            // It is always set, so a default never applies.
            ("HOME", _) => "$HOME".to_owned(),
            (_, Some(default)) => default.to_owned(),
            // `${DIR:?}` cannot be empty, which is what makes a bare `$DIR/` worth a warning.
            _ if self.modifier.starts_with(":?") => UNKNOWN.into(),
            (name, None) => format!("${name}"),
        }
    }

    /// The default in `${name:-default}` or `${name:=default}`, unless it is empty.
    fn default(&self) -> Option<&'a str> {
        let default = self
            .modifier
            .trim_start_matches(':')
            .strip_prefix(['-', '='])?;
        if default.is_empty() {
            None
        } else {
            Some(default)
        }
    }
}

/// Splits the values of unquoted words at white space, as a shell does.
pub fn split_fields(words: &[Word], values: Vec<String>) -> Vec<String> {
    let mut fields = Vec::with_capacity(values.len());
    for (word, value) in words.iter().zip(values) {
        let splits = !word.quoted
            && value.bytes().any(|byte| byte == b' ' || byte == b'\n')
            && !value.starts_with(FILE)
            && Assignment::parse(&word.text).is_none();
        if splits {
            fields.extend(value.split_whitespace().map(str::to_owned));
        } else {
            fields.push(value);
        }
    }
    fields
}
