//! What a repository has already, which a new registry's files must not replace or hide.

use std::path::Path;

use anyhow::Result;

use super::place::Place;
use crate::base::refusal::refuse;
use crate::entry::path::FOLDER;
use crate::snapshot::layout::CONFIG_PATHS;

pub(super) const WORKFLOWS: &str = ".github/workflows/";
pub(super) const PAGES: &str = ".github/workflows/pitfall-pages.yml";
pub(super) const REPRODUCE: &str = ".github/workflows/pitfall-reproduce.yml";
/// Where GitHub looks for a guide or a template, whose name it takes in any case.
const GUIDE_FOLDERS: &[&str] = &["", ".github/", "docs/"];

/// The file that is at `path`, or that does its job under another name.
pub(super) fn counterpart(place: &Place, path: &str) -> Option<String> {
    let mut names = vec![path.to_owned()];
    match place.prefix.strip(path) {
        Some(inside) if CONFIG_PATHS.contains(&inside) => {
            names.extend(CONFIG_PATHS.map(|name| place.prefix.join(name)));
        }
        // Earlier releases kept the folder in Git with a README.
        Some(inside) if Path::new(inside).starts_with(FOLDER) => {
            names.push(place.prefix.join(&format!("{FOLDER}/README.md")));
        }
        Some(inside) if place.prefix.is_top() && inside.ends_with(".md") => {
            names.extend(namesakes(place, inside));
        }
        _ => {}
    }
    names
        .into_iter()
        .find(|name| place.top.join(name).symlink_metadata().is_ok())
}

/// The files that GitHub would take for the guide or the template at `path`.
fn namesakes(place: &Place, path: &str) -> Vec<String> {
    let stem = |name: &str| Some(Path::new(name).file_stem()?.to_ascii_lowercase());
    let mut paths = Vec::new();
    for folder in GUIDE_FOLDERS {
        let names = place.names_in(folder).into_iter();
        let alike = names.filter(|name| stem(name) == stem(path));
        paths.extend(alike.map(|name| format!("{folder}{name}")));
    }
    paths
}

/// The text of each of the repository's workflows.
pub(super) fn workflows(place: &Place) -> Vec<String> {
    let read = |name| place.text_of(&format!("{WORKFLOWS}{name}"));
    place.names_in(WORKFLOWS).iter().filter_map(read).collect()
}

/// Refuses if one of pitfall's workflows serves a registry in another folder. Two registries
/// would share one status, and answer the same issues.
pub(super) fn refuse_second_registry(place: &Place, path: &str, workflow: &str) -> Result<()> {
    let is_for_another = if place.prefix.is_top() {
        workflow.contains("run: pitfall --root ")
    } else {
        let words = |text: &str| format!(" {} ", text.replace(['\'', '"', '\r', '\n'], " "));
        !words(workflow).contains(&words(place.prefix.folder()))
    };
    if is_for_another {
        refuse!(
            "{path} is for a registry in another folder, and a repository can have the bot for only one; give that folder with --root, or delete the pitfall-*.yml workflows to move it"
        );
    }
    Ok(())
}
