//! What was left empty, or left as a placeholder.

use rustc_hash::FxHashSet;

use crate::check::placeholder;
use crate::check::subject::Subject;
use crate::entry::yaml::{Node, Pair};
use crate::entry::{Field, Holds};
use crate::finding::rule::Rule;

/// The key of the text in a field that holds code.
const CODE: &str = "code";

/// Whether [`empty_values`] is the rule to report an empty text at this path of keys.
pub(super) fn needs_text(path: &[String]) -> bool {
    let Some(field) = path.first().and_then(|key| Field::from_key(key)) else {
        return false;
    };
    if !field.is_advice() {
        return false;
    }
    match &path[1..] {
        [] => field.is_own_words(),
        [key] if field.holds() == Holds::Code => key == CODE,
        [_position] => !field.is_own_words(),
        _ => false,
    }
}

/// No field that readers act on is empty.
pub(super) fn empty_values(subject: &mut Subject) {
    let entry = subject.entry;
    // A value that a `#` has cut short is reported as that.
    let cut_lines: FxHashSet<usize> = subject
        .findings
        .iter()
        .filter(|finding| finding.rule == Rule::YamlLostText)
        .map(|finding| finding.position().line)
        .collect();
    let is_cut = |node: &Node| cut_lines.contains(&entry.source.position(node.span.start).line);
    for pair in entry.front.root.pairs() {
        let field = Field::from_key(&pair.key);
        if !field.is_some_and(Field::is_advice) {
            continue;
        }
        written_part(pair, field).scalars(&mut |node, text| {
            let is_empty = node.is_null() || text.trim().is_empty();
            if is_empty && !is_cut(node) {
                let message = match field {
                    Some(Field::Symptoms) => "a symptom is empty".to_owned(),
                    _ => format!("`{}` is empty", pair.key),
                };
                subject.report(Rule::EmptyValue, node.span.clone(), message, help(field));
            }
        });
    }
}

/// No field is a placeholder, including those that only the registry's own schema has.
pub(super) fn placeholder_values(subject: &mut Subject) {
    for pair in subject.entry.front.root.pairs() {
        let field = Field::from_key(&pair.key);
        if field.is_some_and(Field::is_label) {
            continue;
        }
        let is_placeholder = if field.is_some_and(Field::is_own_words) {
            placeholder::is_marker_or_filler
        } else {
            placeholder::is_marker
        };
        written_part(pair, field).scalars(&mut |node, text| {
            if is_placeholder(text) {
                let message = format!("`{}` is still a placeholder", pair.key);
                subject.report(Rule::Placeholder, node.span.clone(), message, help(field));
            }
        });
    }
}

/// No paragraph of the body is a placeholder.
pub(super) fn placeholder_paragraphs(subject: &mut Subject) {
    let Some(body) = subject.body() else {
        return;
    };
    for passage in &body.outline.passages {
        // In running text, only a bare marker with a capital counts.
        let may_be_marker = !passage.is_code && passage.text.starts_with(['T', 'F']);
        if may_be_marker && placeholder::is_marker(&passage.text) {
            subject.report(
                Rule::Placeholder,
                body.origin.of(passage.origin(0..passage.text.len())),
                "this paragraph is still a placeholder",
                "write it, or delete it",
            );
        }
    }
}

/// The part of a field that its author has to write. For code that leaves out the language.
fn written_part(pair: &Pair, field: Option<Field>) -> &Node {
    match field.map(Field::holds) {
        Some(Holds::Code) => pair.value.get(CODE).unwrap_or(&pair.value),
        _ => &pair.value,
    }
}

fn help(field: Option<Field>) -> &'static str {
    match field {
        Some(Field::Title) => "say in one line what goes wrong",
        Some(Field::Symptoms) => {
            "paste the error exactly as it is printed, or describe what is seen"
        }
        Some(Field::RootCause) => "say why it happens",
        Some(Field::Fix) => "say what to do about it",
        _ => "fill it in, or remove the field",
    }
}
