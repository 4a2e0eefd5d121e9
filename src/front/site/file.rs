//! One file of the site.

use anyhow::Result;
use serde::Serialize;

/// The version of every document of the JSON API. Adding a field does not change it.
pub(super) const SCHEMA_VERSION: u32 = 1;

/// The page that a host shows for a wrong address.
pub(super) const NOT_FOUND: &str = "404.html";

/// A path with a way to make its text. The text is made only when the file is written, so that a
/// large site is never all in memory.
pub(super) struct File<'a> {
    /// From the site's root, with `/` between folders.
    pub path: String,
    make: Box<dyn Fn() -> Result<String> + Send + Sync + 'a>,
}

impl<'a> File<'a> {
    /// A file whose text `make` gives.
    pub fn lazy(
        path: impl Into<String>,
        make: impl Fn() -> Result<String> + Send + Sync + 'a,
    ) -> Self {
        Self {
            path: path.into(),
            make: Box::new(make),
        }
    }

    /// A file whose text is already known.
    pub fn with_text(path: impl Into<String>, text: impl AsRef<str> + Send + Sync + 'a) -> Self {
        Self::lazy(path, move || Ok(text.as_ref().to_owned()))
    }

    /// Makes the file's text.
    pub fn text(&self) -> Result<String> {
        (self.make)()
    }
}

/// A document as indented JSON that ends in a line break.
pub(super) fn pretty_json(document: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(document)? + "\n")
}
