//! `list_categories` and `describe_source`.

use anyhow::Result;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::entry::path::is_slug;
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
struct Source {
    kind: SourceKind,
    location: String,
    entries: usize,
    fetched_at: Option<Timestamp>,
    is_old_copy: bool,
    writes_allowed: bool,
    repository: Option<String>,
    version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum SourceKind {
    Site,
    Checkout,
}

impl Tool for ListCategories {
    const NAME: &str = "list_categories";
    const DESCRIPTION: &str = "List the categories, with the number of entries in each.";
    const ACCESS: Access = Access::Reads;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let all = context.catalog.registry().categories();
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
        let (kind, location) = match &settings.url {
            // The rest of the address may hold a credential.
            Some(url) => (
                SourceKind::Site,
                url.origin().ascii_serialization() + url.path(),
            ),
            None => (SourceKind::Checkout, settings.root.display().to_string()),
        };
        Ok(Source {
            kind,
            location,
            entries: catalog.registry().len(),
            fetched_at: catalog.fetched,
            is_old_copy: catalog.warning.is_some(),
            writes_allowed: settings.allow_writes,
            repository: settings.repo.as_ref().map(ToString::to_string),
            version: env!("CARGO_PKG_VERSION"),
        })
    }
}
