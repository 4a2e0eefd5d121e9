//! Finding the YAML between an entry's two `---` lines.

use std::sync::Arc;

use crate::base::limits;
use crate::base::source::{self, Source, Span};
use crate::entry::yaml::{self, Kind, Node};
use crate::finding::Finding;
use crate::finding::rule::Rule;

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
    pub fn parse(source: &Arc<Source>, findings: &mut Vec<Finding>) -> Self {
        let broken = Node {
            span: 0..0,
            kind: Kind::Broken,
        };
        let (yaml, body) = match split(source) {
            Ok(parts) => parts,
            Err(finding) => {
                findings.push(*finding);
                return Self {
                    root: broken,
                    yaml: 0..0,
                    body: source.text.len(),
                };
            }
        };
        let mut root = yaml::parse(source, yaml.clone(), findings);
        if !matches!(root.kind, Kind::Map(_) | Kind::Broken) {
            let help = "write one `key: value` on each line; `pitfall new` makes a skeleton";
            findings.push(Finding::new(
                Rule::Frontmatter,
                source,
                root.span,
                "the frontmatter has no fields",
                help,
            ));
            root = broken;
        }
        Self { root, yaml, body }
    }
}

fn split(source: &Arc<Source>) -> Result<(Span, usize), Box<Finding>> {
    let text = source.text.as_str();
    let fail = |rule, span, message: &str, help: &str| {
        Box::new(Finding::new(rule, source, span, message, help))
    };
    let start = text.len() - text[source::bom_length(text)..].trim_start().len();
    if start == text.len() {
        return Err(fail(
            Rule::Frontmatter,
            0..0,
            "the file is empty",
            "write the entry, or delete the file",
        ));
    }
    let opening = start..source::line_end(text, start);
    if text[start..].starts_with("---\r") && !text.contains('\n') {
        let finding = fail(
            Rule::Encoding,
            0..0,
            "lines end in a bare carriage return (classic Mac)",
            "save the file with LF or CRLF line ends",
        );
        return Err(Box::new(
            finding.fixed_by(0..text.len(), text.replace('\r', "\n")),
        ));
    }
    if text[opening.clone()].trim_end() != "---" {
        let help = "make the first line `---`, then the fields, then another `---`; `pitfall new` makes a skeleton";
        return Err(fail(
            Rule::Frontmatter,
            opening,
            "the file does not start with frontmatter",
            help,
        ));
    }
    let first = source::next_line(text, start);
    let Some((length, _)) = source::lines(&text[first..])
        .find(|(_, line)| line.starts_with("---") && line.trim_end() == "---")
    else {
        let help = "add a line of just `---` after the last field";
        return Err(fail(
            Rule::Frontmatter,
            opening,
            "the frontmatter that opens here is never closed",
            help,
        ));
    };
    if length > limits::FRONTMATTER.bytes {
        let message = format!("the frontmatter is larger than {}", limits::FRONTMATTER);
        return Err(fail(
            Rule::Limit,
            opening,
            &message,
            "keep the key line as the symptom, and move long logs to the body",
        ));
    }
    Ok((
        first..first + length,
        source::next_line(text, first + length),
    ))
}
