//! One program being called.

use super::args::Args;

/// How code reached its interpreter. It decides which rule a download that is run falls under.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    /// On a command line, as with `sh -c` and `eval`.
    Argument,
    /// On standard input.
    Pipe,
    /// In a file that was saved first.
    File,
    /// By any route into PowerShell.
    PowerShell,
}

/// A simple command after expansion, without wrappers such as `sudo`.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The program's name in lower case, without folders or `.exe`.
    pub name: &'a str,
    pub args: &'a [String],
    /// Standard input, which is empty if there is none.
    pub input: &'a str,
    /// How the code that holds this command reached its interpreter.
    pub channel: Channel,
}

impl<'a> Call<'a> {
    /// The arguments as options and operands. `valued` names the options that take a value.
    pub fn parse(&self, valued: &[&str]) -> Args<'a> {
        Args::parse(self.args, valued)
    }

    /// The arguments as string slices.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.args.iter().map(String::as_str)
    }

    /// Whether some argument is exactly one of `words`.
    pub fn has_word(&self, words: &[&str]) -> bool {
        self.words().any(|word| words.contains(&word))
    }

    /// As [`Self::has_word`], but in either case.
    pub fn has_word_ignoring_case(&self, words: &[&str]) -> bool {
        self.words()
            .any(|given| words.iter().any(|word| word.eq_ignore_ascii_case(given)))
    }

    /// Whether some argument starts with `prefix`.
    pub fn has_word_starting(&self, prefix: &str) -> bool {
        self.words().any(|word| word.starts_with(prefix))
    }

    /// Whether one of these options is given, for a program whose options take no values.
    pub fn has_flag(&self, names: &[&str]) -> bool {
        self.parse(&[]).has(names)
    }
}
