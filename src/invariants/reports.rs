//! What must hold for any report, and for the draft that is made from it.

use anyhow::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::fixture::{OPTIONS, REGISTRY};
use crate::base::embed;
use crate::base::refusal::Refusal;
use crate::entry::Entry;
use crate::intake::{self, Item, Observation};
use crate::plan::{Plan, draft};
use crate::text::secret;
use crate::{check, front, github};

/// The most characters that GitHub allows in a pull request's title.
const MAX_TITLE_LENGTH: usize = 256;

/// Any text gives sound drafts or refusals, both as a report and inside a valid one.
pub fn report(text: &str) {
    for (_, item) in intake::read_all(text, &REGISTRY.policy.config.intake) {
        if let Item::Accepted(observation) = item {
            assert_drafted_or_refused(&observation);
        }
    }
    assert_drafted_or_refused(&observation_holding(text));
}

/// Any issue gives a sound draft or a refusal, also where it has been skipped. Its first line is its title.
pub fn issue(text: &str) {
    let (title, body) = text.split_once('\n').unwrap_or(("", text));
    for report in front::read_issue(title, body) {
        match report.to_item(&REGISTRY.policy.config.intake) {
            Item::Accepted(observation) | Item::Skipped { observation, .. } => {
                assert_drafted_or_refused(&observation);
            }
            Item::Invalid(reason) => panic!("a person's words are called invalid: {reason}"),
        }
    }
}

fn assert_drafted_or_refused(observation: &Observation) {
    match draft_of(observation) {
        Ok(plan) => {
            assert_entry_is_sound(&plan);
            assert_pull_request_is_sound(&plan);
        }
        Err(error) => assert!(error.is::<Refusal>(), "not a refusal: {error:#}"),
    }
}

/// The plan for a first draft in an empty registry.
pub(super) fn draft_of(observation: &Observation) -> Result<Plan> {
    let surroundings = draft::Surroundings {
        files_url: None,
        key: &observation.fingerprint,
        twins: &[],
        closest: &[],
    };
    draft::plan(observation, &REGISTRY, &surroundings, OPTIONS.today)
}

fn assert_entry_is_sound(plan: &Plan) {
    let text = &plan.markdown;
    let entry = Entry::parse(plan.path.clone(), text);
    for finding in check::entry(&entry, &REGISTRY.policy, OPTIONS) {
        assert!(!finding.is_error(), "{}", finding.sentence());
    }
    assert!(secret::find(text).is_empty(), "a secret is in {text:?}");

    let yaml = &text[entry.front.yaml.clone()];
    let theirs: Value = serde_yaml::from_str(yaml).expect("another YAML reader takes the draft");
    let schema = &REGISTRY.policy.schema;
    let ours = schema.read(&entry.front.root, &mut |_, _| {});
    assert_eq!(theirs, ours, "another YAML reader sees other values");
}

fn assert_pull_request_is_sound(plan: &Plan) {
    let Plan { title, body, .. } = plan;
    assert!(secret::find(body).is_empty(), "a secret is in {body:?}");
    assert!(body.len() < github::MAX_BODY_BYTES, "the body is too long");
    let title_length = title.chars().count();
    assert!(title_length <= MAX_TITLE_LENGTH, "the title is too long");
    let published = format!("{}{body}", plan.commit_message()).to_lowercase();
    assert!(!published.contains("[skip ci]"), "{published:?} skips CI");
}

/// What intake reads from a valid report that has the text in every place where it fits.
pub(super) fn observation_holding(text: &str) -> Observation {
    let report = report_holding(text).to_string();
    let mut items = intake::read_all(&report, &REGISTRY.policy.config.intake);
    assert_eq!(items.len(), 1, "one report gives one item");
    match items.remove(0).1 {
        Item::Accepted(observation) | Item::Skipped { observation, .. } => observation,
        Item::Invalid(reason) => panic!("the report is invalid: {reason}"),
    }
}

fn report_holding(text: &str) -> Value {
    let first = |length: usize| text.chars().take(length).collect::<String>();
    let name = name_from(text);
    let summary = if text.is_empty() {
        " ".to_owned()
    } else {
        first(1000)
    };
    let page = utf8_percent_encode(&first(100), NON_ALPHANUMERIC).to_string();
    let address = format!("https://docs.example.com/{page}");

    let mut report: Value =
        serde_json::from_str(embed!("examples/breadcrumb.json")).expect("the example is JSON");
    report["friction"] = json!([
        {"type": "other", "summary": summary, "resource": address},
        {"type": "broken_example", "concept": name, "summary": "Fails."},
    ]);
    report["task"] = json!({"category": name, "description": first(500)});
    report["agent"] = json!({"runtime": first(100), "model": first(100)});
    report["target"]["uri"] = address.into();
    report["target"]["provider"] = first(100).into();
    report["outcome"]["summary"] = summary.into();
    report
}

/// As much of the text as Breadcrumb allows in the name of a concept or a category.
fn name_from(text: &str) -> String {
    let is_allowed = |c: &char| matches!(c, 'a'..='z' | '0'..='9' | '_' | ':' | '-');
    let name: String = text.chars().filter(is_allowed).take(100).collect();
    if name.is_empty() { "_".into() } else { name }
}
