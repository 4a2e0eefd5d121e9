//! Checking a configuration file against its schema and the list of rules.

use std::sync::Arc;

use anyhow::{Result, bail};

use crate::base::embed;
use crate::base::source::Source;
use crate::entry::yaml::{self, Node, Pair};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::policy::schema::{Embedded, Schema};
use crate::text::{self, quote};

const MAX_PROBLEMS_SHOWN: usize = 10;

static SCHEMA: Embedded = Embedded::new(|| Schema::embedded(embed!("schemas/config.schema.json")));

/// The file's tree if it is valid. The error lists the first few problems, one to a line.
pub(super) fn valid_tree(source: &Arc<Source>) -> Result<Node> {
    let mut problems = Vec::new();
    let root = yaml::parse(source, 0..source.text.len(), &mut problems);
    if problems.is_empty() {
        problems = schema_problems(source, &root);
        let levels = root.get("rules").map(Node::pairs).unwrap_or_default();
        problems.extend(levels.iter().filter_map(|pair| rule_problem(source, pair)));
    }
    if problems.is_empty() {
        return Ok(root);
    }
    problems.truncate(MAX_PROBLEMS_SHOWN);
    let sentences: Vec<_> = problems.iter().map(Finding::sentence).collect();
    bail!("{}", sentences.join("\n"))
}

fn schema_problems(source: &Arc<Source>, root: &Node) -> Vec<Finding> {
    let mut value = SCHEMA.read(root, &mut |_, _| {});
    if value.is_null() {
        return Vec::new();
    }
    // A heading with everything under it commented out says nothing.
    if let Some(sections) = value.as_object_mut() {
        sections.retain(|_, section| !section.is_null());
    }
    let mut problems = Vec::new();
    for violation in SCHEMA.violations(&value) {
        let help = if violation.path == ["version"] {
            "this pitfall reads version 1; a later one needs a newer pitfall"
        } else {
            &violation.help
        };
        let span = violation.span(root);
        let message = &violation.message;
        problems.push(Finding::new(Rule::Policy, source, span, message, help));
    }
    problems
}

/// The problem with one pair under `rules`, if its key is not a rule whose level may be set.
fn rule_problem(source: &Arc<Source>, pair: &Pair) -> Option<Finding> {
    let name = quote(&pair.key);
    let (message, help) = match Rule::from_id(&pair.key) {
        None => (format!("there is no rule {name}"), suggest_rule(&pair.key)),
        Some(rule) if rule.is_fixed() => (
            format!("{name} is always an error"),
            "remove this line".to_owned(),
        ),
        Some(_) => return None,
    };
    let span = pair.key_span.clone();
    Some(Finding::new(Rule::Policy, source, span, message, help))
}

fn suggest_rule(unknown: &str) -> String {
    match text::closest(unknown, Rule::ALL.iter().map(|rule| rule.id())) {
        Some(id) => format!("did you mean `{id}`?"),
        None => "`pitfall explain` lists the rules".to_owned(),
    }
}
