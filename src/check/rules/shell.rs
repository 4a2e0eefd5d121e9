//! Dangerous commands in whatever a reader gets of an entry, and what `fix_unsafe` does about them.

use crate::base::source::Span;
use crate::check::subject::{Origin, Subject, Text};
use crate::check::values;
use crate::entry::{Entry, Field};
use crate::finding::rule::Rule;
use crate::shell::{self, Hazard, HazardKind, Session};
use crate::text::markdown::{Aside, Passage, Place};

/// Reports an entry's hazards, or that it sets `fix_unsafe` without having any.
pub(super) fn check(subject: &mut Subject) {
    let mut hazards = in_advice(subject);
    add_new(&mut hazards, elsewhere(subject));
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

/// The hazards in the rendered advice, with spans in the file. One session scans the parts in the
/// order that a reader meets them: `root_cause`, `fix`, `fix_code` and the body.
fn in_advice(subject: &Subject) -> Vec<Hazard> {
    let mut session = Session::default();
    let mut hazards = Vec::new();
    for text in subject.texts {
        if text.is_body() {
            hazards.extend(scan_fix_code(&mut session, subject.entry));
        }
        for passage in &text.outline.passages {
            hazards.extend(scan_passage(&mut session, text, passage));
        }
    }
    hazards
}

/// The dangerous commands in all else that is served: the other values, the asides, and Markdown as
/// it is written. A contested command is only being named there.
fn elsewhere(subject: &Subject) -> Vec<Hazard> {
    let mut session = Session::default();
    let mut hazards = Vec::new();
    for value in subject.values {
        let found = scan_unmarked(&mut session, value.text);
        hazards.extend(placed(found, |span| value.origin.of(span)));
        for passage in &value.outline.passages {
            if passage.text != value.text {
                hazards.extend(scan_passage(&mut Session::default(), value, passage));
            }
        }
    }
    for text in subject.texts.iter().chain(subject.values) {
        for passage in &text.outline.rereadings {
            hazards.extend(scan_passage(&mut Session::default(), text, passage));
        }
        for aside in &text.outline.asides {
            let found = scan_aside(&mut session, aside);
            hazards.extend(placed(found, |_| text.origin.of(aside.span.clone())));
        }
    }
    hazards.retain(Hazard::is_dangerous);
    hazards
}

/// Adds those of `more` that overlap no other dangerous command, as they would be the same one.
fn add_new(hazards: &mut Vec<Hazard>, mut more: Vec<Hazard>) {
    if more.is_empty() {
        return;
    }
    let dangerous = hazards.iter().filter(|hazard| hazard.is_dangerous());
    let mut known: Vec<Span> = dangerous.map(|hazard| hazard.span.clone()).collect();
    known.sort_by_key(|span| span.start);
    more.sort_by_key(|hazard| hazard.span.start);
    more.dedup_by(|later, earlier| later.span.start < earlier.span.end || later == earlier);
    more.retain(|hazard| {
        let before = known.partition_point(|span| span.start < hazard.span.end);
        known[..before]
            .last()
            .is_none_or(|span| span.end <= hazard.span.start)
    });
    hazards.extend(more);
}

fn scan_passage(session: &mut Session, text: &Text, passage: &Passage) -> Vec<Hazard> {
    let found = if passage.is_code {
        session.code(&passage.text)
    } else {
        session.prose(&passage.text)
    };
    placed(found, |span| text.origin.of(passage.origin(span)))
}

fn scan_aside(session: &mut Session, aside: &Aside) -> Vec<Hazard> {
    if aside.place != Place::Destination || values::is_name(&aside.text) {
        return scan_unmarked(session, &aside.text);
    }
    // A command can start in an address's query or fragment.
    scan_unmarked(session, &aside.text.replace(['?', '=', '#'], " "))
}

/// Scans a text that nothing marks as prose or as code.
fn scan_unmarked(session: &mut Session, text: &str) -> Vec<Hazard> {
    if values::is_name(text) || shell::is_only_words(text) {
        return Vec::new();
    }
    let mut hazards = session.prose(text);
    if !opens_as_prose(text) {
        hazards.extend(session.code(text));
    }
    hazards
}

/// Whether the text is one line that opens as a sentence or an error does, and so is no script.
fn opens_as_prose(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    let is_capitalised = first.starts_with(char::is_uppercase)
        && first.contains(char::is_lowercase)
        && first.chars().all(char::is_alphabetic);
    (is_capitalised || first.ends_with(':')) && !text.contains(['\n', ';', '&'])
}

fn placed(mut hazards: Vec<Hazard>, place_in_file: impl Fn(Span) -> Span) -> Vec<Hazard> {
    for hazard in &mut hazards {
        hazard.span = place_in_file(hazard.span.clone());
    }
    hazards
}

/// The hazards in `fix_code`, with spans in the entry's file.
fn scan_fix_code(session: &mut Session, entry: &Entry) -> Vec<Hazard> {
    let Some(node) = entry.fix_code() else {
        return Vec::new();
    };
    let origin = Origin::new(entry, Some(node));
    let found = session.code(node.text().unwrap_or_default());
    placed(found, |span| origin.of(span))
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
        HazardKind::Unreadable => "write it more simply",
    }
}
