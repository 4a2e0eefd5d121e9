//! Finding and reading the YAML between an entry's two `---` lines.

use std::sync::Arc;

use super::yaml::{self, Kind, Node};
use crate::base::limits;
use crate::base::source::{self, Source, Span};
use crate::finding::Finding;
use crate::finding::rule::Rule;

const FENCE: &str = "---";

/// The YAML at the top of an entry's file.
#[derive(Debug)]
pub struct Frontmatter {
    /// A mapping, or `Broken`.
    pub root: Node,
    /// From the line after the opening fence to the start of the closing one.
    pub yaml: Span,
    /// Where the Markdown starts.
    pub body: usize,
}

impl Frontmatter {
    /// Reads the frontmatter of any file. What is wrong with it is added to `findings`.
    pub fn parse(source: &Arc<Source>, findings: &mut Vec<Finding>) -> Self {
        match locate(&source.text) {
            Ok(yaml) => Self {
                root: parse_mapping(source, yaml.clone(), findings),
                body: source::next_line(&source.text, yaml.end),
                yaml,
            },
            Err(problem) => {
                findings.push(problem.into_finding(source));
                Self {
                    root: Node::broken(0..0),
                    yaml: 0..0,
                    body: source.text.len(),
                }
            }
        }
    }
}

fn parse_mapping(source: &Arc<Source>, range: Span, findings: &mut Vec<Finding>) -> Node {
    let root = yaml::parse(source, range, findings);
    if matches!(root.kind, Kind::Map(_) | Kind::Broken) {
        return root;
    }
    findings.push(Finding::new(
        Rule::Frontmatter,
        source,
        root.span,
        "the frontmatter has no fields",
        "write one `key: value` on each line; `pitfall new` makes a skeleton",
    ));
    Node::broken(0..0)
}

/// The span between the fences. Only a BOM and white space may come before the first.
fn locate(text: &str) -> Result<Span, Problem> {
    let content = text[source::bom_length(text)..].trim_start();
    if content.is_empty() {
        return Err(Problem::EmptyFile);
    }
    if content.starts_with("---\r") && !text.contains('\n') {
        return Err(Problem::BareCarriageReturns);
    }
    let content_start = text.len() - content.len();
    let first_line = content_start..source::line_end(text, content_start);
    if !is_fence(&text[first_line.clone()]) {
        return Err(Problem::NotOpened(first_line));
    }
    let start = source::next_line(text, content_start);
    match source::lines(&text[start..]).find(|(_, line)| is_fence(line)) {
        None => Err(Problem::NotClosed(first_line)),
        Some((length, _)) if is_doubled(&text[start..], length) => {
            let end = source::next_line(text, start + length);
            Err(Problem::OpenedTwice(start + length..end))
        }
        Some((length, _)) if length > limits::FRONTMATTER.bytes => {
            Err(Problem::TooLarge(first_line))
        }
        Some((length, _)) => Ok(start..start + length),
    }
}

/// Whether the fence at `offset` in the text below the first has nothing above it, and fields below.
fn is_doubled(text: &str, offset: usize) -> bool {
    let below = text[source::next_line(text, offset)..].trim_start();
    let first_line = &below[..source::line_end(below, 0)];
    text[..offset].trim().is_empty() && yaml::key_length(first_line).is_some()
}

fn is_fence(line: &str) -> bool {
    let rest = line.strip_prefix(FENCE);
    rest.is_some_and(|rest| rest.trim_end().is_empty())
}

/// Why a file has no frontmatter to read. A span is that of its first line that is not blank.
enum Problem {
    EmptyFile,
    BareCarriageReturns,
    NotOpened(Span),
    /// The span is that of the second fence, with its line end.
    OpenedTwice(Span),
    NotClosed(Span),
    TooLarge(Span),
}

impl Problem {
    fn into_finding(self, source: &Arc<Source>) -> Finding {
        match self {
            Self::EmptyFile => Finding::new(
                Rule::Frontmatter,
                source,
                0..0,
                "the file is empty",
                "write the entry, or delete the file",
            ),
            Self::BareCarriageReturns => Finding::new(
                Rule::Encoding,
                source,
                0..0,
                "lines end in a bare carriage return (classic Mac)",
                "save the file with LF or CRLF line ends",
            )
            .fixed_by(0..source.text.len(), source.text.replace('\r', "\n")),
            Self::NotOpened(first_line) => Finding::new(
                Rule::Frontmatter,
                source,
                first_line,
                "the file does not start with frontmatter",
                "make the first line `---`, then the fields, then another `---`; \
                 `pitfall new` makes a skeleton",
            ),
            Self::OpenedTwice(second) => Finding::new(
                Rule::Frontmatter,
                source,
                second.start..second.start + FENCE.len(),
                "this second `---` closes the frontmatter before its fields",
                "delete this line",
            )
            .fixed_by(second, ""),
            Self::NotClosed(first_line) => Finding::new(
                Rule::Frontmatter,
                source,
                first_line,
                "the frontmatter that opens here is never closed",
                "add a line of just `---` after the last field",
            ),
            Self::TooLarge(first_line) => Finding::new(
                Rule::Limit,
                source,
                first_line,
                format!("the frontmatter is larger than {}", limits::FRONTMATTER),
                "keep the key line as the symptom, and move long logs to the body",
            ),
        }
    }
}
