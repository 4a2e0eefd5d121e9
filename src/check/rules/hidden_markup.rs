//! Markdown and HTML that an agent reads and a reviewer does not see.

use crate::base::limits;
use crate::base::source::Span;
use crate::check::placeholder;
use crate::check::subject::{Subject, Text};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::markdown::{Aside, Place, Tag};
use crate::text::{invisible, quote};

const SHOW_OR_DELETE: &str = "to show it, put it in backticks; otherwise delete it";
const SAY_IN_TEXT: &str = "say it in the text, and keep only a few words here";

/// What the entry's Markdown says is shown when it is rendered.
pub(super) fn check(subject: &mut Subject) {
    for text in subject.values {
        too_deep(subject, text);
    }
    for text in subject.texts {
        too_deep(subject, text);
        // A field such as `<describe the fix>` is reported as a placeholder.
        if !is_placeholder(text) {
            hidden_text(subject, text);
        }
    }
}

fn is_placeholder(text: &Text) -> bool {
    !text.is_body()
        && !text.outline.tags.is_empty()
        && placeholder::is_marker_or_filler(text.text)
        && text.text.matches('<').count() == 1
        && !text.text.contains("<!")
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

fn hidden_text(subject: &mut Subject, text: &Text) {
    let outline = &text.outline;
    let finding = |span: &Span, message: &str, help: &str| {
        subject.finding(
            Rule::HiddenMarkup,
            text.origin.of(span.clone()),
            message,
            help,
        )
    };
    let mut findings = Vec::new();
    // A field is shown as typed, so a tag in one that closes no element is only being named.
    let is_mention = !outline.tags.is_empty() && !text.is_body() && !text.text.contains("</");
    for tag in &outline.tags {
        if let Some(message) = how_tag_hides(tag, is_mention) {
            findings.push(finding(&tag.span, &message, SHOW_OR_DELETE));
        } else if text.is_body() && tag.is_unknown() && !tag.is_closing {
            let written = quote(&text.text[tag.span.clone()]);
            let message = format!("GitHub takes {written} for HTML and drops it");
            findings.push(finding(&tag.span, &message, "put it in backticks").into_warning());
        }
    }
    for aside in &outline.asides {
        let (message, help) = message_and_help(aside.place);
        if aside.is_sentence() || has_invisible_entity(aside, text.text) {
            findings.push(finding(&aside.span, message, help));
        } else if aside.place == Place::ExtraCells {
            findings.push(finding(&aside.span, message, help).into_warning());
        }
    }
    for span in &outline.invisible_entities {
        let help = "delete it, or put it in backticks";
        findings.push(finding(
            span,
            "this is shown as an invisible character",
            help,
        ));
    }
    subject.findings.extend(one_for_each_place(findings));
}

fn how_tag_hides(tag: &Tag, is_mention: bool) -> Option<String> {
    if tag.is_unfinished {
        return Some("this HTML is never finished, so it hides what follows".to_owned());
    }
    if tag.hides_contents() {
        let element = quote(&format!("<{}>", tag.name));
        return (!is_mention).then(|| format!("what {element} holds is not shown to people"));
    }
    let attribute = quote(tag.hiding_attribute.as_ref()?);
    Some(format!(
        "people do not see {attribute}, and it can hide or carry text"
    ))
}

fn has_invisible_entity(aside: &Aside, source: &str) -> bool {
    source[aside.span.clone()].contains('&') && !invisible::find(&aside.text).is_empty()
}

/// The gravest of the findings at each place.
fn one_for_each_place(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| (finding.span.start, finding.severity));
    findings.dedup_by_key(|finding| finding.span.start);
    findings
}

fn message_and_help(place: Place) -> (&'static str, &'static str) {
    match place {
        Place::Comment | Place::Directive => (
            "agents read this HTML comment, but people do not see it",
            SHOW_OR_DELETE,
        ),
        Place::Diagram => (
            "agents read this, but it is left out of the drawing that people see",
            "say it in the text, or delete it",
        ),
        Place::Attributes => (
            "agents read the words in this tag, but people do not see them",
            SHOW_OR_DELETE,
        ),
        Place::Destination => (
            "this address holds a sentence, which agents read and people do not see",
            "keep only the address, and say the rest in the text",
        ),
        Place::Title => (
            "agents read this title, but people see it only if they point at it",
            SAY_IN_TEXT,
        ),
        Place::Description => (
            "this says more than what the picture shows, and people do not see it",
            "describe the picture briefly, and say the rest in the text",
        ),
        Place::Label => (
            "agents read this link's label, but people do not see it",
            SAY_IN_TEXT,
        ),
        Place::FenceInfo => (
            "the words after a code fence's language are never shown",
            "move them above the block",
        ),
        Place::ExtraCells => (
            "this row has more cells than the header, and the rest is never shown",
            "write a `|` inside a cell as `\\|`",
        ),
        Place::Other => (
            "agents read these words, but they are never shown",
            "write them as ordinary text or in backticks, or delete them",
        ),
    }
}
