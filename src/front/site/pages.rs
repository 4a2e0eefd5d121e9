//! The pages for people, and the feed. Every list is cut into pages.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::api::{last_change, tally};
use super::{File, Site, html};
use crate::base::embed;
use crate::entry::{Entry, Status};
use crate::text::{link, templates};
use crate::{registry, text};

const ROWS_A_PAGE: usize = 100;
const NAMES_A_PAGE: usize = 500;
/// On either side of an entry in the picture of its chain.
const CHAIN_REACH: usize = 4;

static TEMPLATES: LazyLock<minijinja::Environment> = LazyLock::new(|| {
    templates::environment(templates::embedded![
        "site/layout.html",
        "site/parts.html",
        "site/home.html",
        "site/list.html",
        "site/entry.html",
        "site/feed.xml",
        "site/llms.txt"
    ])
});

/// A tag or category as a file's name. A registry's own schema may allow any text.
pub(super) fn page_name(name: &str) -> String {
    if registry::is_slug(name) && name.len() <= 100 {
        name.to_owned()
    } else {
        format!(
            "{}-{}",
            text::slug(name, 60),
            &crate::base::digest::hex(name)[..8]
        )
    }
}

fn page<'a>(
    site: &'a Site,
    path: String,
    template: &'static str,
    context: impl Fn() -> Value + Send + Sync + 'a,
) -> File<'a> {
    let root = "../".repeat(path.matches('/').count());
    File::new(path, move || -> Result<String> {
        let mut context = context();
        context["site"] = json!({"title": site.title, "root": root, "url": site.base_url.as_ref().map(|url| format!("{url}/")).unwrap_or_default()});
        TEMPLATES
            .get_template(template)
            .and_then(|template| template.render(Serde(&context)))
            .with_context(|| format!("the template {template} is broken"))
    })
}

pub(super) fn files(site: &Site) -> Vec<File<'_>> {
    let entries = &site.registry.entries;
    let mut files = vec![
        File::fixed(".nojekyll", ""),
        File::fixed("assets/style.css", embed!("templates/site/style.css")),
        File::fixed("assets/icon.svg", embed!("templates/site/icon.svg")),
        File::fixed("assets/home.js", embed!("templates/site/home.js")),
        File::fixed("assets/search.js", embed!("templates/site/search.js")),
        File::fixed("assets/stem.js", embed!("templates/site/stem.js")),
    ];
    let predecessors = Arc::new(site.registry.direct_predecessors());
    for (index, entry) in entries.iter().enumerate() {
        let predecessors = predecessors.clone();
        files.push(page(
            site,
            format!("p/{}.html", entry.id()),
            "site/entry.html",
            move || entry_page(site, index, &predecessors),
        ));
    }
    let (mut categories, mut tags) = (
        BTreeMap::<&str, Vec<&Entry>>::new(),
        BTreeMap::<&str, Vec<&Entry>>::new(),
    );
    for entry in entries {
        categories.entry(entry.category()).or_default().push(entry);
        entry
            .tags()
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .for_each(|tag| tags.entry(tag).or_default().push(entry));
    }
    for (folder, kind, heading, groups) in [
        ("c", "Category", "Categories", categories),
        ("t", "Tag", "Tags", tags),
    ] {
        let names: Vec<Value> = groups
            .iter()
            .map(|(name, members)| name_row(folder, name, members.len()))
            .collect();
        files.extend(paged(
            site,
            heading.to_lowercase(),
            json!({"heading": heading}),
            names,
            NAMES_A_PAGE,
            "names",
            Value::clone,
        ));
        for (name, mut members) in groups {
            members.sort_by_key(|entry| {
                matches!(entry.status(), Status::Superseded | Status::Retired)
            });
            let about = json!({"heading": name, "kind": kind, "total": text::count(members.len(), "entry")});
            files.extend(paged(
                site,
                format!("{folder}/{}", page_name(name)),
                about,
                members,
                ROWS_A_PAGE,
                "entries",
                |entry| row(entry),
            ));
        }
    }
    for (path, template, recent) in [
        ("index.html", "site/home.html", 8),
        ("feed.xml", "site/feed.xml", 50),
        ("llms.txt", "site/llms.txt", 0),
    ] {
        files.push(page(site, path.into(), template, move || {
            overview(site, recent)
        }));
    }
    files
}

/// `stem.html`, `stem.2.html` and so on. No name holds a dot, so none can clash.
fn paged<'a, T: Clone + Send + Sync + 'a>(
    site: &'a Site,
    stem: String,
    about: Value,
    items: Vec<T>,
    size: usize,
    key: &'static str,
    show: fn(&T) -> Value,
) -> Vec<File<'a>> {
    let last = items.len().div_ceil(size).max(1);
    let path = |number: usize| {
        if number == 1 {
            format!("{stem}.html")
        } else {
            format!("{stem}.{number}.html")
        }
    };
    let one = |number: usize| {
        let (items, mut about) = (
            items
                .chunks(size)
                .nth(number - 1)
                .unwrap_or_default()
                .to_vec(),
            about.clone(),
        );
        about["pager"] = json!({"number": number, "last": last, "previous": (number > 1).then(|| path(number - 1)), "next": (number < last).then(|| path(number + 1))});
        page(site, path(number), "site/list.html", move || {
            let mut context = about.clone();
            context[key] = items.iter().map(show).collect();
            context
        })
    };
    (1..=last).map(one).collect()
}

