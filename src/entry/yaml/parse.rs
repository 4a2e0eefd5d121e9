//! Reading as much of a document as can be read, and reporting the rest.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::full_parser::{self, SyntaxError};
use super::line::{glued_key_length, key_length};
use super::node::{Kind, Node, Pair};
use super::{fast_path, syntax};
use crate::base::source::{self, Source, Span};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::quote;

/// Reads `range` of the file as one document.
///
/// What cannot be read becomes a finding and a `Broken` node.
pub fn parse(source: &Arc<Source>, range: Span, findings: &mut Vec<Finding>) -> Node {
    let root = match read_whole(&source.text, range.clone()) {
        Ok(root) => root,
        Err(error) => read_pair_by_pair(source, range, &error, findings),
    };
    report_duplicate_keys(source, &root, findings);
    root
}

fn read_whole(file: &str, range: Span) -> Result<Node, SyntaxError> {
    match fast_path::tree(file, range.clone()) {
        Some(root) => Ok(root),
        None => full_parser::tree(file, range),
    }
}

/// Reads each top-level pair alone, so that one mistake does not hide the others.
///
/// `error` is that of the whole document. It is reported if no single pair has one.
fn read_pair_by_pair(
    source: &Arc<Source>,
    range: Span,
    error: &SyntaxError,
    findings: &mut Vec<Finding>,
) -> Node {
    let file = &source.text;
    let keys = top_level_keys(file, range.clone());
    let findings_before = findings.len();
    let mut pairs = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        let end = keys.get(index + 1).map_or(range.end, |next| next.start);
        match full_parser::tree(file, key.start..end) {
            Ok(node) => pairs.extend_from_slice(node.pairs()),
            Err(error) => {
                findings.push(syntax::explain(source, key.start..end, &error));
                pairs.push(Pair {
                    key: file[key.clone()].into(),
                    key_span: key.clone(),
                    value: Node::broken(key.end..end),
                });
            }
        }
    }
    if findings.len() == findings_before {
        findings.push(syntax::explain(source, range.clone(), error));
    }
    if keys.is_empty() {
        return Node::broken(range);
    }
    Node {
        span: range,
        kind: Kind::Map(pairs.into()),
    }
}

/// The keys at the left edge. There are none if anything but comments comes before the first.
fn top_level_keys(file: &str, range: Span) -> Vec<Span> {
    let mut keys = Vec::new();
    for (offset, line) in source::lines(&file[range.clone()]) {
        if let Some(length) = key_length(line).or_else(|| glued_key_length(line)) {
            let start = range.start + offset;
            keys.push(start..start + length);
        }
    }
    match keys.first() {
        Some(first) if has_no_content(file, range.start..first.start) => keys,
        _ => Vec::new(),
    }
}

fn has_no_content(file: &str, range: Span) -> bool {
    full_parser::tree(file, range).is_ok_and(|root| root.span.is_empty())
}

fn report_duplicate_keys(source: &Arc<Source>, node: &Node, findings: &mut Vec<Finding>) {
    if node.text().is_some() {
        return;
    }
    let mut first_places = FxHashMap::with_capacity_and_hasher(node.pairs().len(), FxBuildHasher);
    for pair in node.pairs() {
        let first = *first_places.entry(&pair.key).or_insert(pair.key_span.start);
        if first != pair.key_span.start {
            let line = source.position(first).line;
            findings.push(Finding::new(
                Rule::YamlDuplicateKey,
                source,
                pair.key_span.clone(),
                format!("{} is already set on line {line}", quote(&pair.key)),
                "merge the two and delete one: most readers silently keep only the last",
            ));
        }
        report_duplicate_keys(source, &pair.value, findings);
    }
    for item in node.items() {
        report_duplicate_keys(source, item, findings);
    }
}
