//! What a rule about history sees: an entry that a change wrote, and its earlier version.

use crate::base::date::Date;
use crate::registry::{EntryRef, Registry};

/// An entry that a change adds, edits or moves.
pub(super) struct Revision<'r> {
    /// The entry before the change, unless it is a new one.
    pub(super) old: Option<EntryRef<'r>>,
    pub(super) new: EntryRef<'r>,
    /// Whether the entry has lost an id that links rely on.
    pub(super) has_lost_id: bool,
    pub(super) today: Date,
}

impl<'r> Revision<'r> {
    /// Pairs an entry with its version in `base`.
    pub(super) fn new(base: &'r Registry, new: EntryRef<'r>, today: Date) -> Self {
        let in_place = base.by_path(new.path());
        let has_lost_id = in_place.is_some_and(|old| has_lost_id(old, new));
        let old = if has_lost_id {
            in_place
        } else {
            earlier_version(base, new)
        };
        Self {
            old,
            new,
            has_lost_id,
            today,
        }
    }
}

/// Whether the configuration in `head` allows an entry to disappear.
pub(super) fn is_taken_down(old: EntryRef, head: &Registry) -> bool {
    let mut takedowns = head.policy.config.takedowns.iter();
    takedowns.any(|id| id.eq_ignore_ascii_case(old.id().as_str()))
}

/// Whether `new`, which is in the place of `old`, is that entry under another id.
fn has_lost_id(old: EntryRef, new: EntryRef) -> bool {
    let base = old.registry();
    let head = new.registry();
    // An id that was invalid, or that another entry shared, has to change.
    let was_valid = old.id().uuid().is_some_and(|id| id.get_version_num() == 4);
    let is_elsewhere = head
        .by_id(old.id())
        .is_some_and(|holder| base.holds(&holder) || old.title() != new.title());
    was_valid
        && !new.id().is_empty()
        && base.by_id(old.id()) != base.by_id(new.id())
        && !is_elsewhere
        && !is_taken_down(old, head)
}

/// The entry in `base` with the same id, or else one in the same place whose id was corrected.
fn earlier_version<'r>(base: &'r Registry, new: EntryRef) -> Option<EntryRef<'r>> {
    let Some(in_place) = base.by_path(new.path()) else {
        return base.by_id(new.id());
    };
    let old_id = in_place.id().as_str();
    if old_id.eq_ignore_ascii_case(new.id().as_str()) {
        return Some(in_place);
    }
    if let Some(moved) = base.by_id(new.id()) {
        return Some(moved);
    }
    let is_corrected = in_place.title() == new.title() || !in_place.problems.is_empty();
    is_corrected.then_some(in_place)
}
