//! An entry's Markdown as HTML that shows everything and runs nothing.

mod markup;
mod tags;

use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use url::Url;

use self::markup::{Anchors, escape};
use self::tags::{MAX_KEPT_TAGS, escape_but_kept_tags};
use super::catalog::Catalog;
use crate::entry::Field;
use crate::entry::path::FOLDER;
use crate::shell;
use crate::text::link::{self, Objection};
use crate::text::markdown;
use crate::view::EntryView;

/// What the check reads, and those of GitHub's additions that hide no text.
const DIALECT: Options = markdown::DIALECT
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

static SANITISER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let mut sanitiser = ammonia::Builder::default();
    sanitiser
        .rm_tags(["img", "area", "map"])
        .add_tag_attributes("details", ["open"])
        .add_allowed_classes("span", ["badge", "danger"])
        .add_allowed_classes(
            "blockquote",
            ["alert", "note", "tip", "important", "warning", "caution"],
        )
        .link_rel(Some("nofollow noopener noreferrer"))
        .url_schemes(["http", "https", "mailto"].into())
        .set_tag_attribute_value("pre", "tabindex", "0");
    for heading in ["h2", "h3", "h4", "h5", "h6"] {
        sanitiser.add_tag_attributes(heading, ["id"]);
    }
    sanitiser
});

/// Turns the text of one entry into HTML for its page.
pub(super) struct Renderer<'a> {
    /// The entries that a relative link may lead to.
    pub catalog: &'a Catalog<'a>,
    pub entry: &'a EntryView<'a>,
}

impl Renderer<'_> {
    /// A field as HTML. Its author was writing YAML, and may have meant any sign as part of a
    /// command. So only code and links are taken as Markdown, and the rest is shown as typed.
    pub fn field(&self, field: Field) -> String {
        let text = self.entry.text(field);
        let mut html = String::new();
        // How much of the text is in `html`.
        let mut done = 0;
        let mut events = Parser::new(text).into_offset_iter();
        while let Some((event, span)) = events.next() {
            let typed = &text[span.clone()];
            if opens_intended_fence(&event, typed) {
                html += &escape(text[done.min(span.start)..span.start].trim_end());
                let code = markup::code_in(events.by_ref().map(|(event, _)| event));
                html += &markup::code_block(&code, "", self.is_dangerous(&code));
                let rest = text[span.end..].trim_start_matches(['\r', '\n']);
                done = text.len() - rest.len();
            } else if span.start >= done
                && let Some(markup) = self.code_or_link(event, typed)
            {
                html += &escape(&text[done..span.start]);
                html += &markup;
                done = span.end;
            }
        }
        html += &escape(text[done..].trim_end());
        SANITISER.clean(&html).to_string()
    }

    /// The HTML for a code span or a plain link. `None` for any other event.
    fn code_or_link(&self, event: Event, typed: &str) -> Option<String> {
        match event {
            Event::Code(code) => Some(markup::code_span(&code, self.is_dangerous(&code))),
            Event::Start(Tag::Link {
                link_type: link_type @ (LinkType::Inline | LinkType::Autolink),
                dest_url,
                title,
                ..
            }) if title.is_empty() => {
                let target = escape(&self.destination(&dest_url)?);
                let label = escape(link_label(typed, link_type));
                Some(format!("<a href=\"{target}\">{label}</a>"))
            }
            _ => None,
        }
    }

    /// The fix as code, as HTML.
    pub fn fix_code(&self, code: &str) -> String {
        let block = markup::code_block(code, "", self.is_dangerous(code));
        SANITISER.clean(&block).to_string()
    }

    /// Only an entry that says so can hold a dangerous command, so no other is scanned again.
    fn is_dangerous(&self, code: &str) -> bool {
        self.entry.is_unsafe() && shell::is_dangerous(code)
    }

    /// The body as HTML.
    pub fn body(&self) -> String {
        let mut events = Vec::new();
        // For each link that is open, the events that end it.
        let mut link_ends = Vec::new();
        let mut tags_left = MAX_KEPT_TAGS;
        let mut parsed =
            with_anchors(Parser::new_ext(self.entry.body(), DIALECT).collect()).into_iter();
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
                    let code = markup::code_in(parsed.by_ref());
                    let fence = match &kind {
                        CodeBlockKind::Fenced(fence) => fence.as_ref(),
                        CodeBlockKind::Indented => "",
                    };
                    let block = markup::code_block(&code, fence, self.is_dangerous(&code));
                    events.push(Event::Html(block.into()));
                }
                Event::Code(code) => {
                    let span = markup::code_span(&code, self.is_dangerous(&code));
                    events.push(Event::InlineHtml(span.into()));
                }
                other => events.extend(fit_for_page(other, &mut tags_left)),
            }
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, events.into_iter());
        SANITISER.clean(&html).to_string()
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

    /// A web address, a heading, or the page of the entry that a relative link names. Any other link
    /// would be dead or harmful.
    fn destination(&self, address: &str) -> Option<String> {
        if let Some(fragment) = address.strip_prefix('#') {
            return Some(format!("#{}", markup::anchor(fragment)));
        }
        if let Ok(url) = Url::parse(address) {
            let is_harmless = matches!(link::objection(&url), None | Some(Objection::NotPublic));
            return (is_harmless || url.scheme() == "mailto").then(|| url.into());
        }
        let folder = Url::parse(&format!("file:///{FOLDER}/{}/", self.entry.category())).ok()?;
        let file = folder.join(address).ok()?;
        let entry = self.catalog.by_path(file.path().strip_prefix('/')?)?;
        Some(match file.fragment() {
            Some(fragment) => format!("{}.html#{}", entry.id(), markup::anchor(fragment)),
            None => format!("{}.html", entry.id()),
        })
    }
}

