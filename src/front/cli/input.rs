//! Reading what arguments name: files, standard input and addresses.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use url::Url;

use super::console::Console;
use crate::base::encoding::{self, Decoded};
use crate::base::files;
use crate::base::limits::{self, Limit};
use crate::base::refusal::refuse;

/// Whether an argument stands for standard input.
pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The bytes of a file or of standard input. `None` when they are over the limit.
pub(super) fn read_named(path: &Path, limit: Limit) -> Result<Option<Vec<u8>>> {
    if is_stdin(path) {
        return files::read_within(std::io::stdin().lock(), limit)
            .context("cannot read standard input");
    }
    let bytes = File::open(path).and_then(|file| files::read_within(file, limit));
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

/// As `read_named`, for JSON. The inner error is why the file is invalid.
pub(super) fn read_document(path: &Path, console: Console) -> Result<Result<String, String>> {
    Ok(match read_named(path, limits::DOCUMENT)? {
        Some(bytes) => Ok(text_of(path, encoding::decode_document(bytes), console)),
        None => Err(format!(
            "the file is larger than {}; split it",
            limits::DOCUMENT
        )),
    })
}

/// What a command printed, from a file or from standard input.
pub(super) fn read_output(path: &Path, console: Console) -> Result<String> {
    match read_named(path, limits::QUERY)? {
        Some(bytes) => Ok(text_of(path, encoding::decode_document(bytes), console)),
        None => refuse!(
            "the text is larger than {}; give the lines around the error, as `tail -n 200` would",
            limits::QUERY
        ),
    }
}

/// The text that was read from `path`, after a warning if its encoding had to be guessed.
pub(super) fn text_of(path: &Path, decoded: Decoded, console: Console) -> String {
    if let Some(guess) = decoded.guess {
        let name = if is_stdin(path) {
            "standard input".into()
        } else {
            path.to_string_lossy()
        };
        console.note(&format!("warning: {name} is {guess}"));
    }
    decoded.text
}

/// Parses an argument that must be an HTTP or HTTPS address.
pub(super) fn web_address(text: &str) -> Result<Url, &'static str> {
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err("write the whole address, starting with `https://`"),
    }
}
