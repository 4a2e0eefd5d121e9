//! The published form of a registry: a JSON API, and pages for people. The same entries give the same bytes.

pub mod api;
mod folder;
mod html;
mod pages;
mod search_data;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::check::{self, Options};
use crate::finding::{self, Finding};
use crate::registry::{self, Registry};

pub struct Site {
    pub registry: Arc<Registry>,
    pub title: String,
    /// Without a final slash. Pages link relatively; only the feed and `llms.txt` use this.
    pub base_url: Option<String>,
    pub today: Date,
}

/// A file of the site, made only when it is written, so that they are never all in memory.
struct File<'a> {
    path: String,
    make: Box<dyn Fn() -> Result<String> + Send + Sync + 'a>,
}

impl<'a> File<'a> {
    fn new(path: impl Into<String>, make: impl Fn() -> Result<String> + Send + Sync + 'a) -> Self {
        Self {
            path: path.into(),
            make: Box::new(make),
        }
    }

    fn fixed(path: impl Into<String>, text: impl AsRef<str> + Send + Sync + 'a) -> Self {
        Self::new(path, move || Ok(text.as_ref().to_owned()))
    }
}

impl Site {
    /// Gives the number of files.
    pub fn build(&self, out: &Path) -> Result<usize> {
        let mut errors = check::registry(
            &self.registry,
            Options {
                today: self.today,
                draft: false,
            },
        );
        errors.retain(Finding::is_error);
        if let Some(first) = errors.first() {
            refuse!(
                "nothing was built, because the registry has {}; `pitfall check` shows all. The first: {}",
                finding::tally(&errors),
                first.sentence()
            );
        }
        // A registry's own schema could allow an id that is no safe file name.
        if let Some(entry) = self
            .registry
            .entries
            .iter()
            .find(|entry| !registry::is_slug(entry.id()))
        {
            refuse!(
                "{}: the id cannot name a page; use a UUID in lower case",
                entry.path()
            );
        }
        let mut files = api::files(self)?;
        files.extend(pages::files(self));
        files.extend(search_data::files(self));
        folder::write(out, &files)?;
        Ok(files.len())
    }
}
