//! Dangerous commands in the fields and the body, and what `fix_unsafe` does about them.

use super::subject::{Origin, Subject};
use crate::finding::rule::Rule;
use crate::shell::{Hazard, Session};

pub(super) fn check(subject: &mut Subject) {
    let entry = subject.entry;
    let (mut session, mut hazards) = (Session::default(), Vec::new());
    for text in subject.texts {
        if text.origin.field.is_none()
            && let Some(node) = entry.fix_code()
        {
            let origin = Origin::new(entry, Some(node));
            let found = session.code(node.text().unwrap_or_default());
            hazards.extend(found.into_iter().map(|hazard| Hazard {
                span: origin.of(hazard.span),
                ..hazard
            }));
        }
        for passage in &text.outline.passages {
            let found = if passage.is_code {
                session.code(&passage.text)
            } else {
                session.prose(&passage.text)
            };
            hazards.extend(found.into_iter().map(|hazard| Hazard {
                span: text.origin.of(passage.origin(hazard.span)),
                ..hazard
            }));
        }
    }
    if let Some(flag) = entry
        .node("fix_unsafe")
        .filter(|_| entry.is_unsafe() && hazards.is_empty() && entry.problems.is_empty())
    {
        let help = "remove it, unless the fix is dangerous in a way that this check cannot see";
        subject.report(
            Rule::NeedlessFixUnsafe,
            flag.span.clone(),
            "`fix_unsafe` is set, but no dangerous command was found",
            help,
        );
    }
    // An entry about a contested command names it many times, and one warning says it all.
    let mut warned = Vec::new();
    for Hazard { rule, span, effect } in hazards {
        let message = format!("this {effect}");
        if rule.is_dangerous_shell() && entry.is_unsafe() {
            subject.warn(
                rule,
                span,
                message,
                "`fix_unsafe: true` allows it, and readers are warned; make sure that it is needed",
            );
        } else if rule.is_dangerous_shell() {
            subject.report(
                rule,
                span,
                message,
                format!(
                    "{}; if the entry must show it, add `fix_unsafe: true`",
                    safer(rule)
                ),
            );
        } else if !warned.contains(&effect) {
            warned.push(effect);
            subject.report(rule, span, message, safer(rule));
        }
    }
}

fn safer(rule: Rule) -> &'static str {
    match rule {
        Rule::RemotePipe | Rule::RemoteSubstitution | Rule::RemotePowershell => {
            "use a package manager, or download the file and verify its checksum before running it"
        }
        Rule::DownloadThenRun => "verify a checksum or signature before running it",
        Rule::DecodedExec => "write the commands out in plain text",
        Rule::RecursiveDelete | Rule::RecursivePermissions => {
            "name the exact folder that the problem is in"
        }
        Rule::BlockDevice => "work on an image file",
        Rule::CredentialExfiltration => "keep credentials on the reader's machine",
        Rule::AuthTampering => "leave access changes to the machine's administrator",
        Rule::Contested => "make sure that the entry says what it risks, or offer a gentler way",
        Rule::Unreadable => "read it closely by eye, or write it more simply",
        _ => "describe it in words",
    }
}
