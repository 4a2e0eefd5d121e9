//! `list_categories` and `describe_source`.

use anyhow::Result;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::entry::path::is_slug;
use crate::front::mcp::survey::Source;
use crate::front::mcp::tool::{Access, Context, Tool};

const MAX_CATEGORIES: usize = 500;
const MAX_CATEGORY_BYTES: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ListCategories {}

#[derive(Deserialize, JsonSchema)]
pub(super) struct DescribeSource {}

#[derive(Serialize)]
struct Categories {
    left_out: usize,
    categories: Vec<Category>,
}

#[derive(Serialize)]
struct Category {
    category: String,
    count: usize,
}

#[derive(Serialize)]
struct Description<'a> {
    /// This, `location` and `fetched_at` are the first source's.
    kind: &'static str,
    location: &'a str,
    entries: usize,
    fetched_at: Option<Timestamp>,
    is_old_copy: bool,
    writes_allowed: bool,
    repository: Option<String>,
    /// Where local branches go, if there is no repository.
    folder: Option<String>,
    version: &'static str,
    sources: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    source: &'a Source,
    /// `None` if it has not been fetched.
    entries: Option<usize>,
}

impl Tool for ListCategories {
    const NAME: &str = "list_categories";
    const DESCRIPTION: &str = "List the categories, with the number of entries in each.";
    const ACCESS: Access = Access::Reads;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let all = context.catalog.entries.reviewed.categories();
        let mut categories = Vec::new();
        for category in &all {
            // A folder's name is somebody's text too.
            let is_plain = is_slug(category.name) && category.name.len() <= MAX_CATEGORY_BYTES;
            if is_plain && categories.len() < MAX_CATEGORIES {
                categories.push(Category {
                    category: category.name.to_owned(),
                    count: category.entries,
                });
            }
        }
        Ok(Categories {
            left_out: all.len() - categories.len(),
            categories,
        })
    }
}

impl Tool for DescribeSource {
    const NAME: &str = "describe_source";
    const DESCRIPTION: &str =
        "Say where the entries come from, how fresh they are, and whether writing is allowed.";
    const ACCESS: Access = Access::Reads;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let Context {
            settings, catalog, ..
        } = context;
        let sources = &catalog.survey.sources;
        let first = sources.first();
        let listed = sources.iter().map(|source| Listed {
            source,
            entries: catalog.entries.member(&source.name).map(|own| own.len()),
        });
        let folder = catalog.survey.folder.as_ref();
        let folder = folder.filter(|_| settings.repo.is_none());
        Ok(Description {
            kind: first.map_or("none", |source| source.kind),
            location: first.map_or("", |source| &source.location),
            entries: catalog.entries.reviewed.len(),
            fetched_at: first.and_then(|source| source.fetched),
            is_old_copy: sources.iter().any(|source| source.is_old_copy),
            writes_allowed: settings.allow_writes,
            repository: settings.repo.as_ref().map(ToString::to_string),
            folder: folder.map(|folder| folder.display().to_string()),
            version: env!("CARGO_PKG_VERSION"),
            sources: listed.collect(),
        })
    }
}
