//! Where an entry's file is: `pitfalls/<category>/<slug>.md`.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// The folder that holds the categories, at the top of a registry.
pub const FOLDER: &str = "pitfalls";

/// The path of an entry from the registry's root, with `/` between folders.
///
/// It is in the place where entries are read. Whether its names are good ones is for `check`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct EntryPath(Box<str>);

impl EntryPath {
    /// The path with these names. `None` if no entry is read from there, as from a README.
    pub fn new(category: &str, slug: &str) -> Option<Self> {
        Self::parse(&format!("{FOLDER}/{category}/{slug}.md"))
    }

    /// `None` unless an entry is read from this path.
    pub fn parse(path: &str) -> Option<Self> {
        is_entry_path(path).then(|| Self(path.into()))
    }

    /// The whole path.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name of the folder that holds the file.
    pub fn category(&self) -> &str {
        self.0.split('/').nth(1).unwrap_or_default()
    }

    /// The file's name without its extension.
    pub fn slug(&self) -> &str {
        let name = self.0.rsplit('/').next().unwrap_or_default();
        name.trim_end_matches(".md")
    }
}

/// A path is text wherever it is shown or compared.
impl<'de> Deserialize<'de> for EntryPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let path = String::deserialize(deserializer)?;
        Self::parse(&path).ok_or_else(|| D::Error::custom("this is not the path of an entry"))
    }
}

impl std::ops::Deref for EntryPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<std::path::Path> for EntryPath {
    fn as_ref(&self) -> &std::path::Path {
        self.as_str().as_ref()
    }
}

impl fmt::Display for EntryPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Whether an entry is read from this path.
pub fn is_entry_path(path: &str) -> bool {
    let Some((FOLDER, inside)) = path.split_once('/') else {
        return false;
    };
    let Some((category, name)) = inside.split_once('/') else {
        return false;
    };
    !category.is_empty() && !name.contains('/') && name.ends_with(".md") && !is_ignored(path)
}

/// Whether a file may lie among the entries without remark: a README, or one that a system leaves.
pub fn is_ignored(path: &str) -> bool {
    const HARMLESS_NAMES: &[&str] = &["readme.md", "Thumbs.db", "desktop.ini", "OWNERS", "LICENSE"];
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_readme = matches!(name.split('.').next(), Some("README" | "Readme"));
    let is_hidden = path.contains("/.");
    is_readme || is_hidden || HARMLESS_NAMES.contains(&name)
}

/// Whether a name has only lower-case letters, digits and hyphens, and so is safe anywhere.
pub fn is_slug(name: &str) -> bool {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    !name.is_empty() && !name.starts_with('-') && name.bytes().all(is_allowed)
}

/// Whether this is the name of a device on Windows, which no file or folder can have there.
pub fn is_reserved(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_knows_its_category_and_slug() {
        let path = EntryPath::new("git", "shallow-clone").unwrap();
        assert_eq!(path.as_str(), "pitfalls/git/shallow-clone.md");
        assert_eq!((path.category(), path.slug()), ("git", "shallow-clone"));
    }

    #[test]
    fn only_markdown_directly_in_a_category_is_an_entry() {
        for path in [
            "pitfalls/a.md",
            "pitfalls//a.md",
            "pitfalls/../a.md",
            "pitfalls/git/old/a.md",
            "pitfalls/git/a.txt",
            "pitfalls/git/README.md",
            "pitfalls/git/.md",
            "docs/git/a.md",
        ] {
            assert_eq!(
                EntryPath::parse(path),
                None,
                "{path} was taken for an entry"
            );
        }
    }
}
