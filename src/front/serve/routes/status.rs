//! `GET /reports/{id}` and `GET /health`.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::Result;
use axum::Json;
use axum::extract::{Path, State};
use http::{HeaderMap, StatusCode};
use serde::Serialize;
use serde_json::Value;
use tokio::task::spawn_blocking;

use super::answer::Answer;
use super::client;
use super::problem::Problem;
use crate::base::date;
use crate::finding::render::json::versioned;
use crate::front::serve::log::Event;
use crate::front::serve::shared::Shared;

/// The answer of a server that can take reports.
#[derive(Serialize)]
pub(super) struct Healthy {
    status: &'static str,
}

/// What has become of a report.
pub(super) async fn report(
    State(shared): State<Arc<Shared>>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Json<Value>, Problem> {
    client::authenticate(&shared.settings, &headers)?;
    match spawn_blocking(move || status(&shared, &id)).await {
        Ok(Ok(Some(status))) => Ok(Json(status)),
        Ok(Ok(None)) => Err(Problem::new(
            StatusCode::NOT_FOUND,
            "no report has this id here; it may have been pruned",
        )),
        Ok(Err(_)) | Err(_) => Err(Problem::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the spool could not be read",
        )),
    }
}

/// A report's status, with its entry as that is now: a stored fix could have been corrected since.
fn status(shared: &Shared, id: &str) -> Result<Option<Value>> {
    let Some(status) = shared.spool().status(id)? else {
        return Ok(None);
    };
    let known = shared.known();
    let today = date::today()?;
    let entry = status
        .entry()
        .and_then(|reference| known.registry().by_id(&reference.id));
    let answer = serde_json::to_value(entry.map(|entry| Answer::with(entry, today)))?;
    let mut json = versioned(status);
    if let (Value::Object(fields), Value::Object(answer)) = (&mut json, answer) {
        fields.insert("entry".to_owned(), Value::Null);
        fields.extend(answer);
    }
    Ok(Some(json))
}

/// Whether a report could be stored now.
pub(super) async fn health(State(shared): State<Arc<Shared>>) -> Result<Json<Healthy>, Problem> {
    // A load balancer sends no report to an unhealthy server, so recovery has to be noticed here.
    let probe = spawn_blocking(move || {
        if let Err(error) = shared.ensure_spool_is_intact() {
            if shared.can_store.swap(false, Ordering::Relaxed) {
                let error = format!("{error:#}");
                shared.log.write(Event::StoreFailed { error });
            }
            return false;
        }
        shared.can_store.load(Ordering::Relaxed)
            || shared
                .spool()
                .probe(shared.settings.max_spool_bytes)
                .is_ok()
    });
    if probe.await.unwrap_or(false) {
        Ok(Json(Healthy { status: "ok" }))
    } else {
        Err(Problem::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "the spool cannot take a report",
        ))
    }
}
