//! Reading a person's words from an issue: the fields of the form for errors, or any other text.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::intake::WrittenReport;
use crate::text::markdown;

/// The headings that GitHub makes of the form's labels, in the form's order.
const HEADINGS: [&str; 4] = [
    "### The error, as it was printed",
    "### Tool and version",
    "### Why it happens",
    "### What fixed it",
];
/// What GitHub writes for a field that was left empty.
const NO_RESPONSE: &str = "_No response_";

/// The report in an issue that was opened with the form.
pub(super) fn read_form(title: &str, body: &str) -> Option<WrittenReport> {
    let mut fields = [const { Vec::<&str>::new() }; HEADINGS.len()];
    let mut current = None;
    for line in body.lines() {
        let heading = HEADINGS.iter().position(|heading| *heading == line.trim());
        match (heading, current) {
            (Some(0), None) => current = heading,
            // A heading that is out of order is part of what was pasted.
            (Some(next), Some(field)) if next > field => current = heading,
            (_, Some(field)) => fields[field].push(line),
            (_, None) => {}
        }
    }
    current?;
    let [error, version, cause, fix] = fields.map(|lines| value(&lines.join("\n")));
    Some(WrittenReport {
        title: title.to_owned(),
        passages: vec![without_fence(&error).to_owned()],
        version,
        cause,
        fix,
    })
}

/// The report in any issue: its code blocks, and its paragraphs as they were typed.
pub(super) fn read_prose(title: &str, body: &str) -> WrittenReport {
    let mut passages = Vec::new();
    let mut code: Option<String> = None;
    let mut read_until = 0;
    for (event, span) in Parser::new_ext(body, markdown::DIALECT).into_offset_iter() {
        match (event, &mut code) {
            (Event::Start(Tag::CodeBlock(_)), _) if span.start >= read_until => {
                code = Some(String::new());
            }
            (Event::Text(text), Some(code)) => code.push_str(&text),
            (Event::End(TagEnd::CodeBlock), _) => passages.extend(code.take()),
            (Event::Start(Tag::Paragraph | Tag::Item), _) if span.start >= read_until => {
                read_until = span.end;
                passages.push(value(&body[span]));
            }
            _ => {}
        }
    }
    passages.retain(|passage| !passage.trim().is_empty());
    WrittenReport {
        title: title.to_owned(),
        passages,
        ..WrittenReport::default()
    }
}

/// A field's text without the fence that GitHub puts around it. The text may hold fences of its own.
pub(super) fn without_fence(field: &str) -> &str {
    let Some((_language, rest)) = field
        .strip_prefix("```")
        .and_then(|rest| rest.split_once('\n'))
    else {
        return field;
    };
    rest.trim_end().trim_end_matches('`').trim_end()
}

fn value(field: &str) -> String {
    match field.trim() {
        NO_RESPONSE => String::new(),
        text => text.to_owned(),
    }
}
