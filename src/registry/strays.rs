//! Files that are among the entries, or look like one, and that nothing reads.

use crate::entry::path::{self, FOLDER};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::snapshot::{File, Mode, Snapshot, layout};

const MARKDOWN_EXTENSIONS: &[&str] = &["md", "markdown", "mdx", "mkd"];
const PICTURE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "gif", "svg", "webp"];

/// A finding for each stray file.
pub(super) fn find(snapshot: &Snapshot) -> Vec<Finding> {
    let mut findings = Vec::new();
    for file in snapshot.files() {
        if file.entry().is_some() || path::is_ignored(file.path()) {
            continue;
        }
        if layout::top_folder(file.path()) == FOLDER {
            findings.push(among_entries(file));
        } else {
            findings.extend(in_misspelt_folder(file, snapshot));
        }
    }
    findings
}

fn among_entries(file: &File) -> Finding {
    let path = file.path();
    let stray = |message, help| Finding::about_path(Rule::StrayFile, path, message, help);
    if layout::has_undecodable_name(path) {
        let help = "rename it with lower-case letters, digits and hyphens";
        return Finding::about_path(Rule::FileName, path, "this name is not valid UTF-8", help);
    }
    match file.mode() {
        Mode::Regular | Mode::Executable => {}
        Mode::Special => return stray("this is not an ordinary file", "remove it"),
        Mode::Symlink => {
            let message = "this is a symbolic link, and links are never followed";
            let help = "replace it with the real file or folder";
            return Finding::about_path(Rule::Symlink, path, message, help);
        }
    }
    let extension = extension(path);
    if path.ends_with(".md") {
        stray(
            "this file is not read, because it is not in a category's own folder",
            "move it to `pitfalls/<category>/<slug>.md`",
        )
    } else if MARKDOWN_EXTENSIONS.contains(&extension.as_str()) {
        stray(
            "this file is not read, because an entry's name ends in `.md`",
            "rename it, with the extension in lower case",
        )
    } else if PICTURE_EXTENSIONS.contains(&extension.as_str()) {
        stray(
            "agents do not see pictures, and this one is not published",
            "put what it shows into the entry as text",
        )
        .into_warning()
    } else {
        stray(
            "this file is not an entry, so nothing checks or publishes it",
            "rename it to `<slug>.md` if it is one; otherwise remove it",
        )
    }
}

/// A finding if the file would be an entry but for a slip in the name of its top folder.
fn in_misspelt_folder(file: &File, snapshot: &Snapshot) -> Option<Finding> {
    let path = file.path();
    let top = layout::top_folder(path);
    let is_placed_like_an_entry = extension(path) == "md" && path.matches('/').count() == 2;
    if !is_placed_like_an_entry || !layout::is_misspelt_folder(top) {
        return None;
    }
    // A folder called `pitfall` may well be a checkout of this tool, with a registry of its own.
    if snapshot.has_folder(&format!("{top}/{FOLDER}")) {
        return None;
    }
    let message = format!("this file is under `{top}/`, where nothing reads it");
    Some(Finding::about_path(
        Rule::StrayFile,
        path,
        message,
        "move it under `pitfalls/`",
    ))
}

/// What follows the last dot, in lower case.
fn extension(path: &str) -> String {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extension.to_ascii_lowercase()
}
