//! A failed command's log as a report, as an application's workflow sends it.

use std::sync::LazyLock;

use regex::Regex;

use super::observation::Item;
use super::{command_output, policy, worth};
use crate::base::pattern::compile;
use crate::matcher::{self, Output, Role};
use crate::registry::policy::config::{Intake, ReportFormat};

const ORIGIN: &str = "a failed command's log";
const ANSWERED: &str = "`pitfall run` gave a fix for the log's last error; \
                        to report an earlier one, send only its part of the log";
const NO_ERROR: &str = "no error was found in the log; if the command failed, add `2>&1` to it";

/// The last line of the advice that `pitfall run` prints, or of its annotation.
static END_OF_ADVICE: LazyLock<Regex> =
    LazyLock::new(|| compile(r"(?: {9}|%0A)More: pitfall show .*"));

/// The error in a log, accepted or skipped as the policy for written reports says.
pub fn read(log: &str, policy: &Intake) -> Item {
    // What `pitfall run` has answered needs no draft, and its advice is no part of any error.
    let answered = END_OF_ADVICE.find_iter(log).last();
    let rest = &log[answered.map_or(0, |advice| advice.end())..];
    if answered.is_some() && !says_why_it_failed(rest) {
        return Item::skipped(ANSWERED.to_owned());
    }
    let mut observation = command_output::observe(rest, &[]);
    if observation.symptoms.is_empty() {
        return Item::skipped(NO_ERROR.to_owned());
    }
    observation.origin = ORIGIN.to_owned();
    observation.add_fact("Seen with", observation.version.clone());
    observation.identify_by_words();
    worth::screen(Item::new(
        observation,
        policy::format_objection(policy, ReportFormat::Written),
    ))
}

/// Whether a text has an error of its own, and not only the `Error 1` of whatever ran the command.
fn says_why_it_failed(text: &str) -> bool {
    let output = Output::read(text);
    let mut errors = output.errors().into_iter();
    errors.any(|line| line.role != Role::Failure && !matcher::is_announcement(&line.text))
}
