//! The pages for people, with the feed and the guide for agents.

mod entry;
mod facts;
mod lists;
mod overview;
mod render;
mod rows;

use super::catalog::Catalog;
use super::file::File;

/// Every page. The search reads the data in the folder `search_data`.
pub(super) fn files<'a>(catalog: &'a Catalog, search_data: &'a str) -> Vec<File<'a>> {
    let mut files = Vec::from_iter(render::not_found(&catalog.settings));
    files.extend(entry::files(catalog));
    files.extend(lists::files(catalog));
    files.extend(overview::files(catalog, search_data));
    files
}
