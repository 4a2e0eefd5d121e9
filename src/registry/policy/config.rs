//! `.github/pitfall.yml`. Every setting has a default.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::base::embed;
use crate::base::source::Source;
use crate::entry::yaml;
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::policy::schema::{Embedded, Schema};
use crate::text::{self, quote};

pub const PATHS: [&str; 2] = [".github/pitfall.yml", ".github/pitfall.yaml"];

static SCHEMA: Embedded = Embedded::new(|| Schema::embedded(embed!("schemas/config.schema.json")));

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Config {
    pub rules: BTreeMap<String, Level>,
    pub takedowns: Vec<String>,
    pub stale: Stale,
    pub intake: Intake,
    pub labels: Labels,
    pub bot: Bot,
    pub github: GitHub,
    pub serve: Serve,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Anyone,
    Triage,
    Write,
    Maintain,
    Admin,
}

/// A section of the file, with each setting's default beside its type.
macro_rules! section {
    ($name:ident { $($field:ident: $kind:ty = $default:expr),* $(,)? }) => {
        #[derive(Clone, Debug, Deserialize, PartialEq)]
        #[serde(default)]
        pub struct $name { $(pub $field: $kind,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

fn words(list: &str) -> Vec<String> {
    list.split(' ').map(str::to_owned).collect()
}

section!(Stale {
    days: u32 = 180,
    refutations: usize = 2
});

section!(Intake {
    attributions: Vec<String> = words("external_interface_failure website_compatibility_failure repository_failure unknown"),
    min_confidence: f64 = 0.5,
    origins: Vec<String> = Vec::new(),
    max_new_drafts: usize = 20,
    max_open_drafts: usize = 50,
    categories: BTreeMap<String, String> = BTreeMap::new(),
    default_category: Option<String> = None,
});

section!(Labels {
    draft: String = "pitfall-draft".into(),
    r#unsafe: String = "fix-unsafe".into(),
    stale: String = "pitfall-stale".into(),
});

section!(Bot {
    commands: BTreeMap<String, Role> = BTreeMap::new(),
    require_unsafe_ack: bool = false,
    merge_method: String = "squash".into(),
});

section!(GitHub {
    draft_pull_requests: bool = true,
    write_pause_ms: u64 = 1000,
    timeout_seconds: u64 = 30,
    max_wait_seconds: u64 = 180,
});

section!(Serve {
    max_payload_bytes: usize = 32 * 1024,
    reports_per_minute: u32 = 20,
    events: Vec<String> = words("task_failed task_degraded task_succeeded_with_friction"),
});

impl Config {
    /// Our own parser goes first: it has positions, and it refuses aliases and repeated keys.
    pub fn parse(path: &str, text: String) -> Result<Self> {
        let source = Arc::new(Source::new(path, text));
        let mut problems = Vec::new();
        let root = yaml::parse(&source, 0..source.text.len(), &mut problems);
        let mut value = SCHEMA.read(&root, &mut |_, _| {});
        // A heading with everything under it commented out says nothing.
        if let Some(sections) = value.as_object_mut() {
            sections.retain(|_, section| !section.is_null());
        }
        if problems.is_empty() && !value.is_null() {
            let mut report = |span, message: &str, help: &str| {
                problems.push(Finding::new(Rule::Policy, &source, span, message, help))
            };
            for violation in SCHEMA.violations(&value) {
                let is_newer = violation.path == ["version"];
                let help = if is_newer {
                    "this pitfall reads version 1; a later one needs a newer pitfall"
                } else {
                    &violation.help
                };
                report(violation.span(&root), &violation.message, help);
            }
            for field in root
                .get("rules")
                .map(yaml::Node::fields)
                .unwrap_or_default()
            {
                let name = quote(&field.key);
                match Rule::from_id(&field.key) {
                    Some(rule) if rule.is_fixed() => report(
                        field.key_span.clone(),
                        &format!("{name} is always an error"),
                        "remove this line",
                    ),
                    Some(_) => {}
                    None => {
                        let meant =
                            text::closest(&field.key, Rule::ALL.iter().map(|rule| rule.id()));
                        let help = meant.map_or("`pitfall explain` lists the rules".into(), |id| {
                            format!("did you mean `{id}`?")
                        });
                        report(
                            field.key_span.clone(),
                            &format!("there is no rule {name}"),
                            &help,
                        );
                    }
                }
            }
        }
        if !problems.is_empty() {
            bail!(
                "{}",
                problems
                    .iter()
                    .take(10)
                    .map(Finding::sentence)
                    .collect::<Vec<_>>()
                    .join("\n")
            );
        }
        if value.is_null() {
            return Ok(Self::default());
        }
        // Through serde_yaml's own tree, so that scalars keep the types that the schema gave them.
        serde_yaml::to_value(&value)
            .and_then(serde_yaml::from_value)
            .with_context(|| format!("{path}: a number is out of range"))
    }

    pub fn level(&self, rule: Rule) -> Option<Level> {
        self.rules.get(rule.id()).copied()
    }
}
