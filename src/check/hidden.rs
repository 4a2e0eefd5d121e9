//! Text that an agent reads and a reviewer does not see.

use super::subject::{Origin, Subject, Text};
use crate::base::limits;
use crate::base::source::{self, Span};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::text::markdown::{self, Unseen};
use crate::text::{invisible, quote};

pub(super) fn check(subject: &mut Subject) {
    characters(subject);
    let texts = subject.texts;
    for text in texts {
        if let Some(span) = &text.outline.too_deep {
            let message = format!(
                "this nests deeper than the Markdown depth limit of {}",
                limits::MARKDOWN_DEPTH
            );
            subject.report(
                Rule::Limit,
                text.origin.of(span.clone()),
                message,
                "flatten it, or put it in a code block",
            );
        }
        if text.origin.field.is_none()
            || !super::unfinished::is_placeholder(text.text, true)
            || text.text.contains("<!")
        {
            let is_mention = text.origin.field.is_some() && !text.text.contains("</");
            text.outline
                .html
                .iter()
                .for_each(|span| html(subject, text, span.clone(), is_mention));
        }
        for (span, unseen) in &text.outline.unseen {
            let (message, help) = match unseen {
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
            };
            let finding = subject.finding(
                Rule::HiddenMarkup,
                text.origin.of(span.clone()),
                message,
                help,
            );
            subject.findings.push(if *unseen == Unseen::Tooltip {
                finding.into_warning()
            } else {
                finding
            });
        }
    }
}

fn characters(subject: &mut Subject) {
    let entry = subject.entry;
    let file = &entry.source.text;
    let start = source::bom_length(file);
    // A syntax error over the same character says enough.
    let unread: Vec<Span> = subject
        .findings
        .iter()
        .filter(|finding| finding.rule == Rule::YamlSyntax || finding.rule == Rule::Encoding)
        .map(|finding| {
            finding
                .fix
                .as_ref()
                .map_or(finding.span.clone(), |fix| fix.span.clone())
        })
        .collect();
    for run in invisible::find(&file[start..]) {
        let span = source::shift(run, start);
        if !unread
            .get(unread.partition_point(|known| known.end <= span.start))
            .is_some_and(|known| known.contains(&span.start))
        {
            let finding = character(subject, span.clone(), &file[span.clone()]);
            let colour = invisible::ansi_length(&file[span.start..])
                .map(|length| span.start..span.start + length);
            subject.findings.push(
                colour
                    .into_iter()
                    .fold(finding, |finding, span| finding.fixed_by(span, "")),
            );
        }
    }
    // An escape such as `\u202e` is visible here, and invisible on every page made from the value.
    entry.escaped_values(|node, text| {
        let origin = Origin::new(entry, Some(node));
        for run in invisible::find(text) {
            let span = origin.of(run.clone());
            if file[span.start..].starts_with('\\') {
                let help = "if the backslash is meant as typed, double it or use single quotes; otherwise delete the escape".to_owned();
                subject.findings.push(Finding {
                    help,
                    ..character(subject, span, &text[run])
                });
            }
        }
    });
}

fn character(subject: &Subject, span: Span, run: &str) -> Finding {
    let first = run.chars().next().unwrap_or_default();
    let more = match run.chars().count() {
        1 => String::new(),
        count => format!(" and {} more", count - 1),
    };
    let kind = invisible::kind(first).unwrap_or_default();
    let message = format!(
        "there is {kind} here (U+{:04X}{more}), which agents read and people do not see",
        u32::from(first)
    );
    subject.finding(
        Rule::HiddenCharacter,
        span,
        message,
        "delete it; if it is what the entry is about, spell out its name or code",
    )
}

/// `is_mention` says that the text is a field, which is shown as typed, and that no element in it is ever closed.
fn html(subject: &mut Subject, text: &Text, block: Span, is_mention: bool) {
    let mut at = block.start;
    while let Some(start) = text.text[at..block.end].find('<').map(|offset| at + offset) {
        let rest = &text.text[start + 1..block.end];
        at = start + 1;
        if !rest.starts_with(|c: char| c.is_ascii_alphabetic() || "!?/".contains(c)) {
            continue;
        }
        let closer = if rest.starts_with("!--") { "-->" } else { ">" };
        let inside = rest.find(closer).map_or(rest, |end| &rest[..end]);
        at = (at + inside.len() + closer.len()).min(block.end);
        let span = text.origin.of(start..at);
        let name = inside
            .split(|c: char| c.is_whitespace() || c == '/')
            .find(|part| !part.is_empty())
            .unwrap_or_default();
        let attributes = inside.trim_start_matches('/')[name.len()..].trim_matches([' ', '/']);
        let is_closing = inside.starts_with('/');
        let in_code = "to show it, put it in backticks; otherwise delete it";
        if inside.starts_with(['!', '?']) {
            subject.report(
                Rule::HiddenMarkup,
                span,
                "agents read this HTML comment, but people do not see it",
                in_code,
            );
        } else if hides_contents(name) && is_mention {
            continue;
        } else if !is_closing && hides_contents(name) {
            subject.report(
                Rule::HiddenMarkup,
                span,
                format!(
                    "what {} holds is not shown to people",
                    quote(&format!("<{name}>"))
                ),
                in_code,
            );
        } else if hides_text(name, attributes) {
            let message = format!(
                "people do not see {}, and it can hide or carry text",
                quote(attributes)
            );
            subject.report(Rule::HiddenMarkup, span, message, in_code);
        } else if !is_closing && !markdown::is_visible_element(name) && text.origin.field.is_none()
        {
            let message = format!(
                "GitHub takes {} for HTML and drops it",
                quote(&text.text[start..at])
            );
            subject.warn(Rule::HiddenMarkup, span, message, "put it in backticks");
        }
    }
}

fn hides_contents(name: &str) -> bool {
    const NAMES: &str = "script style template noscript iframe object embed svg math textarea select dialog datalist noembed noframes rp video audio canvas";
    NAMES
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(name))
}

/// Only layout and link attributes are harmless. In an unknown tag, a few words are a placeholder and more are a message.
fn hides_text(name: &str, attributes: &str) -> bool {
    const HARMLESS: &str = "href src srcset media width height align valign colspan rowspan open start id name lang alt border rel target";
    let words = attributes.split_whitespace();
    if !markdown::is_visible_element(name) {
        return attributes.contains('=')
            || attributes.eq_ignore_ascii_case("hidden")
            || words.count() > 2;
    }
    let unquoted: String = attributes.split(['"', '\'']).step_by(2).collect();
    let is_harmless = |word: &str| {
        word.split('=').next().is_some_and(|key| {
            HARMLESS
                .split(' ')
                .any(|known| known.eq_ignore_ascii_case(key))
        })
    };
    let scripted = attributes.to_ascii_lowercase().contains("javascript:");
    scripted || words.count() > 12 || !unquoted.split_whitespace().all(is_harmless)
}
