//! Dangerous commands in the fields and the body, and what `fix_unsafe` does about them.

use crate::check::subject::{Origin, Subject};
use crate::entry::{Entry, Field};
use crate::finding::rule::Rule;
use crate::shell::{Hazard, HazardKind, Session};

/// Reports an entry's hazards, or that it sets `fix_unsafe` without having any.
pub(super) fn check(subject: &mut Subject) {
    let hazards = find_hazards(subject);
    if hazards.is_empty() {
        check_needless_fix_unsafe(subject);
    }
    // An entry about a contested command names it many times, and one warning says it all.
    let mut warned = Vec::new();
    for hazard in hazards {
        if !hazard.is_dangerous() {
            if warned.contains(&hazard.effect) {
                continue;
            }
            warned.push(hazard.effect);
        }
        report(subject, hazard);
    }
}

/// The entry's hazards, with spans in its file. One session scans the parts in the order that a
/// reader meets them: `root_cause`, `fix`, `fix_code` and the body.
fn find_hazards(subject: &Subject) -> Vec<Hazard> {
    let mut session = Session::default();
    let mut hazards = Vec::new();
    for text in subject.texts {
        if text.is_body() {
            hazards.extend(scan_fix_code(&mut session, subject.entry));
        }
        for passage in &text.outline.passages {
            let found = if passage.is_code {
                session.code(&passage.text)
            } else {
                session.prose(&passage.text)
            };
            for mut hazard in found {
                hazard.span = text.origin.of(passage.origin(hazard.span));
                hazards.push(hazard);
            }
        }
    }
    hazards
}

/// The hazards in `fix_code`, with spans in the entry's file.
fn scan_fix_code(session: &mut Session, entry: &Entry) -> Vec<Hazard> {
    let Some(node) = entry.fix_code() else {
        return Vec::new();
    };
    let origin = Origin::new(entry, Some(node));
    let mut hazards = session.code(node.text().unwrap_or_default());
    for hazard in &mut hazards {
        hazard.span = origin.of(hazard.span.clone());
    }
    hazards
}

/// Reports `fix_unsafe: true` on an entry without hazards, unless part of the entry went unread.
fn check_needless_fix_unsafe(subject: &mut Subject) {
    let entry = subject.entry;
    if entry.is_unsafe()
        && entry.problems.is_empty()
        && let Some(flag) = entry.node(Field::FixUnsafe)
    {
        subject.report(
            Rule::NeedlessFixUnsafe,
            flag.span.clone(),
            "`fix_unsafe` is set, but no dangerous command was found",
            "remove it, unless the fix is dangerous in a way that this check cannot see",
        );
    }
}

/// Reports one hazard. `fix_unsafe: true` turns a dangerous command's error into a warning.
fn report(subject: &mut Subject, hazard: Hazard) {
    let rule = hazard.kind.rule();
    let message = format!("this {}", hazard.effect);
    let advice = advice(hazard.kind);
    if !hazard.is_dangerous() {
        subject.report(rule, hazard.span, message, advice);
    } else if subject.entry.is_unsafe() {
        let help =
            "`fix_unsafe: true` allows it, and readers are warned; make sure that it is needed";
        subject.warn(rule, hazard.span, message, help);
    } else {
        let help = format!("{advice}; if the entry must show it, set `fix_unsafe` to `true`");
        subject.report(rule, hazard.span, message, help);
    }
}

/// What the author can do instead.
fn advice(kind: HazardKind) -> &'static str {
    match kind {
        HazardKind::RemotePipe | HazardKind::RemoteSubstitution | HazardKind::RemotePowershell => {
            "use a package manager, or download the file and verify its checksum before running it"
        }
        HazardKind::DownloadThenRun => "verify a checksum or signature before running it",
        HazardKind::DecodedExec => "write the commands out in plain text",
        HazardKind::RecursiveDelete | HazardKind::RecursivePermissions => {
            "name the exact folder that the problem is in"
        }
        HazardKind::BlockDevice => "work on an image file",
        HazardKind::ForkBomb | HazardKind::RemoteShell => "describe it in words",
        HazardKind::CredentialExfiltration => "keep credentials on the reader's machine",
        HazardKind::AuthTampering => "leave access changes to the machine's administrator",
        HazardKind::Contested => {
            "make sure that the entry says what it risks, or offer a gentler way"
        }
        HazardKind::Unreadable => "read it closely by eye, or write it more simply",
    }
}
