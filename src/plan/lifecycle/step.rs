//! A step in an entry's life, with its arguments.

use super::rewrite::Rewrite;
use crate::entry::Entry;
use crate::plan::marker::StepKind;

/// What is to happen to an entry.
#[derive(Clone, Debug)]
pub enum Step {
    /// Its fields, its body or its path change.
    Edit(Rewrite),
    /// Its readers are sent to another entry, given by any name that `Registry::find` takes.
    Supersede { successor: String },
    /// Its advice is withdrawn. The reason may be empty.
    Retire { reason: String },
    /// It is no longer retired or superseded.
    Restore,
    /// Somebody reproduced it. `pull` carries the confirmation, and is unknown until it is opened.
    Verify { pull: Option<PullReference> },
    /// Somebody could not reproduce it on this model or version.
    Refute { model: String },
}

/// A pull request, as `verification_prs` lists one.
#[derive(Clone, Debug)]
pub struct PullReference {
    /// `OWNER/NAME`.
    pub repo: String,
    pub number: u64,
}

impl Step {
    /// The step that the marker of this pull request describes, given the entry on its branch.
    pub(super) fn from_marker(
        kind: StepKind,
        argument: &str,
        pull: PullReference,
        on_branch: Option<&Entry>,
    ) -> Option<Self> {
        let argument = argument.to_owned();
        Some(match kind {
            StepKind::Edit => Self::Edit(Rewrite::from_marker(&argument, on_branch?)?),
            StepKind::Supersede => Self::Supersede {
                successor: argument,
            },
            StepKind::Retire => Self::Retire { reason: argument },
            StepKind::Restore => Self::Restore,
            StepKind::Verify => Self::Verify { pull: Some(pull) },
            StepKind::Refute => Self::Refute { model: argument },
        })
    }

    pub fn kind(&self) -> StepKind {
        match self {
            Self::Edit(_) => StepKind::Edit,
            Self::Supersede { .. } => StepKind::Supersede,
            Self::Retire { .. } => StepKind::Retire,
            Self::Restore => StepKind::Restore,
            Self::Verify { .. } => StepKind::Verify,
            Self::Refute { .. } => StepKind::Refute,
        }
    }

    /// The word that starts the title of the step's commit.
    pub(super) fn verb(&self) -> &'static str {
        match self {
            Self::Edit(_) => "Edit",
            Self::Supersede { .. } => "Supersede",
            Self::Retire { .. } => "Retire",
            Self::Restore => "Restore",
            Self::Verify { .. } => "Verify",
            Self::Refute { .. } => "Refute",
        }
    }

    /// The words between a person and an entry in the description of the step's pull request.
    pub(super) fn deed(&self) -> &'static str {
        match self {
            Self::Edit(_) => "proposes to edit",
            Self::Supersede { .. } => "proposes to supersede",
            Self::Retire { .. } => "proposes to retire",
            Self::Restore => "proposes to restore",
            Self::Verify { .. } => "reproduced the problem of",
            Self::Refute { .. } => "could not reproduce the problem of",
        }
    }
}
