//! The names and numbers by which GitHub knows repositories, accounts, issues and comments.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::environment;

/// A repository's `OWNER/NAME`. Like GitHub, it ignores case when it is compared.
#[derive(Clone, Debug, Eq)]
pub struct RepoName(String);

impl RepoName {
    /// The user or organisation that the repository belongs to.
    pub fn owner(&self) -> &str {
        self.0.split('/').next().unwrap_or_default()
    }

    /// The address of the repository's web page.
    pub fn web_address(&self) -> String {
        format!("{}/{self}", environment::web_server())
    }

    /// Whether `full_name` names this repository.
    pub fn is(&self, full_name: &str) -> bool {
        self.0.eq_ignore_ascii_case(full_name)
    }
}

impl PartialEq for RepoName {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.0)
    }
}

impl FromStr for RepoName {
    type Err = InvalidRepoName;

    fn from_str(text: &str) -> Result<Self, InvalidRepoName> {
        match text.split_once('/') {
            Some((owner, name)) if is_segment(owner) && is_segment(name) => Ok(Self(text.into())),
            _ => Err(InvalidRepoName),
        }
    }
}

/// Whether this can be one half of a repository's name. Dots alone would climb out of a route.
fn is_segment(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    text.bytes().all(is_allowed) && text.bytes().any(|byte| byte != b'.')
}

impl fmt::Display for RepoName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The error for text that is not a [`RepoName`].
#[derive(Debug)]
pub struct InvalidRepoName;

impl fmt::Display for InvalidRepoName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("write the repository as OWNER/NAME")
    }
}

impl std::error::Error for InvalidRepoName {}

/// An account's name. Like GitHub, it ignores case when it is compared.
#[derive(Clone, Debug, Default, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Login(String);

impl Login {
    /// The name as it was spelled.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Login {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl PartialEq for Login {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl fmt::Display for Login {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

macro_rules! number {
    ($(#[$documentation:meta])* $name:ident) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u64);

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.parse().map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

number! {
    /// The number of an issue or of a pull request. A repository counts both in one sequence.
    IssueNumber
}

number! {
    /// The id of a comment.
    CommentId
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_name_cannot_change_the_route() {
        for text in ["acme", "acme/", "../registry", "acme/..", "a/b/c", "a/b?c"] {
            assert!(text.parse::<RepoName>().is_err(), "{text} was accepted");
        }
        assert!("acme/.github".parse::<RepoName>().is_ok());
    }

    #[test]
    fn logins_are_compared_without_case() {
        assert_eq!(Login::from("OctoCat"), Login::from("octocat"));
        assert_ne!(Login::from("octocat"), Login::from("octocat[bot]"));
    }
}
