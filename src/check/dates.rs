//! Dates that exist but cannot be right.

use super::subject::Subject;
use crate::base::date;
use crate::finding::rule::Rule;

pub(super) fn check(subject: &mut Subject) {
    let (entry, today) = (subject.entry, subject.today);
    let created = entry
        .created()
        .filter(|&created| date::days_between(today, created) <= 1);
    let records = entry
        .node("verification_prs")
        .into_iter()
        .flat_map(|list| list.items());
    let own = ["created", "updated", "last_verified"]
        .into_iter()
        .filter_map(|key| Some((key, entry.node(key)?)));
    for (key, node) in
        own.chain(records.filter_map(|record| Some(("verified_at", record.get("verified_at")?))))
    {
        let Some(day) = node.text().and_then(date::parse) else {
            continue;
        };
        // East of Greenwich it may be tomorrow already.
        if date::days_between(today, day) > 1 {
            subject.report(
                Rule::Date,
                node.span.clone(),
                format!("`{key}` is in the future"),
                format!("today is {today} (UTC)"),
            );
        } else if day.year() < 1970 {
            subject.report(
                Rule::Date,
                node.span.clone(),
                format!("`{key}` is in the year {}", day.year()),
                format!("today is {today} (UTC)"),
            );
        } else if let Some(created) = created.filter(|&created| day < created) {
            let finding = subject.finding(
                Rule::Date,
                node.span.clone(),
                format!("`{key}` is before `created` ({created})"),
                "correct whichever is wrong",
            );
            subject.findings.push(if key == "updated" {
                finding
            } else {
                finding.into_warning()
            });
        }
    }
}
