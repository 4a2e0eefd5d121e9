//! Reading any YAML into a tree. This is the only user of the parser library.

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, StructureStyle};

use super::line::{NO_BREAK_SPACE, glued_key_length};
use super::node::{Kind, Node, Pair, Style};
use crate::base::limits;
use crate::base::source::{self, Span};

/// The reason that a document could not be read.
pub(super) struct SyntaxError {
    /// The offset in the file where the error showed, which may be after the mistake.
    pub at: usize,
    pub cause: Cause,
}

/// The kinds of syntax error that are explained differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    TooDeep,
    AliasOrTag,
    SecondDocument,
    LineWithoutKey,
    InvalidEscape,
    InvalidCodePoint,
    UnclosedQuote,
    UnclosedBracket,
    Other,
}

impl Cause {
    fn of(kind: &ErrorKind) -> Self {
        use ErrorKind::*;
        match kind {
            RecursionLimitExceeded => Self::TooDeep,
            UnknownAnchor | MissingAnchorOrAliasName | UndeclaredTagHandle => Self::AliasOrTag,
            SimpleKeyExpected => Self::LineWithoutKey,
            UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape => Self::InvalidEscape,
            InvalidLowSurrogateHexEscape
            | InvalidLowSurrogate
            | MissingLowSurrogate
            | UnpairedLowSurrogate
            | InvalidUnicodeEscape => Self::InvalidCodePoint,
            UnclosedQuotedScalar | InvalidQuotedScalarIndent | DocumentIndicatorInQuotedScalar => {
                Self::UnclosedQuote
            }
            UnclosedFlowCollection { .. }
            | UnexpectedEofFlowSequence
            | UnexpectedEofFlowMapping => Self::UnclosedBracket,
            _ => Self::Other,
        }
    }

    fn at(self, at: usize) -> SyntaxError {
        SyntaxError { at, cause: self }
    }
}

/// Reads `range` of the file as one document. An empty document is a mapping with an empty span.
pub(super) fn tree(file: &str, range: Span) -> Result<Node, SyntaxError> {
    let text = &file[range.clone()];
    if let Some(line) = line_with_false_space(text) {
        return Err(Cause::Other.at(range.start + line));
    }
    let offset = |marker: &Marker| offset_in_file(file, &range, marker);
    let mut builder = Builder::new(file);
    for event in Parser::new_from_str(text) {
        match event {
            Ok((event, span)) => builder.add(event, offset(&span.start)..offset(&span.end))?,
            Err(error) => return Err(Cause::of(error.kind()).at(offset(error.marker()))),
        }
    }
    Ok(builder.finished.pop().unwrap_or(Node {
        span: range.start..range.start,
        kind: Kind::Map(Box::default()),
    }))
}

/// Where the first line starts in which a no-break space looks like indentation, or like the space
/// after a key. The parser would read it as part of a key.
fn line_with_false_space(text: &str) -> Option<usize> {
    if text.is_ascii() {
        return None;
    }
    let (start, _) = source::lines(text).find(|&(start, line)| {
        (start > 0 && line.starts_with(NO_BREAK_SPACE)) || glued_key_length(line).is_some()
    })?;
    Some(start)
}

fn offset_in_file(file: &str, range: &Span, marker: &Marker) -> usize {
    let offset = marker.byte_offset().unwrap_or(0).min(range.len());
    file.floor_char_boundary(range.start + offset)
}

/// A tree under construction from the parser's events.
struct Builder<'a> {
    file: &'a str,
    /// The collections that have started and not ended, outermost first.
    open: Vec<Collection>,
    /// The nodes that wait for their collection to end. A mapping's keys and values alternate.
    finished: Vec<Node>,
    has_document: bool,
}

/// A list or a mapping whose end has not been read.
struct Collection {
    start: usize,
    style: StructureStyle,
    is_map: bool,
    /// Where its children begin among the finished nodes.
    first_child: usize,
}

impl<'a> Builder<'a> {
    fn new(file: &'a str) -> Self {
        Self {
            file,
            open: Vec::new(),
            finished: Vec::with_capacity(32),
            has_document: false,
        }
    }

