//! `GET /.well-known/breadcrumb`, which tells agents how to report.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use http::{HeaderMap, header};
use serde::Serialize;
use url::Url;

use crate::front::serve::shared::Shared;

/// Where the report's JSON Schema is served.
pub(super) const SCHEMA_ROUTE: &str = "/schemas/report-0.1.schema.json";

/// The manifest of Breadcrumb 0.1.
#[derive(Serialize)]
pub(super) struct Manifest {
    version: &'static str,
    submission_url: String,
    direct_submission: bool,
    accepted_events: Vec<String>,
    privacy: Privacy,
    allow_anonymous_agents: bool,
    authentication: Authentication,
    #[serde(skip_serializing_if = "Option::is_none")]
    report_schema_url: Option<String>,
}

#[derive(Serialize)]
struct Privacy {
    allow_user_prompt: bool,
    allow_file_contents: bool,
    allow_screenshots: bool,
    max_payload_bytes: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Authentication {
    None,
    Bearer,
}

pub(super) async fn manifest(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
) -> Json<Manifest> {
    let config = &shared.policy.config.serve;
    let needs_token = shared.settings.tokens.are_required();
    let public_url = shared
        .settings
        .public_url
        .as_ref()
        .map(|url| url.as_str().trim_end_matches('/'));
    // The submission's address may be relative, but the schema's has to be whole.
    let origin = public_url
        .map(str::to_owned)
        .or_else(|| requested_origin(&headers));
    Json(Manifest {
        version: "0.1",
        submission_url: format!("{}/reports", public_url.unwrap_or_default()),
        direct_submission: true,
        accepted_events: config.events.clone(),
        privacy: Privacy {
            allow_user_prompt: false,
            allow_file_contents: false,
            allow_screenshots: false,
            max_payload_bytes: config.max_payload_bytes,
        },
        allow_anonymous_agents: !needs_token,
        authentication: if needs_token {
            Authentication::Bearer
        } else {
            Authentication::None
        },
        report_schema_url: origin.map(|origin| origin + SCHEMA_ROUTE),
    })
}

fn requested_origin(headers: &HeaderMap) -> Option<String> {
    let host = headers.get(header::HOST)?.to_str().ok()?;
    Some(
        Url::parse(&format!("http://{host}"))
            .ok()?
            .origin()
            .ascii_serialization(),
    )
}
