//! A change before anything is done about it: its files, its branch and its wording.

pub mod draft;
pub mod lifecycle;
pub mod marker;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::base::refusal::refuse;
use crate::check::{self, Options};
use crate::entry::yaml::write;
use crate::finding::Finding;
use crate::plan::marker::Marker;
use crate::registry::Registry;
use crate::registry::policy::schema::Schema;
use crate::text;

/// Every branch that this tool makes starts so. The version covers how the rest of the name is derived.
pub const BRANCHES: &str = "pitfall/v1/";
/// Ends the message of a commit that holds nothing but a plan, and so can be made again.
pub const TRAILER: &str = "Planned-by: pitfall";

#[derive(Clone, Debug, Serialize)]
pub struct Plan {
    pub files: Vec<FileChange>,
    /// The same request always gives the same name, which makes the branch a lock.
    pub branch: String,
    /// For the commit and the pull request. It holds nothing that GitHub would obey.
    pub title: String,
    pub body: String,
    pub marker: Marker,
    pub draft: bool,
}

#[derive(Clone, Debug, Serialize, PartialEq, Eq)]
pub struct FileChange {
    pub path: String,
    /// `None` deletes the file.
    pub text: Option<String>,
}

impl FileChange {
    pub fn write(path: impl Into<String>, text: String) -> Self {
        Self {
            path: path.into(),
            text: Some(text),
        }
    }

    pub fn parts(&self) -> (&str, Option<&str>) {
        (&self.path, self.text.as_deref())
    }
}

impl Plan {
    pub fn message(&self) -> String {
        let asker = self.marker.get("by").map(|by| {
            format!(
                "Requested-by: {}\n",
                text::without_directives(&text::plain(by))
            )
        });
        let blob =
            crate::base::object_id::blob_id(self.entry().1.as_bytes()).filter(|_| !self.draft);
        let blob = blob.map(|id| format!("Planned-blob: {id}\n"));
        format!(
            "{}\n\n{}{}{TRAILER}\n",
            self.title,
            asker.unwrap_or_default(),
            blob.unwrap_or_default()
        )
    }

    /// The entry that the plan is about, and its new text.
    pub fn entry(&self) -> (&str, &str) {
        self.files
            .iter()
            .find_map(|file| Some((file.path.as_str(), file.text.as_deref()?)))
            .unwrap_or_default()
    }
}

pub fn applied(registry: &Registry, files: &[FileChange]) -> Registry {
    Registry::new(snapshot_with(registry, files), registry.policy.clone())
}

/// The change that these files would make to a registry.
pub fn change(registry: &std::sync::Arc<Registry>, files: &[FileChange]) -> check::Change {
    check::Change::new(registry.clone(), snapshot_with(registry, files))
}

fn snapshot_with(registry: &Registry, files: &[FileChange]) -> crate::snapshot::Snapshot {
    let mut written = Vec::new();
    let mut deleted = Vec::new();
    for file in files {
        match &file.text {
            Some(text) => written.push(crate::snapshot::File::from_text(&file.path, text).into()),
            None => deleted.push(file.path.as_str()),
        }
    }
    registry.snapshot().with(written, &deleted)
}

/// Puts the files through the same check as a contributor's pull request, and gives the warnings.
pub fn vet(
    registry: &std::sync::Arc<Registry>,
    files: &[FileChange],
    options: Options,
) -> Result<Vec<Finding>> {
    let findings = change(registry, files)
        .verdict_without_similarity(options)
        .findings;
    let errors: Vec<String> = findings
        .iter()
        .filter(|finding| finding.is_error())
        .take(5)
        .map(Finding::sentence)
        .collect();
    if !errors.is_empty() {
        refuse!(
            "the result would fail `pitfall check`: {}",
            errors.join("; ")
        );
    }
    Ok(findings)
}

/// The text of a new entry. Empty fields, and fields that the registry's schema lacks, are left out.
pub fn compose(fields: &Value, body: &str, schema: &Schema) -> String {
    const ALWAYS: &[&str] = &[
        "id",
        "title",
        "category",
        "tags",
        "symptoms",
        "root_cause",
        "fix",
        "created",
    ];
    let is_empty = |value: &Value| {
        value.is_null()
            || value.as_array().is_some_and(Vec::is_empty)
            || value.as_object().is_some_and(Map::is_empty)
            || value == ""
    };
    let kept = fields
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, value)| {
            ALWAYS.contains(&key.as_str()) || (schema.has(key) && !is_empty(value))
        });
    let frontmatter: String = kept
        .map(|(key, value)| write::field(key, value, 0))
        .collect();
    let body = body.trim();
    format!(
        "---\n{frontmatter}---\n{}",
        if body.is_empty() {
            String::new()
        } else {
            format!("\n{body}\n")
        }
    )
}

/// A UUID in the form of version 4 that is always the same for one seed, so that retries agree.
pub fn id_from(seed: &str) -> String {
    let digest = crate::base::digest::bytes(seed);
    uuid::Builder::from_random_bytes(std::array::from_fn(|index| digest[index]))
        .into_uuid()
        .to_string()
}
