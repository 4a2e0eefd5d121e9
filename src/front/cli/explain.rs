//! `pitfall explain`.

use anyhow::Result;
use serde_json::json;

use super::{Context, Exit, Output};
use crate::base::refusal::refuse;
use crate::finding::rule::Rule;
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

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let console = context.console;
        let record = |rule: Rule| json!({"rule": rule.id(), "severity": rule.severity(), "summary": rule.summary(), "explanation": rule.explanation()});
        let line = |rule: &Rule| format!("{:30} {}\n", rule.id(), rule.summary());
        match self
            .rule
            .as_deref()
            .map(|name| Rule::from_id(name).ok_or(name))
        {
            None if self.output.is_json() => console.json(
                json!({"rules": Rule::ALL.iter().copied().map(record).collect::<Vec<_>>()}),
            )?,
            None => console.styled(&Rule::ALL.iter().map(line).collect::<String>())?,
            Some(Ok(rule)) if self.output.is_json() => console.json(record(rule))?,
            Some(Ok(rule)) => console.styled(&format!(
                "{rule}\n\n{}\n",
                rule.explanation().replace("**", "")
            ))?,
            Some(Err(name)) => match text::closest(name, Rule::ALL.iter().map(|rule| rule.id())) {
                Some(meant) => refuse!("there is no rule {}; did you mean `{meant}`?", quote(name)),
                None => refuse!(
                    "there is no rule {}; `pitfall explain` lists them",
                    quote(name)
                ),
            },
        }
        Ok(Exit::Done)
    }
}
