//! The schema's verdict, placed in the file, with a fix where only the spelling is wrong.

use super::subject::Subject;
use crate::base::date;
use crate::base::source::Span;
use crate::entry::yaml::{Kind, Node, write};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::policy::schema::{Breach, Misreading, Violation};
use crate::text::{self, link, quote, secret};

pub(super) fn check(subject: &mut Subject) {
    let (root, schema) = (&subject.entry.front.root, &subject.policy.schema);
    if matches!(root.kind, Kind::Broken) {
        return;
    }
    let mut ambiguous = Vec::new();
    let value = schema.read(root, &mut |node, how| {
        ambiguous.push(misreading(subject, node, how))
    });
    for violation in schema.violations(&value) {
        let node = root.at(&violation.path).unwrap_or(root);
        let is_empty = node.text().is_some_and(|text| text.trim().is_empty())
            && super::unfinished::needs_text(&violation.path);
        if !matches!(node.kind, Kind::Broken) && !is_empty {
            subject.findings.push(place(subject, &violation, node));
        }
    }
    // `fix: null` is reported as empty.
    let is_empty = |finding: &Finding| {
        finding.fix.is_none()
            && ["root_cause", "fix"]
                .iter()
                .any(|key| root.get(key).is_some_and(|node| node.span == finding.span))
    };
    subject
        .findings
        .extend(ambiguous.into_iter().filter(|finding| !is_empty(finding)));
}

fn misreading(subject: &Subject, node: &Node, how: Misreading) -> Finding {
    let text = node.text().unwrap_or_default();
    let (other, replacement) = match how {
        Misreading::Text(other) => (other, write::quoted(text)),
        Misreading::OldBoolean(value) => ("text", value.to_string()),
    };
    let message = format!("other YAML readers take {} for {other}", quote(text));
    let finding = subject.finding(
        Rule::YamlAmbiguous,
        node.span.clone(),
        message,
        format!("write it as {replacement}"),
    );
    // In a list `null` is a word; alone it may well mean "nothing".
    let is_item = subject
        .entry
        .front
        .root
        .fields()
        .iter()
        .all(|field| field.value.span != node.span);
    if other == "null" && !is_item {
        finding
    } else {
        finding.fixed_by(node.span.clone(), replacement)
    }
}

/// A value that is wrong as a whole and starts on a line of its own is best shown by its key.
fn key_of_block(subject: &Subject, violation: &Violation, node: &Node) -> Option<Span> {
    let ([key], false) = (
        &violation.path[..],
        matches!(
            violation.breach,
            Breach::Missing(_) | Breach::Unknown { .. }
        ),
    ) else {
        return None;
    };
    let key = subject.entry.front.root.field(key)?.key_span.clone();
    subject
        .entry
        .source
        .text
        .get(key.end..node.span.start)?
        .contains('\n')
        .then_some(key)
}

fn place(subject: &Subject, violation: &Violation, node: &Node) -> Finding {
    let (file, span) = (
        &subject.entry.source.text,
        violation.span(&subject.entry.front.root),
    );
    let shown = key_of_block(subject, violation, node).unwrap_or(span.clone());
    let finding = subject.finding(
        Rule::Schema,
        shown.clone(),
        &violation.message,
        &violation.help,
    );
    let text = node.text().unwrap_or_default();
    // A respelled secret would be echoed, and then no longer be recognised.
    if !secret::find(text).is_empty() {
        return finding;
    }
    let respelled = |spelling: String| {
        let written = if violation.breach == Breach::NotDate {
            spelling.clone()
        } else {
            write::inline(&spelling.as_str().into())
        };
        let finding = subject.finding(
            Rule::Schema,
            shown.clone(),
            &violation.message,
            format!("write {}", quote(&spelling)),
        );
        // A block of text has a header that lies outside its span.
        if node.style() == Some(crate::entry::yaml::Style::Block) {
            finding
        } else {
            finding.fixed_by(span.clone(), written)
        }
    };
    match violation.breach {
        Breach::NotText
            if node.fields().len() == 1
                && !file[span.clone()].contains('\n')
                && !file[span.clone()].starts_with('{')
                && node.fields()[0].key_span.start == span.start
                && violation.path.len() > 1 =>
        {
            super::lost_text::mapping(subject, node)
        }
        Breach::NotId => match uuid::Uuid::try_parse(text) {
            Ok(id) if id.get_version_num() == 4 && id.get_variant() == uuid::Variant::RFC4122 => {
                respelled(id.to_string())
            }
            _ => finding,
        },
        Breach::NotDate => match date::readings(text)[..] {
            [day] if day.to_string() != text => respelled(day.to_string()),
            [one, other] => Finding {
                help: format!("it could be {one} or {other}; write the one you mean"),
                ..finding
            },
            _ => finding,
        },
        Breach::NotSlug => {
            // `c++` is not `c`, so only case and separators are mended.
            let is_spelling = text
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || " _-.".contains(c));
            Some(text::slug(text, 200))
                .filter(|slug| is_spelling && slug.len() > 1 && slug != text)
                .map_or(finding, respelled)
        }
        Breach::NotLink => match url::Url::parse(text) {
            Ok(url)
                if link::objection(&url).is_none()
                    && !text.contains(char::is_whitespace)
                    && link::strict(&url) != text =>
            {
                respelled(link::strict(&url))
            }
            _ => finding,
        },
        _ => finding,
    }
}
