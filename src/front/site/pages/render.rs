//! Filling in the templates of `templates/site/`.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;
use url::Url;

use crate::front::site::assets;
use crate::front::site::catalog::Settings;
use crate::front::site::file::{File, NOT_FOUND};
use crate::front::site::repository::Repository;
use crate::text::templates;

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    templates::environment(templates::embedded![
        "site/layout.html",
        "site/parts.html",
        "site/home.html",
        "site/list.html",
        "site/entry.html",
        "site/404.html",
        "site/feed.xml",
        "site/llms.txt"
    ])
});

/// What a template gets: the page's own context, and `site`.
#[derive(Serialize)]
struct PageContext<'a, Page> {
    site: SiteContext<'a>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize)]
struct SiteContext<'a> {
    title: &'a str,
    /// The way from the page to the site's root, such as `../`.
    root: &'a str,
    /// The site's address with a final slash, or nothing if it is not known.
    url: String,
    /// The version of the styles and scripts.
    assets: &'a str,
    repository: Option<&'a Repository>,
}

/// The file that a template makes from a context, which is only computed when the file is written.
pub(super) fn page<'a, Page: Serialize>(
    settings: &'a Settings,
    path: String,
    template: &'static str,
    context: impl Fn() -> Page + Send + Sync + 'a,
) -> File<'a> {
    let root = "../".repeat(path.matches('/').count());
    File::lazy(path, move || render(settings, &root, template, context()))
}

/// The page for a wrong address. It is shown in any folder, so it needs the site's own address.
pub(super) fn not_found(settings: &Settings) -> Option<File<'_>> {
    let address = Url::parse(settings.base_url.as_ref()?).ok()?;
    let root = format!("{}/", address.path().trim_end_matches('/'));
    let make = move || render(settings, &root, "site/404.html", serde_json::Map::new());
    Some(File::lazy(NOT_FOUND, make))
}

/// Renders a page from which `root` leads to the site's root.
fn render(settings: &Settings, root: &str, template: &str, page: impl Serialize) -> Result<String> {
    let site = SiteContext {
        title: &settings.title,
        root,
        assets: &assets::VERSION,
        repository: settings.repository.as_ref(),
        url: match &settings.base_url {
            Some(url) => format!("{url}/"),
            None => String::new(),
        },
    };
    TEMPLATES
        .get_template(template)
        .and_then(|template| template.render(Serde(&PageContext { site, page })))
        .with_context(|| format!("the template {template} is broken"))
}
