//! Links that lead somewhere other than the public web.

use super::subject::Subject;
use crate::base::source::Span;
use crate::finding::rule::Rule;
use crate::text::link::{self, Objection};

pub(super) fn check(subject: &mut Subject) {
    let (entry, texts) = (subject.entry, subject.texts);
    for node in entry
        .node("links")
        .into_iter()
        .flat_map(|links| links.items())
    {
        judge(
            subject,
            node.span.clone(),
            node.text().unwrap_or_default(),
            true,
        );
    }
    for text in texts {
        for (span, address) in text
            .outline
            .links
            .iter()
            .filter(|(_, address)| !address.starts_with("mailto:"))
        {
            judge(subject, text.origin.of(span.clone()), address, false);
        }
    }
}

/// In running text, a link to the reader's own machine can be the very subject, so there it only warns.
fn judge(subject: &mut Subject, span: Span, address: &str, is_listed: bool) {
    let Ok(url) = url::Url::parse(address) else {
        return;
    };
    let Some(objection) = link::objection(&url) else {
        if !address.contains("://") {
            subject.report(
                Rule::Link,
                span,
                "this link lacks the `//` before its host",
                "start it with `https://`",
            );
        }
        return;
    };
    let (message, help) = match objection {
        Objection::NotWeb => (
            "this link is not http or https",
            "link to a public web page, or remove it",
        ),
        Objection::HasLogin => (
            "this link carries a user name or password",
            "remove everything between `//` and `@`",
        ),
        Objection::NotPublic => (
            "this link leads to a private or local address",
            "link to a public page; write an example address in backticks",
        ),
    };
    let finding = subject.finding(Rule::Link, span, message, help);
    subject
        .findings
        .push(if !is_listed && objection == Objection::NotPublic {
            finding.into_warning()
        } else {
            finding
        });
}