/// Whether the event opens a fenced block that its author meant as one. A line such as Python's
/// `~~~~^^^` opens a fence too, but it is never closed and names no language.
fn opens_intended_fence(event: &Event, block: &str) -> bool {
    let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event else {
        return false;
    };
    let Some((_, last_line)) = block.trim_end().rsplit_once('\n') else {
        return false;
    };
    let is_closed = last_line.ends_with("```") || last_line.ends_with("~~~");
    let is_name_char = |c: char| c.is_alphanumeric() || "+#-".contains(c);
    is_closed && language.chars().all(is_name_char)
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

/// The words of a link that is typed as `[words](address)` or as `<address>`.
fn link_label(typed: &str, link_type: LinkType) -> &str {
    let inside = &typed[1..typed.len() - 1];
    match inside.rsplit_once("](") {
        Some((label, _)) if link_type == LinkType::Inline => label,
        _ => inside,
    }
}

/// An event of the body as the page may have it, or `None` to leave it out.
fn fit_for_page<'t>(mut event: Event<'t>, tags_left: &mut usize) -> Option<Event<'t>> {
    // The page's title is its only first-level heading.
    if let Event::Start(Tag::Heading { level, .. }) | Event::End(TagEnd::Heading(level)) =
        &mut event
    {
        *level = HeadingLevel::H2.max(*level);
    }
    match event {
        Event::Start(Tag::HtmlBlock) => Some(Event::Html("<div>".into())),
        Event::End(TagEnd::HtmlBlock) => Some(Event::Html("</div>".into())),
        Event::Html(html) | Event::InlineHtml(html) => Some(Event::InlineHtml(
            escape_but_kept_tags(&html, tags_left).into(),
        )),
        Event::FootnoteReference(label) | Event::Start(Tag::FootnoteDefinition(label)) => {
            Some(Event::Text(format!("[{label}]").into()))
        }
        Event::End(TagEnd::FootnoteDefinition) => None,
        Event::Start(Tag::BlockQuote(Some(kind))) => Some(Event::Html(markup::alert(kind).into())),
        Event::TaskListMarker(is_done) => {
            Some(Event::Text(if is_done { "☑ " } else { "☐ " }.into()))
        }
        other => Some(other),
    }
}
