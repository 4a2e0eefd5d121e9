//! Filling in the templates of `templates/site/`.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use crate::front::site::catalog::Settings;
use crate::front::site::file::File;
use crate::text::templates;

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    templates::environment(templates::embedded![
        "site/layout.html",
        "site/parts.html",
        "site/home.html",
        "site/list.html",
        "site/entry.html",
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
    /// The relative way from the page to the site's root, such as `../`.
    root: String,
    /// The site's address with a final slash, or nothing if it is not known.
    url: String,
}

/// The file that a template makes from a context, which is only computed when the file is written.
pub(super) fn page<'a, Page: Serialize>(
    settings: &'a Settings,
    path: String,
    template: &'static str,
    context: impl Fn() -> Page + Send + Sync + 'a,
) -> File<'a> {
    let depth = path.matches('/').count();
    File::lazy(path, move || render(settings, depth, template, context()))
}

/// Renders a page that lies `depth` folders under the site's root.
fn render(
    settings: &Settings,
    depth: usize,
    template: &str,
    page: impl Serialize,
) -> Result<String> {
    let site = SiteContext {
        title: &settings.title,
        root: "../".repeat(depth),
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
