//! The repository that these tests start from.

use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{Ran, Sandbox, entry, report};

pub const NEW: &str = "pitfalls/git/new.md";
pub const WORKFLOW: &str = ".github/workflows/pitfall-bot.yml";
/// The commands that finish a report's draft.
pub const FINISH: &str = "/pitfall set root_cause Why.\n/pitfall set fix How.\n/pitfall ready";

/// A GitHub with one entry, and this configuration.
pub fn start(config: &str) -> GitHub {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(".github/pitfall.yml", config);
    GitHub::start(sandbox)
}

/// Opens a person's pull request that adds an entry, and has it reviewed.
pub fn reviewed_pull(github: &GitHub) -> usize {
    let text = entry(2, "");
    let pull = github.hub().open_pull(REPO, "topic", &[(NEW, Some(&text))]);
    github.review(pull);
    pull
}

/// Runs an `ingest` that must fail.
#[track_caller]
pub fn failed_ingest(github: &GitHub) -> Ran {
    let args = ["ingest", "-", "--repo", REPO];
    github.clone.feed(&args, report("a").to_string()).exits(2)
}
