//! An entry's Markdown as HTML that shows everything and runs nothing.

use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};

use crate::registry::Registry;
use crate::text::link::{self, Objection};
use crate::text::markdown;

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

static SANITISER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let mut sanitiser = ammonia::Builder::default();
    sanitiser
        .rm_tags(["img", "area", "map"])
        .add_tag_attributes("details", ["open"])
        .link_rel(Some("nofollow noopener noreferrer"));
    sanitiser
        .url_schemes(["http", "https", "mailto"].into())
        .set_tag_attribute_value("pre", "tabindex", "0");
    sanitiser
});

/// A field's author was writing YAML, and may have meant any sign as part of a command. So only code and links are
/// taken as Markdown, and the rest is shown as typed.
pub(super) fn field(text: &str, registry: &Registry, folder: &str) -> String {
    let (mut html, mut from, mut in_fence) = (String::new(), 0, false);
    for (event, span) in Parser::new(text).into_offset_iter() {
        let markup = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                if is_meant_fence(&text[span.clone()], &info) =>
            {
                html.extend([
                    &escape(text[from.min(span.start)..span.start].trim_end()),
                    "<pre><code>",
                ]);
                in_fence = true;
                continue;
            }
            Event::Text(code) if in_fence => {
                html += &escape(&code);
                continue;
            }
            Event::End(TagEnd::CodeBlock) if std::mem::take(&mut in_fence) => {
                html += "</code></pre>";
                from = text.len() - text[span.end..].trim_start_matches(['\r', '\n']).len();
                continue;
            }
            _ if span.start < from => continue,
            Event::Code(code) => format!("<code>{}</code>", escape(&code)),
            Event::Start(Tag::Link {
                link_type: link_type @ (LinkType::Inline | LinkType::Autolink),
                dest_url,
                title,
                ..
            }) if title.is_empty() => {
                let Some(target) = destination(&dest_url, registry, folder) else {
                    continue;
                };
                let inside = &text[span.start + 1..span.end - 1];
                let label = inside
                    .rsplit_once("](")
                    .filter(|_| link_type == LinkType::Inline)
                    .map_or(inside, |(label, _)| label);
                format!("<a href=\"{}\">{}</a>", escape(&target), escape(label))
            }
            _ => continue,
        };
        html.extend([escape(&text[from..span.start]), markup]);
        from = span.end;
    }
    SANITISER
        .clean(&(html + &escape(text[from..].trim_end())))
        .to_string()
}

/// A line such as Python's `~~~~^^^` opens a fence too, but it is never closed and names no language.
fn is_meant_fence(block: &str, info: &str) -> bool {
    let last = block
        .trim_end()
        .rsplit_once('\n')
        .map_or("", |(_, last)| last);
    (last.ends_with("```") || last.ends_with("~~~"))
        && info
            .chars()
            .all(|c| c.is_alphanumeric() || "+#-".contains(c))
}

pub(super) fn body(text: &str, registry: &Registry, folder: &str) -> String {
    let (mut events, mut links) = (Vec::new(), Vec::new());
    for event in Parser::new_ext(text, markdown::DIALECT) {
        events.push(match event {
            Event::Start(Tag::HtmlBlock) => Event::Html("<div>".into()),
            Event::End(TagEnd::HtmlBlock) => Event::Html("</div>".into()),
            Event::Html(html) | Event::InlineHtml(html) => {
                Event::InlineHtml(shown_as_typed(&html).into())
            }
            // The page's title is its only first-level heading.
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                id,
                classes,
                attrs,
            }) => Event::Start(Tag::Heading {
                level: HeadingLevel::H2,
                id,
                classes,
                attrs,
            }),
            Event::End(TagEnd::Heading(HeadingLevel::H1)) => {
                Event::End(TagEnd::Heading(HeadingLevel::H2))
            }
            Event::FootnoteReference(label) | Event::Start(Tag::FootnoteDefinition(label)) => {
                Event::Text(format!("[{label}]").into())
            }
            Event::End(TagEnd::FootnoteDefinition) => continue,
            // A picture becomes a link to it, so that nothing loads from elsewhere.
            Event::Start(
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
                },
            ) => {
                let target = if link_type == LinkType::Email {
                    Some(dest_url.to_string())
                } else {
                    destination(&dest_url, registry, folder)
                };
                links.push(target.is_some());
                let Some(target) = target else { continue };
                Event::Start(Tag::Link {
                    link_type,
                    dest_url: target.into(),
                    title,
                    id,
                })
            }
            Event::End(TagEnd::Link | TagEnd::Image) if links.pop() == Some(true) => {
                Event::End(TagEnd::Link)
            }
            Event::End(TagEnd::Link | TagEnd::Image) => continue,
            other => other,
        });
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    SANITISER.clean(&html).to_string()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

fn shown_as_typed(html: &str) -> String {
    KEPT_TAGS.iter().fold(escape(html), |text, (typed, tag)| {
        text.replace(&escape(typed), tag)
    })
}

/// A web address, or the page of the entry that a relative link names. Any other would be dead or harmful.
fn destination(address: &str, registry: &Registry, folder: &str) -> Option<String> {
    if let Ok(url) = url::Url::parse(address) {
        return (url.scheme() == "mailto"
            || matches!(link::objection(&url), None | Some(Objection::NotPublic)))
        .then(|| url.into());
    }
    let file = url::Url::parse(&format!("file:///pitfalls/{folder}/"))
        .ok()?
        .join(address)
        .ok()?;
    Some(format!(
        "{}.html",
        registry.by_path(file.path().strip_prefix('/')?)?.id()
    ))
}
