//! A command's arguments as a set of options and a list of operands, in any order.

use std::borrow::Cow;

/// Whether `word` is in a list separated by spaces.
pub fn among(word: &str, list: &str) -> bool {
    // Few words are, and looking for a substring is much the faster.
    !word.is_empty()
        && list.contains(word)
        && list
            .as_bytes()
            .split(|&byte| byte == b' ')
            .any(|item| item == word.as_bytes())
}

/// The program's name without folders, `.exe` or case.
pub fn program_name(word: &str) -> Cow<'_, str> {
    let name = file_name(word.trim_start_matches(['@', '!', '-', '+']));
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return program_name(&name.to_ascii_lowercase()).into_owned().into();
    }
    name.strip_suffix(".exe").unwrap_or(name).into()
}

pub fn file_name(path: &str) -> &str {
    &path[path
        .bytes()
        .rposition(|byte| byte == b'/' || byte == b'\\')
        .map_or(0, |at| at + 1)..]
}

#[derive(Default)]
pub struct Args<'a> {
    /// `-rf` gives `r` and `f`; `--force` gives `force`.
    pub options: Vec<(&'a str, Option<&'a str>)>,
    pub operands: Vec<&'a str>,
    /// Where the first operand is, or the number of words.
    pub first_operand: usize,
}

impl<'a> Args<'a> {
    /// `valued` names the options that take a value, as in `"o output H header"`.
    pub fn parse(words: &'a [String], valued: &str) -> Self {
        Self::read(words, valued, false)
    }

    /// As `parse`, up to the first operand: the rest belongs to another command.
    pub fn leading(words: &'a [String], valued: &str) -> Self {
        Self::read(words, valued, true)
    }

    fn read(words: &'a [String], valued: &str, stop: bool) -> Self {
        let mut args = Self {
            first_operand: words.len(),
            ..Self::default()
        };
        let (mut rest, mut ended) = (words.iter().map(String::as_str).enumerate(), false);
        while let Some((index, word)) = rest.next() {
            let mut next = || rest.next().map(|(_, word)| word);
            if ended || !word.starts_with('-') || word == "-" {
                args.first_operand = args.first_operand.min(index);
                args.operands.push(word);
                if stop {
                    break;
                }
            } else if word == "--" {
                ended = true;
            } else if let Some(long) = word.strip_prefix("--") {
                args.options.push(match long.split_once('=') {
                    Some((name, value)) => (name, Some(value)),
                    None => (long, if among(long, valued) { next() } else { None }),
                });
            } else {
                for (at, letter) in word.char_indices().skip(1) {
                    let (name, attached) = word[at..].split_at(letter.len_utf8());
                    if among(name, valued) {
                        args.options.push((
                            name,
                            if attached.is_empty() {
                                next()
                            } else {
                                Some(attached)
                            },
                        ));
                        break;
                    }
                    args.options.push((name, None));
                }
            }
        }
        args
    }

    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| among(name, names))
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        self.options
            .iter()
            .filter(move |(name, _)| among(name, names))
            .filter_map(|(_, value)| *value)
    }

    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).next()
    }

    pub fn has_operand(&self, names: &str) -> bool {
        self.operands.iter().any(|operand| among(operand, names))
    }
}

/// Whether `word` is a PowerShell parameter's name, which may be cut to `shortest` letters and has no case.
pub fn is_parameter(word: &str, name: &str, shortest: usize) -> bool {
    let given = word
        .strip_prefix('-')
        .map(|given| given.split(':').next().unwrap_or(given));
    given.is_some_and(|given| {
        given.len() >= shortest
            && name
                .get(..given.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(given))
    })
}

pub fn parameter<'a>(words: &'a [String], name: &str, shortest: usize) -> Option<&'a str> {
    let at = words
        .iter()
        .position(|word| is_parameter(word, name, shortest))?;
    words.get(at + 1).map(String::as_str)
}
