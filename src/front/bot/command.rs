//! Finding `/pitfall` commands in a comment. Only a line that a reader sees as the commenter's own words counts.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::base::source;
use crate::registry::policy::config::Role;
use crate::text::{self, markdown, quote};

const PREFIX: &str = "/pitfall";
pub const MAX_PER_COMMENT: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    Search(String),
    Check,
    Amend(Amendment),
    Ready,
    Merge { commit: Option<String> },
    Reject { reason: String },
    Duplicate { of: String },
    Supersede { old: String, new: String },
    Retire(String),
    Verify(String),
    Refute { entry: String, model: String },
    AckUnsafe { commit: Option<String> },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Amendment {
    pub verb: &'static str,
    pub field: String,
    pub value: String,
    /// Of the fence that held the value.
    pub language: String,
}

#[derive(Debug)]
pub struct Line {
    /// Empty when no command has that name.
    pub name: &'static str,
    /// As typed, without the prefix.
    pub text: String,
    /// `Err` says what is wrong with it.
    pub command: Result<Command, String>,
}

pub struct Usage {
    pub name: &'static str,
    pub arguments: &'static str,
    pub effect: &'static str,
    pub role: Role,
}

const fn usage(name: &'static str, arguments: &'static str, effect: &'static str) -> Usage {
    Usage {
        name,
        arguments,
        effect,
        role: Role::Write,
    }
}

pub const USAGES: &[Usage] = &[
    Usage {
        role: Role::Anyone,
        ..usage("help", "", "Show this list")
    },
    Usage {
        role: Role::Anyone,
        ..usage("search", "TEXT", "Find the entries for an error")
    },
    usage("check", "", "Judge this pull request again"),
    usage(
        "set",
        "FIELD VALUE",
        "Set a field; a long value can follow in a code block",
    ),
    usage(
        "add",
        "FIELD VALUE",
        "Add to a list, such as tags or symptoms",
    ),
    usage("remove", "FIELD VALUE", "Remove from a list"),
    usage("ready", "", "Mark this draft ready for review"),
    usage("merge", "[COMMIT]", "Merge the commit that was checked"),
    usage("reject", "REASON", "Close this pull request for good"),
    usage(
        "duplicate",
        "ID",
        "Close it, and answer such reports with that entry",
    ),
    usage(
        "supersede",
        "OLD NEW",
        "Propose sending OLD's readers to NEW",
    ),
    usage("retire", "ID", "Propose withdrawing an entry"),
    usage("verify", "ID", "Record that you reproduced an entry"),
    usage(
        "refute",
        "ID MODEL",
        "Record that it did not reproduce on a model or version",
    ),
    usage(
        "ack-unsafe",
        "[COMMIT]",
        "Accept the dangerous commands in this pull request",
    ),
];

pub fn parse(comment: &str) -> Vec<Line> {
    if !comment.contains(PREFIX) {
        return Vec::new();
    }
    // Each command's line, and the fenced block right under it.
    let mut found: Vec<(&str, Option<(String, String)>)> = Vec::new();
    let (mut quoted, mut elements, mut last_end, mut in_value) =
        (0_usize, 0_usize, None::<usize>, false);
    // An element that a command's own line leaves open is a slip, so the commands it hides get an answer.
    let (mut is_unclosed, mut hidden) = (false, Vec::new());
    for (event, span) in Parser::new_ext(comment, markdown::DIALECT).into_offset_iter() {
        match event {
            Event::Start(
                tag @ (Tag::BlockQuote(_)
                | Tag::CodeBlock(_)
                | Tag::Link { .. }
                | Tag::Image { .. }
                | Tag::Table(_)
                | Tag::FootnoteDefinition(_)),
            ) => {
                quoted += 1;
                if let (Tag::CodeBlock(CodeBlockKind::Fenced(language)), Some(end), Some(last)) =
                    (tag, last_end.take(), found.last_mut())
                {
                    in_value = comment
                        .get(end..span.start)
                        .is_some_and(|between| between.trim_start().is_empty());
                    last.1 = in_value.then(|| {
                        (
                            String::new(),
                            language.split(' ').next().unwrap_or_default().to_owned(),
                        )
                    });
                }
            }
            Event::End(
                TagEnd::BlockQuote(_)
                | TagEnd::CodeBlock
                | TagEnd::Link
                | TagEnd::Image
                | TagEnd::Table
                | TagEnd::FootnoteDefinition,
            ) => {
                quoted = quoted.saturating_sub(1);
                in_value = false;
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                elements = open_elements(&html, elements);
                let is_in_command = last_end.is_some_and(|end| span.start < end);
                is_unclosed = elements > 0 && (is_unclosed || is_in_command);
            }
            Event::Text(text) if in_value => found
                .last_mut()
                .and_then(|last| last.1.as_mut())
                .into_iter()
                .for_each(|(value, _)| value.push_str(&text)),
            Event::Text(_)
                if quoted == 0
                    && (elements == 0 || is_unclosed)
                    && (span.start == 0 || comment[..span.start].ends_with('\n')) =>
            {
                let end = source::line_end(comment, span.start);
                if let Some(rest) = comment[span.start..end]
                    .strip_prefix(PREFIX)
                    .filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
                {
                    hidden.push(is_unclosed);
                    found.push((rest.trim(), None));
                    last_end = Some(end);
                }
            }
            _ => {}
        }
    }
    let slip =
        "an HTML tag in the command above hides this one from readers; put that tag in backticks";
    let lines = found
        .into_iter()
        .map(|(text, block)| line(text, block))
        .zip(hidden);
    lines
        .map(|(line, is_hidden)| {
            if is_hidden {
                Line {
                    command: Err(slip.into()),
                    ..line
                }
            } else {
                line
            }
        })
        .collect()
}

