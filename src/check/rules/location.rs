//! Whether an entry's path is portable and agrees with its fields.

use rustc_hash::FxHashMap;

use crate::check::subject::{IsNew, Subject};
use crate::entry::Field;
use crate::entry::path::{is_reserved, is_slug};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::Registry;
use crate::text::{self, quote};

/// The length of the longest file name that a finding suggests.
const MAX_SUGGESTED_SLUG: usize = 60;

/// The file's name is a slug.
pub(super) fn file_name(subject: &mut Subject) {
    let entry = subject.entry;
    if is_slug(entry.slug()) && !entry.path().ends_with(".md.md") {
        return;
    }
    let mut better = text::slug(entry.slug(), MAX_SUGGESTED_SLUG);
    if better.is_empty() {
        better = text::slug(entry.title(), MAX_SUGGESTED_SLUG);
    }
    let help = format!("rename it to `{better}.md`: lower-case letters, digits and hyphens");
    subject.report(
        Rule::FileName,
        0..0,
        "the file's name would not work in every address and on every system",
        help,
    );
}

/// Neither the folder nor the file has a name that Windows reserves.
pub(super) fn reserved_name(subject: &mut Subject) {
    let names = [subject.entry.category(), subject.entry.slug()];
    if let Some(name) = names.into_iter().find(|name| is_reserved(name)) {
        let message = format!("Windows cannot check out anything called `{name}`");
        subject.report(Rule::FileName, 0..0, message, "choose a longer name");
    }
}

/// The file is in the folder that `category` names. A category that is no slug is for the schema.
pub(super) fn category_folder(subject: &mut Subject) {
    let entry = subject.entry;
    let folder = entry.category();
    let category = entry.text(Field::Category);
    if category == folder || !is_slug(category) {
        return;
    }
    let message = format!(
        "the category is {}, but the file is in {}",
        quote(category),
        quote(&format!("pitfalls/{folder}/"))
    );
    let mut help = format!("move the file to `pitfalls/{category}/`");
    if is_slug(folder) {
        help += &format!(", or write `category: {folder}`");
    }
    let span = entry.span(Field::Category);
    subject.report(Rule::CategoryFolder, span, message, help);
}

/// No two paths differ only in case. A path with capitals gets the blame, whether or not it is new.
pub(super) fn case_clashes(registry: &Registry, _: IsNew) -> Vec<Finding> {
    let mut by_lower_case = FxHashMap::default();
    let mut findings = Vec::new();
    for entry in registry.entries() {
        if !entry.path().contains(char::is_uppercase) {
            continue;
        }
        let lower_case = entry.path().to_lowercase();
        let without_capitals = registry.by_path(&lower_case);
        let with_other_capitals = by_lower_case.insert(lower_case, entry);
        if let Some(other) = without_capitals.or(with_other_capitals) {
            let message = format!(
                "this path differs from {} only in case, so macOS and Windows can hold just one",
                other.path()
            );
            findings.push(Finding::new(
                Rule::CaseClash,
                &entry.source,
                0..0,
                message,
                "give it another name, in lower case",
            ));
        }
    }
    findings
}
