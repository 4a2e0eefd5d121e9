//! Narrowing a search or a listing to some entries.

use anyhow::Result;

use crate::entry::{Entry, Field};
use crate::registry::Registry;

/// Conditions that an entry must all meet. The default has none.
#[derive(Default)]
pub struct Filter {
    pub category: Option<String>,
    /// A tag, in any case.
    pub tag: Option<String>,
    /// A model. Entries about other models are left out.
    pub model: Option<String>,
}

impl Filter {
    /// Refuses a category that the registry lacks, which is more likely a slip than a wish for nothing.
    pub fn require_known_category(&self, registry: &Registry) -> Result<()> {
        match &self.category {
            Some(category) => registry.require_category(category),
            None => Ok(()),
        }
    }

    /// Whether every entry passes the filter.
    pub fn is_empty(&self) -> bool {
        self.category.is_none() && self.tag.is_none() && self.model.is_none()
    }

    /// Whether an entry passes the filter.
    pub fn admits(&self, entry: &Entry) -> bool {
        self.category
            .as_ref()
            .is_none_or(|category| entry.category() == category)
            && self.tag.as_ref().is_none_or(|tag| entry.has_tag(tag))
            && self
                .model
                .as_ref()
                .is_none_or(|model| applies_to(entry, model))
    }
}

/// Whether an entry may be about this model. One that names no model applies to all.
fn applies_to(entry: &Entry, model: &str) -> bool {
    let model = model.trim().to_lowercase();
    let mut refutations = entry.list(Field::NotReproducedOn);
    if refutations.any(|refuted| refuted.eq_ignore_ascii_case(&model)) {
        return false;
    }
    let mut sightings: Vec<&str> = entry.list(Field::ObservedOn).collect();
    sightings.push(entry.text(Field::ModelVersion));
    sightings.retain(|text| text.contains(char::is_alphabetic));
    sightings.is_empty()
        || sightings
            .iter()
            .any(|text| names_model(&text.to_lowercase(), &model))
}

/// Models are named in free text, such as `o1 / o3 (2025+)`, and with or without a version.
fn names_model(text: &str, model: &str) -> bool {
    let mut names = text
        .split([' ', '/', ',', '(', ')'])
        .filter(|name| !name.is_empty());
    text == model || names.any(|name| extends(model, name) || extends(name, model))
}

/// Whether `long` is `short`, or that with a suffix such as `-mini`.
fn extends(long: &str, short: &str) -> bool {
    long.strip_prefix(short)
        .is_some_and(|suffix| !suffix.starts_with(char::is_alphanumeric))
}
