//! A pull request while the default branch's schema or configuration is broken.
//!
//! The registry's rules are unknown then, and the built-in ones may be looser. So a pull request
//! passes only if it leaves the registry alone, or does nothing to it but repair those files.

use serde::Serialize;

use crate::check::Change;
use crate::publish::Remote;
use crate::snapshot::{Diff, FileDiff, layout};
use crate::text;

const MAX_ERROR_CHARS: usize = 300;

/// What a broken policy means for one pull request.
#[derive(Serialize)]
pub(super) struct BrokenPolicy {
    /// What is wrong with it.
    error: String,
    /// Whether the pull request changes something that cannot be checked before the repair.
    pub must_wait: bool,
}

impl BrokenPolicy {
    /// `None` when the default branch's policy is sound.
    pub(super) fn of(remote: &Remote, change: &Change) -> Option<Self> {
        let error = remote.policy_error()?;
        let diff = Diff::between(change.base().snapshot(), change.head().snapshot());
        let mut paths = diff.files().iter().flat_map(FileDiff::paths);
        Some(Self {
            error: text::excerpt(&format!("{error:#}"), MAX_ERROR_CHARS),
            must_wait: paths
                .any(|path| layout::is_registry_path(path) && !layout::is_policy_path(path)),
        })
    }
}
