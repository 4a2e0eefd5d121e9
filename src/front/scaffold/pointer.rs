//! `.breadcrumb.json`, which tells agents where to send reports about each origin.

use anyhow::Result;
use serde::Serialize;
use url::Url;

/// Where the file goes, from the repository's root.
pub(super) const PATH: &str = ".breadcrumb.json";
const MANIFEST_ROUTE: &str = "/.well-known/breadcrumb";

#[derive(Serialize)]
struct Pointer<'a> {
    version: &'static str,
    targets: Vec<Target<'a>>,
}

#[derive(Serialize)]
struct Target<'a> {
    origin: String,
    manifest: &'a str,
}

/// The file's text. With no origins, it is about the endpoint's own.
pub(super) fn text(endpoint: &Url, origins: &[Url]) -> Result<String> {
    // People paste whichever of the endpoint's addresses they have at hand.
    let prefix = endpoint
        .path()
        .trim_end_matches('/')
        .trim_end_matches(MANIFEST_ROUTE)
        .trim_end_matches("/reports");
    let manifest = format!(
        "{}{prefix}{MANIFEST_ROUTE}",
        endpoint.origin().ascii_serialization()
    );
    let origins = if origins.is_empty() {
        std::slice::from_ref(endpoint)
    } else {
        origins
    };
    let targets = origins.iter().map(|url| Target {
        origin: url.origin().ascii_serialization(),
        manifest: &manifest,
    });
    Ok(serde_json::to_string_pretty(&Pointer {
        version: "0.1",
        targets: targets.collect(),
    })? + "\n")
}
