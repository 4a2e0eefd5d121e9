//! The schema's verdict, placed in the file, with a fix where only the spelling or the shape is wrong.

mod repair;

use url::Url;
use uuid::{Uuid, Variant};

use super::unfinished;
use crate::base::date::{self, Date};
use crate::base::source::{self, Span};
use crate::check::subject::Subject;
use crate::entry::Entry;
use crate::entry::yaml::{Kind, Node, Style, write};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::policy::schema::{Breach, Misreading, Violation};
use crate::text::{self, link, quote, secret};

/// The length of the longest slug that a fix writes.
const MAX_SLUG: usize = 200;

/// The frontmatter fits the schema, and every YAML reader gives its values the same types.
///
/// One reading of the frontmatter answers both.
pub(super) fn check(subject: &mut Subject) {
    let root = &subject.entry.front.root;
    let schema = &subject.policy.schema;
    if matches!(root.kind, Kind::Broken) {
        return;
    }
    let mut ambiguous = Vec::new();
    let value = schema.read(root, &mut |node, misreading| {
        ambiguous.push(ambiguous_value(subject, node, misreading));
    });
    for violation in schema.violations(&value) {
        let finding = violating_value(subject, &violation);
        subject.findings.extend(finding);
    }
    subject.findings.extend(ambiguous);
}

fn ambiguous_value(subject: &Subject, node: &Node, misreading: Misreading) -> Finding {
    let text = node.text().unwrap_or_default();
    let finding = |message: String, help: String| {
        subject.finding(Rule::YamlAmbiguous, node.span.clone(), message, help)
    };
    let (other_type, replacement) = match misreading {
        Misreading::Text(other_type) => (other_type.to_string(), write::quoted(text)),
        Misreading::OldBoolean(value) => ("text".to_owned(), value.to_string()),
        Misreading::LeftOut => {
            let message = format!(
                "{} is no value, so the field counts as left out",
                quote(text)
            );
            let help = "remove the field, or put the value in quotes if it is meant as text";
            return finding(message, help.to_owned());
        }
    };
    let message = format!("other YAML readers take {} for {other_type}", quote(text));
    finding(message, format!("write it as {replacement}")).fixed_by(node.span.clone(), replacement)
}

/// `None` for a value that is unreadable or empty, which other rules report.
fn violating_value(subject: &Subject, violation: &Violation) -> Option<Finding> {
    let entry = subject.entry;
    let root = &entry.front.root;
    let node = root.at(&violation.path).unwrap_or(root);
    let is_blank = node.is_null() || node.text().is_some_and(|text| text.trim().is_empty());
    if matches!(node.kind, Kind::Broken) || (is_blank && unfinished::needs_text(&violation.path)) {
        return None;
    }
    if is_text_with_colon(entry, violation, node) {
        return Some(text_with_colon(subject, node));
    }
    let span = key_above(entry, violation, node).unwrap_or_else(|| violation.span(root));
    let with_help =
        |help: &str| subject.finding(Rule::Schema, span.clone(), &violation.message, help);
    let spellings = spellings(&violation.breach, node.text().unwrap_or_default());
    match &spellings[..] {
        [spelling] => {
            let finding = with_help(&format!("write {}", quote(spelling)));
            Some(with_respelling(finding, violation, node, spelling))
        }
        [one, other] => Some(with_help(&format!(
            "it could be {one} or {other}; write the one you mean"
        ))),
        _ => Some(Finding {
            fix: repair::of(subject, violation),
            ..with_help(&violation.help)
        }),
    }
}

/// The key of a field that is wrong as a whole and whose value starts on a line of its own.
fn key_above(entry: &Entry, violation: &Violation, node: &Node) -> Option<Span> {
    let [key] = &violation.path[..] else {
        return None;
    };
    if matches!(
        violation.breach,
        Breach::Missing(_) | Breach::Unknown { .. }
    ) {
        return None;
    }
    let key_span = entry.front.root.pair(key)?.key_span.clone();
    let between = entry.source.text.get(key_span.end..node.span.start)?;
    between.contains('\n').then_some(key_span)
}

fn with_respelling(
    finding: Finding,
    violation: &Violation,
    node: &Node,
    spelling: &str,
) -> Finding {
    // A block of text has a header that lies outside its span.
    if node.style() == Some(Style::Block) {
        return finding;
    }
    let written = match violation.breach {
        Breach::NotDate => spelling.to_owned(),
        _ => write::inline(&spelling.into()),
    };
    finding.fixed_by(node.span.clone(), written)
}

/// The valid values that a text can be a misspelling of.
fn spellings(breach: &Breach, text: &str) -> Vec<String> {
    // A respelled secret would be echoed, and then no longer be recognised.
    if !secret::find(text).is_empty() {
        return Vec::new();
    }
    let mut spellings = match breach {
        Breach::NotId => Vec::from_iter(as_id(text)),
        Breach::NotSlug => Vec::from_iter(as_slug(text)),
        Breach::NotLink => Vec::from_iter(as_link(text)),
        Breach::NotDate => date::readings(text).iter().map(Date::to_string).collect(),
        _ => Vec::new(),
    };
    spellings.retain(|spelling| spelling != text);
    spellings
}

fn as_id(text: &str) -> Option<String> {
    let id = Uuid::try_parse(text).ok()?;
    let is_random = id.get_version_num() == 4 && id.get_variant() == Variant::RFC4122;
    is_random.then(|| id.to_string())
}

/// The text as a slug, if only case and separators stand in the way: `c++` is not `c`.
fn as_slug(text: &str) -> Option<String> {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || " _-.".contains(c);
    let slug = text::slug(text, MAX_SLUG);
    (text.chars().all(is_kept) && slug.len() > 1).then_some(slug)
}

fn as_link(text: &str) -> Option<String> {
    let url = Url::parse(text).ok()?;
    let is_sound = link::objection(&url).is_none() && !text.contains(char::is_whitespace);
    is_sound.then(|| link::strict(&url))
}

/// Whether an item such as `- TypeError: x is not a function` was read as a key and a value.
fn is_text_with_colon(entry: &Entry, violation: &Violation, node: &Node) -> bool {
    let [pair] = node.pairs() else {
        return false;
    };
    let written = &entry.source.text[node.span.clone()];
    violation.breach == Breach::NotText
        && violation.path.len() > 1
        && pair.key_span.start == node.span.start
        && !written.starts_with('{')
        && !written.contains('\n')
}

fn text_with_colon(subject: &Subject, node: &Node) -> Finding {
    let file = &subject.entry.source.text;
    let rest = &file[node.span.end..source::line_end(file, node.span.end)];
    let mut span = node.span.clone();
    if rest.trim_start().starts_with('#') {
        span.end += rest.trim_end().len();
    }
    let finding = subject.finding(
        Rule::YamlLostText,
        span.clone(),
        "YAML reads the colon here as a key and a value, not as part of the text",
        "put the whole text in quotes",
    );
    // What follows `# ` may be a comment, and what follows a comma in brackets the next item.
    if rest.contains("# ") || rest.starts_with(',') {
        return finding;
    }
    finding.fixed_by(span.clone(), write::quoted(&file[span]))
}
