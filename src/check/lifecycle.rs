//! Counts and statuses that contradict the fields beside them.

use rustc_hash::FxHashSet;

use super::subject::Subject;
use crate::entry::yaml::{Kind, Node};
use crate::finding::rule::Rule;
use crate::text::{self, quote};

pub(super) fn check(subject: &mut Subject) {
    verifications(subject);
    let entry = subject.entry;
    if let Some(status) = entry.node("status") {
        let span = status.span.clone();
        match (entry.text("status"), entry.node("superseded_by").is_some()) {
            ("superseded", false) => subject.report(
                Rule::Status,
                span,
                "the status is `superseded`, but nothing says by what",
                "add `superseded_by` with the new entry's id",
            ),
            ("active", true) => subject.report(
                Rule::Status,
                span,
                "the status is `active`, but `superseded_by` is set",
                "write `status: superseded`, or remove `superseded_by`",
            ),
            ("fixed-upstream", _) if entry.node("fixed_in").is_none() => {
                subject.warn(
                    Rule::Status,
                    span,
                    "readers cannot tell which version has the upstream fix",
                    "add `fixed_in`",
                );
            }
            _ => {}
        }
    }
    let Some(refuted) = entry.node("not_reproduced_on") else {
        return;
    };
    let observed: FxHashSet<String> = entry.list("observed_on").map(str::to_lowercase).collect();
    for node in refuted.items() {
        if let Some(model) = node
            .text()
            .filter(|model| observed.contains(&model.to_lowercase()))
        {
            let message = format!(
                "{} is listed both as observed and as not reproduced",
                quote(model)
            );
            subject.warn(
                Rule::Status,
                node.span.clone(),
                message,
                "say in the body what differed, or remove one",
            );
        }
    }
}

fn verifications(subject: &mut Subject) {
    let entry = subject.entry;
    let Some(
        list @ Node {
            kind: Kind::List(records),
            ..
        },
    ) = entry.node("verification_prs")
    else {
        return;
    };
    let listed = text::count(records.len(), "verification");
    let help = format!("write `verified_count: {}`", records.len());
    match entry.node("verified_count") {
        Some(count)
            if count
                .text()
                .and_then(|count| count.parse::<usize>().ok())
                .is_some_and(|count| count != records.len()) =>
        {
            subject.report(
                Rule::Verification,
                count.span.clone(),
                format!("the count differs from the {listed} in `verification_prs`"),
                help,
            );
        }
        None if !records.is_empty() => subject.warn(
            Rule::Verification,
            list.span.clone(),
            format!("there is no count for the {listed} here"),
            help,
        ),
        _ => {}
    }
    let mut seen = FxHashSet::default();
    for record in records {
        let part = |key| {
            record
                .get(key)
                .and_then(Node::text)
                .map(|text| text.trim_start_matches('@').to_lowercase())
        };
        let pull = part("repo")
            .zip(part("number"))
            .map(|(repo, number)| format!("{repo}#{number}"));
        if let Some(repeat) = [pull, part("verifier")]
            .into_iter()
            .flatten()
            .filter(|name| !seen.insert(name.clone()))
            .last()
        {
            let help = "each person and each pull request counts once; remove this record and lower the count";
            subject.report(
                Rule::Verification,
                record.span.clone(),
                format!("{} is counted twice", quote(&repeat)),
                help,
            );
        }
    }
}
