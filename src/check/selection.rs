//! The files that a check is asked about, and the findings that concern them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use super::change::Change;
use super::levels::Options;
use super::rules;
use crate::base::files::Content;
use crate::base::limits;
use crate::entry::path::FOLDER;
use crate::entry::{Entry, EntryPath, Field};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::Registry;

/// Files and folders of a registry on disk. Naming none selects everything.
pub struct Selection {
    root: PathBuf,
    /// From the root.
    paths: BTreeSet<PathBuf>,
}

impl Selection {
    /// Selects paths that are given from the current folder or from the root. Each must exist.
    pub fn new(root: &Path, given: &[PathBuf]) -> Result<Self> {
        let paths = given.iter().map(|path| relative_to_root(root, path));
        Ok(Self {
            root: root.to_owned(),
            paths: paths.collect::<Result<_>>()?,
        })
    }

    /// The problems of the selected files, including those that they share with others.
    ///
    /// Of two files that share a problem, the named one is blamed or, if no file was named, the one
    /// that `is_in_progress`.
    pub fn check_registry(
        &self,
        registry: &Registry,
        is_in_progress: &(dyn Fn(&str) -> bool + Sync),
        options: Options,
    ) -> Vec<Finding> {
        let is_selected = |path: &str| self.contains(path);
        let is_new = if self.paths.is_empty() {
            is_in_progress
        } else {
            &is_selected
        };
        let mut findings = rules::selected(registry, &is_selected, is_new, options);
        self.add_misplaced_entries(&mut findings);
        findings
    }

    /// The problems in the selected files that a change is to blame for.
    pub fn check_change(&self, change: &Change, options: Options) -> Vec<Finding> {
        let mut findings = change.verdict(options).findings;
        findings.retain(|finding| self.contains(finding.path()));
        self.add_misplaced_entries(&mut findings);
        findings
    }

    /// How many of a registry's entries are selected.
    pub fn count_entries(&self, registry: &Registry) -> usize {
        let entries = registry.entries();
        entries.filter(|entry| self.contains(entry.path())).count()
    }

    fn contains(&self, path: &str) -> bool {
        let mut folders = Path::new(path).ancestors();
        self.paths.is_empty() || folders.any(|folder| self.paths.contains(folder))
    }

    /// A named file that looks like an entry must not pass just because nothing reads it there.
    fn add_misplaced_entries(&self, findings: &mut Vec<Finding>) {
        let reported: FxHashSet<&str> = findings.iter().map(Finding::path).collect();
        let mut misplaced = Vec::new();
        for path in &self.paths {
            let name = path.to_string_lossy().replace('\\', "/");
            if path.starts_with(FOLDER) || !name.ends_with(".md") {
                continue;
            }
            if !reported.contains(&*name) && looks_like_entry(&self.root.join(path)) {
                misplaced.push(Finding::about_path(
                    Rule::StrayFile,
                    &name,
                    "this file is not under `pitfalls/`, so nothing checks or publishes it",
                    "move it to `pitfalls/<category>/<slug>.md`",
                ));
            }
        }
        findings.extend(misplaced);
    }
}

/// Whether a file has frontmatter with a field that other Markdown has no use for.
fn looks_like_entry(file: &Path) -> bool {
    let Ok(Some(Content::Bytes(bytes))) = Content::read(file, limits::ENTRY) else {
        return false;
    };
    let Some(any_path) = EntryPath::new("category", "slug") else {
        return false;
    };
    let entry = Entry::read(any_path, bytes);
    entry.has(Field::Symptoms) || entry.has(Field::RootCause)
}

fn relative_to_root(root: &Path, given: &Path) -> Result<PathBuf> {
    let root = root
        .canonicalize()
        .with_context(|| format!("cannot read {}", root.display()))?;
    let readings = [resolve(given), resolve(&root.join(given))];
    for path in readings.iter().flatten() {
        if let Ok(relative) = path.strip_prefix(&root) {
            return Ok(relative.to_owned());
        }
    }
    if readings.iter().all(Option::is_none) {
        bail!("{} does not exist", given.display());
    }
    bail!(
        "{} is outside the registry at {}; give its registry with --root",
        given.display(),
        root.display()
    )
}

/// The absolute form of a path that exists. A link at its end is kept, so that it gets reported.
fn resolve(path: &Path) -> Option<PathBuf> {
    if path.is_symlink()
        && let Some(folder) = path.parent()
        && let Some(name) = path.file_name()
    {
        // The parent of a bare name is empty, which is no path until `.` is added.
        return Some(folder.join(".").canonicalize().ok()?.join(name));
    }
    path.canonicalize().ok()
}
