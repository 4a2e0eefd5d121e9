//! Characters that an agent reads and a reviewer does not see.

use crate::base::source::{self, Span};
use crate::check::subject::{self, Origin, Subject};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::invisible;

/// The file holds no invisible character.
pub(super) fn literal(subject: &mut Subject) {
    let file = &subject.entry.source.text;
    let start = source::bom_length(file);
    let unreadable = unreadable_spans(&subject.findings);
    for run in invisible::find(&file[start..]) {
        let span = source::shift(run, start);
        // A syntax error over the same character says enough.
        if subject::covers(&unreadable, span.start) {
            continue;
        }
        let help = "delete it; if it is what the entry is about, spell out its name or code";
        let message = describe(&file[span.clone()]);
        let mut finding = subject.finding(Rule::HiddenCharacter, span.clone(), message, help);
        if let Some(length) = invisible::ansi_length(&file[span.start..]) {
            finding = finding.fixed_by(span.start..span.start + length, "");
        }
        subject.findings.push(finding);
    }
}

/// No value holds an escape such as `\u202e`, which is visible in the file and invisible on every
/// page made from it.
pub(super) fn escaped(subject: &mut Subject) {
    let entry = subject.entry;
    entry.escaped_values(|node, text| {
        let origin = Origin::new(entry, Some(node));
        for run in invisible::find(text) {
            let span = origin.of(run.clone());
            if entry.source.text[span.start..].starts_with('\\') {
                let help = "if the backslash is meant as typed, double it or use single quotes; otherwise delete the escape";
                subject.report(Rule::HiddenCharacter, span, describe(&text[run]), help);
            }
        }
    });
}

/// Neither the file's path nor an escape in a key holds one.
pub(super) fn in_names(subject: &mut Subject) {
    let entry = subject.entry;
    let mut check = |name: &str, span: Span| {
        if let Some(run) = invisible::find(name).pop() {
            let help = "rename it, without that character";
            subject.report(Rule::HiddenCharacter, span, describe(&name[run]), help);
        }
    };
    check(entry.path(), 0..0);
    let file = &entry.source.text;
    if memchr::memchr(b'\\', file[entry.front.yaml.clone()].as_bytes()).is_some() {
        entry.front.root.all_pairs(&mut |pair| {
            if file[pair.key_span.clone()].contains('\\') {
                check(&pair.key, pair.key_span.clone());
            }
        });
    }
}

/// The parts of the file that errors of syntax or encoding are about.
fn unreadable_spans(findings: &[Finding]) -> Vec<Span> {
    let mut spans = Vec::new();
    for finding in findings {
        if matches!(finding.rule, Rule::YamlSyntax | Rule::Encoding) {
            let span = finding.fix.as_ref().map_or(&finding.span, |fix| &fix.span);
            spans.push(span.clone());
        }
    }
    spans
}

/// The message about a run of invisible characters.
fn describe(run: &str) -> String {
    let first = run.chars().next().unwrap_or_default();
    let kind = invisible::kind(first).unwrap_or_default();
    let code = u32::from(first);
    let more = match run.chars().count() {
        1 => String::new(),
        count => format!(" and {} more", count - 1),
    };
    format!("there is {kind} here (U+{code:04X}{more}), which agents read and people do not see")
}
