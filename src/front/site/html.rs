//! An entry's Markdown as HTML that shows everything and runs nothing.

use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};
use url::Url;

use super::catalog::Catalog;
use crate::entry::Field;
use crate::entry::path::FOLDER;
use crate::text::link::{self, Objection};
use crate::text::markdown;
use crate::view::EntryView;

/// The only tags that an entry may use as tags, each with what it becomes. Any other is shown as
/// typed, so that `Vec<String>` survives.
const KEPT_TAGS: &[(&str, &str)] = &[
    ("<details>", "<details open>"),
    ("</details>", "</details>"),
    ("<summary>", "<summary>"),
    ("</summary>", "</summary>"),
    ("<kbd>", "<kbd>"),
    ("</kbd>", "</kbd>"),
    ("<sub>", "<sub>"),
    ("</sub>", "</sub>"),
    ("<sup>", "<sup>"),
    ("</sup>", "</sup>"),
    ("<br>", "<br>"),
];

/// A body with more kept tags has the rest shown as typed. They need not be closed, and the
/// sanitiser's work on each element grows with the number that are open.
const MAX_KEPT_TAGS: usize = 500;

static SANITISER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let mut sanitiser = ammonia::Builder::default();
    sanitiser
        .rm_tags(["img", "area", "map"])
        .add_tag_attributes("details", ["open"])
        .link_rel(Some("nofollow noopener noreferrer"))
        .url_schemes(["http", "https", "mailto"].into())
        .set_tag_attribute_value("pre", "tabindex", "0");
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
                html += &code_block(events.by_ref().map(|(event, _)| event));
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
            Event::Code(code) => Some(format!("<code>{}</code>", escape(&code))),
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

    /// The body as HTML.
    pub fn body(&self) -> String {
        let mut events = Vec::new();
        // For each link that is open, whether it was kept.
        let mut open_links = Vec::new();
        let mut tags_left = MAX_KEPT_TAGS;
        for event in Parser::new_ext(self.entry.body(), markdown::DIALECT) {
            match event {
                Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
                    let link = self.link(tag);
                    open_links.push(link.is_some());
                    events.extend(link.map(Event::Start));
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    if open_links.pop() == Some(true) {
                        events.push(Event::End(TagEnd::Link));
                    }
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

    /// A web address, or the page of the entry that a relative link names. Any other link would be
    /// dead or harmful.
    fn destination(&self, address: &str) -> Option<String> {
        if let Ok(url) = Url::parse(address) {
            let is_harmless = matches!(link::objection(&url), None | Some(Objection::NotPublic));
            return (is_harmless || url.scheme() == "mailto").then(|| url.into());
        }
        let folder = Url::parse(&format!("file:///{FOLDER}/{}/", self.entry.category())).ok()?;
        let file = folder.join(address).ok()?;
        let entry = self.catalog.by_path(file.path().strip_prefix('/')?)?;
        Some(format!("{}.html", entry.id()))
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

/// The HTML for a code block that has just opened. It takes the events up to the block's end.
fn code_block<'t>(events: impl Iterator<Item = Event<'t>>) -> String {
    let mut code = String::new();
    for event in events {
        match event {
            Event::Text(line) => code += &line,
            Event::End(TagEnd::CodeBlock) => break,
            _ => {}
        }
    }
    format!("<pre><code>{}</code></pre>", escape(&code))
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
        other => Some(other),
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

fn escape_but_kept_tags(html: &str, tags_left: &mut usize) -> String {
    let mut escaped = String::with_capacity(html.len());
    for part in html.split_inclusive('>') {
        match KEPT_TAGS.iter().find(|(typed, _)| part.ends_with(typed)) {
            Some((typed, tag)) if *tags_left > 0 => {
                escaped += &escape(&part[..part.len() - typed.len()]);
                escaped += tag;
                *tags_left -= usize::from(*tag != "<br>");
            }
            _ => escaped += &escape(part),
        }
    }
    escaped
}
