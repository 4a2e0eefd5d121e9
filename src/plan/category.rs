//! Choosing the category of a report's draft.

use rustc_hash::FxHashSet;

use crate::entry::path::{is_reserved, is_slug};
use crate::entry::{Field, Reference};
use crate::intake::Observation;
use crate::registry::Registry;
use crate::registry::policy::config::Intake;
use crate::text;

/// Parts of a name that say nothing by themselves: `openai` names `openai-api`, and `api` does not.
const GENERIC_WORDS: &[&str] = &["api", "sdk", "cli", "docs", "com", "org", "dev", "www"];

const MAX_NEW_CATEGORY_LENGTH: usize = 40;
const MAX_NAME_LENGTH: usize = 200;

/// The category that the configuration gives the report's host, or else an existing one that the
/// report names or its site's or its `closest` entries share, or else the configured default, or else a new one.
pub(super) fn choose(report: &Observation, registry: &Registry, closest: &[Reference]) -> String {
    let intake = &registry.policy.config.intake;
    configured(&report.host, intake)
        .or_else(|| existing(report, registry))
        .or_else(|| of_site(report, registry))
        .or_else(|| of_closest(closest, registry))
        .or_else(|| of_language(report, registry))
        .or_else(|| intake.default_category.clone())
        .or_else(|| new(report))
        .unwrap_or_else(|| "uncategorized".to_owned())
}

/// The category of the most specific domain in the configuration that covers the host.
fn configured(host: &str, intake: &Intake) -> Option<String> {
    let covers_host = |domain: &str| {
        let subdomain = host.strip_suffix(&domain.to_lowercase());
        subdomain.is_some_and(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
    };
    let covering = intake
        .categories
        .iter()
        .filter(|(domain, _)| covers_host(domain));
    let (_, category) = covering.max_by_key(|(domain, _)| domain.len())?;
    Some(category.clone())
}

/// How well a report names a category. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit<'a> {
    words: usize,
    words_in_subjects: usize,
    entries: usize,
    name: &'a str,
}

/// The existing category that fits best, of those whose every telling word is in the report.
fn existing(report: &Observation, registry: &Registry) -> Option<String> {
    let subjects = words_of(&report.subjects);
    let hints = words_of(&report.hints);
    let mut fits = Vec::new();
    for category in registry.categories() {
        let words: Vec<&str> = category
            .name
            .split('-')
            .filter(|word| !GENERIC_WORDS.contains(word))
            .collect();
        let is_named = words
            .iter()
            .all(|&word| subjects.contains(word) || hints.contains(word));
        if is_named && !words.is_empty() && is_slug(category.name) {
            fits.push(Fit {
                words: words.len(),
                words_in_subjects: words
                    .iter()
                    .filter(|&&word| subjects.contains(word))
                    .count(),
                entries: category.entries,
                name: category.name,
            });
        }
    }
    fits.into_iter().max().map(|fit| fit.name.to_owned())
}

/// The category of the entries that link to the report's site, if they all have one.
fn of_site(report: &Observation, registry: &Registry) -> Option<String> {
    // On a host that many projects share, the site's name is not the host's.
    let has_own_host = report
        .subjects
        .last()
        .is_some_and(|site| report.host.contains(site.as_str()));
    let start = format!("https://{}/", report.host);
    let mut entries = registry.entries().filter(|entry| {
        entry
            .list(Field::Links)
            .any(|link| link.starts_with(&start))
    });
    let category = entries.next().filter(|_| has_own_host)?.entry().category();
    let is_shared = entries.all(|entry| entry.category() == category) && is_slug(category);
    is_shared.then(|| category.to_owned())
}

/// The category of the nearest entry, if the next nearest has it too.
fn of_closest(closest: &[Reference], registry: &Registry) -> Option<String> {
    let mut entries = closest.iter().filter_map(|near| registry.by_id(&near.id));
    let (nearest, next) = (entries.next()?, entries.next()?);
    let is_shared = nearest.category() == next.category() && is_slug(nearest.category());
    is_shared.then(|| nearest.category().to_owned())
}

fn of_language(report: &Observation, registry: &Registry) -> Option<String> {
    let language = report.language.as_deref()?;
    let exists = registry
        .categories()
        .iter()
        .any(|category| category.name == language);
    exists.then(|| language.to_owned())
}

/// The first of the report's subjects that can name a folder.
fn new(report: &Observation) -> Option<String> {
    let mut names = report
        .subjects
        .iter()
        .map(|name| text::slug(name, MAX_NEW_CATEGORY_LENGTH));
    names.find(|name| name.len() > 1 && !is_reserved(name) && name != "redacted")
}

fn words_of(names: &[String]) -> FxHashSet<String> {
    let mut words = FxHashSet::default();
    for name in names {
        words.extend(
            text::slug(name, MAX_NAME_LENGTH)
                .split('-')
                .map(str::to_owned),
        );
    }
    words
}
