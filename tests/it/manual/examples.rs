//! Runs each page's `console` blocks in order, and compares what they print with what they show.
//!
//! A command follows `$ `, and goes on to the next line after a `\`. In its output, `…` stands for
//! any text, and on a line of its own for any number of lines.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use rayon::prelude::*;
use regex::Regex;

use super::{pages, read, shell};

/// A command on a page, and the output that the page shows for it.
struct Example {
    line: usize,
    command: String,
    shown: String,
}

/// The examples of one `console` block.
type Block = Vec<Example>;

fn blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (event, range) in Parser::new(page).into_offset_iter() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event
            && language.split(' ').next() == Some("console")
        {
            // Parsed again for its text, which then lacks the indentation of a list item.
            let text: String = Parser::new(page)
                .into_offset_iter()
                .filter_map(|(event, part)| match event {
                    Event::Text(text) if range.contains(&part.start) => Some(text.to_string()),
                    _ => None,
                })
                .collect();
            let fence_line = page[..range.start].matches('\n').count() + 1;
            blocks.push(block(&text, fence_line + 1));
        }
    }
    blocks
}

fn block(text: &str, first_line: usize) -> Block {
    let mut examples = Block::new();
    for (line, text) in (first_line..).zip(text.lines()) {
        if let Some(command) = text.strip_prefix("$ ") {
            examples.push(Example {
                line,
                command: command.to_owned(),
                shown: String::new(),
            });
            continue;
        }
        let Some(example) = examples.last_mut() else {
            panic!("line {line}: a `console` block must start with `$ `");
        };
        if example.command.ends_with('\\') {
            example.command += &format!("\n{text}");
        } else {
            example.shown += &format!("{text}\n");
        }
    }
    examples
}

fn needs_bubblewrap(block: &Block) -> bool {
    let mut commands = block.iter().map(|example| &example.command);
    commands.any(|command| command.contains("pitfall reproduce"))
}

/// A text without the ids, dates and versions that differ between runs, or spaces at line ends.
fn normalised(text: &str) -> String {
    let varying = Regex::new(
        r"\b([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{40}|\d{4}-\d\d-\d\d|\d+\.\d+\.\d+)\b",
    );
    let text = varying.unwrap().replace_all(text, "VARIES");
    let lines = text.trim_end().lines();
    lines.map(|line| format!("{}\n", line.trim_end())).collect()
}

fn shows(shown: &str, printed: &str) -> bool {
    let pattern: String = normalised(shown)
        .lines()
        .map(|line| match line.trim() {
            "…" => "(?:.*\n)*".to_owned(),
            _ => regex::escape(line).replace('…', ".*") + "\n",
        })
        .collect();
    let pattern = Regex::new(&format!("^{pattern}$")).unwrap();
    pattern.is_match(&normalised(printed))
}

/// Runs blocks in one shell, and describes each example that the page has wrong.
fn mistakes(page: &Path, blocks: &[Block]) -> Vec<String> {
    let examples: Vec<&Example> = blocks.iter().flatten().collect();
    let commands: Vec<&str> = examples.iter().map(|example| &*example.command).collect();
    let mut mistakes = Vec::new();
    for (example, ran) in examples.iter().zip(shell::run(&commands)) {
        let hides_failure = ran.code != 0 && matches!(example.shown.trim(), "" | "…");
        if hides_failure || !shows(&example.shown, &ran.out) {
            mistakes.push(format!(
                "{}:{}: `{}` exited {} and printed:\n{}",
                page.display(),
                example.line,
                example.command,
                ran.code,
                ran.out
            ));
        }
    }
    mistakes
}

/// Holds that the blocks which `choose` keeps of each page are right.
fn assert_right(choose: impl Fn(&mut Vec<Block>)) {
    let mut chosen = Vec::new();
    for page in pages() {
        let mut blocks = blocks(&read(&page));
        choose(&mut blocks);
        if !blocks.is_empty() {
            chosen.push((page, blocks));
        }
    }
    assert!(!chosen.is_empty(), "no example was read");
    let found: Vec<String> = chosen
        .par_iter()
        .flat_map(|(page, blocks)| mistakes(page, blocks))
        .collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn the_examples_print_what_they_show() {
    assert_right(|blocks| blocks.retain(|block| !needs_bubblewrap(block)));
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_pages_that_need_a_sandbox_print_what_they_show() {
    assert_right(|blocks| {
        if !blocks.iter().any(needs_bubblewrap) {
            blocks.clear();
        }
    });
}

#[test]
fn wrong_examples_are_noticed() {
    let page = "\
1. In a list:

   ```console
   $ seq 4
   1
   …
   4
   $ echo one two
   one
   $ seq 2
   1
   $ false
   $ echo one \\
     two
   o… two
   ```
";
    let found = mistakes(Path::new("page"), &blocks(page));
    let expected = [
        "page:8: `echo one two` exited 0 and printed:\none two\n",
        "page:10: `seq 2` exited 0 and printed:\n1\n2\n",
        "page:12: `false` exited 1 and printed:\n",
    ];
    assert_eq!(found, expected);
}
