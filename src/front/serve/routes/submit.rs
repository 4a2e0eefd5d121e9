//! `POST /reports`. A 202 means that the report is on the disk.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::State;
use axum::{Extension, Json};
use http::{HeaderMap, StatusCode, header};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::Serialize;

use super::client;
use super::problem::Problem;
use crate::base::{date, encoding};
use crate::entry::Reference;
use crate::front::serve::log::Event;
use crate::front::serve::sender;
use crate::front::serve::shared::Shared;
use crate::front::serve::spool::Arrival;
use crate::intake::{self, Document, Item, Observation};
use crate::publish::{Delivery, Outcome};
use crate::registry::policy::config::Config;
use crate::view::{EntryView, Notice, Withheld};

const BODY_TIME: Duration = Duration::from_secs(5);

/// The answer to a report that was stored.
#[derive(Serialize)]
pub(super) struct Accepted {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<KnownEntry>,
    /// The entry that covers the report, if it may not be shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    withheld: Option<Withheld>,
    /// Names the encoding, if it had to be guessed.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

/// The entry that covers a report, with enough of it to act on.
#[derive(Serialize)]
struct KnownEntry {
    #[serde(flatten)]
    reference: Reference,
    fix: String,
    fix_unsafe: bool,
    notices: Vec<Notice>,
}

pub(super) async fn submit(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<IpAddr>,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json<Accepted>), Problem> {
    let started = Instant::now();
    let client = client::address(&shared.settings, peer, &headers);
    let result = accept(&shared, client, &headers, body).await;
    // An error's wording can quote the report, so only the status is logged.
    let (status, id) = match &result {
        Ok(accepted) => (StatusCode::ACCEPTED, Some(accepted.id.as_str())),
        Err(problem) => (problem.status, None),
    };
    shared.log.write(Event::Submission {
        status: status.as_u16(),
        client,
        id,
        ms: started.elapsed().as_millis(),
    });
    Ok((StatusCode::ACCEPTED, Json(result?)))
}

async fn accept(
    shared: &Shared,
    client: IpAddr,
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
    let bytes = read_body(headers, body, config.serve.max_payload_bytes).await?;
    let body = encoding::decode_document(bytes);
    let sender = sender::digest(&shared.salt, client);
    let mut accepted = match read_report(&body.text, config)? {
        Item::Accepted(report) => store(shared, &report, sender, None).await?,
        Item::Skipped {
            observation,
            reason,
        } => {
            store(
                shared,
                &observation,
                sender,
                Some(Delivery::new(Outcome::Skipped, reason)),
            )
            .await?
        }
        Item::Invalid(reason) => return Err(unusable(reason)),
    };
    accepted.warning = body.guess.map(|guess| format!("the report is {guess}"));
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

/// The protocol has a server refuse the events and origins that its manifest does not offer.
fn read_report(json: &str, config: &Config) -> Result<Item, Problem> {
    let document =
        Document::parse(json).map_err(|reason| Problem::new(StatusCode::BAD_REQUEST, reason))?;
    let report = intake::parse_breadcrumb(&document).map_err(unusable)?;
    if !config
        .serve
        .events
        .iter()
        .any(|event| event == report.event_type())
    {
        return Err(unusable(
            "this `event_type` is not accepted; see `accepted_events` in the manifest",
        ));
    }
    if !report.has_accepted_origin(&config.intake) {
        return Err(unusable(
            "reports about this `target.origin` are not accepted here",
        ));
    }
    Ok(report.to_item(&config.intake))
}

fn unusable(reason: impl Into<String>) -> Problem {
    Problem::new(StatusCode::UNPROCESSABLE_ENTITY, reason)
}

/// Stores a report. One that is `settled`, or that an entry covers, leaves the worker nothing to do.
async fn store(
    shared: &Shared,
    report: &Observation,
    sender: String,
    mut settled: Option<Delivery>,
) -> Result<Accepted, Problem> {
    let not_stored = || {
        Problem::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the report could not be stored; try again later",
        )
    };
    let today = date::today().map_err(|_| not_stored())?;
    let mut entry = None;
    let mut withheld = None;
    if let Some(found) = shared.covered().answer(report) {
        let known = found.entry;
        settled = Some(Delivery::known(known, today).matched_by(found.matched));
        match EntryView::of(known.live(), today) {
            Ok(view) => entry = Some(known_entry(view)),
            Err(reason) => withheld = Some(reason),
        }
    }
    let arrival = Arrival::new(report, sender, settled.as_ref()).map_err(|_| not_stored())?;
    let id = arrival.id.clone();
    if !shared.store(arrival).await {
        return Err(not_stored());
    }
    Ok(Accepted {
        id,
        entry,
        withheld,
        warning: None,
    })
}

fn known_entry(entry: EntryView) -> KnownEntry {
    KnownEntry {
        reference: entry.reference(),
        fix: entry.fix().to_owned(),
        fix_unsafe: entry.is_unsafe(),
        notices: entry.notices(),
    }
}
