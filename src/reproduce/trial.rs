//! What came of trying one entry.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::base::date::Date;
use crate::entry::{EntryId, EntryPath, SandboxRun, Tool};
use crate::plan::FileChange;
use crate::registry::Registry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// `fails` showed a symptom, and `works` succeeded without showing any.
    Holds,
    /// `fails` showed no symptom.
    Gone,
    /// `works` failed, or showed a symptom.
    FixFails,
    /// A script ran into the cap on time, or into another.
    Timeout,
    /// It could not be tried here, which says nothing about the entry.
    Unavailable,
    /// It has no reproduction to try.
    None,
}

/// One entry's result. Its JSON form is a contract, and whoever reads it back must not trust it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub id: EntryId,
    pub path: EntryPath,
    pub outcome: Outcome,
    /// Why, as a clause. It is empty for an entry that holds.
    #[serde(default)]
    pub reason: String,
    #[serde(default)]
    pub tools: Vec<Tool>,
    /// The symptoms that were looked for.
    #[serde(default)]
    pub expected: Vec<String>,
    /// The line in which `fails` showed one.
    #[serde(default)]
    pub matched: Option<String>,
    /// The end of what the block that decided the outcome printed.
    #[serde(default)]
    pub output: String,
    /// Whether a `works` block that could have failed was run, and passed.
    #[serde(default)]
    pub fix_clears: bool,
}

impl Outcome {
    /// Whether the entry needs somebody's attention.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Gone | Self::FixFails | Self::Timeout)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::Gone => "gone",
            Self::FixFails => "fix-fails",
            Self::Timeout => "timeout",
            Self::Unavailable => "unavailable",
            Self::None => "none",
        })
    }
}

impl Trial {
    /// A result with nothing but its outcome and the reason.
    pub(super) fn new(
        id: EntryId,
        path: EntryPath,
        outcome: Outcome,
        reason: impl Into<String>,
    ) -> Self {
        Self {
            id,
            path,
            outcome,
            reason: reason.into(),
            tools: Vec::new(),
            expected: Vec::new(),
            matched: None,
            output: String::new(),
            fix_clears: false,
        }
    }

    /// The outcome as a sentence that quotes nothing but the tools' names and versions.
    pub fn verdict(&self) -> String {
        let with = Tool::phrase(&self.tools);
        match self.outcome {
            Outcome::Holds if self.fix_clears => {
                format!("Reproduced{with}, and the fix clears it.")
            }
            Outcome::Holds => format!("Reproduced{with}. The fix was not tested."),
            Outcome::Gone => format!("Not reproduced{with}."),
            Outcome::FixFails => format!("Reproduced{with}, but the fix does not clear it."),
            Outcome::Timeout => "Stopped at a cap.".to_owned(),
            Outcome::Unavailable | Outcome::None => "Not tried.".to_owned(),
        }
    }
}

/// The changes that log, in each entry that held, that it did so today.
pub fn records(registry: &Registry, trials: &[Trial], today: Date) -> Result<Vec<FileChange>> {
    let mut changes = Vec::new();
    for trial in trials
        .iter()
        .filter(|trial| trial.outcome == Outcome::Holds)
    {
        let Some(entry) = registry
            .by_path(&trial.path)
            .filter(|entry| *entry.id() == trial.id)
        else {
            continue;
        };
        let run = SandboxRun {
            date: today,
            tools: trial.tools.clone(),
        };
        let text = &run.logged_in(&entry)?.source.text;
        if *text != entry.source.text {
            changes.push(FileChange::write(trial.path.clone(), text));
        }
    }
    Ok(changes)
}
