//! What the job that ran the reproductions handed back, read as a stranger's data.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::job::scripts_of;
use crate::base::pattern::compile;
use crate::base::{files, json, limits};
use crate::entry::{Entry, Tool};
use crate::reproduce::{Outcome, Trial};
use crate::text;

const MAX_OUTPUT_LINES: usize = 10;
const MAX_LINE_CHARS: usize = 200;

/// The output of `pitfall reproduce --format json`.
#[derive(Deserialize)]
pub(super) struct Results {
    results: Vec<Trial>,
}

/// A trial as people are told of it. Only the verdict may stand outside code.
#[derive(Serialize)]
pub(super) struct Account {
    verdict: String,
    reason: String,
    output: String,
}

impl Results {
    /// Reads the file. An error is a clause that quotes nothing from it.
    pub(super) fn read(path: &Path) -> Result<Self> {
        let file = path.symlink_metadata().ok();
        let Some(file) = file.filter(|file| file.is_file() && file.len() > 0) else {
            bail!("the run left no result");
        };
        let limit = limits::DOCUMENT;
        ensure!(
            file.len() <= limit.bytes as u64,
            "the run's result is larger than {limit}"
        );
        let Ok(results) = json::parse(&files::read_text(path, limit)?.text) else {
            bail!("the run's result is not what `pitfall reproduce` writes");
        };
        Ok(results)
    }

    /// The one trial of this entry, without any claim that its scripts could not have shown.
    pub(super) fn of(&self, entry: &Entry) -> Option<Trial> {
        let scripts = scripts_of(entry)?;
        let trials = self.results.iter();
        let mut own = trials.filter(|trial| trial.path == *entry.path() && trial.id == *entry.id());
        let mut trial = own.next().filter(|_| own.next().is_none())?.clone();
        trial.fix_clears &= scripts.works.is_some();
        trial.tools.retain(is_inert);
        Some(trial)
    }
}

impl Account {
    pub(super) fn of(trial: &Trial) -> Self {
        let mut account = Self {
            verdict: trial.verdict(),
            reason: String::new(),
            output: String::new(),
        };
        if trial.outcome != Outcome::Holds {
            account.reason = text::excerpt(&trial.reason, MAX_LINE_CHARS);
            account.output = text::last_lines(&trial.output, MAX_OUTPUT_LINES, MAX_LINE_CHARS);
        }
        account
    }
}

/// Whether a tool can be named outside code: it is no secret, and GitHub makes no link of it.
fn is_inert(tool: &Tool) -> bool {
    static LINK: LazyLock<Regex> = LazyLock::new(|| compile(r"(?i)gh-\d|www\."));
    let words = tool.to_string();
    text::harmless(&words) == words && !LINK.is_match(&words)
}

/// Renders as many of the first rows as fit. `render` is also told how many are left out.
pub(super) fn render_within<Row>(
    max_bytes: usize,
    rows: &[Row],
    render: impl Fn(&[Row], usize) -> Result<String>,
) -> Result<String> {
    let mut text = render(&[], rows.len())?;
    for shown in 1..=rows.len() {
        let longer = render(&rows[..shown], rows.len() - shown)?;
        if longer.len() > max_bytes {
            break;
        }
        text = longer;
    }
    Ok(text)
}
