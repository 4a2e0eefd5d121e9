//! A report as a plan for a draft entry. What a report cannot know is left as a placeholder.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::danger::DangerFilter;
use super::marker::{FirstReport, Purpose};
use super::new_entry::NewEntry;
use super::proposal::Plan;
pub use super::twin::{Relation, Twin};
use super::{branch, category};
use crate::base::date::Date;
use crate::check::{Options, SAMPLE_CAUSE, SAMPLE_FIX};
use crate::entry::{EntryId, Field, Reference, output_section};
use crate::finding::render::github::file_url;
use crate::intake::{Fingerprint, Observation};
use crate::registry::Registry;
use crate::text;
use crate::text::templates::{self, Template, template};

/// Starts the title of every draft's pull request.
pub const TITLE_START: &str = "Add pitfall: ";
/// Starts the line of an entry's body that ties it to a report. It is a stored format.
pub const FINGERPRINT_LINE: &str = "- Fingerprint: ";
/// Starts the lines of an entry's body that keep the sender's own words.
pub const FRICTION_LINE: &str = "- Friction: ";

const BODY: Template = template!("draft-entry.md");
const DESCRIPTION: Template = template!("draft-pull-request.md");

/// Keeps the frontmatter and the pull request's description under their limits in any script.
const MAX_QUOTED_BYTES: usize = 30_000;
const MAX_TITLE_CHARS: usize = 120;
/// For one symptom, and for the sender's guess at the cause.
const MAX_SENTENCE_CHARS: usize = 1000;
/// For a line that the pull request's description has beside the account.
const MAX_LINE_CHARS: usize = 400;
const MAX_SYMPTOMS_IN_MARKER: usize = 3;
const MAX_TAG_LENGTH: usize = 40;
const MAX_TAGS: usize = 6;
const MAX_LINKS: usize = 10;
/// The width of a report's account, which a code block would otherwise make the reader scroll.
const ACCOUNT_WIDTH: usize = 90;

/// Where a new draft stands among the entries and the other drafts.
pub struct Surroundings<'a> {
    /// What its id and its branch derive from.
    pub key: &'a Fingerprint,
    pub twins: &'a [Twin],
    /// The entries on the nearest subjects, nearest first.
    pub closest: &'a [Reference],
    /// The address under which the registry's files are shown, if it is on GitHub.
    pub files_url: Option<&'a str>,
}

/// What `draft-entry.md` makes the entry's body from.
#[derive(Serialize)]
struct Evidence<'a> {
    report: &'a Observation,
    /// The report's labelled facts, without dangerous commands.
    facts: Vec<(&'a str, String)>,
    /// The section that holds pasted output.
    output: Option<String>,
}

/// What `draft-pull-request.md` makes the description from.
#[derive(Serialize)]
struct Description<'a> {
    report: &'a Observation,
    account: String,
    /// Whether a dangerous command was left out of the entry.
    withheld: bool,
    scores: Vec<(&'a str, String)>,
    twins: &'a [Twin],
    /// The address of each twin that is an entry, by its id.
    links: BTreeMap<&'a str, String>,
    /// The entry's category, if no other entry has it.
    new_category: Option<&'a str>,
    remedy: bool,
    /// The comment that would finish the draft.
    commands: String,
}

/// Plans the draft of a report.
pub fn plan(
    report: &Observation,
    registry: &Arc<Registry>,
    surroundings: &Surroundings,
    today: Date,
) -> Result<Plan> {
    let mut filter = DangerFilter::default();
    let remedy = report
        .remedy
        .as_deref()
        .and_then(|remedy| filter.keep_safe(remedy));
    let remedy =
        remedy.map(|remedy| templates::prose_with_code(&text::shorten(&remedy, MAX_LINE_CHARS)));
    let mut entry = new_entry(report, registry, surroundings, &mut filter)?;
    if let Some(remedy) = &remedy {
        entry.fix = format!("TODO: confirm or replace what the sender says fixed it: {remedy}");
    }
    if registry.by_path(&entry.path()?).is_some() {
        entry.name_suffix = Some(branch::digits(surroundings.key));
    }
    let is_new_category = registry
        .categories()
        .iter()
        .all(|category| category.name != entry.category);
    let fix = remedy.as_deref().unwrap_or(SAMPLE_FIX);
    let description = DESCRIPTION.render(&Description {
        report,
        account: account(report, MAX_QUOTED_BYTES),
        withheld: filter.has_removed_any(),
        scores: scores(report),
        twins: surroundings.twins,
        links: links(surroundings, registry),
        new_category: is_new_category.then_some(&entry.category),
        remedy: remedy.is_some(),
        commands: format!(
            "/pitfall set root_cause {SAMPLE_CAUSE}\n/pitfall set fix {fix}\n/pitfall ready"
        ),
    })?;
    let plan = Plan {
        path: entry.path()?,
        markdown: entry.markdown(&registry.policy.schema, today),
        other_files: Vec::new(),
        branch: branch::of_report(surroundings.key),
        title: text::without_directives(&format!("{TITLE_START}{}", text::plain(&entry.title))),
        body: without_senders_directives(&description, surroundings.twins),
        purpose: Purpose::Report(Box::new(first_report(report, &entry, surroundings.twins))),
        is_draft: true,
        labels: Twin::labels(surroundings.twins, &registry.policy.config.labels),
    };
    plan.checked(registry, Options { today, draft: true })
}

