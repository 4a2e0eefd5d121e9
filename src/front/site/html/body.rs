//! An entry's body as HTML, rendered as GitHub does wherever that hides no text.

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{
    CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream,
};

use super::markup::{self, Anchors, escape};
use super::tags::{MAX_KEPT_TAGS, escape_but_kept_tags};
use super::{Renderer, SANITISER};
use crate::text::markdown;

/// What the check reads, and those of GitHub's additions that hide no text.
const DIALECT: Options = markdown::DIALECT
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

impl Renderer<'_> {
    /// The body as HTML.
    pub fn body(&self) -> String {
        let mut events = Vec::new();
        // For each link that is open, the events that end it.
        let mut link_ends = Vec::new();
        let mut tags_left = MAX_KEPT_TAGS;
        let parser = TextMergeStream::new(Parser::new_ext(self.entry.body(), DIALECT));
        let mut parsed = with_anchors(parser.collect()).into_iter();
        while let Some(event) = parsed.next() {
            match event {
                Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
                    let link = self.link(tag.clone());
                    link_ends.push(link_end(&tag, link.is_some()));
                    events.extend(link.map(Event::Start));
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    events.extend(link_ends.pop().unwrap_or_default());
                }
                Event::Start(Tag::CodeBlock(kind)) => {
                    let code = markup::text_in(parsed.by_ref());
                    let fence = match &kind {
                        CodeBlockKind::Fenced(fence) => fence.as_ref(),
                        CodeBlockKind::Indented => "",
                    };
                    let block = markup::code_block(&code, fence, self.is_dangerous(&code));
                    events.push(Event::Html(block.into()));
                }
                Event::Start(Tag::HtmlBlock) => {
                    let typed = markup::text_in(parsed.by_ref());
                    events.push(Event::Html(html_block(&typed, &mut tags_left).into()));
                }
                Event::Code(code) => {
                    let span = markup::code_span(&code, self.is_dangerous(&code));
                    events.push(Event::InlineHtml(span.into()));
                }
                Event::Text(text) if link_ends.is_empty() => {
                    events.push(Event::InlineHtml(self.with_bare_links(&text).into()));
                }
                other => events.push(fit_for_page(other, &mut tags_left)),
            }
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, events.into_iter());
        // The pages' security policy allows no inline style, so columns are aligned by an attribute.
        for cell in ["<th", "<td"] {
            html = html.replace(
                &format!("{cell} style=\"text-align: "),
                &format!("{cell} align=\""),
            );
        }
        SANITISER.clean(&html).to_string()
    }

    /// Text as HTML, with a link for each web address in it that may lead anywhere.
    fn with_bare_links(&self, text: &str) -> String {
        let mut html = String::new();
        for span in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
            let words = escape(span.as_str());
            let is_web_address = span.kind().is_some() && words.starts_with("http");
            let target = is_web_address.then(|| self.destination(span.as_str()));
            match target.flatten() {
                Some(target) => html += &format!("<a href=\"{}\">{words}</a>", escape(&target)),
                None => html += &words,
            }
        }
        html
    }

    /// The link that stands for a link or a picture, if it may lead anywhere. A picture becomes a
    /// link to it, so that nothing loads from elsewhere.
    fn link<'t>(&self, tag: Tag<'t>) -> Option<Tag<'t>> {
        let (Tag::Link {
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
        }) = tag
        else {
            return None;
        };
        let dest_url = match link_type {
            LinkType::Email => dest_url,
            _ => self.destination(&dest_url)?.into(),
        };
        Some(Tag::Link {
            link_type,
            dest_url,
            title,
            id,
        })
    }
}

/// The events that end a link. They show its title, and its address if it could not be kept, since
/// an agent reads both.
fn link_end<'t>(tag: &Tag, is_kept: bool) -> Vec<Event<'t>> {
    let mut events = Vec::from_iter(is_kept.then_some(Event::End(TagEnd::Link)));
    if let Tag::Link {
        dest_url, title, ..
    }
    | Tag::Image {
        dest_url, title, ..
    } = tag
    {
        let address = if is_kept { "" } else { dest_url.as_ref() };
        let unseen = [address, title.as_ref()]
            .into_iter()
            .filter(|text| !text.is_empty());
        events.extend(unseen.map(|text| Event::Text(format!(" ({text})").into())));
    }
    events
}

/// The events, with an id for each heading.
fn with_anchors(mut events: Vec<Event>) -> Vec<Event> {
    let mut anchors = Anchors::default();
    let mut heading = None;
    let mut words = String::new();
    for event in &mut events {
        match event {
            Event::Start(Tag::Heading { id, .. }) => heading = Some(id),
            Event::Text(text) | Event::Code(text) if heading.is_some() => words += text,
            Event::End(TagEnd::Heading(_)) => {
                if let Some(id) = heading.take() {
                    *id = Some(anchors.take(&words).into());
                }
                words.clear();
            }
            _ => {}
        }
    }
    events
}

/// A block of HTML as text on lines of its own. One that opens or closes `<details>` has no element
/// around it, since the blocks between the two belong inside.
fn html_block(typed: &str, tags_left: &mut usize) -> String {
    let html = escape_but_kept_tags(typed, tags_left);
    if html.contains("<details") || html.contains("</details>") {
        html
    } else {
        format!("<div>{html}</div>")
    }
}

/// An event of the body as the page may have it.
fn fit_for_page<'t>(mut event: Event<'t>, tags_left: &mut usize) -> Event<'t> {
    // The page's title is its only first-level heading.
    if let Event::Start(Tag::Heading { level, .. }) | Event::End(TagEnd::Heading(level)) =
        &mut event
    {
        *level = HeadingLevel::H2.max(*level);
    }
    match event {
        Event::Html(html) | Event::InlineHtml(html) => {
            Event::InlineHtml(escape_but_kept_tags(&html, tags_left).into())
        }
        Event::FootnoteReference(label) => {
            Event::InlineHtml(markup::footnote_reference(&label).into())
        }
        Event::Start(Tag::FootnoteDefinition(label)) => {
            Event::Html(markup::footnote(&label).into())
        }
        Event::End(TagEnd::FootnoteDefinition) => Event::Html("</div>".into()),
        Event::Start(Tag::BlockQuote(Some(kind))) => Event::Html(markup::alert(kind).into()),
        Event::TaskListMarker(is_done) => Event::InlineHtml(markup::task_box(is_done).into()),
        other => other,
    }
}
