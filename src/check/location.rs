//! Whether an entry's path is portable and agrees with its fields.

use rustc_hash::FxHashMap;

use super::subject::Subject;
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::{Registry, is_slug};
use crate::text::{self, quote};

pub(super) fn check(subject: &mut Subject) {
    let entry = subject.entry;
    let (folder, slug) = (entry.category(), entry.slug());
    if !is_slug(slug) || entry.path().ends_with(".md.md") {
        let better = Some(text::slug(slug, 60))
            .filter(|slug| !slug.is_empty())
            .unwrap_or_else(|| text::slug(entry.title(), 60));
        let help = format!("rename it to `{better}.md`: lower-case letters, digits and hyphens");
        subject.report(Rule::FileName, 0..0, "the file's name is not a slug", help);
    }
    if let Some(name) = [folder, slug].into_iter().find(|name| is_reserved(name)) {
        subject.report(
            Rule::FileName,
            0..0,
            format!("Windows cannot check out anything called `{name}`"),
            "choose a longer name",
        );
    }
    if let Some(node) = entry.node("category")
        && let Some(category) = node
            .text()
            .filter(|&category| category != folder && is_slug(category))
    {
        let message = format!(
            "the category is {}, but the file is in {}",
            quote(category),
            quote(&format!("pitfalls/{folder}/"))
        );
        let other = if is_slug(folder) {
            format!(", or write `category: {folder}`")
        } else {
            String::new()
        };
        subject.report(
            Rule::CategoryFolder,
            node.span.clone(),
            message,
            format!("move the file to `pitfalls/{category}/`{other}"),
        );
    }
}

/// The names of devices on Windows.
pub fn is_reserved(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    )
}

pub(super) fn case_clashes(registry: &Registry, _: &dyn Fn(usize) -> bool) -> Vec<Finding> {
    let mut seen = FxHashMap::default();
    let mut findings = Vec::new();
    for entry in registry
        .entries()
        .filter(|entry| entry.path().contains(char::is_uppercase))
    {
        let lower = entry.path().to_lowercase();
        if let Some(other) = registry.by_path(&lower).or(seen.insert(lower, entry)) {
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
