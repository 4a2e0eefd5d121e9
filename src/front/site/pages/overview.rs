//! The home page, the feed and `llms.txt`, which each sum up the whole registry.

use std::cmp::Reverse;

use serde::Serialize;

use super::render;
use super::rows::{EntryRow, GroupKind, GroupRow};
use crate::entry::EntryId;
use crate::front::site::catalog::{self, Catalog};
use crate::front::site::file::File;
use crate::front::site::groups;
use crate::text;
use crate::view::EntryView;

const MAX_CATEGORIES: usize = 36;
const MAX_RECENT_ON_HOME_PAGE: usize = 8;
const MAX_RECENT_IN_FEED: usize = 50;

/// The context of `home.html`, `feed.xml` and `llms.txt`.
#[derive(Serialize)]
struct Overview<'a> {
    /// The number of entries, with its noun.
    total: String,
    updated: &'a str,
    /// The folder of the search's data.
    search_data: &'a str,
    feed_id: EntryId,
    /// The largest first.
    categories: Vec<GroupRow>,
    /// The last changed first.
    recent: Vec<EntryRow<'a>>,
}

/// The three files.
pub(super) fn files<'a>(catalog: &'a Catalog, search_data: &'a str) -> [File<'a>; 3] {
    let file = |path: &str, template, max_recent| {
        let context = move || overview(catalog, search_data, max_recent);
        render::page(&catalog.settings, path.to_owned(), template, context)
    };
    [
        file("index.html", "site/home.html", MAX_RECENT_ON_HOME_PAGE),
        file("feed.xml", "site/feed.xml", MAX_RECENT_IN_FEED),
        file("llms.txt", "site/llms.txt", 0),
    ]
}

fn overview<'a>(catalog: &'a Catalog, search_data: &'a str, max_recent: usize) -> Overview<'a> {
    let mut recent: Vec<&EntryView> = catalog.entries.iter().collect();
    recent.sort_by_key(|entry| Reverse(catalog::last_change(entry)));
    recent.truncate(max_recent);

    let categories = groups::commonest(catalog.entries.iter().map(|entry| entry.category()))
        .into_iter()
        .take(MAX_CATEGORIES)
        .map(|(name, count)| GroupRow::new(GroupKind::Category, name, Some(count)));
    let settings = &catalog.settings;
    Overview {
        total: text::count(catalog.entries.len(), "entry"),
        updated: catalog.last_change(),
        search_data,
        feed_id: EntryId::derived_from(settings.base_url.as_ref().unwrap_or(&settings.title)),
        categories: categories.collect(),
        recent: recent.into_iter().map(EntryRow::new).collect(),
    }
}
