//! Finding `/pitfall` commands in a comment.
//!
//! Only a line that a reader sees as the commenter's own words counts. One that is quoted, in
//! code, or inside an HTML element does not.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::base::source::{self, Span};
use crate::text::markdown;

/// What starts a command's line.
pub(super) const PREFIX: &str = "/pitfall";

/// HTML elements whose contents a reader takes for quoted, or does not see.
const CONTAINERS: &[&str] = &[
    "details",
    "summary",
    "blockquote",
    "pre",
    "code",
    "kbd",
    "samp",
    "tt",
    "div",
    "span",
    "table",
    "sub",
    "sup",
    "del",
    "s",
    "q",
    "a",
    "p",
    "ul",
    "ol",
    "dl",
    "script",
    "style",
    "textarea",
    "template",
];

/// One command as it was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    /// What follows the prefix. A bare prefix reads as `help`.
    pub text: String,
    /// The fenced code block right under the line, which can hold a long value.
    pub block: Option<Block>,
    /// Whether an HTML tag in an earlier command hides this one from readers. That is a slip, so
    /// it gets an answer, but the command is not carried out.
    pub is_hidden: bool,
}

/// A fenced code block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Block {
    pub language: String,
    pub text: String,
}

/// The commands of a comment, in order.
pub(super) fn parse(comment: &str) -> Vec<Line> {
    if !comment.contains(PREFIX) {
        return Vec::new();
    }
    let mut scanner = Scanner {
        comment,
        ..Scanner::default()
    };
    for (event, span) in Parser::new_ext(comment, markdown::DIALECT).into_offset_iter() {
        match event {
            Event::Start(tag) if is_quoting(tag.to_end()) => scanner.enter_quotation(&tag, &span),
            Event::End(end) if is_quoting(end) => scanner.leave_quotation(),
            Event::Html(html) | Event::InlineHtml(html) => scanner.read_html(&html, &span),
            Event::Text(text) => scanner.read_text(&text, &span),
            _ => {}
        }
    }
    scanner.lines
}

/// Whether what is inside this Markdown element is other than the commenter's plain words.
fn is_quoting(element: TagEnd) -> bool {
    matches!(
        element,
        TagEnd::BlockQuote(_)
            | TagEnd::CodeBlock
            | TagEnd::Link
            | TagEnd::Image
            | TagEnd::Table
            | TagEnd::FootnoteDefinition
    )
}

/// Follows a comment's Markdown events, and gathers its commands.
#[derive(Default)]
struct Scanner<'a> {
    comment: &'a str,
    lines: Vec<Line>,
    /// How many quoting Markdown elements are open.
    quotations: usize,
    /// How many HTML containers are open. Markdown ends an HTML block at a blank line, but a
    /// browser keeps what follows inside the element.
    containers: usize,
    /// Whether a command's own line left one of those open.
    is_container_from_command: bool,
    /// Where the last command's line ends, until something is quoted after it.
    command_end: Option<usize>,
    /// Whether the text that comes belongs to the last command's block.
    is_in_block: bool,
}

impl Scanner<'_> {
    fn enter_quotation(&mut self, tag: &Tag, span: &Span) {
        self.quotations += 1;
        let Some(command_end) = self.command_end.take() else {
            return;
        };
        let between = self.comment.get(command_end..span.start);
        let is_right_under = between.is_some_and(|between| between.trim_start().is_empty());
        if is_right_under
            && let Tag::CodeBlock(CodeBlockKind::Fenced(info)) = tag
            && let Some(line) = self.lines.last_mut()
        {
            let language = info.split(' ').next().unwrap_or_default().to_owned();
            line.block = Some(Block {
                language,
                text: String::new(),
            });
            self.is_in_block = true;
        }
    }

    fn leave_quotation(&mut self) {
        self.quotations = self.quotations.saturating_sub(1);
        self.is_in_block = false;
    }

    fn read_html(&mut self, html: &str, span: &Span) {
        for tag in html.split('<').skip(1) {
            let mut words = tag
                .trim_start_matches('/')
                .split(|c: char| !c.is_ascii_alphabetic());
            let name = words.next().unwrap_or_default();
            if !CONTAINERS
                .iter()
                .any(|container| container.eq_ignore_ascii_case(name))
            {
                continue;
            }
            if tag.starts_with('/') {
                self.containers = self.containers.saturating_sub(1);
            } else {
                self.containers += 1;
            }
        }
        if self.containers == 0 {
            self.is_container_from_command = false;
        } else if self.command_end.is_some_and(|end| span.start < end) {
            self.is_container_from_command = true;
        }
    }

    fn read_text(&mut self, text: &str, span: &Span) {
        if self.is_in_block {
            if let Some(Line {
                block: Some(block), ..
            }) = self.lines.last_mut()
            {
                block.text.push_str(text);
            }
            return;
        }
        let is_contained = self.containers > 0 && !self.is_container_from_command;
        let starts_a_line = span.start == 0 || self.comment[..span.start].ends_with('\n');
        if self.quotations > 0 || is_contained || !starts_a_line {
            return;
        }
        let end = source::line_end(self.comment, span.start);
        let Some(rest) = self.comment[span.start..end].strip_prefix(PREFIX) else {
            return;
        };
        let text = match rest.trim() {
            "" => "help",
            text if rest.starts_with(char::is_whitespace) => text,
            // It is another word, such as `/pitfalls`.
            _ => return,
        };
        let is_hidden = self.is_container_from_command;
        self.lines.push(Line {
            text: text.to_owned(),
            block: None,
            is_hidden,
        });
        self.command_end = Some(end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(comment: &str) -> Vec<String> {
        parse(comment).into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn quoted_commands_do_not_count() {
        for comment in [
            "> /pitfall ready\n\nWhy?",
            "> quoted\n/pitfall ready",
            "~~~\n/pitfall ready\n~~~",
            "    /pitfall ready",
            "`a\n/pitfall ready\n`",
            "<!--\n/pitfall ready\n-->",
            "text <!--\n/pitfall ready\n-->",
            "<details>\n\n/pitfall ready\n\n</details>",
            "try /pitfall ready",
            "/pitfalls ready",
        ] {
            assert_eq!(parse(comment), [], "a command was found in {comment:?}");
        }
    }

    #[test]
    fn a_fenced_block_belongs_to_the_command_above_it() {
        let comment =
            "Thanks!\r\n/pitfall set fix\r\n```sh\r\n/pitfall merge\r\n```\r\n/pitfall ready";
        assert_eq!(texts(comment), ["set fix", "ready"]);
        let block = parse(comment).remove(0).block.unwrap();
        assert_eq!(
            (block.language.as_str(), block.text.trim()),
            ("sh", "/pitfall merge")
        );
    }

    #[test]
    fn a_command_under_an_unclosed_tag_of_another_is_marked_as_hidden() {
        let lines = parse("/pitfall set fix Use <code> here\n/pitfall ready");
        let hidden: Vec<bool> = lines.iter().map(|line| line.is_hidden).collect();
        assert_eq!(hidden, [false, true]);
    }
}
