//! The page of one entry.

use serde::Serialize;
use url::Url;

use super::facts::{self, Fact};
use super::render;
use super::rows::{EntryRow, GroupKind, GroupRow};
use crate::entry::yaml::Node;
use crate::entry::{EntryPath, Field};
use crate::front::site::catalog::{self, Catalog};
use crate::front::site::evidence::Evidence;
use crate::front::site::file::File;
use crate::front::site::html::Renderer;
use crate::front::site::repository::Feedback;
use crate::registry::EntryRef;
use crate::view::{EntryView, Notice};

/// How many steps the picture of a chain shows on either side of the entry.
const MAX_STEPS: usize = 4;
/// How many entries one step shows, where chains join.
const MAX_ENTRIES_PER_STEP: usize = 4;

/// The context of `entry.html`.
#[derive(Serialize)]
struct EntryPage<'a> {
    entry: EntryRow<'a>,
    path: &'a EntryPath,
    category: GroupRow,
    tags: Vec<GroupRow>,
    evidence: Evidence,
    feedback: Option<Feedback>,
    /// The entry to read instead.
    live: Option<EntryRow<'a>>,
    /// Why the entry may not hold, unless `live` says so.
    standing: Option<Notice>,
    symptoms: Vec<&'a str>,
    /// As HTML.
    root_cause: String,
    /// As HTML.
    fix: String,
    /// As HTML.
    code: Option<String>,
    /// As HTML.
    body: String,
    links: Vec<&'a str>,
    facts: Vec<Fact>,
    /// The steps of the chain, oldest first. A step without entries is shown as a gap.
    chain: Vec<Vec<EntryRow<'a>>>,
}

/// The page of each entry.
pub(super) fn files<'a>(catalog: &'a Catalog) -> Vec<File<'a>> {
    let mut files = Vec::new();
    for entry in &catalog.entries {
        let path = format!("p/{}.html", entry.id());
        let context = move || page(catalog, entry);
        files.push(render::page(
            &catalog.settings,
            path,
            "site/entry.html",
            context,
        ));
    }
    files
}

fn page<'a>(catalog: &'a Catalog<'a>, entry: &'a EntryView<'a>) -> EntryPage<'a> {
    let html = Renderer { catalog, entry };
    let live = catalog.replacement(entry);
    let standing = match live {
        Some(_) => None,
        None => catalog::standing(entry),
    };
    let tags = entry
        .tags()
        .map(|tag| GroupRow::new(GroupKind::Tag, tag, None));
    let links = entry
        .list(Field::Links)
        .filter(|address| is_fit_to_link(entry, address));
    let repository = catalog.settings.repository.as_ref();
    let code = entry.fix_code().and_then(Node::text);
    EntryPage {
        entry: EntryRow::new(entry),
        path: entry.path(),
        category: GroupRow::new(GroupKind::Category, entry.category(), None),
        tags: tags.collect(),
        evidence: Evidence::of(entry, catalog.settings.today),
        feedback: repository.map(|repository| repository.feedback(entry)),
        live: live.map(EntryRow::new),
        standing,
        symptoms: entry.symptoms().map(str::trim_end).collect(),
        root_cause: html.field(Field::RootCause),
        fix: html.field(Field::Fix),
        code: code.map(|code| html.fix_code(code.trim_end())),
        body: html.body(),
        links: links.collect(),
        facts: facts::of(entry),
        chain: chain(catalog, **entry),
    }
}

fn is_fit_to_link(entry: &EntryView, address: &str) -> bool {
    let allowed = &entry.registry().policy.config.links;
    Url::parse(address).is_ok_and(|url| allowed.objection(&url).is_none())
}

/// The picture of the entry's chain, or nothing if it is in none. Withheld entries are left out.
fn chain<'a>(catalog: &'a Catalog, entry: EntryRef) -> Vec<Vec<EntryRow<'a>>> {
    let mut steps = earlier_steps(entry);
    steps.push(vec![entry]);
    steps.extend(later_steps(entry));
    if steps.len() == 1 {
        return Vec::new();
    }
    let mut rows = Vec::new();
    for step in steps {
        let published = step.into_iter().filter_map(|member| catalog.view(member));
        rows.push(published.map(EntryRow::new).collect());
    }
    rows
}

/// The steps that lead to the entry, oldest first.
fn earlier_steps(entry: EntryRef) -> Vec<Vec<EntryRef>> {
    let mut steps = Vec::new();
    let mut step = vec![entry];
    for _ in 0..MAX_STEPS {
        let predecessors = step.into_iter().flat_map(EntryRef::direct_predecessors);
        step = predecessors.take(MAX_ENTRIES_PER_STEP).collect();
        if step.is_empty() {
            break;
        }
        steps.insert(0, step.clone());
    }
    steps
}

/// The steps that follow the entry. A long chain skips to its live end, after an empty step.
fn later_steps(entry: EntryRef) -> Vec<Vec<EntryRef>> {
    let successors: Vec<EntryRef> = std::iter::successors(entry.successor(), |at| at.successor())
        .take(MAX_STEPS)
        .collect();
    let mut steps: Vec<_> = successors.iter().map(|&member| vec![member]).collect();
    if successors.last().is_some_and(|&last| last != entry.live()) {
        steps.push(Vec::new());
        steps.push(vec![entry.live()]);
    }
    steps
}
