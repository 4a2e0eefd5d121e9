//! Counts and statuses that contradict the fields beside them.

use rustc_hash::FxHashSet;

use crate::check::subject::Subject;
use crate::entry::yaml::{Kind, Node};
use crate::entry::{Field, Status};
use crate::finding::rule::Rule;
use crate::text::{self, quote};

/// `verified_count` is the number of records in `verification_prs`, where that list is kept.
pub(super) fn verified_count(subject: &mut Subject) {
    let entry = subject.entry;
    let Some(list) = entry.node(Field::VerificationPrs) else {
        return;
    };
    let Kind::List(records) = &list.kind else {
        return;
    };
    let listed = text::count(records.len(), "verification");
    let help = format!("write `verified_count: {}`", records.len());
    if let Ok(count) = entry.text(Field::VerifiedCount).parse::<usize>()
        && count != records.len()
    {
        let span = entry.span(Field::VerifiedCount);
        let message = format!("the count differs from the {listed} in `verification_prs`");
        subject.report(Rule::Verification, span, message, help);
    } else if !entry.has(Field::VerifiedCount) && !records.is_empty() {
        let message = format!("there is no count for the {listed} here");
        subject.warn(Rule::Verification, list.span.clone(), message, help);
    }
}

/// Each person and each pull request is in `verification_prs` once.
pub(super) fn repeated_verifications(subject: &mut Subject) {
    let mut seen = FxHashSet::default();
    for record in subject.items(Field::VerificationPrs) {
        let names = [pull_request(record), normalised(record, "verifier")];
        let mut repeated = None;
        for name in names.into_iter().flatten() {
            if !seen.insert(name.clone()) {
                repeated = Some(name);
            }
        }
        if let Some(name) = repeated {
            subject.report(
                Rule::Verification,
                record.span.clone(),
                format!("{} is counted twice", quote(&name)),
                "each person and each pull request counts once; remove this record and lower the count",
            );
        }
    }
}

/// A record's pull request, as `owner/repo#number`.
fn pull_request(record: &Node) -> Option<String> {
    let repo = normalised(record, "repo")?;
    let number = normalised(record, "number")?;
    Some(format!("{repo}#{number}"))
}

/// One value of a record, in the spelling by which GitHub compares names.
fn normalised(record: &Node, key: &str) -> Option<String> {
    let text = record.get(key)?.text()?;
    Some(text.trim_start_matches('@').to_lowercase())
}

/// The stated status has the fields that go with it.
pub(super) fn status(subject: &mut Subject) {
    let entry = subject.entry;
    let Some(stated) = Status::from_name(entry.text(Field::Status)) else {
        return;
    };
    let span = entry.span(Field::Status);
    match stated {
        Status::Superseded if !entry.has(Field::SupersededBy) => subject.report(
            Rule::Status,
            span,
            "the status is `superseded`, but nothing says by what",
            "add `superseded_by` with the new entry's id",
        ),
        Status::Active if entry.has(Field::SupersededBy) => subject.report(
            Rule::Status,
            span,
            "the status is `active`, but `superseded_by` is set",
            "write `status: superseded`, or remove `superseded_by`",
        ),
        Status::FixedUpstream if entry.text(Field::FixedIn).is_empty() => subject.warn(
            Rule::Status,
            span,
            "readers cannot tell which version has the upstream fix",
            "add `fixed_in`",
        ),
        _ => {}
    }
}

/// No model is listed both as showing the problem and as not showing it.
pub(super) fn contradicting_models(subject: &mut Subject) {
    let refuted = subject.items(Field::NotReproducedOn);
    if refuted.is_empty() {
        return;
    }
    let observed = subject.entry.list(Field::ObservedOn);
    let observed: FxHashSet<String> = observed.map(str::to_lowercase).collect();
    for node in refuted {
        if let Some(model) = node.text()
            && observed.contains(&model.to_lowercase())
        {
            let model = quote(model);
            subject.warn(
                Rule::Status,
                node.span.clone(),
                format!("{model} is listed both as observed and as not reproduced"),
                "say in the body what differed, or remove one",
            );
        }
    }
}
