//! What is known about a pull request under review.

use super::categories::Renaming;
use crate::base::object_id::{CommitSha, TreeId};
use crate::check::Change;
use crate::front::bot::run::Run;
use crate::github::Pull;
use crate::publish::Remote;

/// One commit of a pull request, beside one commit of the default branch.
pub struct Review<'a> {
    pub run: &'a Run,
    pub remote: Remote,
    /// Its `head.sha` is the commit under review.
    pub pull: Pull,
    /// From the default branch to what merging the pull request would make of it.
    pub change: Change,
    /// The head commit's tree, if it is known without a request.
    pub(super) tree: Option<TreeId>,
    /// Entries and policy files that the default branch has changed too, since the branch left it.
    /// Git would blend the two edits into a text that nobody has checked.
    pub(super) conflicts: Vec<String>,
    /// The categories that the default branch has renamed since then.
    pub(super) renamings: Vec<Renaming>,
    /// Whether it changes more entries than may be downloaded, so that `change` leaves it all out.
    pub(super) is_too_large: bool,
    /// Whether the default branch has commits that the branch lacks.
    pub(super) is_behind: bool,
    /// Whether the branch holds nothing but the bot's plans, so planning again loses nobody's work.
    pub is_as_planned: bool,
    /// A new result of running the head commit's reproductions, as Markdown.
    pub reproduction: Option<String>,
}

impl Review<'_> {
    /// The commit under review.
    pub fn head(&self) -> &CommitSha {
        &self.pull.head.sha
    }

    /// The entries and policy files that the default branch has changed too.
    pub fn conflicts(&self) -> &[String] {
        &self.conflicts
    }

    /// Whether the pull request leaves the registry alone, so that there is nothing to check.
    pub(super) fn is_unrelated(&self) -> bool {
        !self.change.touches_registry() && !self.is_too_large && self.conflicts.is_empty()
    }

    /// Whether merging would change the default branch, which is what the verdict is about.
    pub fn targets_default_branch(&self) -> bool {
        self.pull.base.name == self.remote.branch
    }
}
