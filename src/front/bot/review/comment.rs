//! The review comment, which `templates/review.md` words.

use anyhow::Result;
use serde::Serialize;

use super::assessment::Assessment;
use super::broken_policy::BrokenPolicy;
use super::categories::Renaming;
use super::deed::Deed;
use super::ranking::{self, Regression};
use super::related::{Finder, Related};
use super::state::Review;
use crate::entry::{EntryId, Status};
use crate::finding::render::github::file_url;
use crate::finding::{self, render};
use crate::github::MAX_BODY_BYTES;
use crate::snapshot::FileDiff;
use crate::text;
use crate::text::templates::{Template, template};
use crate::view;

const TEMPLATE: Template = template!("review.md");
const MAX_ENTRIES: usize = 20;
const MAX_FILES: usize = 5;
const MAX_TITLE_CHARS: usize = 120;
const MAX_PATH_CHARS: usize = 100;

#[derive(Serialize)]
struct Comment<'a> {
    commit: &'a str,
    is_draft: bool,
    /// The pull request's base, if it is not the default branch.
    other_base: Option<&'a str>,
    default_branch: &'a str,
    broken_policy: Option<&'a BrokenPolicy>,
    tally: String,
    has_errors: bool,
    /// As in `2 placeholders`, if there are any.
    placeholders: Option<String>,
    is_unsafe: bool,
    needs_acknowledgement: bool,
    is_fixable: bool,
    /// The findings, as Markdown.
    findings: String,
    entries: Vec<ChangedEntry>,
    more_entries: usize,
    other_files: Vec<OtherFile>,
    more_other_files: usize,
    conflicts: Vec<String>,
    renamed_category: Option<&'a Renaming>,
    /// The entry that has the error of the only one that the pull request touches.
    duplicate_of: Option<EntryId>,
    regressions: Vec<Regression>,
    /// The supersession chain that the change makes, as a Mermaid diagram.
    chain: Option<String>,
    /// What came of running the reproductions, as Markdown.
    reproduction: &'a str,
}

#[derive(Serialize)]
struct ChangedEntry {
    verb: Deed,
    title: String,
    url: String,
    is_unsafe: bool,
    /// For a new entry, those that it should be compared with.
    related: Vec<Related>,
    /// Its category, if no merged entry has that.
    new_category: Option<String>,
}

#[derive(Serialize)]
struct OtherFile {
    path: String,
    renamed_from: Option<String>,
}

/// The comment's text.
pub(super) fn render(
    review: &Review,
    assessment: &Assessment,
    reproduction: &str,
) -> Result<String> {
    let change = &review.change;
    let findings = &assessment.verdict.findings;
    let placeholders = assessment.verdict.placeholders();
    let files_url = review.remote.client().files_url(review.head());
    let regressions = ranking::regressions(review).unwrap_or_else(|error| {
        review.run.warn(&error);
        Vec::new()
    });
    let conflicts = review.conflicts.iter().take(MAX_FILES);
    let entries = changed_entries(review, &files_url);
    let duplicate_of = match entries.as_slice() {
        [only] => only.related.iter().find(|other| other.has_same_error),
        _ => None,
    };
    let comment = Comment {
        renamed_category: assessment.renamed_category.as_ref(),
        duplicate_of: duplicate_of.map(|other| other.id.clone()),
        commit: review.head().short(),
        is_draft: review.pull.draft,
        other_base: (!review.targets_default_branch()).then_some(&review.pull.base.name),
        default_branch: &review.remote.branch,
        broken_policy: assessment.broken_policy.as_ref(),
        tally: finding::tally(findings),
        has_errors: !assessment.verdict.passes(),
        placeholders: (placeholders > 0).then(|| text::count(placeholders, "placeholder")),
        is_unsafe: change.entries().any(|entry| entry.is_unsafe()),
        needs_acknowledgement: assessment.needs_acknowledgement,
        is_fixable: findings.iter().any(|finding| finding.fix.is_some()),
        findings: render::github::markdown(findings, Some(&files_url), MAX_BODY_BYTES / 2),
        entries,
        more_entries: change.entries().count().saturating_sub(MAX_ENTRIES),
        other_files: change
            .other_files()
            .take(MAX_FILES)
            .map(other_file)
            .collect(),
        more_other_files: change.other_files().count().saturating_sub(MAX_FILES),
        conflicts: conflicts
            .map(|path| text::excerpt(path, MAX_PATH_CHARS))
            .collect(),
        regressions,
        chain: chain_diagram(review),
        reproduction,
    };
    TEMPLATE.render(&comment)
}

/// The pull request's own entries are named whatever is wrong with them, since this is their
/// review. Any other entry is named only if it may be shown.
fn changed_entries(review: &Review, files_url: &str) -> Vec<ChangedEntry> {
    let categories = review.change.base().categories();
    let finder = Finder::new(review);
    let mut entries = Vec::new();
    for entry in review.change.entries().take(MAX_ENTRIES) {
        let verb = Deed::to(entry, &review.change);
        let related = match verb {
            Deed::Adds => finder.related_to(&entry),
            _ => Vec::new(),
        };
        let category = entry.entry().category();
        let is_new_category = categories.iter().all(|known| known.name != category);
        let name = if entry.title().is_empty() {
            entry.path().as_str()
        } else {
            entry.title()
        };
        entries.push(ChangedEntry {
            verb,
            title: text::excerpt(name, MAX_TITLE_CHARS),
            url: file_url(files_url, entry.path()),
            is_unsafe: entry.is_unsafe(),
            related,
            new_category: is_new_category.then(|| text::excerpt(category, MAX_PATH_CHARS)),
        });
    }
    entries
}

fn other_file(file: &FileDiff) -> OtherFile {
    let renamed_from = match file {
        FileDiff::Renamed { old, .. } => Some(text::excerpt(old.path(), MAX_PATH_CHARS)),
        FileDiff::Added(_) | FileDiff::Deleted(_) | FileDiff::Modified { .. } => None,
    };
    OtherFile {
        path: text::excerpt(file.path(), MAX_PATH_CHARS),
        renamed_from,
    }
}

/// A diagram of the chains that the change adds a link to, unless it would be too large to read.
fn chain_diagram(review: &Review) -> Option<String> {
    let mut members = Vec::new();
    for entry in review.change.entries().take(MAX_ENTRIES) {
        if entry.status() == Status::Superseded
            && matches!(
                Deed::to(entry, &review.change),
                Deed::Adds | Deed::Supersedes
            )
        {
            members.extend(
                entry
                    .predecessors()
                    .into_iter()
                    .chain(entry.chain())
                    .take(MAX_ENTRIES),
            );
        }
    }
    members.sort_unstable_by_key(|member| member.index());
    members.dedup();
    (2..=MAX_ENTRIES)
        .contains(&members.len())
        .then(|| view::mermaid(&members, review.run.today))
}
