//! YAML that parses, but not to what its author typed.

use super::subject::Subject;
use crate::base::source;
use crate::entry::yaml::{self, Node, Style, write};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::quote;

/// Fields where a `#` can as well be part of the sentence as start a comment.
const SENTENCES: &[&str] = &[
    "title",
    "symptoms",
    "root_cause",
    "fix",
    "fix_code",
    "_aliases",
];

pub(super) fn check(subject: &mut Subject) {
    for field in subject.entry.front.root.fields() {
        let in_brackets =
            subject.entry.source.text[field.value.span.clone()].starts_with(['[', '{']);
        field.value.scalars(&mut |node, text| {
            let style = node.style();
            if style != Some(Style::Block) {
                cut_by_hash(subject, &field.key, node, text, in_brackets);
            }
            if style == Some(Style::Plain) && SENTENCES.contains(&&*field.key) {
                continued_lines(subject, node);
            }
        });
    }
    subject
        .entry
        .escaped_values(|node, _| escaped_path(subject, node));
    field_below_the_fence(subject);
}

/// A `---` typed too early leaves the fields after it in the body, where nothing reads them.
fn field_below_the_fence(subject: &mut Subject) {
    let (entry, body) = (subject.entry, subject.entry.body().trim_start());
    let Some(key) =
        yaml::key_length(&body[..source::line_end(body, 0)]).map(|length| &body[..length])
    else {
        return;
    };
    if subject.policy.schema.has(key) && entry.node(key).is_none() {
        let start = entry.source.text.len() - body.len();
        let message =
            format!("`{key}` is below the closing `---`, so it is read as part of the body");
        subject.report(
            Rule::YamlLostText,
            start..start + key.len(),
            message,
            "move the `---` below the last field",
        );
    }
}

/// A value that runs on over lines swallows a list item indented too far, and stops at a line that starts with `#`.
fn continued_lines(subject: &mut Subject, node: &Node) {
    let file = &subject.entry.source.text;
    if let Some((at, line)) = source::lines(&file[node.span.clone()])
        .skip(1)
        .find(|(_, line)| line.trim_start().starts_with("- "))
    {
        let span = source::shift(
            at + line.len() - line.trim_start().len()..at + line.len(),
            node.span.start,
        );
        let help = "line it up with the item above; for a list inside a text, write `key: |` and indent the text";
        subject.report(
            Rule::YamlLostText,
            span,
            "YAML joins this line to the text above it",
            help,
        );
    }
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let Some(below) = file[node.span.end..]
        .trim_start_matches([' ', '\r'])
        .strip_prefix('\n')
    else {
        return;
    };
    let is_glued = below[indent(below)..]
        .strip_prefix('#')
        .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    if is_glued && indent(below) > indent(&file[source::line_start(file, node.span.start)..]) {
        let start = file.len() - below.len() + indent(below);
        let help = "put quotes around the whole value, this line included";
        subject.report(
            Rule::YamlLostText,
            start..source::line_end(file, start),
            "YAML takes this line for a comment",
            help,
        );
    }
}

fn cut_by_hash(subject: &mut Subject, key: &str, node: &Node, text: &str, in_brackets: bool) {
    let file = &subject.entry.source.text;
    let after = &file[node.span.end..];
    let gap = after.len() - after.trim_start_matches([' ', '\t']).len();
    if !after[gap..].starts_with('#') {
        return;
    }
    let hash = node.span.end + gap;
    let lost = file[hash..source::line_end(file, hash)].trim_end();
    let is_glued = lost[1..].starts_with(|c: char| !c.is_whitespace());
    let is_sentence = SENTENCES.contains(&key);
    let is_free_text = is_sentence
        || [
            "agent",
            "model_version",
            "fixed_in",
            "observed_on",
            "not_reproduced_on",
            "applies_to",
        ]
        .contains(&key);
    let is_quoted = node.style() != Some(Style::Plain);
    if !((is_sentence && !is_quoted) || (is_free_text && is_glued)) {
        return;
    }
    let message = match text {
        "" => "YAML takes all of this for a comment, so the value is empty".to_owned(),
        _ => format!(
            "YAML takes the rest for a comment, so the value is only {}",
            quote(text)
        ),
    };
    let help = "put quotes around the value, with the `#` inside them if it belongs to the text";
    let finding = subject.finding(Rule::YamlLostText, hash..hash + lost.len(), message, help);
    subject.findings.push(match () {
        () if is_quoted => finding.into_warning(),
        () if is_glued && !in_brackets => {
            let whole = format!("{text}{}{lost}", &after[..gap]);
            let start = if text.is_empty() {
                hash
            } else {
                node.span.start
            };
            finding.fixed_by(start..hash + lost.len(), write::quoted(whole.trim_start()))
        }
        // Set well apart, it is laid out as a comment.
        () if gap > 1 && !is_glued => finding.into_warning(),
        () => finding,
    });
}

