//! Building an outline from the parser's events, one at a time.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::definitions::Definitions;
use super::html;
use super::outline::{Outline, Unseen};
use super::passage::Passage;
use crate::base::source::{self, Span};
use crate::text::invisible;

// More words than these, where a reviewer does not look, could be an instruction.
const MAX_TITLE_WORDS: usize = 3;
const MAX_ALT_WORDS: usize = 20;
const MAX_FENCE_WORDS: usize = 3;

/// An outline in the making.
#[derive(Default)]
pub(super) struct Walk<'a> {
    /// How many elements are open.
    pub depth: usize,
    /// The link definitions and footnotes so far.
    pub definitions: Definitions<'a>,
    text: &'a str,
    outline: Outline,
    passage: Passage,
    last_cell_end: usize,
}

impl<'a> Walk<'a> {
    /// Starts at the top of `text`.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            definitions: Definitions::new(text),
            ..Self::default()
        }
    }

    /// Takes in the next event.
    pub fn step(&mut self, event: Event, span: Span) {
        if !may_hold_definitions(&event) {
            self.definitions.pass_rendered(span.clone());
        }
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Text(text) => self.push_text(&text, span),
            Event::Code(code) => self.code_span(&code, span),
            // A backslash at a line's end is a break to Markdown and a continuation to a shell.
            Event::HardBreak if self.text[span.clone()].starts_with('\\') => {
                self.passage.push(" ", span);
            }
            Event::SoftBreak | Event::HardBreak => self.passage.push("\n", span),
            Event::Html(html) => self.passage.push(&html::visible_text(&html), span),
            Event::InlineHtml(html) => {
                self.passage.push(&html::visible_text(&html), span.clone());
                self.outline.html.push(span);
            }
            Event::FootnoteReference(label) => self.definitions.use_footnote(&label),
            _ => {}
        }
    }

    /// The outline, after the last event.
    pub fn finish(mut self) -> Outline {
        self.end_passage();
        for span in self.definitions.into_unused() {
            self.outline.unseen.push((span, Unseen::Definition));
        }
        self.outline
    }

    fn start(&mut self, tag: Tag, span: Span) {
        self.depth += 1;
        if !is_inline(tag.to_end()) {
            self.end_passage();
        }
        match tag {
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
                if let Some(unseen) = unseen_in_link(&self.text[span.clone()], &title) {
                    self.outline.unseen.push((span.clone(), unseen));
                }
                if link_type != LinkType::Email {
                    self.outline.links.push((span, dest_url.into_string()));
                }
            }
            Tag::CodeBlock(kind) => self.start_code_block(kind, span),
            Tag::HtmlBlock => self.outline.html.push(span),
            Tag::FootnoteDefinition(label) => self.definitions.define_footnote(&label, span),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Span) {
        self.depth -= 1;
        match tag {
            TagEnd::TableCell => self.last_cell_end = span.end,
            TagEnd::TableRow => {
                self.find_extra_cells(span.clone());
                self.rejoin_code_spans(span);
            }
            _ => {}
        }
        if !is_inline(tag) {
            self.end_passage();
        }
    }

    fn push_text(&mut self, text: &str, span: Span) {
        let is_entity = self.text[span.clone()].starts_with('&');
        if is_entity && text.chars().all(|c| invisible::kind(c).is_some()) {
            self.outline.unseen.push((span.clone(), Unseen::Entity));
        }
        self.passage.push(text, span);
    }

    fn code_span(&mut self, code: &str, span: Span) {
        self.end_passage();
        let written = &self.text[span.clone()];
        let opening = written.find(|c| c != '`' && c != ' ').unwrap_or(0);
        self.add_code(code, span.start + opening..span.end);
    }

    fn start_code_block(&mut self, kind: CodeBlockKind, span: Span) {
        self.passage = Passage::code();
        if let CodeBlockKind::Fenced(info) = kind
            && fence_words(&info) > MAX_FENCE_WORDS
        {
            let fence = span.start..source::line_end(self.text, span.start);
            self.outline.unseen.push((fence, Unseen::FenceInfo));
        }
    }

    fn find_extra_cells(&mut self, row: Span) {
        let rest = self.last_cell_end.clamp(row.start, row.end)..row.end;
        if self.text[rest.clone()].contains(char::is_alphanumeric) {
            self.outline.unseen.push((rest, Unseen::ExtraCells));
        }
    }

    /// A table cuts a code span in two at its `|`, but whoever reads the source sees one command.
    fn rejoin_code_spans(&mut self, row: Span) {
        let mut start = row.start;
        for (index, part) in self.text[row].split('`').enumerate() {
            let is_code = index % 2 == 1;
            if is_code && part.contains('|') && !part.contains("\\|") {
                self.add_code(part, start..start + part.len());
            }
            start += part.len() + 1;
        }
    }

    fn add_code(&mut self, code: &str, source: Span) {
        self.passage = Passage::code();
        self.passage.push(code, source);
        self.end_passage();
    }

    fn end_passage(&mut self) {
        let passage = std::mem::take(&mut self.passage);
        if !passage.text.trim_start().is_empty() {
            self.outline.passages.push(passage);
        }
    }
}

/// Whether a link definition can lie inside this event's span.
fn may_hold_definitions(event: &Event) -> bool {
    matches!(
        event,
        Event::End(_)
            | Event::Start(
                Tag::List(_) | Tag::Item | Tag::BlockQuote(_) | Tag::FootnoteDefinition(_)
            )
    )
}

/// Whether a passage runs on across this element.
fn is_inline(tag: TagEnd) -> bool {
    matches!(
        tag,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image
    )
}

/// How a link or an image hides text, if it does. `written` is its source.
fn unseen_in_link(written: &str, title: &str) -> Option<Unseen> {
    if let Some(rest) = written.strip_prefix('[')
        && rest.trim_start().starts_with(']')
    {
        return Some(Unseen::EmptyLink);
    }
    let has_long_title = title.split_whitespace().nth(MAX_TITLE_WORDS).is_some();
    (has_long_title || has_long_alt_text(written)).then_some(Unseen::Tooltip)
}

fn has_long_alt_text(written: &str) -> bool {
    let Some(rest) = written.strip_prefix("![") else {
        return false;
    };
    let mut words = rest.split(' ').take_while(|word| !word.contains(']'));
    words.nth(MAX_ALT_WORDS).is_some()
}

/// The number of words after a fence, other than options such as `title="a.rs"` and `{1,3}`.
fn fence_words(info: &str) -> usize {
    info.split_whitespace()
        .filter(|word| !word.contains(['=', '{', '}', '"']))
        .count()
}
