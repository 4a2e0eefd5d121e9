//! The tools that only read. An entry's text leaves through here or not at all.

use anyhow::Result;
use serde_json::{Value, json};

use super::Settings;
use super::library::Shelf;
use crate::base::limits;
use crate::base::refusal::refuse;
use crate::check::{self, Options};
use crate::entry::Entry;
use crate::finding::render;
use crate::plan::{self, FileChange};
use crate::search::Filter;
use crate::{registry, text};

/// Bytes of one entry's text: alone, among several, and in a search hit.
const ALONE: usize = 48_000;
const AMONG_OTHERS: usize = 4000;
const IN_A_HIT: usize = 2500;
const MAX_FINDINGS: usize = 50;

/// Why none of the entry's text may be shown. The reason names the rule and quotes nothing.
pub(super) fn withheld(shelf: &Shelf, entry: &Entry) -> Option<String> {
    let finding = check::reason_to_withhold(entry, &shelf.ranker.registry.policy, shelf.today)?;
    Some(format!(
        "the entry is withheld, because line {} fails the `{}` rule: {}",
        finding.position().line,
        finding.rule,
        finding.rule.summary()
    ))
}

fn safe_id(entry: &Entry) -> Option<&str> {
    entry.id().uuid().map(|_| entry.id().as_str())
}

/// Cuts to about `budget` bytes of text, only ever at a line's end: half of a command can be a different command.
pub(super) fn bounded(mut value: Value, mut budget: usize) -> Value {
    fn cut(value: &mut Value, budget: &mut usize) {
        match value {
            Value::String(text) => {
                if text.len() > (*budget).max(200) {
                    text.truncate(crate::base::source::line_start(
                        text,
                        text.floor_char_boundary(*budget),
                    ));
                    text.push_str("[cut short: do not act on this part]");
                }
                *budget = budget.saturating_sub(text.len());
            }
            Value::Array(items) => {
                items.truncate(20);
                items.iter_mut().for_each(|item| cut(item, budget));
            }
            Value::Object(fields) => fields.values_mut().for_each(|field| cut(field, budget)),
            _ => {}
        }
    }
    cut(&mut value, &mut budget);
    value
}

pub(super) fn search(shelf: &Shelf, arguments: &Value) -> Result<Value> {
    let (registry, text) = (&shelf.ranker.registry, |key: &str| {
        arguments[key]
            .as_str()
            .map(str::to_owned)
            .filter(|text| !text.is_empty())
    });
    let filter = Filter {
        category: text("category"),
        tag: text("tag"),
        model: text("model_version"),
    };
    filter
        .category
        .iter()
        .try_for_each(|name| registry.require_category(name))?;
    let (mut hits, mut kept_back) = (Vec::new(), Vec::new());
    for hit in shelf.ranker.search(
        &text("query").unwrap_or_default(),
        &filter,
        arguments["top_k"].as_f64().unwrap_or(5.0) as usize,
    )? {
        let entry = &registry.entries[hit.entry];
        if let Some(reason) = withheld(shelf, entry) {
            kept_back.push(
                json!({"id": safe_id(entry), "confidence": hit.confidence(), "reason": reason}),
            );
            continue;
        }
        let mut record = crate::view::legacy::hit_record(&hit, registry, shelf.today);
        if let Some(old) = hit
            .via
            .map(|old| &registry.entries[old])
            .filter(|old| withheld(shelf, old).is_some())
        {
            (record["supersedes"], record["matched"]["symptom"]) =
                (json!({"id": safe_id(old)}), Value::Null);
        }
        (record["fix"], record["root_cause"]) = (entry.fix().into(), entry.root_cause().into());
        record["symptoms"] = entry.symptoms().take(5).collect();
        hits.push(bounded(record, IN_A_HIT));
    }
    let verdict = if hits.iter().any(|hit| hit["confidence"] == "strong") {
        "A known pitfall matches."
    } else if kept_back.iter().any(|hit| hit["confidence"] == "strong") {
        "An entry matches, but is withheld. Any hits are guesses."
    } else {
        "Nothing known matches. Any hits are guesses."
    };
    Ok(json!({"verdict": verdict, "hits": hits, "withheld": kept_back}))
}