fn links<'r>(surroundings: &Surroundings, registry: &'r Registry) -> BTreeMap<&'r str, String> {
    let mut links = BTreeMap::new();
    for id in surroundings.twins.iter().flat_map(|twin| &twin.entry) {
        if let (Some(files_url), Some(entry)) = (surroundings.files_url, registry.by_id(id)) {
            links.insert(
                entry.entry().id().as_str(),
                file_url(files_url, entry.path()),
            );
        }
    }
    links
}

/// The description with nothing in it that GitHub would act on, but for its links to other drafts.
fn without_senders_directives(description: &str, twins: &[Twin]) -> String {
    let mut inert = text::without_directives(description);
    for number in twins.iter().filter_map(|twin| twin.number) {
        for link in [
            format!("- The draft #{number},"),
            format!("`/pitfall duplicate #{number}`"),
        ] {
            inert = inert.replace(&text::without_directives(&link), &link);
        }
    }
    inert
}

fn first_report(report: &Observation, entry: &NewEntry, twins: &[Twin]) -> FirstReport {
    let symptoms = report.symptoms.iter().take(MAX_SYMPTOMS_IN_MARKER);
    let regression = twins
        .iter()
        .find(|twin| twin.relation == Relation::Regression);
    FirstReport {
        fingerprint: report.fingerprint.hex().to_owned(),
        seen: vec![report.wording_key()],
        problem: branch::digits(&report.problem_key()),
        report: report.report_key(),
        sender: report.sender.clone(),
        symptoms: symptoms
            .map(|symptom| text::shorten(symptom, MAX_LINE_CHARS))
            .collect(),
        entry: Some(entry.id.clone()),
        split: Vec::new(),
        close_entries: twins.iter().filter_map(|twin| twin.entry.clone()).collect(),
        regression_of: regression.and_then(|twin| twin.entry.clone()),
    }
}

fn scores(report: &Observation) -> Vec<(&str, String)> {
    let scores = report.scores.iter();
    scores
        .map(|(label, value)| (label.as_str(), text::shorten(value, MAX_LINE_CHARS)))
        .collect()
}

fn new_entry(
    report: &Observation,
    registry: &Registry,
    surroundings: &Surroundings,
    filter: &mut DangerFilter,
) -> Result<NewEntry> {
    let digits = surroundings.key.hex();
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
        id: EntryId::derived_from(surroundings.key.as_str()),
        title,
        category: category::choose(report, registry, surroundings.closest),
        name: None,
        name_suffix: Some(format!("{digits:.6}")),
        tags: tags(report),
        symptoms,
        root_cause: root_cause(report, filter),
        fix: "TODO: say what to do about it.".to_owned(),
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
            let guess = templates::prose_with_code(&text::shorten(&guess, MAX_SENTENCE_CHARS));
            format!("TODO: confirm or replace the sender's guess: {guess}")
        }
        None => "TODO: say why this happens.".to_owned(),
    }
}

fn evidence(report: &Observation, filter: &mut DangerFilter) -> Result<String> {
    let mut facts = Vec::new();
    for (label, value) in &report.facts {
        let value = filter.keep_safe(value);
        let value = value.unwrap_or_else(|| "(left out: it quotes a dangerous command)".to_owned());
        facts.push((label.as_str(), value));
    }
    let pasted = report
        .obstacles
        .iter()
        .filter(|text| text.trim().contains('\n'));
    let outputs: Vec<String> = pasted
        .filter_map(|output| filter.keep_safe_lines(output))
        .collect();
    let output = (!outputs.is_empty()).then(|| output_section(&outputs.join("\n\n")));
    BODY.render(&Evidence {
        report,
        facts,
        output,
    })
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

/// An [`account`] without the line breaks that wrapping put in.
pub fn unwrapped(account: &str) -> String {
    let mut text = String::new();
    let mut last_width = 0;
    let mut is_in_item = false;
    for line in account.lines() {
        let words = line
            .strip_prefix("  ")
            .filter(|_| is_in_item)
            .unwrap_or(line);
        let first_word = words.split(' ').next().unwrap_or_default();
        let would_overflow = last_width + 1 + first_word.chars().count() > ACCOUNT_WIDTH;
        if last_width > 0 && would_overflow && !line.starts_with("- ") {
            text += &format!(" {words}");
        } else {
            is_in_item = line.starts_with("- ");
            text += &format!("\n{line}");
        }
        last_width = line.chars().count();
    }
    text.trim_start_matches('\n').to_owned()
}

/// The texts that are not empty, each once, in their order.
fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    texts
        .filter(|text| !text.is_empty() && seen.insert(text.clone()))
        .collect()
}
