//! Reading a Git source through the `git` program, so that the user's credentials serve.

use std::fs::File;
use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use wait_timeout::ChildExt;

use super::declaration::Repository;
use crate::base::{cache, files, limits};
use crate::snapshot::Snapshot;
use crate::text;

const TIMEOUT: Duration = Duration::from_secs(300);
const MAX_MESSAGE_CHARS: usize = 400;

/// A project's file chooses the address, so transports that run a command are ruled out.
const PROTOCOLS: &str = "file:git:http:https:ssh";

/// Inside one of Git's hooks, these would point the clone at the project's own repository.
const REPOSITORY_VARIABLES: &[&str] = &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

/// The registry at the tip of the repository.
pub(super) fn snapshot(repository: &Repository) -> Result<Snapshot> {
    let scratch = tempfile::Builder::new()
        .prefix(".clone-")
        .tempdir_in(cache::folder("sources")?)?;
    let clone = scratch.path().join("clone");
    run(
        command(repository, &clone),
        &scratch.path().join("messages"),
    )?;
    let folder = repository.folder.as_deref().unwrap_or_default();
    files::refuse_links(&clone, folder)?;
    let root = clone.join(folder);
    if !root.is_dir() {
        bail!("the repository has no folder {}", text::quote(folder));
    }
    Snapshot::from_folder(&root)
}

fn command(repository: &Repository, destination: &Path) -> Command {
    let mut git = Command::new("git");
    for setting in [
        "http.lowSpeedLimit=1",
        "http.lowSpeedTime=30",
        "core.autocrlf=false",
    ] {
        git.args(["-c", setting]);
    }
    git.args(["clone", "--quiet", "--depth=1", "--no-tags"]);
    if let Some(reference) = &repository.reference {
        git.arg(format!("--branch={reference}"));
    }
    git.arg("--").arg(&repository.address).arg(destination);
    git.env("GIT_ALLOW_PROTOCOL", PROTOCOLS);
    git.env("GIT_LFS_SKIP_SMUDGE", "1");
    if !std::io::stderr().is_terminal() {
        git.env("GIT_TERMINAL_PROMPT", "0");
    }
    for variable in REPOSITORY_VARIABLES {
        git.env_remove(variable);
    }
    git
}

/// Runs Git, with what it says kept in the file `messages`.
fn run(mut git: Command, messages: &Path) -> Result<()> {
    let mut child = git
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(messages)?)
        .spawn()
        .context("cannot run `git`; install it, or put it on the PATH")?;
    let Some(status) = child.wait_timeout(TIMEOUT)? else {
        child.kill()?;
        child.wait()?;
        bail!("`git clone` did not end within {} s", TIMEOUT.as_secs());
    };
    if !status.success() {
        let said = files::read_text(messages, limits::DOCUMENT)?.text;
        bail!(
            "`git clone` failed: {}",
            text::excerpt(&said, MAX_MESSAGE_CHARS)
        );
    }
    Ok(())
}
