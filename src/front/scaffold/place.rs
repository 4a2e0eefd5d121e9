//! Where a new registry goes: its folder, and the repository around it.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::base::refusal::refuse;
use crate::entry::path::FOLDER;
use crate::git::Git;
use crate::snapshot::Prefix;
use crate::text::quote;

/// A registry's folder in its repository. Neither need exist yet.
pub(super) struct Place {
    /// The top of the repository. Outside any, it is the registry's own folder.
    pub top: PathBuf,
    pub prefix: Prefix,
    pub default_branch: String,
    /// Whether the remote has named that branch. Otherwise it is a guess.
    pub is_branch_certain: bool,
    git: Option<Git>,
}

impl Place {
    /// The place at `root`, unless no workflow could serve a registry there.
    pub(super) fn of(root: &Path) -> Result<Self> {
        let (existing, missing) = split_at_existing(root)?;
        let Some(git) = Git::find(&existing)? else {
            return Ok(Self {
                top: existing.join(missing),
                prefix: Prefix::default(),
                default_branch: "main".to_owned(),
                is_branch_certain: false,
                git: None,
            });
        };
        let steps = Path::new(git.prefix.folder()).iter().chain(&missing);
        let prefix: Prefix = steps.map(|name| name.to_string_lossy()).collect();
        refuse_unfit(&git, &prefix)?;
        Ok(Self {
            top: git.top().to_owned(),
            prefix,
            default_branch: git.default_branch().unwrap_or("main".to_owned()),
            is_branch_certain: git.remote_default_branch().is_some(),
            git: Some(git),
        })
    }

    /// Refuses if a sparse checkout hides any of these files, which would be written anew over the
    /// repository's own, or a workflow that has a say in which are written.
    pub(super) fn refuse_left_out<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Result<()> {
        let Some(git) = &self.git else {
            return Ok(());
        };
        let paths: Vec<&str> = paths.collect();
        git.refuse_left_out(|path| path.starts_with(".github/") || paths.contains(&path))
    }

    /// The default branch as a JSON string, which is a YAML one too, whatever the name holds.
    pub(super) fn branch_in_yaml(&self) -> String {
        serde_json::Value::from(self.default_branch.as_str()).to_string()
    }

    /// The command that runs on this registry from the top of the repository.
    pub(super) fn command(&self) -> String {
        match self.prefix.folder() {
            "" => "pitfall".to_owned(),
            folder if folder.contains(' ') => format!("pitfall --root '{folder}'"),
            folder => format!("pitfall --root {folder}"),
        }
    }

    /// The names in a folder of the repository, sorted. One that cannot be listed has none.
    pub(super) fn names_in(&self, folder: &str) -> Vec<String> {
        let children = std::fs::read_dir(self.top.join(folder))
            .into_iter()
            .flatten();
        let mut names: Vec<String> = children
            .filter_map(|child| child.ok()?.file_name().into_string().ok())
            .collect();
        names.sort();
        names
    }

    /// The text of a file of the repository, if it has one.
    pub(super) fn text_of(&self, path: &str) -> Option<String> {
        std::fs::read_to_string(self.top.join(path)).ok()
    }
}

/// The deepest folder on the way to `root` that exists, and the rest of the way.
fn split_at_existing(root: &Path) -> Result<(PathBuf, PathBuf)> {
    let root = std::path::absolute(root).context("cannot tell the current folder; give --root")?;
    let existing = root.ancestors().find(|folder| folder.exists());
    let existing = existing.unwrap_or(&root);
    let missing = root.strip_prefix(existing)?;
    ensure!(
        existing.is_dir(),
        "{} is not a folder; give another --root",
        existing.display()
    );
    ensure!(
        !missing
            .components()
            .any(|part| part == Component::ParentDir),
        "--root goes up from a folder that does not exist; write it without `..`"
    );
    Ok((existing.to_owned(), missing.to_owned()))
}

fn refuse_unfit(git: &Git, prefix: &Prefix) -> Result<()> {
    let name = prefix.folder();
    let folder = quote(name);
    // The name goes into YAML, a shell command, a path filter and Actions' own expressions.
    let is_plain = |letter: char| letter.is_alphanumeric() || " -_.@/".contains(letter);
    if !name.chars().all(is_plain) || name.starts_with('-') {
        refuse!(
            "a workflow cannot name the folder {folder}; choose one of letters, digits, spaces and `-_.@` that does not start with `-`"
        );
    }
    if name.rsplit('/').next() == Some(FOLDER) && !git.top().join(prefix.join(FOLDER)).exists() {
        refuse!(
            "a registry has a `{FOLDER}` folder inside it, so {folder} would get a second one; run this one folder up, or choose another name"
        );
    }
    if git.ignores(&prefix.join(&format!("{FOLDER}/")))? {
        refuse!(
            "the repository at {} ignores {}, so no entry would reach GitHub; stop ignoring it, or run `git init` in the registry's folder",
            git.top().display(),
            quote(&prefix.join(FOLDER))
        );
    }
    Ok(())
}
