//! A report as a plan for a draft entry. What a report cannot know is left as a placeholder.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::danger::DangerFilter;
use super::marker::Purpose;
use super::new_entry::NewEntry;
use super::proposal::Plan;
use super::{branch, category};
use crate::base::date::Date;
use crate::check::Options;
use crate::entry::{EntryId, Field, Reference};
use crate::intake::Observation;
use crate::registry::Registry;
use crate::text;
use crate::text::templates::{self, Template, template};

const BODY: Template = template!("draft-entry.md");
const DESCRIPTION: Template = template!("draft-pull-request.md");

/// Keeps the frontmatter and the pull request's description under their limits in any script.
const MAX_QUOTED_BYTES: usize = 30_000;
const MAX_TITLE_CHARS: usize = 120;
/// For one symptom, and for the sender's guess at the cause.
const MAX_SENTENCE_CHARS: usize = 1000;
const MAX_TAG_LENGTH: usize = 40;
const MAX_TAGS: usize = 6;
const MAX_LINKS: usize = 10;
/// The width of a report's account, which a code block would otherwise make the reader scroll.
const ACCOUNT_WIDTH: usize = 90;

/// What `draft-entry.md` makes the entry's body from.
#[derive(Serialize)]
struct Evidence<'a> {
    report: &'a Observation,
    /// The report's labelled facts, without dangerous commands.
    facts: Vec<(&'a str, String)>,
}

/// What `draft-pull-request.md` makes the description from.
#[derive(Serialize)]
struct Description<'a> {
    report: &'a Observation,
    account: String,
    /// Whether a dangerous command was left out of the entry.
    withheld: bool,
    closest: &'a [Reference],
}

/// Plans the draft of a report. `closest` are the entries that its reviewer should compare it with.
pub fn plan(
    report: &Observation,
    registry: &Arc<Registry>,
    closest: &[Reference],
    today: Date,
) -> Result<Plan> {
    let mut filter = DangerFilter::default();
    let mut entry = new_entry(report, registry, &mut filter)?;
    if registry.by_path(&entry.path()?).is_some() {
        entry.name_suffix = Some(format!("{:.20}", report.fingerprint.hex()));
    }
    let description = Description {
        report,
        account: account(report, MAX_QUOTED_BYTES),
        withheld: filter.has_removed_any(),
        closest,
    };
    let description = DESCRIPTION.render(&description)?;
    let plan = Plan {
        path: entry.path()?,
        markdown: entry.markdown(&registry.policy.schema, today),
        branch: branch::of_report(&report.fingerprint),
        title: text::without_directives(&format!("Add pitfall: {}", text::plain(&entry.title))),
        body: text::without_directives(&description),
        purpose: Purpose::Report {
            fingerprint: report.fingerprint.hex().to_owned(),
            seen: vec![report.wording_key()],
        },
        is_draft: true,
    };
    plan.checked(registry, Options { today, draft: true })
}

fn new_entry(
    report: &Observation,
    registry: &Registry,
    filter: &mut DangerFilter,
) -> Result<NewEntry> {
    let digits = report.fingerprint.hex();
    let title = filter
        .keep_safe(&report.title)
        .unwrap_or(format!("Reported problem {digits:.8}"));
    let title = text::shorten(&title, MAX_TITLE_CHARS);
    let mut symptoms = symptoms(report, filter);
    if symptoms.is_empty() {
        symptoms.push(title.clone());
    }
    let links: Vec<&str> = report
        .links
        .iter()
        .map(String::as_str)
        .take(MAX_LINKS)
        .collect();
    let optional = [
        (Field::Agent, filter.keep_safe(&report.agent).into()),
        (Field::ModelVersion, filter.keep_safe(&report.model).into()),
        (Field::Links, links.into()),
    ];
    Ok(NewEntry {
        id: EntryId::derived_from(report.fingerprint.as_str()),
        title,
        category: category::choose(report, registry),
        name: None,
        name_suffix: Some(format!("{digits:.6}")),
        tags: tags(report),
        symptoms,
        root_cause: root_cause(report, filter),
        fix: "TODO: say what to do about it. The report does not.".to_owned(),
        optional: optional.into(),
        body: evidence(report, filter)?,
    })
}

/// The report's symptoms, each once, as far as they fit. The evidence in the body has the rest.
fn symptoms(report: &Observation, filter: &mut DangerFilter) -> Vec<String> {
    let safe = report
        .symptoms
        .iter()
        .filter_map(|symptom| filter.keep_safe(symptom));
    let mut symptoms = Vec::new();
    let mut bytes = 0;
    for symptom in distinct(safe) {
        let symptom = text::shorten(&symptom, MAX_SENTENCE_CHARS);
        bytes += symptom.len();
        if bytes > MAX_QUOTED_BYTES {
            break;
        }
        symptoms.push(symptom);
    }
    symptoms
}

fn tags(report: &Observation) -> Vec<String> {
    let slugs = report
        .tags
        .iter()
        .map(|tag| text::slug(tag, MAX_TAG_LENGTH));
    let mut tags = distinct(slugs.filter(|tag| tag.len() > 1));
    tags.truncate(MAX_TAGS);
    tags
}

/// A placeholder, which offers the sender's guess if there is one.
fn root_cause(report: &Observation, filter: &mut DangerFilter) -> String {
    match report
        .guess
        .as_deref()
        .and_then(|guess| filter.keep_safe(guess))
    {
        Some(guess) => {
            let guess = templates::prose(&text::shorten(&guess, MAX_SENTENCE_CHARS));
            format!("TODO: confirm or replace the sender's guess: {guess}")
        }
        None => "TODO: say why this happens. The report does not.".to_owned(),
    }
}

fn evidence(report: &Observation, filter: &mut DangerFilter) -> Result<String> {
    let mut facts = Vec::new();
    for (label, value) in &report.facts {
        let value = filter.keep_safe(value);
        let value = value.unwrap_or_else(|| "(left out: it quotes a dangerous command)".to_owned());
        facts.push((label.as_str(), value));
    }
    BODY.render(&Evidence { report, facts })
}

/// The sender's words, wrapped for a code block and cut to `max_bytes`.
pub fn account(report: &Observation, max_bytes: usize) -> String {
    let whole = text::without_directives(&report.account());
    let kept = &whole[..whole.floor_char_boundary(max_bytes)];
    let mut lines = Vec::new();
    for line in kept.lines() {
        let indent = if line.starts_with("- ") { "  " } else { "" };
        lines.push(text::wrap(line, ACCOUNT_WIDTH, indent));
    }
    if kept.len() < whole.len() {
        lines.push("(the rest is left out)".to_owned());
    }
    lines.join("\n")
}

/// The texts that are not empty, each once, in their order.
fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    texts
        .filter(|text| !text.is_empty() && seen.insert(text.clone()))
        .collect()
}
