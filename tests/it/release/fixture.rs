//! The folder in which one release is pinned.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::{PROJECT, Sandbox};

/// What one release answered and stored. Tests work on copies, since opening a file may change it.
pub struct Release {
    pub folder: PathBuf,
}

/// The folder that holds a folder for each release.
pub fn releases_folder() -> PathBuf {
    Path::new(PROJECT).join("tests/fixtures/releases")
}

impl Release {
    /// Every pinned release. Finding none is a failure, or every test would pass unseen.
    pub fn all() -> Vec<Self> {
        let mut releases = Vec::new();
        for item in std::fs::read_dir(releases_folder()).unwrap() {
            let folder = item.unwrap().path();
            if folder.is_dir() {
                releases.push(Self { folder });
            }
        }
        assert!(!releases.is_empty(), "no release is pinned");
        releases
    }

    /// The text of one of its files.
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.folder.join(path))
            .unwrap_or_else(|error| panic!("{self} lacks {path}: {error}"))
    }

    /// One of its JSON files.
    pub fn load<T: DeserializeOwned>(&self, path: &str) -> T {
        serde_json::from_str(&self.read(path))
            .unwrap_or_else(|error| panic!("{path} of {self} is broken: {error}"))
    }

    /// Records a text file.
    pub fn write(&self, path: &str, text: &str) {
        std::fs::write(self.folder.join(path), text).unwrap();
    }

    /// Records a JSON file.
    pub fn save(&self, path: &str, value: &impl Serialize) {
        self.write(path, &(serde_json::to_string_pretty(value).unwrap() + "\n"));
    }

    /// A scratch copy of the release's registry, not yet committed.
    pub fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        copy_folder(self.folder.join("registry"), sandbox.root());
        sandbox
    }
}

impl std::fmt::Display for Release {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "release {}", self.folder.file_name().unwrap().display())
    }
}

/// The path of every file under `folder`, from there and in order.
pub fn files_under(folder: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    for item in
        std::fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()))
    {
        let item = item.unwrap();
        let name = item.file_name().into_string().unwrap();
        if item.path().is_dir() {
            paths.extend(
                files_under(&item.path())
                    .iter()
                    .map(|path| format!("{name}/{path}")),
            );
        } else {
            paths.push(name);
        }
    }
    paths.sort();
    paths
}

/// Copies every file under `from` to its place under `to`.
pub fn copy_folder(from: impl AsRef<Path>, to: impl AsRef<Path>) {
    for path in files_under(from.as_ref()) {
        let target = to.as_ref().join(&path);
        std::fs::create_dir_all(target.parent().unwrap()).unwrap();
        std::fs::copy(from.as_ref().join(&path), target).unwrap();
    }
}
