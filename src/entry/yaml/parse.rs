//! Events to a tree. The only user of the YAML parser's events.

use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};
use rustc_hash::FxHashMap;

use super::syntax::{self, Fault};
use super::{Kind, Node, Pair, Style, fast_path};
use crate::base::limits;
use crate::base::source::{self, Source, Span};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::quote;

/// Reads `range` of the file as one document. What cannot be read becomes a finding and a `Broken` node.
pub fn parse(source: &Arc<Source>, range: Span, findings: &mut Vec<Finding>) -> Node {
    let root = match fast_path::tree(&source.text, range.clone())
        .map_or_else(|| tree(&source.text, range.clone()), Ok)
    {
        Ok(root) => root,
        Err(fault) => field_by_field(source, range, fault, findings),
    };
    duplicate_keys(source, &root, findings);
    root
}

/// After an error, each top-level field is read alone, so that one slip does not hide the others.
fn field_by_field(
    source: &Arc<Source>,
    range: Span,
    first: Fault,
    findings: &mut Vec<Finding>,
) -> Node {
    let text = &source.text;
    let mut keys: Vec<Span> = source::lines(&text[range.clone()])
        .filter_map(|(at, line)| {
            Some(range.start + at..range.start + at + syntax::key_length(line)?)
        })
        .collect();
    let starts_with_key =
        |key: &Span| tree(text, range.start..key.start).is_ok_and(|before| before.span.is_empty());
    if !keys.first().is_some_and(starts_with_key) {
        keys.clear();
    }
    let (mut fields, before) = (Vec::new(), findings.len());
    for (index, key) in keys.iter().enumerate() {
        let part = key.start..keys.get(index + 1).map_or(range.end, |next| next.start);
        match tree(text, part.clone()) {
            Ok(node) => fields.extend_from_slice(node.pairs()),
            Err(fault) => {
                findings.push(syntax::explain(source, part.clone(), &fault));
                let value = Node {
                    span: key.end..part.end,
                    kind: Kind::Broken,
                };
                fields.push(Pair {
                    key: text[key.clone()].into(),
                    key_span: key.clone(),
                    value,
                });
            }
        }
    }
    if findings.len() == before {
        findings.push(syntax::explain(source, range.clone(), &first));
    }
    Node {
        span: range,
        kind: if keys.is_empty() {
            Kind::Broken
        } else {
            Kind::Map(fields.into())
        },
    }
}

struct Open {
    start: usize,
    style: StructureStyle,
    is_map: bool,
    /// Where this collection's children begin among the finished nodes.
    first: usize,
}

pub(super) fn tree(file: &str, range: Span) -> Result<Node, Fault> {
    let text = &file[range.clone()];
    let place = |marker: &granit_parser::Marker| {
        file.floor_char_boundary(range.start + marker.byte_offset().unwrap_or(0).min(text.len()))
    };
    // Pasted from a web page, it looks like indentation and would be read as part of a key.
    if let Some(at) = (!text.is_ascii()).then(|| text.find("\n\u{a0}")).flatten() {
        return Err(Fault::Parser(
            range.start + at + 1,
            granit_parser::ErrorKind::InvalidIndentation,
        ));
    }
    let (mut open, mut done, mut documents) =
        (Vec::<Open>::new(), Vec::<Node>::with_capacity(32), 0);
    for event in Parser::new_from_str(text) {
        let (event, span) =
            event.map_err(|error| Fault::Parser(place(error.marker()), error.kind().clone()))?;
        let span = place(&span.start)..place(&span.end);
        if event.is_alias() || event.anchor_id().is_some() || event.tag().is_some() {
            return Err(Fault::AliasOrTag(span.start));
        }
        match event {
            Event::DocumentStart { .. } => {
                documents += 1;
                if documents > 1 {
                    return Err(Fault::SecondDocument(span.start));
                }
            }
            Event::Scalar { value, style, .. } => {
                let key = done
                    .last()
                    .filter(|_| open.last().is_some_and(|parent| parent.is_map));
                done.push(scalar(file, span, &value, style, key));
            }
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                if open.len() == limits::YAML_DEPTH {
                    return Err(Fault::TooDeep(span.start));
                }
                let is_map = matches!(event, Event::MappingStart { .. });
                open.push(Open {
                    start: span.start,
                    style,
                    is_map,
                    first: done.len(),
                });
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                if let Some(collection) = open.pop() {
                    let node = close(file, &collection, span, &mut done)?;
                    done.push(node);
                }
            }
            _ => {}
        }
    }
    Ok(done.pop().unwrap_or(Node {
        span: range.start..range.start,
        kind: Kind::Map(Box::default()),
    }))
}

