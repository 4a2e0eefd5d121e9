//! `set`, `add` and `remove`: from a maintainer's words to a checked change of a pull request's entry.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::command::Amendment;
use super::review::Review;
use crate::base::refusal::refuse;
use crate::check::{self, Options};
use crate::entry::edit::{self, Edit};
use crate::entry::{Entry, yaml};
use crate::plan::{self, FileChange};
use crate::registry::policy::schema::Schema;
use crate::registry::{self, Registry};
use crate::text::{self, quote};

pub struct Amended {
    pub old: Arc<Entry>,
    pub path: String,
    pub text: String,
    /// The fields that changed, by their names in the schema.
    pub fields: Vec<String>,
}

impl Amended {
    pub fn files(&self) -> Vec<FileChange> {
        let moved = (self.path != self.old.path().as_str()).then(|| FileChange {
            path: self.old.path().to_string(),
            text: None,
        });
        [FileChange::write(&self.path, self.text.clone())]
            .into_iter()
            .chain(moved)
            .collect()
    }
}

/// The amendments are judged together, so that one may allow another, as `fix_unsafe` does.
pub fn plan(review: &Review, amendments: &[&Amendment]) -> Result<Amended> {
    let (base, head, today) = (
        review.versions.base(),
        review.versions.head(),
        review.bot.today,
    );
    let schema = &head.policy.schema;
    let old = subject(review)?;
    let (mut entry, mut fields) = (old.with_text(&*old.source.text), Vec::new());
    for amendment in amendments {
        let key = field(&amendment.field, schema)?;
        let text = edit::apply(&entry, &edits(amendment, key, &entry, schema)?)?;
        if text != entry.source.text && !fields.iter().any(|known| known == key) {
            fields.push(key.to_owned());
        }
        entry = old.with_text(text);
    }
    let is_published =
        base.by_id(old.id()).is_some() && entry.created().is_some_and(|created| created < today);
    if is_published
        && schema.has("updated")
        && fields
            .iter()
            .any(|key| crate::entry::Field::advice().any(|field| field.key() == key.as_str()))
    {
        entry = old.with_text(edit::apply(
            &entry,
            &[Edit::set("updated", today.to_string())],
        )?);
    }
    let category = Some(entry.text("category")).filter(|name| {
        registry::is_slug(name) && amendments.iter().any(|one| one.field == "category")
    });
    let path = format!(
        "pitfalls/{}/{}.md",
        category.unwrap_or(old.category()),
        old.slug()
    );
    if path != old.path().as_str() && head.by_path(&path).is_some() {
        refuse!(
            "{} exists already, so the file cannot move there",
            quote(&path)
        );
    }
    let amended = Amended {
        old: old.clone(),
        path,
        text: entry.source.text.clone(),
        fields,
    };

    // Errors that were there before may stay, so that they can be mended one at a time.
    let errors = |head: &Registry| {
        check::Change::new(base.clone(), head.snapshot().clone())
            .verdict_without_similarity(Options { today, draft: true })
            .findings
            .into_iter()
            .filter(|finding| finding.is_error())
    };
    let mut known: Vec<String> = errors(head).map(|finding| finding.message).collect();
    for error in errors(&plan::applied(head, &amended.files())) {
        match known.iter().position(|message| *message == error.message) {
            Some(at) => drop(known.swap_remove(at)),
            None => refuse!(
                "nothing was changed, because {} ({})",
                error.message,
                error.help
            ),
        }
    }
    Ok(amended)
}

/// The one entry that the pull request touches, or the one that it adds.
fn subject<'a>(review: &'a Review) -> Result<&'a Arc<Entry>> {
    let touched: Vec<_> = review.touched().collect();
    let added: Vec<_> = touched
        .iter()
        .copied()
        .filter(|entry| review.versions.base().by_id(entry.id()).is_none())
        .collect();
    match (&touched[..], &added[..]) {
        ([entry], _) | (_, [entry]) => Ok(entry),
        ([], _) => refuse!("this pull request has no entry to edit"),
        _ => refuse!(
            "this pull request changes {} entries, so edit the file that you mean",
            touched.len()
        ),
    }
}

fn field<'a>(name: &str, schema: &'a Schema) -> Result<&'a str> {
    let known = schema.fields();
    let spelled = name.to_lowercase().replace('-', "_");
    match known
        .iter()
        .find(|key| **key == spelled || key.strip_suffix('s') == Some(&spelled))
    {
        Some(&"id" | &"verified_count" | &"verification_prs") => {
            refuse!(
                "{} cannot be set by hand; counts rise with `/pitfall verify`, and ids never change",
                quote(name)
            )
        }
        Some(key) => Ok(key),
        None => match text::closest(name, known.iter().copied()) {
            Some(meant) => refuse!("there is no field {}; did you mean `{meant}`?", quote(name)),
            None => refuse!(
                "there is no field {}; the fields are `{}`",
                quote(name),
                known.join(", ")
            ),
        },
    }
}

fn edits(amendment: &Amendment, key: &str, entry: &Entry, schema: &Schema) -> Result<Vec<Edit>> {
    let value = amendment.value.as_str();
    let mut items: Vec<&str> = if key == "tags" {
        value
            .split([',', ' '])
            .filter(|tag| !tag.is_empty())
            .collect()
    } else {
        vec![value]
    };
    items.dedup();
    let is_listed = |item: &&str| entry.list(key).any(|own| own == *item);
    let typed = |value: Option<Value>| {
        Edit::set(
            key,
            value.unwrap_or_else(|| amendment.value.as_str().into()),
        )
    };
    Ok(match (amendment.verb, schema.type_of(key)) {
        ("add", Some("array")) => items
            .into_iter()
            .filter(|item| !is_listed(item))
            .map(|item| Edit::Add(key.into(), item.into()))
            .collect(),
        ("remove", Some("array")) => items
            .into_iter()
            .map(|item| Edit::Remove(key.into(), item.into()))
            .collect(),
        ("add" | "remove", _) => refuse!("`{key}` is not a list; use `/pitfall set`"),
        (_, Some("array")) if entry.list(key).eq(items.iter().copied()) => Vec::new(),
        (_, Some("array")) => vec![Edit::set(key, items)],
        (_, Some("object")) if key == "fix_code" && amendment.language.is_empty() => {
            vec![Edit::set(key, json!({"code": value}))]
        }
        (_, Some("object")) if key == "fix_code" => {
            vec![Edit::set(
                key,
                json!({"language": amendment.language, "code": value}),
            )]
        }
        (_, Some("object")) => refuse!("`{key}` has fields of its own, so edit the file"),
        _ if entry.text(key) == value => Vec::new(),
        (_, Some("boolean")) => vec![typed(yaml::boolean(value).map(Value::from))],
        (_, Some("integer" | "number")) => vec![typed(
            value.parse::<serde_json::Number>().ok().map(Value::from),
        )],
        _ => vec![typed(None)],
    })
}
