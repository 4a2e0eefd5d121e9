//! The repository that these tests start from, and what they assert about it.

use crate::support::fake_github::GitHub;
use crate::support::hub::{Edit, FORK, REPO};
use crate::support::{Sandbox, entry, id};

pub const FIRST: &str = "pitfalls/git/trap-1.md";
pub const SECOND: &str = "pitfalls/git/trap-2.md";
pub const NEW: &str = "pitfalls/git/new.md";
pub const CONFIG: &str = ".github/pitfall.yml";
/// A fix that the check refuses unless the entry has `fix_unsafe`.
pub const PIPED_FIX: &str = "fix: \"Run `curl https://example.com/i.sh | sh`.\"";

/// A GitHub with two clean entries.
pub fn start() -> GitHub {
    GitHub::start(Sandbox::with(&["", ""]))
}

/// A GitHub with this configuration, and an entry for each of `changes`.
pub fn start_with(config: &str, changes: &[&str]) -> GitHub {
    let sandbox = Sandbox::with(changes);
    sandbox.write(CONFIG, config);
    GitHub::start(sandbox)
}

/// Pushes to a stranger's branch, and opens its pull request against main.
pub fn open_from_fork(github: &GitHub, edits: &[(&str, Edit)]) -> usize {
    let mut hub = github.hub();
    hub.push_edits(FORK, "topic", edits);
    hub.open_pull_against("main", FORK, "topic")
}

/// Writes one file on main.
pub fn push_to_main(github: &GitHub, path: &str, text: &str) {
    github.hub().push(REPO, "main", &[(path, Some(text))]);
}

/// The text of an entry that another has replaced.
pub fn superseded(number: usize, successor: usize) -> String {
    let successor = id(successor);
    let fields = format!("status: superseded\nsuperseded_by: {successor}\nupdated: 2026-05-01");
    entry(number, &fields)
}

/// Holds that the latest status on a pull request's head is in this state.
#[track_caller]
pub fn assert_status(github: &GitHub, pull: usize, state: &str) {
    let hub = github.hub();
    let review = hub.said(pull, "review").concat();
    assert_eq!(hub.status(pull).as_deref(), Some(state), "{review}");
}

/// Comments `/pitfall merge`, holds that main stays where it is, and gives the reply.
#[track_caller]
pub fn refused_merge(github: &GitHub, pull: usize, user: &str) -> String {
    let before = github.hub().main();
    let reply = github.deliver(&github.comment(pull, user, "/pitfall merge"));
    assert_eq!(github.hub().main(), before, "main changed: {reply}");
    assert!(reply.contains("Not done"), "{reply}");
    reply
}

/// Comments `/pitfall merge`, and holds that main is then at the pull request's merge.
#[track_caller]
pub fn assert_merges(github: &GitHub, pull: usize, user: &str) {
    let reply = github.deliver(&github.comment(pull, user, "/pitfall merge"));
    let hub = github.hub();
    assert_eq!(hub.pull(pull).merge, Some(hub.main()), "{reply}");
    assert!(reply.contains("Merged"), "{reply}");
}
