//! The registry, the day and the path that the invariants are checked with.

use std::sync::{Arc, LazyLock};

use crate::check::Options;
use crate::entry::EntryPath;
use crate::registry::Registry;
use crate::registry::policy::Policy;
use crate::snapshot::Snapshot;

/// The options for checking a draft, on a fixed day.
pub(super) const OPTIONS: Options = Options {
    today: jiff::civil::date(2026, 6, 1),
    draft: true,
};

/// A registry with no entries and the default policy.
pub(super) static REGISTRY: LazyLock<Arc<Registry>> = LazyLock::new(|| {
    let empty = Snapshot::default();
    let policy = Policy::of(&empty).expect("the default policy is valid");
    Arc::new(Registry::new(empty, Arc::new(policy)))
});

/// A path for an entry.
pub(super) fn entry_path() -> EntryPath {
    EntryPath::parse("pitfalls/git/a.md").expect("the path is valid")
}