/// `- TypeError: x is not a function`, which YAML reads as a key and a value.
pub(super) fn mapping(subject: &Subject, node: &Node) -> Finding {
    let file = &subject.entry.source.text;
    let rest = &file[node.span.end..source::line_end(file, node.span.end)];
    let span = node.span.start
        ..node.span.end
            + if rest.trim_start().starts_with('#') {
                rest.trim_end().len()
            } else {
                0
            };
    let message = "YAML reads the colon here as a key and a value, not as part of the text";
    let finding = subject.finding(
        Rule::YamlLostText,
        span.clone(),
        message,
        "put the whole text in quotes",
    );
    // In brackets, what follows a comma may be the rest of the text or the next item.
    if rest.contains("# ") || rest.starts_with(',') {
        finding
    } else {
        finding.fixed_by(span.clone(), write::quoted(&file[span]))
    }
}

/// `"C:\temp\new"`, which holds a tab and a line break.
fn escaped_path(subject: &mut Subject, node: &Node) {
    let written = &subject.entry.source.text[node.span.clone()];
    let Some(inner) = written.get(1..written.len().saturating_sub(1)) else {
        return;
    };
    let (bytes, has_doubled_path) = (inner.as_bytes(), inner.contains(r":\\"));
    let (mut at, mut word) = (0, 0);
    while at + 2 < bytes.len() {
        match bytes[at..at + 3] {
            [b' ' | b'`' | b'\'' | b'(' | b'=', ..] => word = at + 1,
            [b'\\', letter, next] if letter.is_ascii_alphanumeric() || letter == b'_' => {
                let before = &bytes[word..at];
                let is_path = inner.get(word..at).is_some_and(yaml::is_drive)
                    || matches!(before, [b'.'] | [b'.', b'.'] | [b'~'] | [b'%', _, .., b'%']);
                // `"C:\\Program Files\nodejs"` has one backslash too few.
                let is_doubtful = (letter == b't' || has_doubled_path)
                    && before.last().is_some_and(u8::is_ascii_lowercase)
                    && next.is_ascii_lowercase();
                if next.is_ascii_alphanumeric() && (is_path || is_doubtful) {
                    let span = source::shift(at..at + 2, node.span.start + 1);
                    let meaning = match letter {
                        b't' => "a tab",
                        b'n' | b'r' => "a line break",
                        _ => "another character",
                    };
                    let message = format!(
                        "inside double quotes, `\\{}` is read as {meaning}",
                        letter as char
                    );
                    let finding = subject.finding(
                        Rule::YamlLostText,
                        span,
                        message,
                        "use single quotes, which keep backslashes as they are",
                    );
                    // A backslash outside this one path may be a line break that was meant.
                    let outside = [
                        &inner[..word],
                        inner[at..].split_once(' ').map_or("", |(_, rest)| rest),
                    ];
                    let is_all_literal = !inner.contains(['"', '\n'])
                        && !inner.contains(r"\\")
                        && !outside.iter().any(|text| text.contains('\\'));
                    return subject.findings.push(match (is_path, is_all_literal) {
                        (true, true) => finding.fixed_by(node.span.clone(), write::quoted(inner)),
                        (true, false) => finding,
                        (false, _) => finding.into_warning(),
                    });
                }
                at += 1;
                word = at + 1;
            }
            [b'\\', ..] => at += 1,
            _ => {}
        }
        at += 1;
    }
}
