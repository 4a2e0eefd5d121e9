//! Downloading a model's files from Hugging Face.
//!
//! This does not use the `hf-hub` crate, which makes its own HTTP clients: they ignore the system's
//! certificates or bring in a second TLS stack.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use http::Uri;
use tempfile::NamedTempFile;

use crate::base::cache;
use crate::base::http::{Failure, agent};

const DEFAULT_HUB: &str = "https://huggingface.co";
/// For one whole file, on a slow line.
const TIMEOUT: Duration = Duration::from_hours(1);
/// How much is downloaded between two lines of progress.
const PROGRESS_BYTES: u64 = 20 << 20;

/// The model that is used by default, and its commit. It is pinned so that a change upstream cannot
/// change anyone's rankings.
const PINNED_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
const PINNED_REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";

/// Downloads those of a model's files that the cache lacks, and gives the folder that holds them.
pub(super) fn into_cache(model: &str, files: &[&str], progress: &dyn Fn(&str)) -> Result<PathBuf> {
    ensure!(
        is_hub_name(model),
        "`{model}` is neither a folder nor an OWNER/NAME on Hugging Face"
    );
    let folder = cache::folder(&format!("models/{model}"))?;
    for file in files {
        if folder.join(file).is_file() {
            continue;
        }
        progress(&format!("Downloading {model}/{file}"));
        save(&address(model, file), &folder, file, progress).with_context(|| {
            format!(
                "cannot download {file} of {model}; put {} in a folder and give it with \
                 --embedding-model, or use `bm25`",
                files.join(", ")
            )
        })?;
    }
    Ok(folder)
}

/// Whether this is an `OWNER/NAME`, and so is safe in an address and in a path.
fn is_hub_name(model: &str) -> bool {
    model
        .split_once('/')
        .is_some_and(|(owner, name)| is_segment(owner) && is_segment(name))
}

fn is_segment(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(is_allowed)
}

fn address(model: &str, file: &str) -> String {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| DEFAULT_HUB.to_owned());
    let revision = if model == PINNED_MODEL {
        PINNED_REVISION
    } else {
        "main"
    };
    format!(
        "{}/{model}/resolve/{revision}/{file}",
        hub.trim_end_matches('/')
    )
}

/// Downloads one file. It gets its name only when it is complete, so no part is taken for a whole.
fn save(address: &str, folder: &Path, file: &str, progress: &dyn Fn(&str)) -> Result<()> {
    let address: Uri = address.parse().context("HF_ENDPOINT is not an address")?;
    let agent = agent(TIMEOUT);
    let response = agent
        .get(&address)
        .call()
        .map_err(|cause| Failure::new(&agent, &address, cause))?;
    let mut body = response.into_body().into_reader();
    let mut partial = NamedTempFile::new_in(folder)?;
    let mut downloaded = 0;
    while io::copy(&mut body.by_ref().take(PROGRESS_BYTES), &mut partial)? == PROGRESS_BYTES {
        downloaded += PROGRESS_BYTES;
        progress(&format!("  {} MiB", downloaded >> 20));
    }
    partial.persist(folder.join(file))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_could_leave_the_cache_is_refused() {
        for name in [
            "model",
            "../model",
            "owner/..",
            "owner/a/b",
            "/model",
            "owner/a?b",
        ] {
            assert!(!is_hub_name(name), "{name} was accepted");
        }
        assert!(is_hub_name(PINNED_MODEL));
    }
}
