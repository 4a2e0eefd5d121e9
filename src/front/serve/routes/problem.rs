//! The answer to a request that failed.

use axum::Json;
use axum::response::{IntoResponse, Response};
use http::{HeaderName, StatusCode};
use serde::Serialize;

/// An error status, with a sentence that says what to do.
pub(super) struct Problem {
    pub status: StatusCode,
    body: Body,
    header: Option<(HeaderName, String)>,
}

#[derive(Serialize)]
struct Body {
    error: String,
}

impl Problem {
    pub(super) fn new(status: StatusCode, error: impl Into<String>) -> Self {
        Self {
            status,
            body: Body {
                error: error.into(),
            },
            header: None,
        }
    }

    /// For a good report that did not reach the disk.
    pub(super) fn not_stored() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the report could not be stored; try again later",
        )
    }

    pub(super) fn with_header(self, name: HeaderName, value: impl ToString) -> Self {
        Self {
            header: Some((name, value.to_string())),
            ..self
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let headers = self.header.map(|header| [header]);
        (self.status, headers, Json(self.body)).into_response()
    }
}
