//! A plan: one entry's new text, with the branch and the pull request that would propose it.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use serde::{Serialize, Serializer};

use super::files::{self, FileChange};
use super::marker::{Marker, PullMarker, Purpose};
use crate::base::digest;
use crate::base::object_id::BlobId;
use crate::check::Options;
use crate::entry::EntryPath;
use crate::registry::Registry;
use crate::snapshot::Diff;
use crate::text;

/// Ends the message of a commit that holds nothing but a plan, and so can be made again.
const TRAILER: &str = "Planned-by: pitfall";

/// Start the lines of a commit's message that name a planned version of a file, and the digest of
/// a path that the plan deletes.
const BLOB: &str = "Planned-blob: ";
const DELETION: &str = "Planned-deletion: ";

/// Start the lines of a draft's commit message that say which problem and which report it is of.
const PROBLEM: &str = "Problem: ";
const REPORT: &str = "Report: ";

/// A change to one entry that has passed the check, and that nothing has been done about yet.
#[derive(Clone, Debug)]
pub struct Plan {
    pub path: EntryPath,
    /// The entry's whole new text.
    pub markdown: String,
    /// What else the commit changes, such as the further entries of a confirmation.
    pub other_files: Vec<FileChange>,
    pub branch: String,
    /// The title of the commit and of the pull request. It holds nothing that GitHub would act on.
    pub title: String,
    /// The pull request's description.
    pub body: String,
    pub purpose: Purpose,
    /// Whether it opens as a draft pull request, and counts against the caps on drafts.
    pub is_draft: bool,
    /// The labels that a draft gets beside that of every draft.
    pub labels: Vec<String>,
}

impl Plan {
    /// The plan if it passes the check against `registry`, or else a refusal.
    pub(super) fn checked(self, registry: &Arc<Registry>, options: Options) -> Result<Self> {
        let change = files::change(registry, &self.files());
        files::require_passing(&change.verdict_without_similarity(options))?;
        Ok(self)
    }

    /// The files that the plan's commit changes.
    pub fn files(&self) -> Vec<FileChange> {
        let mut files = vec![FileChange::write(self.path.clone(), &self.markdown)];
        files.extend_from_slice(&self.other_files);
        files
    }

    /// The message of the plan's commit.
    pub fn commit_message(&self) -> String {
        let mut message = format!("{}\n\n", self.title);
        if let Purpose::Lifecycle { by, .. } = &self.purpose {
            message += &format!(
                "Requested-by: {}\n",
                text::without_directives(&text::plain(by))
            );
        }
        if let Purpose::Report(first) = &self.purpose {
            message += &format!("{PROBLEM}{}\n{REPORT}{}\n", first.problem, first.report);
        }
        if !self.is_draft {
            for file in self.files() {
                let blob = file.text.and_then(|text| BlobId::of(text.as_bytes()));
                message += &(file_line(&file.path, blob.as_ref()) + "\n");
            }
        }
        message + TRAILER + "\n"
    }

    /// Whether a commit's message is that of a plan.
    pub fn is_commit_message(message: &str) -> bool {
        message.trim_end().ends_with(TRAILER)
    }

    /// The problem key in the message of a draft's commit. The first release wrote none.
    pub fn problem_in(message: &str) -> Option<&str> {
        message
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix(PROBLEM))
    }

    /// The report key in the message of a draft's commit.
    pub fn report_in(message: &str) -> Option<&str> {
        message
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix(REPORT))
    }

    /// Whether a plan's commit message names the very changes of this diff, and no others. An
    /// amended commit keeps its message, so this is what shows that nobody has touched the files.
    pub fn commit_message_names(message: &str, diff: &Diff) -> bool {
        let mut changes = BTreeSet::new();
        for file in diff.files() {
            for path in file.paths() {
                let written = file.new_file().filter(|new| new.path() == path);
                changes.insert(file_line(path, written.and_then(|new| new.blob())));
            }
        }
        let named = message
            .lines()
            .filter(|line| line.starts_with(BLOB) || line.starts_with(DELETION));
        !changes.is_empty() && changes == named.map(str::to_owned).collect()
    }
}

/// The line of a commit's message for a file that is written with this blob, or else deleted.
fn file_line(path: &str, blob: Option<&BlobId>) -> String {
    match blob {
        Some(blob) => format!("{BLOB}{blob}"),
        None => format!("{DELETION}{:.16}", digest::hex(path)),
    }
}

/// A plan is serialised for the receipt of the run that carries it out.
impl Serialize for Plan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Record<'a> {
            files: Vec<FileChange>,
            branch: &'a str,
            title: &'a str,
            body: &'a str,
            marker: Marker,
            draft: bool,
        }
        let record = Record {
            files: self.files(),
            branch: &self.branch,
            title: &self.title,
            body: &self.body,
            marker: Marker::Pull(PullMarker::new(self.purpose.clone())),
            draft: self.is_draft,
        };
        record.serialize(serializer)
    }
}
