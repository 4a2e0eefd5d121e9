//! An entry's Markdown as HTML that shows everything and runs nothing.

use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};

use crate::link::{self, Objection};
use crate::markdown;
use crate::registry::Registry;

/// The only tags that an entry may use as tags. Any other is shown as typed, so `Vec<String>` survives.
const KEPT_TAGS: [(&str, &str); 11] = [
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

/// In a field, every line break, `*` and `_` is kept: its author was writing YAML, and may have meant a command.
pub(super) fn render(text: &str, is_field: bool, registry: &Registry, folder: &str) -> String {
    static SANITISER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
        let mut sanitiser = ammonia::Builder::default();
        sanitiser
            .rm_tags(["img", "area", "map"])
            .add_tag_attributes("details", ["open"])
            .link_rel(Some("nofollow noopener noreferrer"));
        sanitiser.url_schemes(["http", "https", "mailto"].into()).set_tag_attribute_value("pre", "tabindex", "0");
        sanitiser
    });
    let (mut events, mut links) = (Vec::new(), Vec::new());
    for (event, span) in Parser::new_ext(text, markdown::DIALECT).into_offset_iter() {
        let marker = |length: usize| Event::Text(text[span.start..span.start + length].into());
        events.push(match event {
            Event::SoftBreak if is_field => Event::HardBreak,
            Event::HardBreak if is_field && text[span.clone()].starts_with('\\') => Event::InlineHtml("\\<br>".into()),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_field => marker(1),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_field => marker(2),
            Event::Start(Tag::HtmlBlock) => Event::Html("<div>".into()),
            Event::End(TagEnd::HtmlBlock) => Event::Html("</div>".into()),
            Event::Html(html) | Event::InlineHtml(html) => Event::InlineHtml(shown_as_typed(&html, is_field).into()),
            // The page's title is its only first-level heading.
            Event::Start(Tag::Heading { level: HeadingLevel::H1, id, classes, attrs }) => {
                Event::Start(Tag::Heading { level: HeadingLevel::H2, id, classes, attrs })
            }
            Event::End(TagEnd::Heading(HeadingLevel::H1)) => Event::End(TagEnd::Heading(HeadingLevel::H2)),
            Event::FootnoteReference(label) | Event::Start(Tag::FootnoteDefinition(label)) => {
                Event::Text(format!("[{label}]").into())
            }
            Event::End(TagEnd::FootnoteDefinition) => continue,
            // A picture becomes a link to it, so that nothing loads from elsewhere.
            Event::Start(
                Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id },
            ) => {
                let target = if link_type == LinkType::Email {
                    Some(dest_url.to_string())
                } else {
                    destination(&dest_url, registry, folder)
                };
                links.push(target.is_some());
                let Some(target) = target else { continue };
                Event::Start(Tag::Link { link_type, dest_url: target.into(), title, id })
            }
            Event::End(TagEnd::Link | TagEnd::Image) if links.pop() == Some(true) => Event::End(TagEnd::Link),
            Event::End(TagEnd::Link | TagEnd::Image) => continue,
            other => other,
        });
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    SANITISER.clean(&html).to_string()
}

fn shown_as_typed(html: &str, is_field: bool) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    KEPT_TAGS.iter().filter(|_| !is_field).fold(escape(html), |text, (typed, tag)| text.replace(&escape(typed), tag))
}

/// A web address, or the page of the entry that a relative link names. Any other would be dead or harmful.
fn destination(address: &str, registry: &Registry, folder: &str) -> Option<String> {
    if let Ok(url) = url::Url::parse(address) {
        return (url.scheme() == "mailto" || matches!(link::objection(&url), None | Some(Objection::NotPublic)))
            .then(|| url.into());
    }
    let file = url::Url::parse(&format!("file:///pitfalls/{folder}/")).ok()?.join(address).ok()?;
    Some(format!("{}.html", registry.by_path(file.path().strip_prefix('/')?)?.id()))
}
