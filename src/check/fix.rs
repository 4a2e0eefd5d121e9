//! Applying the safe fixes to an entry's text.

use super::levels::Options;
use crate::entry::Entry;
use crate::entry::yaml::Kind;
use crate::finding::{Finding, Fix};
use crate::registry::policy::Policy;

/// Each pass gets the parser past one more line of every field that it could not read.
const MAX_PASSES: usize = 200;

/// The mended text and the number of fixes in it. `known` adds findings that took other entries to see.
pub fn mend(
    entry: &Entry,
    known: &[Finding],
    policy: &Policy,
    options: Options,
) -> Option<(String, usize)> {
    let (mut mended, mut total) = (None::<Entry>, 0);
    let mut findings = known.to_vec();
    for _ in 0..MAX_PASSES {
        let current = mended.as_ref().unwrap_or(entry);
        let mut fixes: Vec<&Fix> = findings
            .iter()
            .filter_map(|finding| finding.fix.as_ref())
            .collect();
        fixes.sort_by_key(|fix| (fix.span.start, fix.span.end));
        fixes.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        let (mut text, mut from) = (String::new(), 0);
        for fix in &fixes {
            text.extend([&current.source.text[from..fix.span.start], &fix.replacement]);
            from = fix.span.end;
        }
        let next = entry.with_text(text + &current.source.text[from..]);
        let is_stuck = mended.is_some() && next.source.text == current.source.text;
        if fixes.is_empty() || is_stuck || !keeps_the_rest(current, &next, &fixes) {
            break;
        }
        total += fixes.len();
        findings = super::rules::entry(&next, policy, options);
        mended = Some(next);
    }
    mended.map(|entry| (entry.source.text.clone(), total))
}

/// Whether every field that was readable still is, and every one that no fix touched says the same.
fn keeps_the_rest(old: &Entry, new: &Entry, fixes: &[&Fix]) -> bool {
    let (before, after) = (old.front.root.fields(), new.front.root.fields());
    let keeps = |(was, is): (&crate::entry::yaml::Field, &crate::entry::yaml::Field)| {
        let end = crate::base::source::line_end(
            &old.source.text,
            was.value.span.end.max(was.key_span.end),
        );
        let is_touched = fixes
            .get(fixes.partition_point(|fix| fix.span.end < was.key_span.start))
            .is_some_and(|fix| fix.span.start <= end);
        let is_broken =
            |field: &crate::entry::yaml::Field| matches!(field.value.kind, Kind::Broken);
        was.key == is.key
            && (was.value.same_as(&is.value) || is_broken(was) || (is_touched && !is_broken(is)))
    };
    before.is_empty() || (before.len() == after.len() && before.iter().zip(after).all(keeps))
}