fn name_row(folder: &str, name: &str, count: usize) -> Value {
    json!({"name": text::shorten(name, 60), "path": format!("{folder}/{}.html", page_name(name)), "count": count})
}

fn row(entry: &Entry) -> Value {
    json!({
        "id": entry.id(),
        "title": text::shorten(entry.title(), 200),
        "symptom": text::shorten(&text::one_line(entry.symptoms().next().unwrap_or_default()), 140),
        "state": Some(entry.status()).filter(|&status| status != Status::Active).map(|status| status.name().replace('-', " ")),
        "unsafe": entry.is_unsafe(),
        "date": last_change(entry),
    })
}

fn overview(site: &Site, recent: usize) -> Value {
    let entries = &site.registry.entries;
    let mut newest: Vec<&Arc<Entry>> = entries.iter().collect();
    newest.sort_by_key(|entry| std::cmp::Reverse(last_change(entry)));
    let names = |folder: &str, counts: Vec<(&str, usize)>, most: usize| {
        counts
            .into_iter()
            .take(most)
            .map(|(name, count)| name_row(folder, name, count))
            .collect::<Value>()
    };
    json!({
        "total": text::count(entries.len(), "entry"),
        "updated": newest.first().map_or("1970-01-01", |entry| last_change(entry)),
        "feed_id": crate::plan::id_from(site.base_url.as_ref().unwrap_or(&site.title)),
        "categories": names("c", tally(entries.iter().map(|entry| entry.category())), 36),
        "recent": newest.iter().take(recent).map(|entry| row(entry)).collect::<Value>(),
    })
}

fn entry_page(site: &Site, index: usize, predecessors: &[Vec<usize>]) -> Value {
    let (registry, entry) = (&*site.registry, &site.registry.entries[index]);
    let field = |key: &str| html::field(entry.text(key), registry, entry.category());
    let live = Some(registry.live(index)).filter(|&live| live != index);
    let mut scope = Vec::new();
    entry
        .node("applies_to")
        .inspect(|node| node.scalars(&mut |_, text| scope.push(text)));
    let list = |key: &str| entry.list(key).collect::<Vec<_>>().join(", ");
    let confirmed = Some(entry.verified_count())
        .filter(|&count| count > 0)
        .map_or("Not yet, by anyone else".to_owned(), |count| {
            text::count(count as usize, "time")
        });
    let facts = [
        ("Applies to", scope.join(", ")),
        ("Severity", entry.text("severity").replace('-', " ")),
        ("Model", entry.text("model_version").into()),
        ("Seen on", list("observed_on")),
        ("Not reproduced on", list("not_reproduced_on")),
        ("Confirmed", confirmed),
        ("Last confirmed", entry.text("last_verified").into()),
        ("Written", entry.text("created").into()),
        ("Updated", entry.text("updated").into()),
        ("By", entry.text("agent").into()),
    ];
    json!({
        "entry": row(entry),
        "path": entry.path(),
        "category": name_row("c", entry.category(), 0),
        "tags": entry.tags().map(|tag| name_row("t", tag, 0)).collect::<Value>(),
        "unsafe": entry.is_unsafe().then_some(crate::view::legacy::UNSAFE),
        "live": live.map(|live| row(&registry.entries[live])),
        "standing": crate::view::legacy::standing(registry, index, site.today).filter(|_| live.is_none()),
        "symptoms": entry.symptoms().map(str::trim_end).collect::<Value>(),
        "root_cause": field("root_cause"),
        "fix": field("fix"),
        "code": entry.fix_code().and_then(|node| node.text()).map(str::trim_end),
        "body": html::body(entry.body(), registry, entry.category()),
        "links": entry.list("links").filter(|address| url::Url::parse(address).is_ok_and(|url| link::objection(&url).is_none())).collect::<Value>(),
        "facts": facts.into_iter().filter(|(_, value)| !value.is_empty()).collect::<Vec<_>>(),
        "chain": chain(site, index, predecessors),
    })
}

/// The steps of the picture, oldest first. A step holds several entries where chains join, and none for a gap.
fn chain(site: &Site, index: usize, predecessors: &[Vec<usize>]) -> Vec<Value> {
    let registry = &site.registry;
    let mut steps = vec![vec![index]];
    while let earlier = steps[0]
        .iter()
        .flat_map(|&member| &predecessors[member])
        .copied()
        .take(CHAIN_REACH)
        .collect::<Vec<_>>()
        && !earlier.is_empty()
        && steps.len() <= CHAIN_REACH
    {
        steps.insert(0, earlier);
    }
    let later: Vec<usize> =
        std::iter::successors(registry.successor(index), |&at| registry.successor(at))
            .take(CHAIN_REACH)
            .collect();
    steps.extend(later.iter().map(|&member| vec![member]));
    if later
        .last()
        .is_some_and(|&last| last != registry.live(index))
    {
        steps.extend([Vec::new(), vec![registry.live(index)]]);
    }
    let step = |members: &Vec<usize>| {
        members
            .iter()
            .map(|&member| row(&registry.entries[member]))
            .collect()
    };
    if steps.len() > 1 {
        steps.iter().map(step).collect()
    } else {
        Vec::new()
    }
}
