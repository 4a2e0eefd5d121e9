//! A program that a reproduction needs, and the versions of it in which the problem is.

use std::fmt;

/// As in `python3 >=3.9 <3.11`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub program: String,
    /// The first version that will do.
    pub from: Option<String>,
    /// The first version that will not.
    pub before: Option<String>,
}

impl Requirement {
    /// `None` unless the text is a program's name, and then at most one bound of each kind.
    pub fn parse(text: &str) -> Option<Self> {
        let spaced = text.replace(">=", " >= ").replace('<', " < ");
        let mut words = spaced.split_whitespace();
        let mut requirement = Self {
            program: words.next().filter(|word| is_program(word))?.to_owned(),
            from: None,
            before: None,
        };
        while let Some(sign) = words.next() {
            let bound = match sign {
                ">=" => &mut requirement.from,
                "<" => &mut requirement.before,
                _ => return None,
            };
            let version = words.next().filter(|word| is_version(word))?;
            if bound.replace(version.to_owned()).is_some() {
                return None;
            }
        }
        Some(requirement)
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.program)?;
        if let Some(version) = &self.from {
            write!(f, " >={version}")?;
        }
        if let Some(version) = &self.before {
            write!(f, " <{version}")?;
        }
        Ok(())
    }
}

/// Whether the word is fit to be a program's name, and so says nothing else.
pub fn is_program(word: &str) -> bool {
    word.len() <= 24
        && word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c))
}

/// Whether the word is numbers with dots between.
pub fn is_version(word: &str) -> bool {
    word.len() <= 24
        && word
            .split('.')
            .all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
}
