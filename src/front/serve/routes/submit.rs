//! `POST /reports`. A 202 means that the report is on the disk.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{RawQuery, State};
use axum::{Extension, Json};
use http::{HeaderMap, StatusCode, header};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tokio::task::spawn_blocking;

use super::client;
use super::problem::Problem;
use super::report::{self, Accepted, Posted};
use crate::front::serve::log::Event;
use crate::front::serve::sender;
use crate::front::serve::shared::Shared;

const BODY_TIME: Duration = Duration::from_secs(5);

pub(super) async fn submit(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<IpAddr>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json<Accepted>), Problem> {
    let started = Instant::now();
    let client = client::address(&shared.settings, peer, &headers);
    let sender = sender::name(&shared.salt, client);
    let result = accept(
        &shared,
        client,
        &sender,
        query.unwrap_or_default(),
        &headers,
        body,
    )
    .await;
    // An error's wording can quote the report, so only the status is logged.
    let (status, id) = match &result {
        Ok(accepted) => (StatusCode::ACCEPTED, Some(accepted.id.as_str())),
        Err(problem) => (problem.status, None),
    };
    shared.log.write(Event::Submission {
        status: status.as_u16(),
        client,
        sender: &sender,
        id,
        ms: started.elapsed().as_millis(),
    });
    Ok((StatusCode::ACCEPTED, Json(result?)))
}

async fn accept(
    shared: &Arc<Shared>,
    client: IpAddr,
    sender: &str,
    query: String,
    headers: &HeaderMap,
    body: Body,
) -> Result<Accepted, Problem> {
    let config = &shared.policy.config;
    if let Err(wait) = shared.admit(client) {
        let limit = format!(
            "the limit is {} reports a minute",
            config.serve.reports_per_minute
        );
        return Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, limit)
            .with_header(header::RETRY_AFTER, wait.as_secs() + 1));
    }
    client::authenticate(&shared.settings, headers)?;
    if config
        .intake
        .denied_senders
        .iter()
        .any(|denied| denied.eq_ignore_ascii_case(sender))
    {
        return Err(Problem::new(StatusCode::FORBIDDEN, sender::DENIED));
    }
    let posted = Posted {
        body: read_body(headers, body, config.serve.max_payload_bytes).await?,
        query,
        sender: sender.to_owned(),
    };
    let reading = spawn_blocking({
        let shared = shared.clone();
        move || report::read(&shared, posted)
    });
    let (arrival, accepted) = reading.await.map_err(|_| Problem::not_stored())??;
    if !shared.store(arrival).await {
        return Err(Problem::not_stored());
    }
    Ok(accepted)
}

async fn read_body(headers: &HeaderMap, body: Body, max_bytes: usize) -> Result<Vec<u8>, Problem> {
    let too_large = || {
        let error = format!("the report is larger than `max_payload_bytes` ({max_bytes})");
        Problem::new(StatusCode::PAYLOAD_TOO_LARGE, error)
    };
    if declared_length(headers).is_some_and(|length| length > max_bytes as u64) {
        return Err(too_large());
    }
    match tokio::time::timeout(BODY_TIME, Limited::new(body, max_bytes).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes().into()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) | Err(_) => Err(Problem::new(
            StatusCode::BAD_REQUEST,
            "the body did not arrive whole and in time",
        )),
    }
}

fn declared_length(headers: &HeaderMap) -> Option<u64> {
    headers
        .get(header::CONTENT_LENGTH)?
        .to_str()
        .ok()?
        .parse()
        .ok()
}
