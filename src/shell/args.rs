//! Reading a command's words: its name, POSIX options, PowerShell parameters and assignments.

use std::borrow::Cow;

use super::paths::file_name;

/// A program's name in lower case, without folders, `.exe`, or the signs that Make and systemd put
/// before a command.
pub fn program_name(word: &str) -> Cow<'_, str> {
    let name = file_name(word.trim_start_matches(['@', '!', '-', '+']));
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        let lower = name.to_ascii_lowercase();
        return Cow::Owned(program_name(&lower).into_owned());
    }
    Cow::Borrowed(name.strip_suffix(".exe").unwrap_or(name))
}

/// Splits `text` after the variable's name that it starts with, which may be empty.
pub fn split_name(text: &str) -> (&str, &str) {
    let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.split_at(text.bytes().take_while(is_name_byte).count())
}

/// A word of the form `NAME=value`.
pub struct Assignment<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

impl<'a> Assignment<'a> {
    /// The assignment that `word` is, if it is one.
    pub fn parse(word: &'a str) -> Option<Self> {
        let (name, rest) = split_name(word);
        if name.is_empty() {
            return None;
        }
        let value = rest.strip_prefix('=')?;
        Some(Self { name, value })
    }
}

/// One option, named without its dashes: `-rf` gives `r` and `f`, and `--force` gives `force`.
struct Opt<'a> {
    name: &'a str,
    value: Option<&'a str>,
}

/// A command's arguments as a set of options and a list of operands, so that order and spelling
/// do not matter.
pub struct Args<'a> {
    options: Vec<Opt<'a>>,
    pub operands: Vec<&'a str>,
    /// The index of the first operand among the words, or their number if there is none.
    pub first_operand: usize,
}

impl<'a> Args<'a> {
    /// Reads all of `words`. `valued` names the options that take a value.
    pub fn parse(words: &'a [String], valued: &[&str]) -> Self {
        Self::read(words, valued, usize::MAX)
    }

    /// Reads `words` up to the first operand, because the rest belongs to another command.
    pub fn leading(words: &'a [String], valued: &[&str]) -> Self {
        Self::read(words, valued, 1)
    }

    fn read(words: &'a [String], valued: &[&str], max_operands: usize) -> Self {
        let mut args = Self {
            options: Vec::new(),
            operands: Vec::new(),
            first_operand: words.len(),
        };
        let mut rest = words.iter().map(String::as_str);
        let mut options_ended = false;
        while args.operands.len() < max_operands
            && let Some(word) = rest.next()
        {
            if options_ended || !word.starts_with('-') || word == "-" {
                if args.operands.is_empty() {
                    args.first_operand = words.len() - rest.len() - 1;
                }
                args.operands.push(word);
            } else if word == "--" {
                options_ended = true;
            } else if let Some(long) = word.strip_prefix("--") {
                args.push_long(long, valued, &mut rest);
            } else {
                args.push_short(&word[1..], valued, &mut rest);
            }
        }
        args
    }

    /// Adds `--name`, `--name=value` or `--name value`.
    fn push_long(
        &mut self,
        long: &'a str,
        valued: &[&str],
        rest: &mut impl Iterator<Item = &'a str>,
    ) {
        let (name, value) = match long.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None if valued.contains(&long) => (long, rest.next()),
            None => (long, None),
        };
        self.options.push(Opt { name, value });
    }

    /// Adds a run of letters. The first that takes a value gets what follows it, or the next word.
    fn push_short(
        &mut self,
        letters: &'a str,
        valued: &[&str],
        rest: &mut impl Iterator<Item = &'a str>,
    ) {
        for (at, letter) in letters.char_indices() {
            let (name, attached) = letters[at..].split_at(letter.len_utf8());
            if valued.contains(&name) {
                let value = match attached {
                    "" => rest.next(),
                    _ => Some(attached),
                };
                self.options.push(Opt { name, value });
                return;
            }
            self.options.push(Opt { name, value: None });
        }
    }

    /// Whether any of these options is given.
    pub fn has(&self, names: &[&str]) -> bool {
        self.options
            .iter()
            .any(|option| names.contains(&option.name))
    }

    /// The values of these options, in order.
    pub fn values(&self, names: &[&str]) -> impl Iterator<Item = &'a str> {
        self.options
            .iter()
            .filter(move |option| names.contains(&option.name))
            .filter_map(|option| option.value)
    }

    /// The first value of any of these options.
    pub fn value(&self, names: &[&str]) -> Option<&'a str> {
        self.values(names).next()
    }

    /// Whether some operand is exactly one of `words`.
    pub fn has_operand(&self, words: &[&str]) -> bool {
        self.operands.iter().any(|operand| words.contains(operand))
    }
}

/// A PowerShell parameter, whose name has no case and may be cut short.
#[derive(Clone, Copy)]
pub struct Parameter {
    name: &'static str,
    /// The fewest letters that are taken to mean this parameter.
    min_letters: usize,
}

impl Parameter {
    /// The parameter `name`, which may be cut down as far as `shortest`.
    pub const fn new(name: &'static str, shortest: &str) -> Self {
        let min_letters = shortest.len();
        Self { name, min_letters }
    }

    /// Whether `word` is this parameter, as `-Name` or `-Name:value`.
    pub fn matches(self, word: &str) -> bool {
        let Some(given) = word.strip_prefix('-') else {
            return false;
        };
        let given = before(given, &[':']);
        let start = self.name.get(..given.len());
        given.len() >= self.min_letters
            && start.is_some_and(|start| start.eq_ignore_ascii_case(given))
    }

    /// Whether this parameter is among `words`.
    pub fn is_in(self, words: &[String]) -> bool {
        words.iter().any(|word| self.matches(word))
    }

    /// The word that follows this parameter.
    pub fn value(self, words: &[String]) -> Option<&str> {
        let at = words.iter().position(|word| self.matches(word))?;
        words.get(at + 1).map(String::as_str)
    }
}

/// `text` up to the first of `separators`, or all of it.
pub fn before<'a>(text: &'a str, separators: &[char]) -> &'a str {
    text.find(separators).map_or(text, |at| &text[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn a_value_is_found_however_it_is_spelt() {
        for line in [
            "-so out url",
            "-soout url",
            "url --output out",
            "--output=out url",
        ] {
            let words = words(line);
            let args = Args::parse(&words, &["o", "output"]);
            assert_eq!(args.value(&["o", "output"]), Some("out"), "{line}");
            assert_eq!(args.operands, ["url"], "{line}");
        }
    }

    #[test]
    fn options_end_at_two_dashes() {
        let words = words("-f -- -r");
        let args = Args::parse(&words, &[]);
        assert!(!args.has(&["r"]));
        assert_eq!(args.operands, ["-r"]);
    }

    #[test]
    fn leading_options_stop_at_the_wrapped_command() {
        let words = words("-u root rm -r x");
        let args = Args::leading(&words, &["u"]);
        assert_eq!(args.first_operand, 2);
        assert!(!args.has(&["r"]));
    }

    #[test]
    fn a_parameter_may_be_cut_short_but_not_too_short() {
        let what_if = Parameter::new("whatif", "what");
        for (word, expected) in [
            ("-WhatIf", true),
            ("-what:$true", true),
            ("-wh", false),
            ("-whatever", false),
        ] {
            assert_eq!(what_if.matches(word), expected, "{word}");
        }
    }
}
