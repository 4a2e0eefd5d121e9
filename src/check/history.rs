//! What a change may not do to entries that readers already rely on.

use crate::base::date::Date;
use crate::entry::Entry;
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::Registry;

/// The fields whose change is a change of advice.
pub const ADVICE: &[&str] = &["title", "symptoms", "root_cause", "fix", "fix_code"];

pub(super) fn check(
    base: &Registry,
    head: &Registry,
    touched: &[crate::registry::EntryRef],
    today: Date,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let is_taken_down = |old: &Entry| {
        head.policy
            .config
            .takedowns
            .iter()
            .any(|id| id.eq_ignore_ascii_case(old.id()))
    };
    for &new in touched {
        let at = |key: &str, rule, message: String, help: String| {
            Finding::new(
                rule,
                &new.source,
                new.node(key).map_or(0..0, |node| node.span.clone()),
                message,
                help,
            )
        };
        let in_place = base.by_path(new.path());
        // An id that was invalid, or that another entry shared, has to change.
        let renamed = in_place.filter(|old| {
            let is_valid =
                uuid::Uuid::try_parse(old.id()).is_ok_and(|id| id.get_version_num() == 4);
            let has_moved = head
                .by_id(old.id())
                .is_some_and(|now| base.holds(&now) || old.title() != new.title());
            is_valid
                && !new.id().is_empty()
                && base.index_of(old.id()) != base.index_of(new.id())
                && !has_moved
                && !is_taken_down(old)
        });
        if let Some(old) = renamed {
            findings.push(at(
                "id",
                Rule::HistoryId,
                "the id changed, which breaks every link to this entry".into(),
                format!("restore `{}`", old.id()),
            ));
        }
        let same = in_place.filter(|old| old.id().eq_ignore_ascii_case(new.id()));
        let Some(old) = same
            .or(renamed)
            .or(base.by_id(new.id()))
            .or(in_place.filter(|old| old.title() == new.title() || !old.problems.is_empty()))
        else {
            if new.verified_count() > 0 {
                let help = "write `verified_count: 0`; others confirm it with `pitfall verify`";
                findings.push(at(
                    "verified_count",
                    Rule::HistoryCount,
                    "a new entry starts with no verifications".into(),
                    help.into(),
                ));
            }
            continue;
        };
        if let Some(created) = old
            .created()
            .filter(|&created| created <= today && new.created().is_some_and(|now| now != created))
        {
            findings.push(at(
                "created",
                Rule::HistoryCreated,
                "`created` changed".into(),
                format!("restore {created}, and set `updated` instead"),
            ));
        }
        let (before, after) = (old.verified_count(), new.verified_count());
        if after > before.saturating_add(1) {
            let help = format!("each change confirms once; write {}", before + 1);
            findings.push(at(
                "verified_count",
                Rule::HistoryCount,
                format!("the count rose from {before} to {after}"),
                help,
            ));
        }
        if after < before && new.problems.is_empty() {
            let help = "restore it, unless a confirmation was false; `pitfall refute` records a failure to reproduce";
            findings.push(
                at(
                    "verified_count",
                    Rule::HistoryCount,
                    format!("the count fell from {before} to {after}"),
                    help.into(),
                )
                .into_warning(),
            );
        }
        let is_dated = new.text("updated") != old.text("updated")
            || [new.date("updated"), new.created()].contains(&Some(today));
        if let Some(key) = changed_advice(&old, &new).filter(|_| {
            !is_dated
                && old.problems.is_empty()
                && new.problems.is_empty()
                && head.policy.schema.has("updated")
        }) {
            findings.push(at(
                key,
                Rule::HistoryUpdated,
                "the advice changed, but `updated` did not".into(),
                format!("write `updated: {today}`"),
            ));
        }
    }
    for old in base
        .entries
        .iter()
        .filter(|old| base.index_of(old.id()).is_some() && head.index_of(old.id()).is_none())
    {
        // A file that is still there has a changed or unreadable id, which is reported above or by another rule.
        if head
            .by_path(old.path())
            .is_none_or(|now| base.index_of(now.id()).is_some())
            && !is_taken_down(old)
        {
            let help = "restore it and use `pitfall supersede` or `pitfall retire`; for a takedown, first merge its id into `takedowns` in .github/pitfall.yml";
            findings.push(Finding::about_path(
                Rule::HistoryDeleted,
                old.path(),
                format!("the entry {} was deleted", old.id()),
                help,
            ));
        }
    }
    findings
}

/// The first field whose advice differs, or an empty name for the body.
fn changed_advice(old: &Entry, new: &Entry) -> Option<&'static str> {
    let words = |entry: &Entry, key: &str| {
        let mut words = Vec::new();
        entry.node(key).inspect(|node| {
            node.scalars(&mut |_, text| words.extend(text.split_whitespace().map(str::to_owned)))
        });
        words
    };
    let body_differs = || {
        !old.body_without_log()
            .split_whitespace()
            .eq(new.body_without_log().split_whitespace())
    };
    ADVICE
        .iter()
        .copied()
        .find(|key| words(old, key) != words(new, key))
        .or_else(|| body_differs().then_some(""))
}
