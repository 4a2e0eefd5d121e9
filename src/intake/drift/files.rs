//! Telling the files that a runtime always touches from those that belong to one run.

use rustc_hash::FxHashSet;

use super::report::{Dimension, Report, Row};

/// Folders whose contents depend on the installation or on the moment.
const TRANSIENT_FOLDERS: &[&str] = &[
    "node_modules",
    "site-packages",
    "dist-packages",
    ".venv",
    "venv",
    "__pycache__",
    "dist",
    "tmp",
    "_work",
    "work",
    "workdir",
    "workspace",
    "proc",
    "sys",
    "dev",
    "run",
    "lib",
    "lib64",
];

/// A shorter id would be found in paths by chance.
const MIN_RUN_ID_BYTES: usize = 4;

/// How many of a path's folders are looked up, which bounds the work on an endless path.
const MAX_DEPTH: usize = 32;

/// What marks a file in one row as noise.
pub(super) struct FileFilter<'a> {
    run_ids: Vec<&'a str>,
    /// The folders of the task's declared files, which is where it works.
    work_folders: FxHashSet<&'a str>,
    /// Files that the row of file operations reports, with more detail.
    reported_elsewhere: FxHashSet<&'a str>,
}

impl<'a> FileFilter<'a> {
    /// The filter for a row of paths or of file operations.
    pub fn new(report: &'a Report, row: &'a Row) -> Self {
        let run_ids = [&report.archive_a, &report.archive_b]
            .into_iter()
            .filter_map(|archive| archive.run_id.as_deref())
            .filter(|id| id.len() >= MIN_RUN_ID_BYTES)
            .collect();
        let mut work_folders = FxHashSet::default();
        for mapping in &row.projection.mappings {
            if let Some(value) = &mapping.recorded
                && let Some((folder, _)) = path_in(value).rsplit_once('/')
            {
                work_folders.insert(folder);
            }
        }
        let mut reported_elsewhere = FxHashSet::default();
        if !is_file_operations(row)
            && let Some(other) = report.rows.iter().find(|other| is_file_operations(other))
        {
            let values = other.values.only_in_a.iter().chain(&other.values.only_in_b);
            reported_elsewhere.extend(values.map(|value| path_in(value)));
        }
        Self {
            run_ids,
            work_folders,
            reported_elsewhere,
        }
    }

    /// Whether a value, `/path` or `operation:/path`, says something of the runtime itself.
    pub fn keeps(&self, value: &str) -> bool {
        let Some(start) = value.find('/') else {
            return false;
        };
        let (operation, path) = value.split_at(start);
        let is_absolute = operation.is_empty() || operation.ends_with(':');
        is_absolute && !self.is_noise(path)
    }

    fn is_noise(&self, path: &str) -> bool {
        self.reported_elsewhere.contains(path)
            || self.run_ids.iter().any(|id| path.contains(id))
            || path
                .split('/')
                .any(|name| TRANSIENT_FOLDERS.contains(&name))
            || self.is_in_work_folder(path)
    }

    fn is_in_work_folder(&self, path: &str) -> bool {
        let mut folder_ends = path.match_indices('/').skip(1).take(MAX_DEPTH);
        folder_ends.any(|(end, _)| self.work_folders.contains(&path[..end]))
    }
}

fn is_file_operations(row: &Row) -> bool {
    row.known_dimension() == Some(Dimension::FileOperations)
}

/// A value without the operation before its path.
fn path_in(value: &str) -> &str {
    value.find('/').map_or(value, |start| &value[start..])
}
