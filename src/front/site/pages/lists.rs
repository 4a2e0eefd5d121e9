//! The lists of categories and of tags, and of the entries in each. Every list is cut into pages.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::render;
use super::rows::{EntryRow, GroupKind, GroupRow};
use crate::front::site::catalog::{Catalog, Settings};
use crate::front::site::file::File;
use crate::text;
use crate::view::EntryView;

const TEMPLATE: &str = "site/list.html";
const ENTRIES_PER_PAGE: usize = 100;
const GROUPS_PER_PAGE: usize = 500;

/// The entries of each category, or of each tag, by its name.
type Groups<'a> = BTreeMap<&'a str, Vec<&'a EntryView<'a>>>;

/// The context of a page that lists categories or tags.
#[derive(Clone, Serialize)]
struct GroupList {
    heading: &'static str,
    names: Vec<GroupRow>,
    pager: Pager,
}

/// The context of a page that lists the entries of one category or tag.
#[derive(Serialize)]
struct EntryList<'a> {
    heading: &'a str,
    kind: GroupKind,
    /// The number of entries on all the pages, with its noun.
    total: String,
    entries: Vec<EntryRow<'a>>,
    pager: Pager,
}

/// A page's place in its list.
#[derive(Clone, Serialize)]
struct Pager {
    number: usize,
    last: usize,
    previous: Option<String>,
    next: Option<String>,
}

/// The part of a list that one page shows.
struct Page<Item> {
    path: String,
    pager: Pager,
    items: Vec<Item>,
}

/// Every page of every list.
pub(super) fn files<'a>(catalog: &'a Catalog) -> Vec<File<'a>> {
    let mut categories = Groups::new();
    let mut tags = Groups::new();
    for entry in &catalog.entries {
        categories.entry(entry.category()).or_default().push(entry);
        for tag in entry.tags().collect::<BTreeSet<_>>() {
            tags.entry(tag).or_default().push(entry);
        }
    }
    let mut files = Vec::new();
    for (kind, groups) in [(GroupKind::Category, categories), (GroupKind::Tag, tags)] {
        files.extend(group_list(&catalog.settings, kind, &groups));
        for (name, entries) in groups {
            files.extend(entry_list(&catalog.settings, kind, name, entries));
        }
    }
    files
}

fn group_list<'a>(settings: &'a Settings, kind: GroupKind, groups: &Groups) -> Vec<File<'a>> {
    let heading = match kind {
        GroupKind::Category => "Categories",
        GroupKind::Tag => "Tags",
    };
    let rows: Vec<GroupRow> = groups
        .iter()
        .map(|(name, entries)| GroupRow::new(kind, name, Some(entries.len())))
        .collect();
    let mut files = Vec::new();
    for page in paginate(&heading.to_lowercase(), &rows, GROUPS_PER_PAGE) {
        let list = GroupList {
            heading,
            names: page.items,
            pager: page.pager,
        };
        files.push(render::page(settings, page.path, TEMPLATE, move || {
            list.clone()
        }));
    }
    files
}

fn entry_list<'a>(
    settings: &'a Settings,
    kind: GroupKind,
    name: &'a str,
    mut entries: Vec<&'a EntryView>,
) -> Vec<File<'a>> {
    entries.sort_by_key(|entry| entry.status().is_withdrawn());
    let total = entries.len();
    let mut files = Vec::new();
    for page in paginate(&kind.page_stem(name), &entries, ENTRIES_PER_PAGE) {
        let context = move || EntryList {
            heading: name,
            kind,
            total: text::count(total, "entry"),
            entries: page.items.iter().copied().map(EntryRow::new).collect(),
            pager: page.pager.clone(),
        };
        files.push(render::page(settings, page.path, TEMPLATE, context));
    }
    files
}

/// Cuts a list into pages. An empty list still has its first page.
fn paginate<Item: Clone>(stem: &str, items: &[Item], per_page: usize) -> Vec<Page<Item>> {
    let last = items.len().div_ceil(per_page).max(1);
    let mut chunks = items.chunks(per_page);
    let mut pages = Vec::new();
    for number in 1..=last {
        pages.push(Page {
            path: page_path(stem, number),
            pager: Pager {
                number,
                last,
                previous: (number > 1).then(|| page_path(stem, number - 1)),
                next: (number < last).then(|| page_path(stem, number + 1)),
            },
            items: chunks.next().unwrap_or_default().to_vec(),
        });
    }
    pages
}

/// `stem.html`, `stem.2.html` and so on. No stem holds a dot, so no two paths can clash.
fn page_path(stem: &str, number: usize) -> String {
    match number {
        1 => format!("{stem}.html"),
        _ => format!("{stem}.{number}.html"),
    }
}
