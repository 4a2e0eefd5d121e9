//! The line in an entry's log that says when, and with what, its reproduction last held.
//!
//! ```text
//! - 2026-03-04: reproduced in a sandbox with `git 2.47.3`, `make 4.3`
//! ```
//!
//! It is a machine's word, and never counts as a person's confirmation. This is a stored format.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::confirmations::Confirmation;
use super::edit::Edit;
use super::field::Field;
use super::file::Entry;
use super::requirement::{is_program, is_version};
use crate::base::date::{self, Date};

const WORDS: &str = "reproduced in a sandbox";
const MAX_TOOLS: usize = 6;

/// A run in which an entry held. Its JSON form is a contract.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SandboxRun {
    pub date: Date,
    pub tools: Vec<Tool>,
}

/// A program and its version, neither of which can hold other words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedTool")]
pub struct Tool {
    name: String,
    version: String,
}

#[derive(Deserialize)]
struct UncheckedTool {
    name: String,
    version: String,
}

impl Tool {
    pub fn new(name: &str, version: &str) -> Option<Self> {
        (is_program(name) && is_version(version)).then(|| Self {
            name: name.to_owned(),
            version: version.to_owned(),
        })
    }

    pub fn version(&self) -> &str {
        &self.version
    }

    /// ` with git 2.47.3 and make 4.3`, or nothing if there is no tool.
    pub fn phrase(tools: &[Self]) -> String {
        let names: Vec<String> = tools.iter().take(MAX_TOOLS).map(Self::to_string).collect();
        match &names[..] {
            [] => String::new(),
            [only] => format!(" with {only}"),
            [others @ .., last] => format!(" with {} and {last}", others.join(", ")),
        }
    }
}

impl TryFrom<UncheckedTool> for Tool {
    type Error = &'static str;

    fn try_from(tool: UncheckedTool) -> Result<Self, Self::Error> {
        Self::new(&tool.name, &tool.version)
            .ok_or("a tool is a program's name and numbers with dots")
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

impl SandboxRun {
    /// The entry's last run, unless its advice or its scripts have been updated since.
    pub fn last_of(entry: &Entry, today: Date) -> Option<Self> {
        let runs = entry.confirmations().filter_map(|line| Self::parse(&line));
        let last = runs
            .filter(|run| !date::is_future(run.date, today))
            .max_by_key(|run| run.date)?;
        let is_outdated = entry
            .date(Field::Updated)
            .is_some_and(|updated| updated > last.date);
        (!is_outdated).then_some(last)
    }

    /// The entry with this run in its log, in place of any earlier one.
    pub fn logged_in(&self, entry: &Entry) -> Result<Entry> {
        let text = &entry.source.text;
        let before_log = &text[..text.len() - entry.log().len()];
        let is_run =
            |line: &str| Confirmation::parse(line).is_some_and(|it| Self::parse(&it).is_some());
        let tools = self
            .tools
            .iter()
            .take(MAX_TOOLS)
            .map(|tool| format!("`{tool}`"));
        let mut line = format!("{}: {WORDS}", self.date);
        if !self.tools.is_empty() {
            line += &format!(" with {}", tools.collect::<Vec<_>>().join(", "));
        }
        // The new line goes in first, so that the log is never without one.
        let logged = entry.apply(&[Edit::log(line)])?;
        let Some(log) = logged.source.text.strip_prefix(before_log) else {
            return Ok(logged);
        };
        let mut lines: Vec<&str> = log.split_inclusive('\n').collect();
        let mut earlier = lines
            .iter()
            .filter(|line| is_run(line))
            .count()
            .saturating_sub(1);
        lines.retain(|line| {
            let is_replaced = earlier > 0 && is_run(line);
            earlier -= usize::from(is_replaced);
            !is_replaced
        });
        Ok(entry.with_text(format!("{before_log}{}", lines.concat())))
    }

    fn parse(line: &Confirmation) -> Option<Self> {
        let spans = line
            .result
            .strip_prefix(WORDS)?
            .split('`')
            .skip(1)
            .step_by(2);
        let tools = spans.filter_map(|tool| {
            tool.split_once(' ')
                .and_then(|(name, version)| Tool::new(name, version))
        });
        Some(Self {
            date: line.date,
            tools: tools.take(MAX_TOOLS).collect(),
        })
    }
}

/// As a sentence for readers.
impl fmt::Display for SandboxRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Reproduced in a sandbox on {}{}.",
            self.date,
            Tool::phrase(&self.tools)
        )
    }
}
