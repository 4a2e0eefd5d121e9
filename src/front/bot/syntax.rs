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
    /// All that was typed under the line, up to the next command.
    pub below: String,
    /// Whether an HTML tag in an earlier command hides this one from readers. That is a slip, so
    /// it gets an answer, but the command is not carried out.
    pub is_hidden: bool,
    /// Whether other words stand before it on its line, so that it may not be meant as a command.
    pub is_misplaced: bool,
}

/// A fenced code block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Block {
    pub language: String,
    pub text: String,
    /// Whether nothing else stands between the command and the next.
    pub is_alone: bool,
}

/// The commands of a comment, in order, with what reads as one in the words above the first.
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
    scanner.end_command(comment.len());
    [scanner.misplaced, scanner.lines].concat()
}

/// The first line of a value that was meant as a command, but that Markdown makes part of the
/// quotation, table, HTML or unclosed code block above it.
pub(super) fn swallowed_command(value: &str) -> Option<&str> {
    let mut code = Vec::new();
    for (event, span) in Parser::new_ext(value, markdown::DIALECT).into_offset_iter() {
        if matches!(event, Event::Start(Tag::CodeBlock(_))) && is_closed(&value[span.clone()]) {
            code.push(span);
        }
    }
    let mut lines = source::lines(value);
    let (_, line) = lines.find(|(start, line)| {
        command_text(line.trim_start()).is_some() && !code.iter().any(|span| span.contains(start))
    })?;
    Some(line.trim())
}

/// Whether a code block ends in a fence.
fn is_closed(block: &str) -> bool {
    let last = block.lines().skip(1).last().unwrap_or_default().trim();
    last.starts_with("```") || last.starts_with("~~~")
}

/// What follows the prefix, if the text starts with it.
fn command_text(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(PREFIX)?;
    match rest.trim() {
        "" => Some("help"),
        text if rest.starts_with(char::is_whitespace) => Some(text),
        // It is another word, such as `/pitfalls`.
        _ => None,
    }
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
    /// What reads as a command in the middle of a line.
    misplaced: Vec<Line>,
    /// How many quoting Markdown elements are open.
    quotations: usize,
    /// How many HTML containers are open. Markdown ends an HTML block at a blank line, but a
    /// browser keeps what follows inside the element.
    containers: usize,
    /// Whether a command's own line left one of those open.
    is_container_from_command: bool,
    /// Where the last command's line ends, until something is quoted after it.
    command_end: Option<usize>,
    /// Where the text under the last command starts.
    below_start: usize,
    /// Where the last command's block ends, if it has one that is closed.
    block_end: Option<usize>,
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
                ..Block::default()
            });
            self.block_end = is_closed(&self.comment[span.clone()]).then_some(span.end);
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
        let start = source::line_start(self.comment, span.start);
        let starts_a_line = self.comment[start..span.start].trim().is_empty();
        if self.quotations > 0 || is_contained {
            return;
        }
        let end = source::line_end(self.comment, span.start);
        let command = command_text(self.comment[span.start..end].trim_start());
        let Some(text) = command.filter(|_| starts_a_line) else {
            self.look_for_misplaced(span);
            return;
        };
        if start < self.below_start {
            // The parser gave this line's text in pieces.
            return;
        }
        self.end_command(start);
        let is_hidden = self.is_container_from_command;
        self.lines.push(Line {
            text: text.to_owned(),
            block: None,
            below: String::new(),
            is_hidden,
            is_misplaced: false,
        });
        self.command_end = Some(end);
        self.below_start = end;
    }

    /// Notes the first mention of a command in a piece of plain text, unless it is in quotation marks.
    fn look_for_misplaced(&mut self, span: &Span) {
        // Under a command it may be part of that command's value.
        let offset = self.comment[span.clone()].find(PREFIX);
        let Some(offset) = offset.filter(|_| self.lines.is_empty()) else {
            return;
        };
        let at = span.start + offset;
        let before = &self.comment[source::line_start(self.comment, at)..at];
        let line = &self.comment[at..source::line_end(self.comment, at)];
        let starts_a_word = before.ends_with(|c: char| c.is_whitespace() || "*_".contains(c));
        let is_quoted = before.matches(['"', '“', '”', '«', '»']).count() % 2 == 1;
        if starts_a_word
            && !is_quoted
            && line.trim_end() != PREFIX
            && let Some(text) = command_text(line)
        {
            let is_decoration = |c: char| c.is_whitespace() || ".,!?*_".contains(c);
            self.misplaced.push(Line {
                text: text.trim_end_matches(is_decoration).to_owned(),
                block: None,
                below: String::new(),
                is_hidden: false,
                is_misplaced: true,
            });
        }
    }

    /// Gives the last command the text between its line and `end`.
    fn end_command(&mut self, end: usize) {
        let Some(line) = self.lines.last_mut() else {
            return;
        };
        line.below = self.comment[self.below_start..end].replace("\r\n", "\n");
        if let Some(block) = &mut line.block
            && let Some(block_end) = self.block_end.take()
        {
            let after = self.comment.get(block_end..end).unwrap_or_default();
            block.is_alone = after.trim().is_empty();
        }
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
            "try `/pitfall ready`",
            "try \"then /pitfall ready\", or '/pitfall ready'",
            "> LGTM /pitfall ready",
            "see acme/pitfall ready",
            "thanks, /pitfall",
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
    fn a_command_may_be_indented_a_little() {
        let comment = " /pitfall check\n   /pitfall ready\n\n\u{a0}/pitfall merge";
        assert_eq!(texts(comment), ["check", "ready", "merge"]);
    }

    #[test]
    fn a_command_after_other_words_is_marked_as_misplaced() {
        for comment in [
            "LGTM /pitfall ready!",
            "- /pitfall ready",
            "**/pitfall ready**",
        ] {
            let [line] = &parse(comment)[..] else {
                panic!("not one command in {comment:?}");
            };
            assert_eq!((line.text.as_str(), line.is_misplaced), ("ready", true));
        }
    }

    #[test]
    fn the_text_under_a_command_runs_to_the_next() {
        let lines = parse("/pitfall set fix One\r\n\r\n- two\r\n/pitfall ready\nThanks");
        let below: Vec<&str> = lines.iter().map(|line| line.below.as_str()).collect();
        assert_eq!(below, ["\n\n- two\n", "\nThanks"]);
    }

    #[test]
    fn a_command_under_an_unclosed_tag_of_another_is_marked_as_hidden() {
        let lines = parse("/pitfall set fix Use <code> here\n/pitfall ready");
        let hidden: Vec<bool> = lines.iter().map(|line| line.is_hidden).collect();
        assert_eq!(hidden, [false, true]);
    }
}