fn scalar(
    file: &str,
    span: Span,
    value: &str,
    style: ScalarStyle,
    previous: Option<&Node>,
) -> Node {
    let style = match style {
        ScalarStyle::Plain { .. } => Style::Plain,
        ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
        ScalarStyle::DoubleQuoted { .. } => Style::DoubleQuoted,
        _ => Style::Block,
    };
    // The parser spells a missing value as `~`, and places it loosely.
    if style == Style::Plain && (value.is_empty() || (value == "~" && &file[span.clone()] != "~")) {
        let after = previous.map_or(span.start, |node| node.span.end);
        let at = if file[after..].starts_with(':') {
            after + 1
        } else {
            after_dash(file, span.start)
        };
        return Node {
            span: at..at,
            kind: Kind::Scalar("".into(), style),
        };
    }
    let end = span.start
        + file[span.clone()]
            .trim_end_matches([' ', '\t', '\r', '\n'])
            .len();
    Node {
        span: span.start..end,
        kind: Kind::Scalar(value.into(), style),
    }
}

/// The end of the dash that opens an empty list item, which the parser places past any comment there.
fn after_dash(file: &str, near: usize) -> usize {
    let line = &file[source::line_start(file, near)..near];
    if line.trim_start().starts_with('-') {
        near - line.trim_start().len() + 1
    } else {
        near
    }
}

fn close(file: &str, open: &Open, closer: Span, done: &mut Vec<Node>) -> Result<Node, Fault> {
    let bracketed = open.style == StructureStyle::Flow
        && file[closer.start..].starts_with(if open.is_map { '}' } else { ']' });
    let end = if bracketed {
        closer.start + 1
    } else {
        done[open.first..]
            .last()
            .map_or(open.start, |last| last.span.end)
    };
    let start = done
        .get(open.first)
        .map_or(open.start, |first| first.span.start.min(open.start));
    let mut children = done.drain(open.first..);
    let kind = if open.is_map {
        let mut fields = Vec::with_capacity(children.len() / 2);
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            let Kind::Scalar(name, _) = key.kind else {
                return Err(Fault::ComplexKey(key.span.start));
            };
            fields.push(Pair {
                key: name,
                key_span: key.span,
                value,
            });
        }
        Kind::Map(fields.into())
    } else {
        Kind::List(children.collect())
    };
    Ok(Node {
        span: start..end.max(start),
        kind,
    })
}

fn duplicate_keys(source: &Arc<Source>, node: &Node, findings: &mut Vec<Finding>) {
    let mut seen = FxHashMap::with_capacity_and_hasher(node.pairs().len(), Default::default());
    for field in node.pairs() {
        let first = *seen.entry(&field.key).or_insert(field.key_span.start);
        if first != field.key_span.start {
            findings.push(Finding::new(
                Rule::YamlDuplicateKey,
                source,
                field.key_span.clone(),
                format!(
                    "{} is already set on line {}",
                    quote(&field.key),
                    source.position(first).line
                ),
                "merge the two and delete one: most readers silently keep only the last",
            ));
        }
        duplicate_keys(source, &field.value, findings);
    }
    node.items()
        .iter()
        .for_each(|item| duplicate_keys(source, item, findings));
}
