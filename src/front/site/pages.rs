//! The pages for people, with the feed, the guide for agents, and the styles and scripts.

mod entry;
mod facts;
mod lists;
mod overview;
mod render;
mod rows;

use super::catalog::Catalog;
use super::file::File;
use crate::base::embed;

/// The files that are the same on every site, by path.
const ASSETS: &[(&str, &str)] = &[
    (".nojekyll", ""),
    ("assets/style.css", embed!("templates/site/style.css")),
    ("assets/icon.svg", embed!("templates/site/icon.svg")),
    ("assets/home.js", embed!("templates/site/home.js")),
    ("assets/compare.js", embed!("templates/site/compare.js")),
    ("assets/grammar.js", embed!("templates/site/grammar.js")),
    ("assets/output.js", embed!("templates/site/output.js")),
    ("assets/signature.js", embed!("templates/site/signature.js")),
    ("assets/terms.js", embed!("templates/site/terms.js")),
    ("assets/rewording.js", embed!("templates/site/rewording.js")),
    ("assets/search.js", embed!("templates/site/search.js")),
    ("assets/stem.js", embed!("templates/site/stem.js")),
];

/// Every page, and the files that the pages load.
pub(super) fn files<'a>(catalog: &'a Catalog) -> Vec<File<'a>> {
    let mut files = Vec::new();
    for &(path, text) in ASSETS {
        files.push(File::with_text(path, text));
    }
    files.extend(entry::files(catalog));
    files.extend(lists::files(catalog));
    files.extend(overview::files(catalog));
    files
}
