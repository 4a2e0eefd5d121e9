//! The styles and scripts, which are the same on every site.

use std::sync::LazyLock;

use super::file::File;
use super::ledger::short_digest;
use crate::base::embed;

const STYLE: &str = embed!("templates/site/style.css");

const SCRIPTS: &[(&str, &str)] = &[
    ("address.js", embed!("templates/site/address.js")),
    ("compare.js", embed!("templates/site/compare.js")),
    ("dom.js", embed!("templates/site/dom.js")),
    ("excerpt.js", embed!("templates/site/excerpt.js")),
    ("grammar.js", embed!("templates/site/grammar.js")),
    ("home.js", embed!("templates/site/home.js")),
    ("mask.js", embed!("templates/site/mask.js")),
    ("output.js", embed!("templates/site/output.js")),
    ("page.js", embed!("templates/site/page.js")),
    ("report.js", embed!("templates/site/report.js")),
    ("results.js", embed!("templates/site/results.js")),
    ("rewording.js", embed!("templates/site/rewording.js")),
    ("search.js", embed!("templates/site/search.js")),
    ("signature.js", embed!("templates/site/signature.js")),
    ("stem.js", embed!("templates/site/stem.js")),
    ("terms.js", embed!("templates/site/terms.js")),
];

/// A digest of them all. It names the scripts' folder, so that no cache can mix two releases.
pub(super) static VERSION: LazyLock<String> = LazyLock::new(|| {
    let scripts: String = SCRIPTS.iter().map(|&(_, text)| text).collect();
    short_digest(scripts + STYLE)
});

/// The files that the pages load. The style keeps its path, so that a cached page still has one.
pub(super) fn files<'a>() -> Vec<File<'a>> {
    let mut files = vec![
        File::with_text(".nojekyll", ""),
        File::with_text("assets/style.css", STYLE),
        File::with_text("assets/icon.svg", embed!("templates/site/icon.svg")),
    ];
    for &(name, text) in SCRIPTS {
        files.push(File::with_text(format!("assets/{}/{name}", *VERSION), text));
    }
    files
}
