//! Reading the files and folders that `pitfall ingest` is given.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::front::cli::console::Console;
use crate::front::cli::input::{is_stdin, read_document, read_output};
use crate::intake::{self, Item};
use crate::registry::policy::config::Intake;

const EXTENSIONS: [&str; 3] = ["json", "jsonl", "ndjson"];

/// Every item of every input, in order.
#[derive(Default)]
pub(super) struct Inputs {
    pub items: Vec<Item>,
    /// Where each item came from.
    pub origins: Vec<Origin>,
}

/// The place of one item.
pub(super) struct Origin {
    /// The file and the line, as in `reports.json:3`.
    pub source: String,
    /// Whether the item only stands for a file that could not be opened, which may be worth
    /// another try.
    pub is_unread: bool,
}

impl Inputs {
    /// Reads the arguments. A file that cannot be read does not stop the others.
    pub(super) fn read(arguments: &[PathBuf], policy: &Intake, console: Console) -> Result<Self> {
        let mut paths = Vec::new();
        for argument in arguments {
            paths.extend(files_of(argument)?);
        }
        let mut inputs = Self::default();
        for path in &paths {
            inputs.read_file(path, policy, console);
        }
        Ok(inputs)
    }

    /// Reads a command's output as one more report.
    pub(super) fn read_log(
        &mut self,
        path: &Path,
        policy: &Intake,
        console: Console,
    ) -> Result<()> {
        let log = read_output(path, console)?;
        self.items.push(intake::read_log(&log, policy));
        self.origins.push(Origin {
            source: format!("{}:1", name_of(path)),
            is_unread: false,
        });
        Ok(())
    }

    fn read_file(&mut self, path: &Path, policy: &Intake, console: Console) {
        let name = name_of(path);
        let document = read_document(path, console);
        let is_unread = document.is_err();
        let items = match document {
            Ok(Ok(text)) => items_in(&text, policy),
            Ok(Err(reason)) => vec![(1, Item::Invalid(reason))],
            Err(error) => {
                console.note(&format!("error: {error:#}"));
                vec![(1, Item::Invalid(format!("{error:#}")))]
            }
        };
        for (line, item) in items {
            self.items.push(item);
            self.origins.push(Origin {
                source: format!("{name}:{line}"),
                is_unread,
            });
        }
    }
}

fn name_of(path: &Path) -> String {
    if is_stdin(path) {
        "stdin".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The items of a file. One that was never meant as JSON is refused once, and not line by line.
fn items_in(text: &str, policy: &Intake) -> Vec<(usize, Item)> {
    let items = intake::read_all(text, policy);
    let is_invalid = |(_, item): &(usize, Item)| matches!(item, Item::Invalid(_));
    if items.iter().all(is_invalid) && is_plain_text(text) {
        let reason = "this is plain text, and a report is JSON; \
                      for a command's output, give --log FILE, or run `pitfall new --from FILE`";
        return vec![(1, Item::Invalid(reason.to_owned()))];
    }
    items
}

/// Whether a text is neither JSON nor an attempt at a report. A log may start with `[`.
fn is_plain_text(text: &str) -> bool {
    let start = text.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
    let is_attempt = start.is_empty() || start.starts_with('{') || intake::resembles_report(text);
    !is_attempt && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err()
}

/// The files that an argument stands for: itself, or the JSON files in and under a folder.
fn files_of(argument: &Path) -> Result<Vec<PathBuf>> {
    if !argument.is_dir() {
        return Ok(vec![argument.to_owned()]);
    }
    let mut files = Vec::new();
    let walk = WalkDir::new(argument).min_depth(1).sort_by_file_name();
    for found in walk.into_iter().filter_entry(|found| !is_hidden(found)) {
        let path = found
            .with_context(|| format!("cannot list {}", argument.display()))?
            .into_path();
        let extension = path.extension().unwrap_or_default();
        if EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
            && path.is_file()
        {
            files.push(path);
        }
    }
    ensure!(
        !files.is_empty(),
        "{} holds no .json, .jsonl or .ndjson file",
        argument.display()
    );
    Ok(files)
}

fn is_hidden(found: &DirEntry) -> bool {
    found.file_name().as_encoded_bytes().starts_with(b".")
}
