//! Syntax errors in a contributor's words, with the quoting that mends them where that is certain.

use std::sync::Arc;

use granit_parser::ErrorKind;

use super::{parse, write};
use crate::base::limits;
use crate::base::source::{self, Source, Span};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::invisible;

/// Why a document could not be read, and the offset where that showed.
pub(super) enum Fault {
    Parser(usize, ErrorKind),
    AliasOrTag(usize),
    SecondDocument(usize),
    ComplexKey(usize),
    TooDeep(usize),
}

/// The length of `key` in a line that starts `key:`.
pub fn key_length(line: &str) -> Option<usize> {
    let length = line
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
        .count();
    let rest = line[length..].strip_prefix(':')?;
    (length > 0 && (rest.is_empty() || rest.starts_with([' ', '\t']))).then_some(length)
}

/// `part` is the stretch of the file that failed to parse.
pub(super) fn explain(source: &Arc<Source>, part: Span, fault: &Fault) -> Finding {
    use ErrorKind::*;
    let file = source.text.as_str();
    let (Fault::Parser(at, _)
    | Fault::AliasOrTag(at)
    | Fault::SecondDocument(at)
    | Fault::ComplexKey(at)
    | Fault::TooDeep(at)) = *fault;
    let mut at = at.min(part.start + file[part.clone()].trim_end().len());
    // A parser notices a line without a key only on the line after it.
    if matches!(fault, Fault::Parser(_, SimpleKeyExpected)) {
        let stray = source::lines(&file[part.clone()])
            .skip(1)
            .find(|(_, line)| line.starts_with(|c| !" \t#-".contains(c)));
        at = stray.map_or(at, |(offset, _)| part.start + offset);
    }
    let line = source::line_start(file, at).max(part.start)..source::line_end(file, at);
    let indent = &file[line.start..line.end - file[line.clone()].trim_start().len()];
    let value = value_in(file, line.clone());
    let written = &file[value.clone()];
    let finding = |message: &str, help: &str| {
        Finding::new(Rule::YamlSyntax, source, value.clone(), message, help)
    };
    let quoted = |message: &str, text: &str| {
        let finding = finding(
            message,
            "put the whole value in quotes, so that YAML takes it as written",
        );
        // A comment, or another field on the same line, would be taken in with it.
        let takes_in_more = [
            " # ",
            " updated: ",
            " created: ",
            " fix: ",
            " root_cause: ",
            " category: ",
        ]
        .iter()
        .any(|more| text.contains(more));
        if takes_in_more {
            finding
        } else {
            mended(finding, part.clone(), value.clone(), write::quoted(text))
        }
    };
    match fault {
        Fault::TooDeep(_) | Fault::Parser(_, RecursionLimitExceeded) => Finding {
            rule: Rule::Limit,
            ..finding(
                &format!(
                    "this nests deeper than the YAML depth limit of {}",
                    limits::YAML_DEPTH
                ),
                "flatten it",
            )
        },
        _ if file[line.clone()].trim_start().starts_with(['*', '+', '•']) => finding(
            "YAML does not know this kind of bullet",
            "start each item with `- `",
        ),
        Fault::AliasOrTag(_)
        | Fault::Parser(_, UnknownAnchor | MissingAnchorOrAliasName | UndeclaredTagHandle) => {
            finding(
                "YAML reads a leading `&`, `*` or `!` as an anchor, alias or tag, and those are not allowed",
                "if this is text, put it in quotes; otherwise write the value out in full",
            )
        }
        Fault::SecondDocument(_) => finding(
            "a second YAML document starts here",
            "remove the `...` or `---` line above",
        ),
        _ if file[line.clone()].contains(|c: char| c.is_control() && c != '\t') => {
            let finding = finding(
                "this line holds a colour code or another control character",
                "delete it, or paste the text again without colours",
            );
            mended(
                finding,
                part.clone(),
                line.clone(),
                invisible::strip(&file[line.clone()]),
            )
        }
        _ if indent.contains(|c| c != ' ') => {
            let culprit = if indent.contains('\t') {
                "a tab"
            } else {
                "a no-break space"
            };
            let span = line.start..line.start + indent.len();
            let finding = Finding {
                span: span.clone(),
                ..finding(
                    &format!("this line is indented with {culprit}"),
                    "indent with spaces",
                )
            };
            mended(
                finding,
                part.clone(),
                span,
                indent.replace('\t', "  ").replace(|c| c != ' ', " "),
            )
        }
        _ if ["<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .any(|marker| file[line.clone()].starts_with(marker)) =>
        {
            finding(
                "a merge-conflict marker is not YAML",
                "keep the lines that should stay, and delete the markers",
            )
        }
        Fault::Parser(_, UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape) => {
            let message =
                "inside double quotes a backslash starts an escape, and this one is not valid";
            let finding = finding(
                message,
                "use single quotes, which keep backslashes as they are",
            );
            match written
                .strip_prefix('"')
                .and_then(|rest| rest.strip_suffix('"'))
            {
                Some(inner)
                    if !inner.contains('"')
                        && !inner.contains(r"\\")
                        && !means_a_line_break(inner) =>
                {
                    mended(finding, part.clone(), value.clone(), write::quoted(inner))
                }
                _ => finding,
            }
        }
        Fault::Parser(
            _,
            InvalidLowSurrogateHexEscape
            | InvalidLowSurrogate
            | MissingLowSurrogate
            | UnpairedLowSurrogate
            | InvalidUnicodeEscape,
        ) => finding(
            "this `\\u` escape is only half of a character",
            "type the character itself",
        ),
        Fault::Parser(
            _,
            UnclosedQuotedScalar | InvalidQuotedScalarIndent | DocumentIndicatorInQuotedScalar,
        ) => finding(
            "this quote is never closed",
            "close it, and indent any further lines of the value",
        ),
        _ if value.start == line.start + indent.len() && !written.contains(": ") => finding(
            "this line is neither `key: value` nor a `- ` list item",
            "put a space after the colon or dash; for a value of several lines, write `key: |` and indent them",
        ),
        _ if written.starts_with(['"', '\''])
            && written
                .trim_end_matches([',', '.', ';'])
                .ends_with(['"', '\''])
            && !written.ends_with(['"', '\'']) =>
        {
            finding(
                "nothing may follow a value's closing quote",
                "delete the punctuation after it, or move it inside",
            )
        }
        _ if written.starts_with("| ") || written.starts_with("> ") => finding(
            "after `|` or `>`, the text starts on the next line",
            "move it there and indent it; if the sign is part of the text, use quotes",
        ),
        _ if written.starts_with('[')
            && written.contains("](")
            && file[part.clone()].starts_with("links") =>
        {
            finding("a Markdown link is not YAML", "write only the address")
        }
        _ if written.len() > 1
            && ['"', '\'']
                .iter()
                .any(|&mark| written.starts_with(mark) && written.ends_with(mark)) =>
        {
            finding(
                "a quote inside this value ends it early",
                "wrap the value in the other kind of quote, or write `\\\"` inside double quotes and `''` inside single ones",
            )
        }
        Fault::Parser(
            _,
            UnclosedFlowCollection { .. } | UnexpectedEofFlowSequence | UnexpectedEofFlowMapping,
        ) => finding(
            "this bracket is never closed",
            "close it; if the bracket is part of the text, put the value in quotes",
        ),
        _ if written.starts_with(['"', '\'']) => {
            quoted("this value goes on after its closing quote", written)
        }
        _ if written.starts_with(|c| "`@%[]{}|>,?".contains(c)) => quoted(
            &format!(
                "a value without quotes cannot start with {}",
                written.chars().take(1).collect::<String>()
            ),
            written,
        ),
        _ if written.contains(": ") || written.ends_with(':') => quoted(
            "YAML reads the colon in this value as the start of another field",
            written,
        ),
        _ => finding(
            "this line does not line up with the ones around it",
            "start fields at the left edge, indent the items of a list equally, and quote text that holds `: `",
        ),
    }
}

/// Whether `\n` stands anywhere but in a Windows path.
fn means_a_line_break(text: &str) -> bool {
    text.split(' ').any(|word| {
        word.split_once(r"\n")
            .is_some_and(|(before, _)| !before.contains('\\') && !is_drive(before))
    })
}

/// The start of a Windows path. A label such as `Plan B:` looks the same, so only the usual letters count.
pub fn is_drive(text: &str) -> bool {
    matches!(
        text.trim_start_matches(['`', '\'', '(']).as_bytes(),
        [b'C'..=b'Z' | b'c' | b'd', b':']
    )
}

/// What follows `key: ` or `- ` on a line.
fn value_in(file: &str, line: Span) -> Span {
    let whole = file[line.clone()].trim_end();
    let content = whole.trim_start();
    let value = content
        .strip_prefix("- ")
        .or_else(|| key_length(content).map(|key| &content[key + 1..]))
        .unwrap_or(content);
    let end = line.start + whole.len();
    end - value.trim_start().len()..end
}

/// Offers the replacement only when the parser then gets past this line.
fn mended(finding: Finding, part: Span, span: Span, replacement: String) -> Finding {
    let file = &finding.source.text;
    let trial = format!(
        "{}{replacement}{}",
        &file[part.start..span.start],
        &file[span.end..part.end]
    );
    let mended_line = source::next_line(&trial, span.start - part.start);
    let continues = trial[mended_line..].starts_with([' ', '\t'])
        && !trial[mended_line..].trim_start().starts_with("- ");
    let works = parse::tree(&trial, 0..trial.len()).is_ok()
        || (!continues && parse::tree(&trial, 0..mended_line).is_ok());
    if works {
        finding.fixed_by(span, replacement)
    } else {
        finding
    }
}
