//! The routes, with the statuses that Breadcrumb 0.1 prescribes.

mod answer;
mod client;
mod manifest;
mod problem;
mod report;
mod status;
mod submit;

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};
use http::{StatusCode, header};

use self::problem::Problem;
use super::shared::Shared;
use crate::intake::breadcrumb;

/// Every route of the endpoint.
pub(super) fn router(shared: Arc<Shared>) -> Router {
    let schema = (
        [(header::CONTENT_TYPE, "application/schema+json")],
        breadcrumb::SCHEMA_TEXT,
    );
    Router::new()
        .route("/.well-known/breadcrumb", get(manifest::manifest))
        .route(manifest::SCHEMA_ROUTE, get(schema))
        .route("/reports", post(submit::submit))
        .route("/reports/{id}", get(status::report))
        .route("/health", get(status::health))
        .method_not_allowed_fallback(wrong_method)
        .fallback(no_route)
        .with_state(shared)
}

async fn wrong_method() -> Problem {
    Problem::new(
        StatusCode::METHOD_NOT_ALLOWED,
        "this route does not take that method; see the Allow header",
    )
}

async fn no_route() -> Problem {
    Problem::new(
        StatusCode::NOT_FOUND,
        "there is no such route; start at /.well-known/breadcrumb",
    )
}
