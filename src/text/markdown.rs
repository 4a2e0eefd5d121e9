//! What a Markdown text holds, with offsets: code, prose, HTML, links, and what is never rendered.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashSet;

use crate::base::limits;
use crate::base::source::{self, Span};
use crate::text::invisible;

/// The extensions that GitHub has and that change what is code, text or hidden.
pub const DIALECT: Options = Options::ENABLE_TABLES.union(Options::ENABLE_FOOTNOTES);

#[derive(Default)]
pub struct Outline {
    /// In reading order.
    pub passages: Vec<Passage>,
    /// Raw HTML outside code, a block or a tag at a time.
    pub html: Vec<Span>,
    pub links: Vec<(Span, String)>,
    /// Text in the source that rendering drops or tucks away.
    pub unseen: Vec<(Span, Unseen)>,
    pub too_deep: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unseen {
    Definition,
    FenceInfo,
    ExtraCells,
    EmptyLink,
    Tooltip,
    /// Such as `&#x202E;`.
    Entity,
}

/// A code block, a code span or a paragraph, as a reader would copy it.
#[derive(Default)]
pub struct Passage {
    pub is_code: bool,
    pub text: String,
    /// For each piece of `text`, where it starts there and which source it came from.
    pieces: Vec<(usize, Span)>,
}

impl Passage {
    fn code() -> Self {
        Self {
            is_code: true,
            ..Self::default()
        }
    }

    fn push(&mut self, text: &str, from: Span) {
        self.pieces.push((self.text.len(), from));
        self.text.push_str(text);
    }

    /// The source of a stretch of `text`.
    pub fn origin(&self, span: Span) -> Span {
        let place = |offset: usize, inside: usize| {
            let (start, from) = &self.pieces[self
                .pieces
                .partition_point(|piece| piece.0 <= inside)
                .max(1)
                - 1];
            (from.start + offset.saturating_sub(*start)).min(from.end)
        };
        let start = place(span.start, span.start);
        start..place(span.end, span.end.saturating_sub(1)).max(start)
    }
}

pub fn outline(text: &str) -> Outline {
    if is_plain_sentence(text) {
        let mut passage = Passage::default();
        passage.push(text, 0..text.len());
        return Outline {
            passages: vec![passage],
            ..Outline::default()
        };
    }
    parsed(text)
}

fn parsed(text: &str) -> Outline {
    let mut walk = Walk {
        text,
        has_definitions: text.contains("]:"),
        ..Walk::default()
    };
    let mut events = Parser::new_ext(text, DIALECT).into_offset_iter();
    while let Some((event, span)) = events.next() {
        if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = &event
            && let Some(definition) = events.reference_definitions().get(id)
        {
            walk.used_definitions.insert(definition.span.start);
        }
        walk.step(event, span.clone());
        if walk.depth > limits::MARKDOWN_DEPTH {
            return Outline {
                too_deep: Some(span.start..span.start),
                ..Outline::default()
            };
        }
    }
    walk.finish()
}

/// Many a field is one line with no markup, which needs no parser.
fn is_plain_sentence(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_markup =
        |byte: u8| (byte < b' ') | matches!(byte, b'`' | b'*' | b'[' | b'<' | b'&' | b'\\');
    bytes.first().is_some_and(u8::is_ascii_alphabetic)
        && !bytes
            .iter()
            .fold(false, |found, &byte| found | is_markup(byte))
        && !text.ends_with(' ')
        && memchr::memchr_iter(b'_', bytes).all(|at| bytes[at - 1].is_ascii_alphanumeric())
}

#[derive(Default)]
struct Walk<'a> {
    text: &'a str,
    outline: Outline,
    current: Passage,
    depth: usize,
    has_definitions: bool,
    /// The end of the last thing rendered. A `[` between that and the next is a link definition.
    covered: usize,
    definitions: Vec<Span>,
    used_definitions: FxHashSet<usize>,
    footnotes: Vec<(String, Span)>,
    cited_footnotes: FxHashSet<String>,
    last_cell_end: usize,
}