/// Markdown ends an HTML block at a blank line, but a browser keeps what follows inside the element.
fn open_elements(html: &str, before: usize) -> usize {
    const CONTAINERS: &str = "details summary blockquote pre code kbd samp tt div span table sub sup del s q a p ul ol dl script style textarea template";
    html.split('<').skip(1).fold(before, |open, tag| {
        let name = tag
            .trim_start_matches('/')
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        match CONTAINERS
            .split(' ')
            .any(|known| known.eq_ignore_ascii_case(name))
        {
            true if tag.starts_with('/') => open.saturating_sub(1),
            true => open + 1,
            false => open,
        }
    })
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn line(text: &str, block: Option<(String, String)>) -> Line {
    let (word, rest) = first_word(if text.is_empty() { "help" } else { text });
    let Some(usage) = USAGES
        .iter()
        .find(|usage| usage.name.eq_ignore_ascii_case(word))
    else {
        let advice = match text::closest(word, USAGES.iter().map(|usage| usage.name)) {
            Some(meant) => format!("did you mean `{PREFIX} {meant}`?"),
            None => format!("`{PREFIX} help` lists them"),
        };
        return Line {
            name: "",
            text: text.into(),
            command: Err(format!("there is no command {}; {advice}", quote(word))),
        };
    };
    if matches!(usage.name, "set" | "add" | "remove")
        && block.is_some()
        && !first_word(rest).1.is_empty()
    {
        let slip = "the value is both on the command's line and in the code block under it; put all of it in one";
        return Line {
            name: usage.name,
            text: text.into(),
            command: Err(slip.into()),
        };
    }
    let command = command(usage.name, rest, block).ok_or_else(|| {
        format!(
            "write it as `{}`",
            format!("{PREFIX} {} {}", usage.name, usage.arguments).trim_end()
        )
    });
    Line {
        name: usage.name,
        text: if text.is_empty() {
            usage.name.into()
        } else {
            text.into()
        },
        command,
    }
}

fn command(name: &'static str, rest: &str, block: Option<(String, String)>) -> Option<Command> {
    let words: Vec<String> = rest
        .split_whitespace()
        .take(3)
        .map(|word| word.trim_matches('`').to_owned())
        .collect();
    let (block, language) = block.unwrap_or_default();
    let value = |text: &str| {
        let unquoted = text
            .strip_prefix('"')
            .and_then(|text| text.strip_suffix('"'))
            .filter(|inner| !inner.contains('"'));
        let value = if text.is_empty() {
            block.replace("\r\n", "\n").trim_matches('\n').to_owned()
        } else {
            unquoted.unwrap_or(text).to_owned()
        };
        Some(value).filter(|value| !value.trim().is_empty())
    };
    let is_commit = |word: &String| {
        (7..=64).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    Some(match (name, &words[..]) {
        ("help", _) => Command::Help,
        ("check", []) => Command::Check,
        ("ready", []) => Command::Ready,
        ("merge", [] | [_]) if words.iter().all(is_commit) => Command::Merge {
            commit: words.first().cloned(),
        },
        ("ack-unsafe", [] | [_]) if words.iter().all(is_commit) => Command::AckUnsafe {
            commit: words.first().cloned(),
        },
        ("search", _) => Command::Search(value(rest)?),
        ("reject", _) => Command::Reject {
            reason: value(rest)?,
        },
        ("set" | "add" | "remove", [field, ..]) => Command::Amend(Amendment {
            verb: name,
            field: field.trim_end_matches(':').into(),
            value: value(first_word(rest).1)?,
            language,
        }),
        ("duplicate", [of]) => Command::Duplicate { of: of.clone() },
        ("supersede", [old, new]) => Command::Supersede {
            old: old.clone(),
            new: new.clone(),
        },
        ("retire", [entry]) => Command::Retire(entry.clone()),
        ("verify", [entry]) => Command::Verify(entry.clone()),
        ("refute", [entry, ..]) => Command::Refute {
            entry: entry.clone(),
            model: value(first_word(rest).1)?,
        },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(comment: &str) -> Vec<Result<Command, String>> {
        parse(comment)
            .into_iter()
            .map(|line| line.command)
            .collect()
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
            assert_eq!(commands(comment), [], "{comment}");
        }
    }

    #[test]
    fn several_commands_and_a_fenced_value() {
        let found = commands(
            "Thanks!\r\n/pitfall set fix\r\n```sh\r\nmake\r\n/pitfall merge\r\n```\r\n/pitfall ready\r\nseen today",
        );
        let set = Amendment {
            verb: "set",
            field: "fix".into(),
            value: "make\n/pitfall merge".into(),
            language: "sh".into(),
        };
        assert_eq!(found, [Ok(Command::Amend(set)), Ok(Command::Ready)]);
    }

    #[test]
    fn slips_are_explained() {
        assert_eq!(
            commands("/pitfall redy"),
            [Err(
                "there is no command `redy`; did you mean `/pitfall ready`?".into()
            )]
        );
        assert_eq!(
            commands("/pitfall merge if green"),
            [Err("write it as `/pitfall merge [COMMIT]`".into())]
        );
    }
}
