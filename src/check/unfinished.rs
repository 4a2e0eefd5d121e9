//! What was left empty, left as a placeholder, or left from a merge.

use rustc_hash::FxHashSet;

use super::subject::Subject;
use crate::base::source;
use crate::entry::yaml::{self, Style};
use crate::finding::rule::Rule;

const NEED_TEXT: &[&str] = &["title", "symptoms", "root_cause", "fix", "fix_code"];

pub(super) fn needs_text(path: &[String]) -> bool {
    match path {
        [key] => ["title", "root_cause", "fix"].contains(&key.as_str()),
        [key, inner] => key == "symptoms" || (key == "fix_code" && inner == "code"),
        _ => false,
    }
}

pub(super) fn check(subject: &mut Subject) {
    let lost = subject
        .findings
        .iter()
        .filter(|finding| finding.rule == Rule::YamlLostText);
    let cut_lines: FxHashSet<usize> = lost.map(|finding| finding.position().line).collect();
    let entry = subject.entry;
    for field in entry.front.root.fields() {
        let key = &*field.key;
        let value = if key == "fix_code" {
            field.value.get("code").unwrap_or(&field.value)
        } else {
            &field.value
        };
        value.scalars(&mut |node, text| {
            let is_null = yaml::is_null(text)
                && node.style() == Some(Style::Plain)
                && matches!(key, "root_cause" | "fix");
            if NEED_TEXT.contains(&key) && (is_null || text.trim().is_empty()) {
                if !cut_lines.contains(&entry.source.position(node.span.start).line) {
                    let subject_words = if key == "symptoms" {
                        "a symptom".to_owned()
                    } else {
                        format!("`{key}`")
                    };
                    subject.report(
                        Rule::EmptyValue,
                        node.span.clone(),
                        format!("{subject_words} is empty"),
                        advice(key),
                    );
                }
            } else if !matches!(key, "tags" | "category")
                && is_placeholder(text, matches!(key, "root_cause" | "fix" | "title"))
            {
                subject.report(
                    Rule::Placeholder,
                    node.span.clone(),
                    format!("`{key}` is still a placeholder"),
                    advice(key),
                );
            }
        });
    }
    let texts = subject.texts;
    for text in texts.iter().filter(|text| text.origin.field.is_none()) {
        for passage in text.outline.passages.iter().filter(|passage| {
            !passage.is_code
                && passage.text.starts_with(['T', 'F'])
                && is_placeholder(&passage.text, false)
        }) {
            let span = text.origin.of(passage.origin(0..passage.text.len()));
            subject.report(
                Rule::Placeholder,
                span,
                "this paragraph is still a placeholder",
                "write it, or delete it",
            );
        }
    }
    conflict_markers(subject);
}

fn advice(key: &str) -> &'static str {
    match key {
        "title" => "say in one line what goes wrong",
        "symptoms" => "paste the error exactly as it is printed, or describe what is seen",
        "root_cause" => "say why it happens",
        "fix" => "say what to do about it",
        _ => "fill it in, or remove the field",
    }
}

/// `is_own_words` is false for quoted output, where `...` or `<unknown>` can be the real thing.
pub(super) fn is_placeholder(text: &str, is_own_words: bool) -> bool {
    const TOPICS: &[&str] = &[
        "comment", "marker", "list", "item", "note", "tag", "app", "line", "is", "in",
    ];
    let text = text.trim().trim_start_matches(['[', '(', '*', '_']);
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    if ["TODO", "TBD", "FIXME", "TBA"]
        .iter()
        .any(|marker| word.eq_ignore_ascii_case(marker))
    {
        let next = rest.split_whitespace().next().unwrap_or_default();
        let is_topic = TOPICS.contains(&next)
            || TOPICS.contains(&next.trim_end_matches('s'))
            || rest.starts_with(['!', '.', '_']) && rest.len() > 3;
        return !is_topic
            && (word.bytes().all(|byte| byte.is_ascii_uppercase())
                || rest.is_empty()
                || rest.starts_with(':'));
    }
    is_own_words
        && (["...", "…", "?", "??", "???", "xxx", "wip", "n/a"]
            .iter()
            .any(|filler| text.eq_ignore_ascii_case(filler))
            || (text.starts_with("{{") && text.find("}}") == Some(text.len() - 2))
            || (word.eq_ignore_ascii_case("lorem") && rest.starts_with(" ipsum"))
            || (text.starts_with('<')
                && text.find('>') == Some(text.len() - 1)
                && !text.contains(['=', '/', ':'])))
}

fn conflict_markers(subject: &mut Subject) {
    let Some(body) = subject
        .texts
        .last()
        .filter(|body| body.text.contains("<<<<<<<") || body.text.contains(">>>>>>>"))
    else {
        return;
    };
    let code: Vec<_> = body
        .outline
        .passages
        .iter()
        .filter(|passage| passage.is_code)
        .map(|passage| passage.origin(0..passage.text.len()))
        .collect();
    let mut is_open = false;
    for (at, line) in source::lines(body.text) {
        let marks = |marker: &str| {
            line.strip_prefix(marker)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        let in_code = code
            .get(code.partition_point(|span| span.end <= at))
            .is_some_and(|span| span.start <= at);
        if !in_code && (marks("<<<<<<<") || (marks(">>>>>>>") && !std::mem::take(&mut is_open))) {
            is_open = marks("<<<<<<<");
            let help = "keep the lines that should stay, and delete the markers; to show markers on purpose, put them in a code block";
            subject.report(
                Rule::ConflictMarker,
                body.origin.of(at..at + line.len()),
                "a merge conflict was left unresolved here",
                help,
            );
        }
    }
}
