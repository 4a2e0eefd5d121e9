//! A field of the frontmatter as HTML.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag};

use super::markup::{self, escape};
use super::{Renderer, SANITISER};
use crate::entry::Field;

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
                let code = markup::text_in(events.by_ref().map(|(event, _)| event));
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

/// The words of a link that is typed as `[words](address)` or as `<address>`.
fn link_label(typed: &str, link_type: LinkType) -> &str {
    let inside = &typed[1..typed.len() - 1];
    match inside.rsplit_once("](") {
        Some((label, _)) if link_type == LinkType::Inline => label,
        _ => inside,
    }
}
