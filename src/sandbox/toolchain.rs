//! Tools from outside the system's folders, without the credentials that lie beside them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::shell;

/// The parts of an installation that its programs need. Settings and credentials are elsewhere in
/// it, as `credentials.toml` is beside Cargo's `bin`, and `etc/npmrc` beside Node's.
const PARTS: &[&str] = &[
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "share",
    "conf",
    "pyvenv.cfg",
];

/// The names of credentials, if they have no extension or that of a file of settings. With any
/// other, such as `token.py`, they are a library's source.
const CREDENTIAL_STEMS: &[&str] = &["credentials", "npmrc", "token", "secrets"];
const SETTINGS_EXTENSIONS: &[&str] = &[
    "txt", "json", "toml", "yml", "yaml", "xml", "ini", "conf", "env", "bak",
];

/// What the sandbox gets of one folder, each path where it is on the host.
pub(super) struct Toolchain {
    /// The folder to put on the `PATH`.
    pub programs: PathBuf,
    /// The files and folders to mount read-only.
    pub mounts: Vec<PathBuf>,
    /// The files within those to cover.
    pub hidden: Vec<PathBuf>,
}

impl Toolchain {
    /// The toolchain in a folder that has a `bin`, or that holds programs itself.
    pub fn at(folder: &Path) -> Result<Self> {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let folder = match (folder.strip_prefix("~"), &home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => folder.to_owned(),
        };
        let folder = folder.canonicalize()?;
        let is_personal =
            |home: &PathBuf| home.starts_with(&folder) || home.join(".local") == folder;
        ensure!(
            folder.parent().is_some() && !home.as_ref().is_some_and(is_personal),
            "it holds personal files; name the tool's own folder"
        );
        if !folder.join("bin").is_dir() {
            return Self::of_programs(folder);
        }
        let mut mounts: Vec<PathBuf> = PARTS.iter().map(|part| folder.join(part)).collect();
        // A link could lead anywhere on the host.
        mounts.retain(|part| {
            part.canonicalize()
                .is_ok_and(|real| real.starts_with(&folder))
        });
        let files = mounts.iter().flat_map(WalkDir::new);
        let hidden = files
            .flatten()
            .filter(|found| found.file_type().is_file() && is_credential(found.path()));
        Ok(Self {
            programs: folder.join("bin"),
            hidden: hidden.map(|found| found.into_path()).collect(),
            mounts,
        })
    }

    fn of_programs(folder: PathBuf) -> Result<Self> {
        let mut mounts = Vec::new();
        for found in fs::read_dir(&folder)? {
            let path = found?.path();
            if is_program(&path) && !is_credential(&path) {
                mounts.push(path);
            }
        }
        ensure!(
            !mounts.is_empty(),
            "it has no `bin` folder and no program; name the folder that has"
        );
        Ok(Self {
            programs: folder,
            mounts,
            hidden: Vec::new(),
        })
    }
}

fn is_credential(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut parts = name.trim_start_matches('.').split('.');
    let stem = parts.next().unwrap_or_default();
    let extensions: Vec<&str> = parts.collect();
    let holds_settings =
        extensions.is_empty() || extensions.iter().any(|it| SETTINGS_EXTENSIONS.contains(it));
    shell::is_credential(&name) || (CREDENTIAL_STEMS.contains(&stem) && holds_settings)
}

fn is_program(path: &Path) -> bool {
    path.is_file() && which::which_global(path).is_ok()
}
