//! YAML that parses, but not to what its author typed.

use crate::base::source::{self, Span};
use crate::check::subject::Subject;
use crate::entry::yaml::{self, Node, Pair, Style, write};
use crate::entry::{Field, Holds};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::quote;

/// No ` #` turns the rest of a text into a comment.
pub(super) fn cut_by_hash(subject: &mut Subject) {
    for pair in subject.entry.front.root.pairs() {
        let Some(field) = Field::from_key(&pair.key) else {
            continue;
        };
        let holds = field.holds();
        if !holds.is_running_text() && holds != Holds::Names {
            continue;
        }
        pair.value.scalars(&mut |node, _| {
            let finding = cut_value(subject, pair, holds, node);
            subject.findings.extend(finding);
        });
    }
}

/// What YAML takes for a comment on the line where a value ends.
struct Comment<'a> {
    /// The blanks between the value and the `#`.
    gap: &'a str,
    /// From the `#` on.
    text: &'a str,
    span: Span,
}

impl<'a> Comment<'a> {
    fn after(node: &Node, file: &'a str) -> Option<Self> {
        let rest = file[node.span.end..].trim_start_matches([' ', '\t']);
        if !rest.starts_with('#') {
            return None;
        }
        let start = file.len() - rest.len();
        let text = file[start..source::line_end(file, start)].trim_end();
        Some(Self {
            gap: &file[node.span.end..start],
            text,
            span: start..start + text.len(),
        })
    }

    /// Whether no space follows the `#`, as in `#7`, which is seldom meant as a comment.
    fn is_attached(&self) -> bool {
        self.text[1..].starts_with(|c: char| !c.is_whitespace())
    }
}

fn cut_value(subject: &Subject, pair: &Pair, holds: Holds, node: &Node) -> Option<Finding> {
    if node.style() == Some(Style::Block) {
        return None;
    }
    let file = &subject.entry.source.text;
    let comment = Comment::after(node, file)?;
    let is_quoted = node.style() != Some(Style::Plain);
    let may_go_on = holds.is_running_text() && !is_quoted;
    if !may_go_on && !comment.is_attached() {
        return None;
    }
    let value = node.text()?;
    let message = if value.is_empty() {
        "YAML takes all of this for a comment, so the value is empty".to_owned()
    } else {
        let value = quote(value);
        format!("YAML takes the rest for a comment, so the value is only {value}")
    };
    let help = "put quotes around the value, with the `#` inside them if it belongs to the text";
    let finding = subject.finding(Rule::YamlLostText, comment.span.clone(), message, help);

    let is_set_apart = comment.gap.len() > 1 && !comment.is_attached();
    if is_quoted || is_set_apart {
        return Some(finding.into_warning());
    }
    let is_in_brackets = file[pair.value.span.clone()].starts_with(['[', '{']);
    if is_in_brackets || !comment.is_attached() {
        return Some(finding);
    }
    let whole = format!("{value}{}{}", comment.gap, comment.text);
    let start = if value.is_empty() {
        comment.span.start
    } else {
        node.span.start
    };
    Some(finding.fixed_by(start..comment.span.end, write::quoted(whole.trim_start())))
}

/// No unquoted text swallows a list item that is indented too far.
pub(super) fn joined_items(subject: &mut Subject) {
    let help = "line it up with the item above; for a list inside a text, write `key: |` and indent the text";
    let message = "YAML joins this line to the text above it";
    report_in_plain_texts(subject, joined_item, message, help);
}

fn joined_item(node: &Node, file: &str) -> Option<Span> {
    for (at, line) in source::lines(&file[node.span.clone()]).skip(1) {
        let item = line.trim_start();
        if item.starts_with("- ") {
            let end = node.span.start + at + line.len();
            return Some(end - item.len()..end);
        }
    }
    None
}

/// No unquoted text goes on in a line that starts with `#`, such as `#123 for details`.
pub(super) fn dropped_lines(subject: &mut Subject) {
    let help = "put quotes around the whole value, this line included";
    let message = "YAML takes this line for a comment";
    report_in_plain_texts(subject, dropped_line, message, help);
}

fn dropped_line(node: &Node, file: &str) -> Option<Span> {
    let after = file[node.span.end..].trim_start_matches([' ', '\r']);
    let below = after.strip_prefix('\n')?;
    let comment = below[indent(below)..].strip_prefix('#')?;
    let first_line = &file[source::line_start(file, node.span.start)..];
    if !comment.starts_with(char::is_alphanumeric) || indent(below) <= indent(first_line) {
        return None;
    }
    let start = file.len() - below.len() + indent(below);
    Some(start..source::line_end(file, start))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Reports what `find` finds in each unquoted value of the fields that hold running text.
fn report_in_plain_texts(
    subject: &mut Subject,
    find: fn(&Node, &str) -> Option<Span>,
    message: &str,
    help: &str,
) {
    let entry = subject.entry;
    for pair in entry.front.root.pairs() {
        if !Field::from_key(&pair.key).is_some_and(|field| field.holds().is_running_text()) {
            continue;
        }
        pair.value.scalars(&mut |node, _| {
            if node.style() == Some(Style::Plain)
                && let Some(span) = find(node, &entry.source.text)
            {
                subject.report(Rule::YamlLostText, span, message, help);
            }
        });
    }
}

/// No `---` typed too early leaves a field in the body, where nothing reads it.
pub(super) fn field_in_body(subject: &mut Subject) {
    let entry = subject.entry;
    let body = entry.body().trim_start();
    let first_line = &body[..source::line_end(body, 0)];
    let Some(length) = yaml::key_length(first_line) else {
        return;
    };
    let key = &first_line[..length];
    if subject.policy.schema.has(key) && entry.front.root.get(key).is_none() {
        let start = entry.source.text.len() - body.len();
        subject.report(
            Rule::YamlLostText,
            start..start + length,
            format!("`{key}` is below the closing `---`, so it is read as part of the body"),
            "move the `---` below the last field",
        );
    }
}
