//! The HTML that the site itself puts around an entry's code and headings.

use std::collections::HashMap;

use pulldown_cmark::{BlockQuoteKind, Event, TagEnd};

/// What starts a heading's id, as on GitHub, so that no entry can take an id of the page's own.
const ANCHOR_PREFIX: &str = "user-content-";

/// Text as HTML.
pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// The text of a block of code or HTML that has just opened. It takes the events up to the block's end.
pub(super) fn text_in<'t>(events: impl Iterator<Item = Event<'t>>) -> String {
    let mut text = String::new();
    for event in events {
        match event {
            Event::Text(line) | Event::Html(line) => text += &line,
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock) => break,
            _ => {}
        }
    }
    text
}

/// A code block, under a caption if it is dangerous or its fence says more than a language.
pub(super) fn code_block(code: &str, fence: &str, is_dangerous: bool) -> String {
    let block = format!("<pre><code>{}</code></pre>", escape(code));
    let words: Vec<&str> = fence.split_whitespace().collect();
    let mut caption = match words[..] {
        [] | [_] => String::new(),
        [_, "setup"] => "<b>Setup</b> for the reproduction".to_owned(),
        [_, "fails"] => "<b>Fails</b> with the error".to_owned(),
        [_, "works"] => "<b>Works</b> with the fix".to_owned(),
        _ => escape(fence),
    };
    if is_dangerous {
        caption += " <span class=\"badge danger\">dangerous command</span>";
    }
    if caption.is_empty() {
        return block;
    }
    format!("<figure><figcaption>{caption}</figcaption>{block}</figure>")
}

/// A code span, with a warning if it is dangerous.
pub(super) fn code_span(code: &str, is_dangerous: bool) -> String {
    let warning = if is_dangerous {
        " <span class=\"badge danger\">dangerous</span>"
    } else {
        ""
    };
    format!("<code>{}</code>{warning}", escape(code))
}

/// The start of an alert, such as `> [!WARNING]`.
pub(super) fn alert(kind: BlockQuoteKind) -> String {
    let name = match kind {
        BlockQuoteKind::Note => "Note",
        BlockQuoteKind::Tip => "Tip",
        BlockQuoteKind::Important => "Important",
        BlockQuoteKind::Warning => "Warning",
        BlockQuoteKind::Caution => "Caution",
    };
    format!(
        "<blockquote class=\"alert {}\"><p><b>{name}</b></p>",
        name.to_lowercase()
    )
}

/// The box of an item in a task list.
pub(super) fn task_box(is_done: bool) -> String {
    let sign = if is_done { "☑" } else { "☐" };
    format!("<span class=\"task\">{sign}</span> ")
}

/// The mark in the text that leads to a footnote.
pub(super) fn footnote_reference(label: &str) -> String {
    let (id, label) = (footnote_id(label), escape(label));
    format!("<sup><a href=\"#{id}\">[{label}]</a></sup>")
}

/// The start of a footnote. It stays where it was written, even if nothing refers to it.
pub(super) fn footnote(label: &str) -> String {
    let (id, label) = (footnote_id(label), escape(label));
    format!("<div class=\"footnote\" id=\"{id}\"><span>[{label}]</span>")
}

/// A footnote's id. No heading's has a colon.
fn footnote_id(label: &str) -> String {
    escape(&anchor(&format!("note:{label}")))
}

/// The id of the heading that GitHub knows by this fragment.
pub(super) fn anchor(fragment: &str) -> String {
    let name = fragment.strip_prefix(ANCHOR_PREFIX).unwrap_or(fragment);
    format!("{ANCHOR_PREFIX}{}", name.to_lowercase())
}

/// The ids that a body's headings have taken, each with how often.
#[derive(Default)]
pub(super) struct Anchors(HashMap<String, usize>);

impl Anchors {
    /// The id for the next heading, made from its words as GitHub does.
    pub fn take(&mut self, heading: &str) -> String {
        let mut name = heading.trim().replace(' ', "-");
        name.retain(|c| c.is_alphanumeric() || "-_".contains(c));
        let id = anchor(&name);
        let uses = self.0.entry(id.clone()).or_default();
        *uses += 1;
        match *uses - 1 {
            0 => id,
            earlier => format!("{id}-{earlier}"),
        }
    }
}
