//! Whether an entry still holds: running its reproduction in the sandbox, and judging what it printed.

mod attempt;
mod missing;
mod selection;
mod tools;
mod trial;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use self::attempt::Attempt;
pub use self::selection::Selection;
use self::selection::Task;
use self::tools::Toolbox;
pub use self::trial::{Outcome, Trial, records};
use crate::base::date::Date;
use crate::sandbox::{Caps, Sandbox};

/// What the person who runs the reproductions allows, beyond the configuration.
#[derive(Default)]
pub struct Allowance {
    pub toolchains: Vec<PathBuf>,
    pub timeout_seconds: Option<u32>,
}

/// Tries the selected entries side by side, and gives a trial for each, in order.
///
/// `on_result` is told of each that was run, and how many there are to run.
pub fn run(
    selection: &Selection,
    allowance: &Allowance,
    today: Date,
    on_result: &(dyn Fn(&Trial, usize) + Sync),
) -> Result<Vec<Trial>> {
    let tasks = selection.tasks(today);
    let total = tasks
        .iter()
        .filter(|task| matches!(task, Task::Run(..)))
        .count();
    let sandbox = (total > 0)
        .then(|| open_sandbox(selection, allowance))
        .transpose()?;
    let toolbox = sandbox.as_ref().map(Toolbox::new);
    let carry_out = |task| match (task, &toolbox) {
        (Task::Settled(trial), _) => Ok(trial),
        (Task::Run(entry, reproduction), Some(toolbox)) => {
            let trial = Attempt {
                entry,
                reproduction,
                toolbox,
            }
            .run()?;
            on_result(&trial, total);
            Ok(trial)
        }
        (Task::Run(..), None) => unreachable!("there is a sandbox if any entry is to be run"),
    };
    tasks
        .into_par_iter()
        .with_max_len(1)
        .map(carry_out)
        .collect()
}

fn open_sandbox(selection: &Selection, allowance: &Allowance) -> Result<Sandbox> {
    let settings = &selection.settings;
    let seconds = allowance
        .timeout_seconds
        .unwrap_or(settings.timeout_seconds);
    let caps = Caps {
        time: Duration::from_secs(seconds.into()),
        memory_mib: settings.memory_mib,
    };
    let mut toolchains = allowance.toolchains.clone();
    toolchains.extend(settings.toolchains.iter().map(PathBuf::from));
    Sandbox::open(caps, &toolchains)
}
