//! Markdown and HTML that an agent reads and a reviewer does not see.

use crate::base::limits;
use crate::check::html::{self, Tag};
use crate::check::placeholder;
use crate::check::subject::{Subject, Text};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::markdown::{self, Unseen};
use crate::text::quote;

/// Everything in the entry's Markdown is shown when it is rendered.
pub(super) fn check(subject: &mut Subject) {
    for text in subject.texts {
        too_deep(subject, text);
        hiding_html(subject, text);
        unseen_markdown(subject, text);
    }
}

/// Markdown that nests too deeply is not read, so anything could be in it.
fn too_deep(subject: &mut Subject, text: &Text) {
    let Some(span) = &text.outline.too_deep else {
        return;
    };
    let limit = limits::MARKDOWN_DEPTH;
    subject.report(
        Rule::Limit,
        text.origin.of(span.clone()),
        format!("this nests deeper than the Markdown depth limit of {limit}"),
        "flatten it, or put it in a code block",
    );
}

fn hiding_html(subject: &mut Subject, text: &Text) {
    if text.outline.html.is_empty() {
        return;
    }
    let is_field = !text.is_body();
    // A field such as `<describe the fix>` is reported as a placeholder.
    if is_field && placeholder::is_marker_or_filler(text.text) && !text.text.contains("<!") {
        return;
    }
    // A field is shown as typed, so a tag in one that closes no element is only being named.
    let is_mention = is_field && !text.text.contains("</");
    for block in &text.outline.html {
        for tag in html::tags(text.text, block.clone()) {
            if is_mention && !tag.is_comment && tag.hides_contents() {
                continue;
            }
            let finding = hiding_tag(subject, text, &tag);
            subject.findings.extend(finding);
        }
    }
}

fn hiding_tag(subject: &Subject, text: &Text, tag: &Tag) -> Option<Finding> {
    let span = text.origin.of(tag.span.clone());
    let message = if tag.is_comment {
        "agents read this HTML comment, but people do not see it".to_owned()
    } else if !tag.is_closing && tag.hides_contents() {
        let element = quote(&format!("<{}>", tag.name));
        format!("what {element} holds is not shown to people")
    } else if tag.has_hiding_attributes() {
        let attributes = quote(tag.attributes);
        format!("people do not see {attributes}, and it can hide or carry text")
    } else {
        return dropped_tag(subject, text, tag);
    };
    let help = "to show it, put it in backticks; otherwise delete it";
    Some(subject.finding(Rule::HiddenMarkup, span, message, help))
}

/// A word in angle brackets, such as `<branch>`, vanishes from the rendered body.
fn dropped_tag(subject: &Subject, text: &Text, tag: &Tag) -> Option<Finding> {
    if !text.is_body() || tag.is_closing || markdown::is_visible_element(tag.name) {
        return None;
    }
    let written = quote(&text.text[tag.span.clone()]);
    let finding = subject.finding(
        Rule::HiddenMarkup,
        text.origin.of(tag.span.clone()),
        format!("GitHub takes {written} for HTML and drops it"),
        "put it in backticks",
    );
    Some(finding.into_warning())
}

fn unseen_markdown(subject: &mut Subject, text: &Text) {
    for (span, unseen) in &text.outline.unseen {
        let span = text.origin.of(span.clone());
        let (message, help) = message_and_help(*unseen);
        if *unseen == Unseen::Tooltip {
            subject.warn(Rule::HiddenMarkup, span, message, help);
        } else {
            subject.report(Rule::HiddenMarkup, span, message, help);
        }
    }
}

fn message_and_help(unseen: Unseen) -> (&'static str, &'static str) {
    match unseen {
        Unseen::Definition => (
            "nothing refers to this definition, so it is never shown",
            "write it as ordinary text, or delete it",
        ),
        Unseen::FenceInfo => (
            "the words after a code fence's language are never shown",
            "move them above the block",
        ),
        Unseen::ExtraCells => (
            "this row has more cells than the header, and the rest is never shown",
            "write a `|` inside a cell as `\\|`",
        ),
        Unseen::EmptyLink => (
            "a link without text is never shown",
            "give it a text, or delete it",
        ),
        Unseen::Entity => (
            "this is shown as an invisible character",
            "delete it, or put it in backticks",
        ),
        Unseen::Tooltip => (
            "a link's title or a picture's description is easy to miss",
            "say it in the text",
        ),
    }
}
