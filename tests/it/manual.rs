//! The manual is true: its `console` examples print what they show, and its links lead somewhere.
//!
//! Its `sh` examples need a token or the reader's own files, so `src/front/cli/tests.rs` only parses them.

mod examples;
mod links;
mod shell;

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{PROJECT, Sandbox, assert_says};

/// The Markdown files at the top of the project and in `docs/`.
fn pages() -> Vec<PathBuf> {
    let project = Path::new(PROJECT);
    let mut pages: Vec<PathBuf> = [project.to_owned(), project.join("docs")]
        .iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap())
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .collect();
    pages.sort();
    pages
}

/// The text of a file of this project.
fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(PROJECT).join(path)).unwrap()
}

#[test]
fn help_groups_the_commands_by_reader() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(&["--help"]).exits(0).out;
    assert_eq!(sandbox.run(&["help"]).exits(0).out, help);
    assert_eq!(sandbox.run(&[]).exits(2).err, help);
    insta::assert_snapshot!(help);
}

#[test]
fn the_table_of_commands_has_them_all() {
    let help = Sandbox::new().run(&["--help"]).out;
    let page = read("docs/commands.md");
    let (lists, _) = help.split_once("\nOptions:").unwrap();
    for row in lists.lines().filter(|line| line.starts_with("  ")) {
        let name = row.split_whitespace().next().unwrap();
        let in_first_cell = Regex::new(&format!(r"(?m)^\| [^|]*`{name}[ `]")).unwrap();
        assert!(
            in_first_cell.is_match(&page),
            "add `{name}` to the table in docs/commands.md"
        );
    }
}

#[test]
fn the_readme_quotes_a_real_review() {
    let story = read(
        "tests/it/bot/snapshots/it__bot__story__from_a_report_to_a_merged_entry_and_its_successor.snap",
    );
    let link = Regex::new(r"\[([^\]]*)\]\([^)]*\)").unwrap();
    let story = link.replace_all(&story, "$1");
    let readme = read("README.md");
    let quoted: Vec<&str> = readme
        .lines()
        .filter_map(|line| line.strip_prefix("> "))
        .collect();
    assert!(!quoted.is_empty(), "the README quotes no review");
    for line in quoted {
        assert_says(&story, line);
    }
}
