//! Holds `--help` and the manual to the argument parser, without running any command.

use std::fs;
use std::path::Path;

use clap::{CommandFactory, Parser};
use pulldown_cmark::{CodeBlockKind, Event, Tag};
use regex::Regex;

use super::{Cli, help};

/// The arguments of each call of pitfall in a shell script.
fn calls(script: &str) -> Vec<Vec<String>> {
    let script = script.replace("\\\n", " ");
    let script = script.replace("cargo run -- ", "pitfall ");
    let substitution = Regex::new(r"\$\([^)]*\)").unwrap();
    let assignment = Regex::new(r"^\w+=").unwrap();
    let redirection = Regex::new(r"^\d?[<>]").unwrap();

    let mut calls = Vec::new();
    for line in script.lines().filter(|line| line.contains("pitfall")) {
        let line = substitution.replace_all(line, "VALUE");
        let words = shell_words::split(&line).unwrap_or_else(|error| panic!("{line}: {error}"));
        for command in words.split(|word| ["|", "||", "&", "&&", ";"].contains(&word.as_str())) {
            let call: Vec<String> = command
                .iter()
                .skip_while(|word| assignment.is_match(word))
                .take_while(|word| !redirection.is_match(word))
                .cloned()
                .collect();
            if call.first().is_some_and(|program| program == "pitfall") {
                calls.push(call);
            }
        }
    }
    calls
}

/// Holds that the parser accepts each call in a script, and gives their number.
fn assert_accepted(place: &str, script: &str) -> usize {
    let calls = calls(script);
    for call in &calls {
        if let Err(error) = Cli::try_parse_from(call) {
            // `--help` and `--version` end as errors too, but on standard output.
            assert!(!error.use_stderr(), "{place}: {call:?}\n{error}");
        }
    }
    calls.len()
}

/// A page's shell blocks, and the one-line `run:` steps of its workflows.
fn scripts(page: &str) -> Vec<String> {
    let mut scripts = Vec::new();
    for (event, range) in pulldown_cmark::Parser::new(page).into_offset_iter() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event else {
            continue;
        };
        let block = &page[range];
        match &*language {
            "sh" | "bash" | "shell" => scripts.push(block.to_owned()),
            "yaml" => {
                let steps = block.lines().filter_map(|line| line.split_once(" run: "));
                scripts.extend(steps.map(|(_, script)| script.to_owned()));
            }
            _ => {}
        }
    }
    scripts
}

#[test]
fn every_command_is_in_one_group() {
    let mut program = Cli::command();
    program.build();
    let mut commands: Vec<&str> = program
        .get_subcommands()
        .map(clap::Command::get_name)
        .collect();
    let mut grouped = help::GROUPS.map(|(_, names)| names).concat();
    commands.sort_unstable();
    grouped.sort_unstable();
    assert_eq!(grouped, commands, "see GROUPS in src/front/cli/help.rs");
}

#[test]
fn the_examples_in_help_are_accepted() {
    let mut waiting = vec![Cli::command()];
    while let Some(command) = waiting.pop() {
        if let Some(examples) = command.get_after_help() {
            let name = command.get_name();
            let count = assert_accepted(name, &examples.to_string());
            assert!(count > 0, "no example was read from the help of `{name}`");
        }
        waiting.extend(command.get_subcommands().cloned());
    }
}

#[test]
fn the_manual_s_shell_examples_are_accepted() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut count = 0;
    for folder in [project.to_owned(), project.join("docs")] {
        for file in fs::read_dir(folder).unwrap() {
            let path = file.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "md") {
                for script in scripts(&fs::read_to_string(&path).unwrap()) {
                    count += assert_accepted(&path.to_string_lossy(), &script);
                }
            }
        }
    }
    assert!(count >= 10, "only {count} examples were read");
}

#[test]
#[should_panic(expected = "--gone")]
fn an_unknown_flag_is_noticed_inside_a_pipeline() {
    let script = "make 2>&1 | A=$(b c) pitfall search - \\\n --gone > out # why";
    assert_accepted("a page", script);
}
