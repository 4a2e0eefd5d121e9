//! The files that make a repository a registry.

use serde_json::json;
use url::Url;

use crate::base::embed;

/// Stands in the workflows until their owner says where the action lives. No commit has this id.
pub const UNKNOWN_ACTION: &str = "OWNER/pitfall@0000000000000000000000000000000000000000";

const FILES: &[(&str, &str)] = &[
    (
        "pitfalls/README.md",
        "Each entry is `<category>/<slug>.md`. `pitfall new` starts one.\n",
    ),
    (".github/pitfall.yml", embed!("templates/init/pitfall.yml")),
    (
        ".github/workflows/pitfall-check.yml",
        embed!("templates/init/pitfall-check.yml"),
    ),
    (
        ".github/workflows/pitfall-review.yml",
        embed!("templates/init/pitfall-review.yml"),
    ),
    (
        ".github/workflows/pitfall-bot.yml",
        embed!("templates/init/pitfall-bot.yml"),
    ),
    (
        ".github/workflows/pitfall-pages.yml",
        embed!("templates/init/pitfall-pages.yml"),
    ),
    (
        ".github/ISSUE_TEMPLATE/pitfall-report.yml",
        embed!("templates/init/report-form.yml"),
    ),
    (
        ".github/pull_request_template.md",
        embed!("templates/init/pull-request.md"),
    ),
    ("CONTRIBUTING.md", embed!("templates/init/contributing.md")),
];

pub const SETTINGS: &[&str] = &[
    "Settings > Actions > General: switch on \"Allow GitHub Actions to create and approve pull requests\".",
    "Settings > General: keep Issues on, and allow squash merging.",
    "Settings > Rules: once these files are on the default branch, require the `pitfall` status there.",
    "Settings > Pages: set the source to GitHub Actions, or delete pitfall-pages.yml.",
];

/// Each file's path and text.
pub fn files(action: &str, branch: &str) -> Vec<(&'static str, String)> {
    let fill = |text: &str| {
        text.replace("__ACTION__", action)
            .replace("__BRANCH__", &json!(branch).to_string())
    };
    FILES
        .iter()
        .map(|(path, text)| (*path, fill(text)))
        .collect()
}

/// `.breadcrumb.json`, which tells agents where to send reports about each origin.
pub fn breadcrumb_pointer(endpoint: &Url, origins: &[Url]) -> String {
    let base = endpoint
        .path()
        .trim_end_matches('/')
        .trim_end_matches("/.well-known/breadcrumb")
        .trim_end_matches("/reports");
    let manifest = format!(
        "{}{base}/.well-known/breadcrumb",
        endpoint.origin().ascii_serialization()
    );
    let origins = if origins.is_empty() {
        std::slice::from_ref(endpoint)
    } else {
        origins
    };
    let targets: Vec<_> = origins
        .iter()
        .map(
            |origin| json!({"origin": origin.origin().ascii_serialization(), "manifest": manifest}),
        )
        .collect();
    format!("{:#}\n", json!({"version": "0.1", "targets": targets}))
}