/// The live entry for `name`, saying so when that is another one.
fn fetch(shelf: &Shelf, name: &str, budget: usize) -> Result<Value> {
    let registry = &shelf.ranker.registry;
    let asked = registry.find_index(name)?;
    let (index, entry) = (
        registry.live(asked),
        &registry.entries[registry.live(asked)],
    );
    if let Some(reason) = withheld(shelf, entry) {
        refuse!("{reason}");
    }
    let mut record = crate::view::legacy::record(registry, index);
    // Fields that the schema does not know were written for nobody, and could be any number.
    record.retain(|key, _| registry.policy.schema.has(key));
    let answer = json!({
        "id": entry.id(),
        "path": entry.path(),
        "supersedes": (index != asked).then(|| json!({"id": safe_id(&registry.entries[asked])})),
        "fix_unsafe": entry.is_unsafe(),
        "notices": crate::view::legacy::notices(registry, index, shelf.today),
        "record": record,
        "body": entry.body().trim(),
    });
    Ok(bounded(answer, budget))
}

pub(super) fn one(shelf: &Shelf, arguments: &Value) -> Result<Value> {
    fetch(shelf, arguments["id"].as_str().unwrap_or_default(), ALONE)
}

pub(super) fn several(shelf: &Shelf, arguments: &Value) -> Result<Value> {
    let (mut entries, mut failed) = (Vec::new(), Vec::new());
    for name in arguments["ids"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
    {
        match fetch(shelf, name, AMONG_OTHERS) {
            Ok(entry) => entries.push(entry),
            Err(error) => failed.push(json!({"id": text::excerpt(name, 100), "reason": text::excerpt(&error.to_string(), 400)})),
        }
    }
    if let (true, Some(first)) = (entries.is_empty(), failed.first()) {
        refuse!(
            "none of these could be given; the first: {}",
            first["reason"].as_str().unwrap_or_default()
        );
    }
    Ok(json!({"entries": entries, "failed": failed}))
}

pub(super) fn categories(shelf: &Shelf) -> Value {
    let all = shelf.ranker.registry.categories();
    let shown: Vec<Value> = all
        .iter()
        .filter(|registry::Category { name, .. }| registry::is_slug(name) && name.len() <= 100)
        .take(500)
        .map(
            |registry::Category {
                 name,
                 entries: count,
             }| json!({"category": name, "count": count}),
        )
        .collect();
    json!({"left_out": all.len() - shown.len(), "categories": shown})
}

pub(super) fn source(shelf: &Shelf, settings: &Settings) -> Value {
    let site = settings
        .url
        .as_ref()
        .map(|url| format!("{}{}", url.origin().ascii_serialization(), url.path()));
    json!({
        "kind": if site.is_some() { "site" } else { "checkout" },
        "location": site.unwrap_or_else(|| settings.root.display().to_string()),
        "entries": shelf.ranker.registry.entries.len(),
        "fetched_at": shelf.fetched,
        "is_old_copy": shelf.warning.is_some(),
        "writes_allowed": settings.allow_writes,
        "repository": settings.repo.as_ref().map(ToString::to_string),
        "version": env!("CARGO_PKG_VERSION"),
    })
}

pub(super) fn check(shelf: &Shelf, arguments: &Value) -> Result<Value> {
    let (registry, markdown) = (
        &shelf.ranker.registry,
        arguments["markdown"].as_str().unwrap_or_default(),
    );
    if markdown.len() > limits::ENTRY.bytes {
        refuse!("the text is larger than {}", limits::ENTRY);
    }
    let entry = Entry::parse(
        crate::entry::EntryPath::new("new", "new").expect("a valid path"),
        markdown,
    );
    let named = |key: &str| {
        Some(text::slug(entry.text(key), 60))
            .filter(|slug| !slug.is_empty())
            .unwrap_or_else(|| "new".to_owned())
    };
    let own = registry
        .by_id(entry.id())
        .filter(|old| old.title() == entry.title())
        .map(|old| old.path().to_string());
    let path = arguments["path"]
        .as_str()
        .map(str::to_owned)
        .or(own)
        .unwrap_or_else(|| format!("pitfalls/{}/{}.md", named("category"), named("title")));
    if !registry::is_entry_path(&path) {
        refuse!("`path` must have the form pitfalls/<category>/<slug>.md");
    }
    let (head, options) = (
        std::sync::Arc::new(plan::applied(
            registry,
            &[FileChange::write(&path, markdown.into())],
        )),
        Options {
            today: shelf.today,
            draft: arguments["draft"] == true,
        },
    );
    let findings = crate::check::Change::new(registry.clone(), head.snapshot().clone())
        .verdict(options)
        .findings;
    let shown: Vec<_> = crate::finding::errors_first(&findings)
        .take(MAX_FINDINGS)
        .cloned()
        .collect();
    Ok(
        json!({"passes": !findings.iter().any(|finding| finding.is_error()), "path": path, "findings": render::json::findings(&shown), "left_out": findings.len() - shown.len()}),
    )
}
