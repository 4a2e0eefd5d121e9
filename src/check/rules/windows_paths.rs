//! Windows paths in double quotes, such as `"C:\temp\new"`, which holds a tab and a line break.

use crate::base::source;
use crate::check::subject::Subject;
use crate::entry::yaml::{self, Node, write};
use crate::finding::Finding;
use crate::finding::rule::Rule;

/// A backslash that YAML reads as an escape, and that seems meant to separate folders.
struct Separator {
    /// Where the path starts, in the text between the quotes.
    path_start: usize,
    /// Where the backslash is.
    at: usize,
    /// What follows the backslash.
    letter: char,
    /// Whether it follows a drive or the like, so that it cannot be meant as an escape.
    is_certain: bool,
}

/// No backslash of a path is read as an escape.
pub(super) fn check(subject: &mut Subject) {
    subject.entry.escaped_values(|node, _| {
        let finding = escaped_path(subject, node);
        subject.findings.extend(finding);
    });
}

fn escaped_path(subject: &Subject, node: &Node) -> Option<Finding> {
    let quoted = &subject.entry.source.text[node.span.clone()];
    let written = quoted.get(1..quoted.len().saturating_sub(1))?;
    let separator = first_separator(written)?;
    let Separator { at, letter, .. } = separator;
    let meaning = match letter {
        't' => "a tab",
        'n' | 'r' => "a line break",
        _ => "another character",
    };
    let finding = subject.finding(
        Rule::YamlLostText,
        source::shift(at..at + 2, node.span.start + 1),
        format!("inside double quotes, `\\{letter}` is read as {meaning}"),
        "use single quotes, which keep backslashes as they are",
    );
    if !separator.is_certain {
        Some(finding.into_warning())
    } else if is_all_literal(written, &separator) {
        Some(finding.fixed_by(node.span.clone(), write::quoted(written)))
    } else {
        Some(finding)
    }
}

fn first_separator(written: &str) -> Option<Separator> {
    let bytes = written.as_bytes();
    // `"C:\\Program Files\nodejs"` has one backslash too few.
    let has_doubled_path = written.contains(r":\\");
    let mut word_start = 0;
    let mut at = 0;
    while let Some(&[byte, letter, next]) = bytes.get(at..at + 3) {
        if byte != b'\\' {
            at += 1;
            if b" `'(=".contains(&byte) {
                word_start = at;
            }
            continue;
        }
        if letter.is_ascii_alphanumeric() || letter == b'_' {
            let before = &written[word_start..at];
            let is_certain = starts_path(before) && next.is_ascii_alphanumeric();
            let splits_word =
                before.ends_with(|c: char| c.is_ascii_lowercase()) && next.is_ascii_lowercase();
            if is_certain || (splits_word && (letter == b't' || has_doubled_path)) {
                return Some(Separator {
                    path_start: word_start,
                    at,
                    letter: letter.into(),
                    is_certain,
                });
            }
            word_start = at + 2;
        }
        at += 2;
    }
    None
}

/// Whether a word is a drive, `.`, `..`, `~` or a variable such as `%TEMP%`.
fn starts_path(word: &str) -> bool {
    yaml::is_drive(word) || matches!(word.as_bytes(), b"." | b".." | b"~" | [b'%', _, .., b'%'])
}

/// Whether the value has no escape that may be meant, such as a line break outside the one path.
fn is_all_literal(written: &str, separator: &Separator) -> bool {
    let before = &written[..separator.path_start];
    let after = match written[separator.at..].split_once(' ') {
        Some((_path, after)) => after,
        None => "",
    };
    !written.contains(['"', '\n'])
        && !written.contains(r"\\")
        && !before.contains('\\')
        && !after.contains('\\')
}
