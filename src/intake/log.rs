//! A failed command's log as a report, as an application's workflow sends it.

use super::observation::Item;
use super::{command_output, policy, worth};
use crate::registry::policy::config::{Intake, ReportFormat};

const ORIGIN: &str = "a failed command's log";

/// The error in a log, accepted or skipped as the policy for written reports says.
pub fn read(log: &str, policy: &Intake) -> Item {
    let mut observation = command_output::observe(log, &[]);
    if observation.symptoms.is_empty() {
        let reason = "no error was found in the log; if the command failed, add `2>&1` to it";
        return Item::skipped(reason.to_owned());
    }
    observation.origin = ORIGIN.to_owned();
    observation.add_fact("Seen with", observation.version.clone());
    observation.identify_by_words();
    worth::screen(Item::new(
        observation,
        policy::format_objection(policy, ReportFormat::Written),
    ))
}
