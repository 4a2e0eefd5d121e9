//! `pitfall explain`.

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::base::refusal::refuse;
use crate::finding::rule::{Rule, Severity};
use crate::text::{self, quote};

/// Say why a rule exists, with before and after
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall explain yaml-lost-text")]
pub struct Args {
    /// The name in a finding's brackets; leave it out to list them all
    rule: Option<String>,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of a rule, which is a contract.
#[derive(Serialize)]
struct Record {
    rule: Rule,
    severity: Severity,
    summary: String,
    explanation: &'static str,
}

#[derive(Serialize)]
struct Listing {
    rules: Vec<Record>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        match &self.rule {
            Some(name) => self.explain(context, find(name)?)?,
            None => self.list(context)?,
        }
        Ok(Exit::Done)
    }

    fn explain(&self, context: &Context, rule: Rule) -> Result<()> {
        if self.output.is_json() {
            return context.console.json(record(rule));
        }
        let plain = rule.explanation().replace("**", "");
        context.console.styled(&format!("{rule}\n\n{plain}\n"))
    }

    fn list(&self, context: &Context) -> Result<()> {
        let rules = Rule::ALL.iter().copied();
        if self.output.is_json() {
            return context.console.json(Listing {
                rules: rules.map(record).collect(),
            });
        }
        let lines: String = rules
            .map(|rule| format!("{:30} {}\n", rule.id(), rule.summary()))
            .collect();
        context.console.styled(&lines)
    }
}

fn find(name: &str) -> Result<Rule> {
    if let Some(rule) = Rule::from_id(name) {
        return Ok(rule);
    }
    match text::closest(name, Rule::ALL.iter().map(|rule| rule.id())) {
        Some(meant) => refuse!("there is no rule {}; did you mean `{meant}`?", quote(name)),
        None => refuse!(
            "there is no rule {}; `pitfall explain` lists them",
            quote(name)
        ),
    }
}

fn record(rule: Rule) -> Record {
    Record {
        rule,
        severity: rule.severity(),
        summary: rule.summary(),
        explanation: rule.explanation(),
    }
}