impl Walk<'_> {
    fn step(&mut self, event: Event, span: Span) {
        let is_container = matches!(
            event,
            Event::End(_)
                | Event::Start(
                    Tag::List(_) | Tag::Item | Tag::BlockQuote(_) | Tag::FootnoteDefinition(_)
                )
        );
        if !is_container {
            self.cover(span.clone());
        }
        match event {
            Event::Start(tag) => {
                self.depth += 1;
                self.start(tag, span);
            }
            Event::End(tag) => {
                self.depth -= 1;
                self.end(tag, span);
            }
            Event::Text(text) => {
                if self.text[span.clone()].starts_with('&')
                    && text.chars().all(|c| invisible::kind(c).is_some())
                {
                    self.outline.unseen.push((span.clone(), Unseen::Entity));
                }
                self.current.push(&text, span);
            }
            Event::Code(code) => {
                self.flush();
                let start = span.start
                    + self.text[span.clone()]
                        .find(|c| c != '`' && c != ' ')
                        .unwrap_or(0);
                self.current = Passage::code();
                self.current.push(&code, start..span.end);
                self.flush();
            }
            Event::SoftBreak => self.current.push("\n", span),
            // A backslash at a line's end is a break to Markdown and a continuation to a shell.
            Event::HardBreak => self.current.push(
                if self.text[span.clone()].starts_with('\\') {
                    " "
                } else {
                    "\n"
                },
                span,
            ),
            Event::Html(html) => self.current.push(&blank_tags(&html), span),
            Event::InlineHtml(html) => {
                self.current.push(&blank_tags(&html), span.clone());
                self.outline.html.push(span);
            }
            Event::FootnoteReference(label) => {
                self.cited_footnotes.insert(label.to_lowercase());
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, span: Span) {
        match tag {
            Tag::Emphasis | Tag::Strong => {}
            Tag::Link {
                link_type,
                dest_url,
                title,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                ..
            } => {
                let written = &self.text[span.clone()];
                let alt_words = written.strip_prefix("![").map_or(0, |rest| {
                    rest.split(' ')
                        .take_while(|word| !word.contains(']'))
                        .take(40)
                        .count()
                });
                if written
                    .strip_prefix('[')
                    .is_some_and(|rest| rest.trim_start().starts_with(']'))
                {
                    self.outline.unseen.push((span.clone(), Unseen::EmptyLink));
                } else if title.split_whitespace().nth(3).is_some() || alt_words > 20 {
                    self.outline.unseen.push((span.clone(), Unseen::Tooltip));
                }
                if link_type != LinkType::Email {
                    self.outline.links.push((span, dest_url.into_string()));
                }
            }
            _ => {
                self.flush();
                match tag {
                    Tag::CodeBlock(kind) => {
                        self.current = Passage::code();
                        let is_option = |word: &&str| word.contains(['=', '{', '}', '"']);
                        if matches!(kind, CodeBlockKind::Fenced(info) if info.split_whitespace().filter(|w| !is_option(w)).nth(3).is_some())
                        {
                            self.outline.unseen.push((
                                span.start..source::line_end(self.text, span.start),
                                Unseen::FenceInfo,
                            ));
                        }
                    }
                    Tag::HtmlBlock => self.outline.html.push(span),
                    Tag::FootnoteDefinition(label) => {
                        let label_end = self.text[span.clone()]
                            .find("]:")
                            .map_or(span.start, |at| span.start + at);
                        self.cover(span.start..label_end);
                        self.footnotes.push((label.to_lowercase(), span));
                    }
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd, span: Span) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image => return,
            TagEnd::TableCell => self.last_cell_end = span.end,
            TagEnd::TableRow => {
                let rest = self.last_cell_end.clamp(span.start, span.end)..span.end;
                if self.text[rest.clone()].contains(char::is_alphanumeric) {
                    self.outline.unseen.push((rest, Unseen::ExtraCells));
                }
                self.split_code_spans(span);
            }
            _ => {}
        }
        self.flush();
    }

    /// A table cuts a code span in two at its `|`, but whoever reads the source sees one command.
    fn split_code_spans(&mut self, row: Span) {
        let mut at = row.start;
        for (index, part) in self.text[row].split('`').enumerate() {
            if index % 2 == 1 && part.contains('|') && !part.contains("\\|") {
                self.current = Passage::code();
                self.current.push(part, at..at + part.len());
                self.flush();
            }
            at += part.len() + 1;
        }
    }

    fn cover(&mut self, span: Span) {
        if self.has_definitions && span.start > self.covered {
            for (at, line) in source::lines(&self.text[self.covered..span.start]) {
                if let Some(bracket) = line
                    .find('[')
                    .filter(|&at| !line[..at].contains(char::is_alphabetic))
                {
                    self.definitions
                        .push(source::shift(at + bracket..at + line.len(), self.covered));
                }
            }
        }
        self.covered = self.covered.max(span.end);
    }

    fn flush(&mut self) {
        let passage = std::mem::take(&mut self.current);
        if !passage.text.trim_start().is_empty() {
            self.outline.passages.push(passage);
        }
    }

    fn finish(mut self) -> Outline {
        self.flush();
        self.cover(self.text.len()..self.text.len());
        let unused = self
            .definitions
            .into_iter()
            .filter(|span| !self.used_definitions.contains(&span.start));
        let uncited = self
            .footnotes
            .into_iter()
            .filter(|(label, _)| !self.cited_footnotes.remove(label));
        self.outline.unseen.extend(
            unused
                .chain(uncited.map(|(_, span)| span))
                .map(|span| (span, Unseen::Definition)),
        );
        self.outline
    }
}

/// Whether GitHub renders this element and shows what is inside it.
pub fn is_visible_element(name: &str) -> bool {
    const NAMES: &str = "a abbr b blockquote br caption center cite code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i \
        img ins kbd li mark ol p picture pre q s samp small source span strike strong sub summary sup table tbody td tfoot th \
        thead tr tt u ul var wbr";
    NAMES
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(name))
}

/// Keeps every offset. Real tags become spaces, and a placeholder such as `<url>` becomes a word.
fn blank_tags(html: &str) -> String {
    let mut text = String::with_capacity(html.len());
    for (index, part) in html.split('<').enumerate() {
        match part.split_once('>') {
            _ if index == 0 => text.push_str(part),
            Some((tag, rest)) if tag.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/') => {
                let name = tag
                    .trim_start_matches('/')
                    .split([' ', '/', '\n'])
                    .next()
                    .unwrap_or_default();
                text.push_str(
                    &if is_visible_element(name) { " " } else { "_" }.repeat(tag.len() + 2),
                );
                text.push_str(rest);
            }
            _ => text.extend(["<", part]),
        }
    }
    // A browser shows these as the signs that a shell acts on.
    let entities = [
        ("&#124;", "|"),
        ("&#x7c;", "|"),
        ("&#x7C;", "|"),
        ("&vert;", "|"),
        ("&gt;", ">"),
        ("&lt;", "<"),
        ("&amp;", "&"),
    ];
    entities.iter().fold(text, |text, (entity, sign)| {
        text.replace(entity, &format!("{sign:>0$}", entity.len()))
    })
}

#[cfg(test)]
mod tests {
    use proptest::strategy::{Strategy, ValueTree};

    use super::*;

    #[test]
    fn a_plain_sentence_is_what_the_parser_would_give() {
        let mut runner = proptest::test_runner::TestRunner::deterministic();
        let texts = (0..5000).map(|_| {
            "a([ -~é]|[a_ ]){0,8}"
                .new_tree(&mut runner)
                .unwrap()
                .current()
        });
        let plain: Vec<String> = texts.filter(|text| is_plain_sentence(text)).collect();
        assert!(plain.len() > 1000);
        for text in plain {
            let outline = parsed(&text);
            assert_eq!(
                outline
                    .passages
                    .iter()
                    .map(|passage| &passage.text)
                    .collect::<Vec<_>>(),
                [&text]
            );
            assert!(
                outline.html.is_empty() && outline.links.is_empty() && outline.unseen.is_empty()
            );
        }
    }
}