    fn add(&mut self, event: Event, span: Span) -> Result<(), SyntaxError> {
        if event.is_alias() || event.anchor_id().is_some() || event.tag().is_some() {
            return Err(Cause::AliasOrTag.at(span.start));
        }
        match event {
            Event::DocumentStart { .. } if self.has_document => {
                return Err(Cause::SecondDocument.at(span.start));
            }
            Event::DocumentStart { .. } => self.has_document = true,
            Event::Scalar { value, style, .. } => {
                let scalar = self.scalar(&value, style_of(style), span);
                self.finished.push(scalar);
            }
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                if self.open.len() == limits::YAML_DEPTH {
                    return Err(Cause::TooDeep.at(span.start));
                }
                self.open.push(Collection {
                    start: span.start,
                    style,
                    is_map: matches!(event, Event::MappingStart { .. }),
                    first_child: self.finished.len(),
                });
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(span.start)?,
            _ => {}
        }
        Ok(())
    }

    fn scalar(&self, text: &str, style: Style, span: Span) -> Node {
        let written = &self.file[span.clone()];
        // The parser spells a missing value as `~`, and places it loosely.
        let is_missing = text.is_empty() || (text == "~" && written != "~");
        if style == Style::Plain && is_missing {
            let at = self.place_of_missing_value(span.start);
            return Node {
                span: at..at,
                kind: Kind::Scalar("".into(), style),
            };
        }
        let length = written.trim_end_matches([' ', '\t', '\r', '\n']).len();
        Node {
            span: span.start..span.start + length,
            kind: Kind::Scalar(text.into(), style),
        }
    }

    /// The end of the colon or dash that no value follows. The parser puts it `near` there.
    fn place_of_missing_value(&self, near: usize) -> usize {
        let is_in_map = self.open.last().is_some_and(|parent| parent.is_map);
        let key_end = match self.finished.last() {
            Some(key) if is_in_map => key.span.end,
            _ => near,
        };
        if self.file[key_end..].starts_with(':') {
            return key_end + 1;
        }
        // The parser places an empty item past any comment after its dash.
        let before = self.file[source::line_start(self.file, near)..near].trim_start();
        if before.starts_with('-') {
            near - before.len() + 1
        } else {
            near
        }
    }

    /// Ends the innermost collection, whose last event is at the offset `at`.
    fn close(&mut self, at: usize) -> Result<(), SyntaxError> {
        let Some(collection) = self.open.pop() else {
            return Ok(());
        };
        let span = self.span_of(&collection, at);
        let children = self.finished.drain(collection.first_child..);
        let kind = if collection.is_map {
            Kind::Map(pair_up(children)?)
        } else {
            Kind::List(children.collect())
        };
        self.finished.push(Node { span, kind });
        Ok(())
    }

    fn span_of(&self, collection: &Collection, closed_at: usize) -> Span {
        let children = &self.finished[collection.first_child..];
        let mut span = collection.start..collection.start;
        if let (Some(first), Some(last)) = (children.first(), children.last()) {
            span = first.span.start.min(collection.start)..last.span.end;
        }
        let bracket = if collection.is_map { '}' } else { ']' };
        if collection.style == StructureStyle::Flow && self.file[closed_at..].starts_with(bracket) {
            span.end = closed_at + 1;
        }
        span.start..span.end.max(span.start)
    }
}

fn style_of(style: ScalarStyle) -> Style {
    match style {
        ScalarStyle::Plain { .. } => Style::Plain,
        ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
        ScalarStyle::DoubleQuoted { .. } => Style::DoubleQuoted,
        _ => Style::Block,
    }
}

/// Alternating keys and values as pairs. A key that is not a scalar is an error.
fn pair_up(mut nodes: impl ExactSizeIterator<Item = Node>) -> Result<Box<[Pair]>, SyntaxError> {
    let mut pairs = Vec::with_capacity(nodes.len() / 2);
    while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
        let Kind::Scalar(name, _) = key.kind else {
            return Err(Cause::Other.at(key.span.start));
        };
        pairs.push(Pair {
            key: name,
            key_span: key.span,
            value,
        });
    }
    Ok(pairs.into())
}
