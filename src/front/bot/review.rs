//! A pull request reviewed as data: its change made to the default branch, under that branch's rules.
//!
//! Nothing from the pull request is run or trusted. The verdict is `check::Change`'s, and so is
//! the same as that of `check --base`. This module adds what only GitHub knows: whether the branch
//! can be merged as it was checked, and whether a maintainer has accepted its dangerous commands.

mod acknowledgement;
mod assessment;
mod broken_policy;
mod categories;
mod comment;
mod deed;
mod load;
mod push;
mod ranking;
mod related;
mod replan;
mod report;
mod state;

pub(super) use acknowledgement::Acknowledgements;
pub(super) use assessment::Assessment;
pub(super) use deed::subject;
pub(super) use state::Review;
