//! Entries' reproductions on GitHub: what is done before and after the job that runs them.
//!
//! That job runs other people's scripts, so it has no permissions, and nothing that it hands back
//! is trusted. Which pull request and which commit were tried is never read from its result.

mod failing_issue;
mod job;
mod pull;
mod refresh;
mod results;
mod weekly;

pub(super) use self::job::{WORKFLOW, is_switched_on, prepare, scripts_of};
pub(super) use self::pull::report as report_on_pull;
pub(super) use self::weekly::{prepare as prepare_weekly, report as report_weekly};
