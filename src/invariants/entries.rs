//! What must hold for any bytes in an entry's file.

use super::fixture::{OPTIONS, REGISTRY, entry_path};
use crate::check;
use crate::entry::edit::Edit;
use crate::entry::{Entry, Field, yaml};
use crate::finding::{Finding, render};

/// Any file can be checked, fixed and edited, and both YAML parsers read it alike.
pub fn entry(bytes: &[u8]) {
    let entry = Entry::read(entry_path(), bytes.to_vec());
    yaml::compare_parsers(&entry.source.text[entry.front.yaml.clone()]);
    assert_fixing_is_idempotent(&entry);
    assert_edits_keep_the_title(&entry);
}

fn assert_fixing_is_idempotent(entry: &Entry) {
    let Some(once) = check_and_fix(entry) else {
        return;
    };
    let twice = check_and_fix(&Entry::parse(entry_path(), &*once));
    assert_eq!(twice, None, "a second fix changed {once:?}");
}

/// The fixed text, if there is anything to fix.
fn check_and_fix(entry: &Entry) -> Option<String> {
    let findings = check::entry(entry, &REGISTRY.policy, OPTIONS);
    assert_can_be_rendered(&findings);
    Some(check::fix::apply(entry, &findings, &REGISTRY.policy, OPTIONS)?.text)
}

fn assert_can_be_rendered(findings: &[Finding]) {
    let for_terminal = render::human::findings(findings, false);
    assert_eq!(
        for_terminal.is_empty(),
        findings.is_empty(),
        "there is output exactly when there are findings"
    );
    let markdown = render::github::markdown(findings, None, 10_000);
    assert!(!markdown.contains('\x1b'), "an escape is in {markdown:?}");
}

fn assert_edits_keep_the_title(entry: &Entry) {
    let text: String = entry.body().chars().take(200).collect();
    let edits = [
        Edit::set(Field::Fix, &*text),
        Edit::add(Field::Tags, text),
        Edit::remove(Field::Tags, "git"),
        Edit::log("seen"),
    ];
    for edit in edits {
        if let Ok(edited) = entry.apply(std::slice::from_ref(&edit)) {
            assert_eq!(edited.title(), entry.title(), "{edit:?} changed the title");
        }
    }
}
