//! Building an outline from the parser's events, one at a time.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::aside::{Aside, Place};
use super::inline::Run;
use super::outline::Outline;
use super::passage::Passage;
use super::unrendered::Unrendered;
use super::{diagram, entities, html};
use crate::base::source::{self, Span};
use crate::text::invisible;

/// An outline in the making.
#[derive(Default)]
pub(super) struct Walk<'a> {
    /// How many elements are open.
    pub depth: usize,
    /// What has not been rendered so far.
    pub unrendered: Unrendered<'a>,
    text: &'a str,
    outline: Outline,
    passage: Passage,
    run: Run,
    /// The links and pictures that are open, outermost first.
    links: Vec<Link>,
    /// The language of the code block that is open.
    language: String,
    is_in_row: bool,
}

/// A link or a picture whose end has not been read.
struct Link {
    /// What follows its text in the source: a destination and a title, or a label.
    tail: Vec<(Place, String)>,
    /// Its text so far.
    text: String,
}

impl<'a> Walk<'a> {
    /// Starts at the top of `text`.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            unrendered: Unrendered::new(text),
            ..Self::default()
        }
    }

    /// Takes in the next event.
    pub fn step(&mut self, event: Event, span: Span) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Text(text) => self.push_text(&text, span),
            Event::Code(code) => self.code_span(&code, span),
            // A backslash at a line's end is a break to Markdown and a continuation to a shell.
            Event::HardBreak if self.text[span.clone()].starts_with('\\') => {
                self.passage.push(" ", span);
            }
            Event::SoftBreak | Event::HardBreak => self.push_text("\n", span),
            Event::InlineHtml(_) => {
                self.run.extend(span.clone());
                self.html(span);
            }
            Event::FootnoteReference(label) => self.unrendered.use_footnote(&label),
            _ => {}
        }
    }

    /// The outline, after the last event.
    pub fn finish(mut self) -> Outline {
        self.end_block();
        self.unrendered.finish(&mut self.outline.asides);
        self.outline
    }

    fn start(&mut self, tag: Tag, span: Span) {
        self.depth += 1;
        if is_inline(tag.to_end()) {
            self.run.extend(span.clone());
        } else {
            self.end_block();
        }
        match tag {
            Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            } => {
                self.unrendered.pass(span.start..span.start);
                let tail = match link_type {
                    LinkType::Inline => vec![
                        (Place::Destination, dest_url.to_string()),
                        (Place::Title, title.into_string()),
                    ],
                    LinkType::Reference => vec![(Place::Label, id.into_string())],
                    _ => Vec::new(),
                };
                let text = String::new();
                self.links.push(Link { tail, text });
                if link_type != LinkType::Email {
                    self.outline.links.push((span, dest_url.into_string()));
                }
            }
            Tag::CodeBlock(kind) => self.start_code_block(kind, span),
            Tag::HtmlBlock => self.html_block(span),
            Tag::TableHead | Tag::TableRow => {
                self.unrendered.pass(span.start..span.start);
                self.is_in_row = true;
                self.run.extend(span);
            }
            Tag::FootnoteDefinition(label) => self.unrendered.define_footnote(&label, span),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Span) {
        self.depth -= 1;
        match tag {
            TagEnd::Link | TagEnd::Image => self.end_link(tag, span),
            TagEnd::CodeBlock => {
                let asides = diagram::in_block(&self.language, &self.passage);
                self.outline.asides.extend(asides);
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                self.unrendered.skip_to(span.end, Place::ExtraCells);
                self.outline
                    .rereadings
                    .extend(self.run.finish(self.text, true));
                self.is_in_row = false;
                self.rejoin_code_spans(span);
            }
            _ => {}
        }
        if !is_inline(tag) {
            self.end_block();
        }
    }

    fn end_link(&mut self, tag: TagEnd, span: Span) {
        let Some(link) = self.links.pop() else { return };
        let tail = self.unrendered.link_tail(&span);
        let is_empty = self.text[span.start + 1..].trim_start().starts_with(']');
        for (place, text) in link.tail {
            // A title that repeats the link's text hides nothing.
            if !text.is_empty() && !link.text.eq_ignore_ascii_case(&text) {
                let place = if is_empty { Place::Other } else { place };
                self.add_aside(Aside::new(tail.clone(), place, &text));
            }
        }
        if tag == TagEnd::Image {
            self.add_aside(Aside::new(span, Place::Description, &link.text));
        }
    }

    fn push_text(&mut self, text: &str, span: Span) {
        self.note_shown(text, span.clone());
        if !self.passage.is_code {
            self.run.extend(span.clone());
            if self.text[span.clone()].starts_with('&') {
                self.note_entity(text, span.clone());
            }
        }
        self.passage.push(text, span);
    }

    fn note_shown(&mut self, text: &str, span: Span) {
        self.unrendered.pass(span);
        // A link can be in a picture's description.
        for link in &mut self.links {
            link.text.push_str(text);
        }
    }

    fn note_entity(&mut self, shown: &str, span: Span) {
        if shown.chars().all(|c| invisible::kind(c).is_some()) {
            self.outline.invisible_entities.push(span);
        }
    }

    fn code_span(&mut self, code: &str, span: Span) {
        self.note_shown(code, span.clone());
        self.run.add_code(span.clone());
        self.end_passage();
        let written = &self.text[span.clone()];
        let opening = written.find(|c| c != '`' && c != ' ').unwrap_or(0);
        self.add_code(code, span.start + opening..span.end);
    }

    fn start_code_block(&mut self, kind: CodeBlockKind, span: Span) {
        self.passage = Passage::code();
        self.language.clear();
        let CodeBlockKind::Fenced(info) = kind else {
            return;
        };
        let fence = span.start..source::line_end(self.text, span.start);
        self.unrendered.pass(fence.clone());
        let (language, options) = info.split_once(char::is_whitespace).unwrap_or((&info, ""));
        self.language.push_str(language);
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == ',';
        // A block of a reproduction that lacks its language has no language, and one word too many.
        let is_role = matches!(language, "setup" | "fails" | "works");
        let rest = if language.chars().all(is_name) && !is_role {
            options
        } else {
            &info
        };
        if !rest.is_empty() {
            self.add_aside(Aside::new(fence, Place::FenceInfo, rest));
        }
    }

    fn html_block(&mut self, span: Span) {
        let first_tag = self.outline.tags.len();
        self.html(span);
        let mut tags = self.outline.tags[first_tag..].iter();
        if tags.any(|tag| matches!(&*tag.name, "pre" | "code")) {
            let mut code = self.passage.clone();
            code.is_code = true;
            self.outline.rereadings.push(code);
        }
    }

    /// Adds what a reader would copy of raw HTML to the passage, and the rest to the asides.
    fn html(&mut self, span: Span) {
        self.unrendered.pass(span.clone());
        let mut from = span.start;
        for (mut tag, asides) in html::tags(&self.text[span.clone()]) {
            tag.span = source::shift(tag.span, span.start);
            self.html_text(from..tag.span.start);
            from = tag.span.end;
            let closer = self.text[from..].trim_start().strip_prefix("</");
            tag.is_empty = closer.is_some_and(|closer| closer.starts_with(&tag.name));
            self.passage.push(self.stand_in(&tag), tag.span.clone());
            for mut aside in asides {
                aside.span = tag.span.clone();
                self.add_aside(aside);
            }
            self.outline.tags.push(tag);
        }
        self.html_text(from..span.end);
    }

    /// What a tag is in rendered text. A placeholder such as `<url>` is a word, unless it is in one.
    fn stand_in(&self, tag: &html::Tag) -> &'static str {
        let is_in_word = self.passage.text.ends_with(char::is_alphanumeric)
            && self.text[tag.span.end..].starts_with(char::is_alphanumeric);
        if tag.breaks_line() {
            "\n"
        } else if tag.is_unknown() && !is_in_word {
            "_"
        } else {
            ""
        }
    }

    fn html_text(&mut self, span: Span) {
        let mut from = span.start;
        for (entity, shown) in entities::find(&self.text[span.clone()]) {
            let entity = source::shift(entity, span.start);
            self.passage
                .push(&self.text[from..entity.start], from..entity.start);
            self.note_entity(&shown, entity.clone());
            from = entity.end;
            self.passage.push(&shown, entity);
        }
        self.passage
            .push(&self.text[from..span.end], from..span.end);
    }

    /// Comments that follow one another are one aside, so that a sentence cannot be spread over them.
    fn add_aside(&mut self, aside: Aside) {
        if let Some(last) = self.outline.asides.last_mut()
            && (last.place, aside.place) == (Place::Comment, Place::Comment)
            && let Some(between) = self.text.get(last.span.end..aside.span.start)
            && between.trim_start_matches(' ').is_empty()
        {
            last.span.end = aside.span.end;
            last.text.push(' ');
            last.text.push_str(&aside.text);
        } else if !aside.text.is_empty() {
            self.outline.asides.push(aside);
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

    fn end_block(&mut self) {
        self.end_passage();
        if !self.is_in_row {
            self.outline
                .rereadings
                .extend(self.run.finish(self.text, false));
        }
    }

    fn end_passage(&mut self) {
        let passage = std::mem::take(&mut self.passage);
        if passage.text.trim_start().is_empty() {
            return;
        }
        if !passage.is_code {
            self.outline.asides.extend(diagram::in_prose(&passage));
        }
        self.outline.passages.push(passage);
    }
}

/// Whether a passage runs on across this element.
fn is_inline(tag: TagEnd) -> bool {
    matches!(
        tag,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image
    )
}
