//! Dates that exist but cannot be right.

use crate::base::date::{self, Date};
use crate::base::source::{self, Span};
use crate::check::subject::Subject;
use crate::entry::confirmations::{self, Confirmation};
use crate::entry::yaml::Node;
use crate::entry::{Field, Holds};
use crate::finding::Finding;
use crate::finding::rule::Rule;

/// An earlier year is a slip, such as `0226` for `2026`.
const MIN_YEAR: i16 = 1970;

/// The key of the day in a record of `verification_prs`.
const VERIFIED_AT: &str = "verified_at";

/// Each date in the frontmatter lies between the entry's creation and today.
pub(super) fn in_fields(subject: &mut Subject) {
    let entry = subject.entry;
    let created = entry.created();
    for field in Field::holding(Holds::Date) {
        if let Some(node) = entry.node(field) {
            let finding = wrong_date(subject, field.key(), node, created);
            subject.findings.extend(finding);
        }
    }
    for record in subject.items(Field::VerificationPrs) {
        if let Some(node) = record.get(VERIFIED_AT) {
            let finding = wrong_date(subject, VERIFIED_AT, node, created);
            subject.findings.extend(finding);
        }
    }
}

/// No line in the log of confirmations is dated in the future.
pub(super) fn in_confirmations(subject: &mut Subject) {
    let entry = subject.entry;
    // Few entries have a log, and searching forwards is the quick way to tell.
    if !entry.body().contains(confirmations::HEADING) {
        return;
    }
    let log = entry.log();
    let log_start = entry.source.text.len() - log.len();
    for (at, line) in source::lines(log) {
        if let Some(confirmation) = Confirmation::parse(line)
            && date::is_future(confirmation.date, subject.today)
        {
            let span = source::shift(at..at + line.len(), log_start);
            let finding = impossible(subject, span, "this confirmation is in the future");
            subject.findings.push(finding);
        }
    }
}

fn wrong_date(subject: &Subject, key: &str, node: &Node, created: Option<Date>) -> Option<Finding> {
    let day = date::parse(node.text()?)?;
    let span = node.span.clone();
    if date::is_future(day, subject.today) {
        let message = format!("`{key}` is in the future");
        return Some(impossible(subject, span, &message));
    }
    if day.year() < MIN_YEAR {
        let message = format!("`{key}` is in the year {}", day.year());
        return Some(impossible(subject, span, &message));
    }
    let created = created?;
    if day >= created || date::is_future(created, subject.today) {
        return None;
    }
    let message = format!("`{key}` is before `created` ({created})");
    let finding = subject.finding(Rule::Date, span, message, "correct whichever is wrong");
    // A problem can be met before it is written down, but an entry cannot be edited before then.
    if key == Field::Updated.key() {
        Some(finding)
    } else {
        Some(finding.into_warning())
    }
}

fn impossible(subject: &Subject, span: Span, message: &str) -> Finding {
    let help = format!("today is {} (UTC)", subject.today);
    subject.finding(Rule::Date, span, message, help)
}
