//! Links that lead somewhere other than the public web or the registry's own hosts.

use url::Url;

use crate::check::subject::Subject;
use crate::entry::Field;
use crate::finding::rule::Rule;
use crate::registry::policy::config::Links;
use crate::text::link::Objection;

/// What is wrong with an address.
struct Fault {
    message: &'static str,
    help: &'static str,
    /// Whether it is only that the address is private or local.
    is_local: bool,
}

/// Each address in `links` is a public web page.
pub(super) fn listed(subject: &mut Subject) {
    let allowed = &subject.policy.config.links;
    for node in subject.items(Field::Links) {
        if let Some(fault) = node.text().and_then(|address| fault(address, allowed)) {
            subject.report(Rule::Link, node.span.clone(), fault.message, fault.help);
        }
    }
}

/// Each link in Markdown leads to a public web page or an e-mail address.
pub(super) fn in_markdown(subject: &mut Subject) {
    let allowed = &subject.policy.config.links;
    for text in subject.texts {
        for (span, address) in &text.outline.links {
            if address.starts_with("mailto:") {
                continue;
            }
            let Some(fault) = fault(address, allowed) else {
                continue;
            };
            let span = text.origin.of(span.clone());
            // In running text, a link to the reader's own machine can be the very subject.
            if fault.is_local {
                subject.warn(Rule::Link, span, fault.message, fault.help);
            } else {
                subject.report(Rule::Link, span, fault.message, fault.help);
            }
        }
    }
}

/// `None` for a good address, and for one that is relative or no address at all.
fn fault(address: &str, allowed: &Links) -> Option<Fault> {
    let objection = allowed.objection(&Url::parse(address).ok()?);
    let (message, help) = match objection {
        None if address.contains("://") => return None,
        None => (
            "this link lacks the `//` before its host",
            "start it with `https://`",
        ),
        Some(Objection::NotWeb) => (
            "this link is not http or https",
            "link to a public web page, or remove it",
        ),
        Some(Objection::HasLogin) => (
            "this link carries a user name or password",
            "remove everything between `//` and `@`",
        ),
        Some(Objection::NotPublic) => (
            "this link leads to a private or local address",
            "link to a public page; write an example address in backticks; a private registry can list its own hosts under `links.private_hosts`",
        ),
    };
    Some(Fault {
        message,
        help,
        is_local: objection == Some(Objection::NotPublic),
    })
}
