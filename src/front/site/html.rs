//! An entry's Markdown as HTML that shows everything and runs nothing.

mod body;
mod field;
mod markup;
mod tags;

use std::sync::LazyLock;

use url::Url;

use super::catalog::Catalog;
use crate::entry::path::FOLDER;
use crate::shell;
use crate::text::link::{self, Objection};
use crate::view::EntryView;

static SANITISER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let mut sanitiser = ammonia::Builder::default();
    sanitiser
        .rm_tags(["img", "area", "map"])
        .add_tag_attributes("details", ["open"])
        .add_allowed_classes("span", ["badge", "danger", "task"])
        .add_allowed_classes("div", ["footnote"])
        .add_allowed_classes(
            "blockquote",
            ["alert", "note", "tip", "important", "warning", "caution"],
        )
        .link_rel(Some("nofollow noopener noreferrer"))
        .url_schemes(["http", "https", "mailto"].into())
        // What scrolls sideways must be within the keyboard's reach.
        .set_tag_attribute_value("table", "tabindex", "0")
        .set_tag_attribute_value("pre", "tabindex", "0");
    for link_target in ["h2", "h3", "h4", "h5", "h6", "div"] {
        sanitiser.add_tag_attributes(link_target, ["id"]);
    }
    sanitiser
});

/// Turns the text of one entry into HTML for its page.
pub(super) struct Renderer<'a> {
    /// The entries that a relative link may lead to.
    pub catalog: &'a Catalog<'a>,
    pub entry: &'a EntryView<'a>,
}

impl Renderer<'_> {
    /// The fix as code, as HTML.
    pub fn fix_code(&self, code: &str) -> String {
        let block = markup::code_block(code, "", self.is_dangerous(code));
        SANITISER.clean(&block).to_string()
    }

    /// Only an entry that says so can hold a dangerous command, so no other is scanned again.
    fn is_dangerous(&self, code: &str) -> bool {
        self.entry.is_unsafe() && shell::is_dangerous(code)
    }

    /// A web address, a heading, or the page of the entry or file that a relative link names. Any
    /// other link would be dead or harmful.
    fn destination(&self, address: &str) -> Option<String> {
        if let Some(fragment) = address.strip_prefix('#') {
            return Some(format!("#{}", markup::anchor(fragment)));
        }
        if let Ok(url) = Url::parse(address) {
            let is_harmless = matches!(link::objection(&url), None | Some(Objection::NotPublic));
            return (is_harmless || url.scheme() == "mailto").then(|| url.into());
        }
        let folder = Url::parse(&format!("file:///{FOLDER}/{}/", self.entry.category())).ok()?;
        let file = folder.join(address).ok()?;
        let Some(entry) = self.catalog.by_path(file.path().strip_prefix('/')?) else {
            let repository = self.catalog.settings.repository.as_ref()?;
            return repository.follow(self.entry.path(), address);
        };
        Some(match file.fragment() {
            Some(fragment) => format!("{}.html#{}", entry.id(), markup::anchor(fragment)),
            None => format!("{}.html", entry.id()),
        })
    }
}
