//! The routes, with the statuses that Breadcrumb 0.1 prescribes.

use std::net::IpAddr;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use http::{HeaderMap, HeaderName, StatusCode, header};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde_json::{Value, json};
use subtle::ConstantTimeEq;

use super::Shared;
use crate::base::{date, digest, encoding};
use crate::check;
use crate::finding::render;
use crate::front::serve::spool::Arrival;
use crate::intake::{self, Item, breadcrumb};
use crate::publish::{Delivery, Outcome};
use crate::text::secret;

const SCHEMA_ROUTE: &str = "/schemas/report-0.1.schema.json";
const BODY_TIME: Duration = Duration::from_secs(5);

pub(super) fn router(shared: Arc<Shared>) -> Router {
    Router::new()
        .route("/.well-known/breadcrumb", get(manifest))
        .route(
            SCHEMA_ROUTE,
            get((
                [(header::CONTENT_TYPE, "application/schema+json")],
                breadcrumb::SCHEMA_TEXT,
            )),
        )
        .route("/reports", post(submit))
        .route("/reports/{id}", get(status))
        .route("/health", get(health))
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "this route does not take that method; see the Allow header",
            )
        })
        .fallback(async || {
            Problem::new(
                StatusCode::NOT_FOUND,
                "there is no such route; start at /.well-known/breadcrumb",
            )
        })
        .with_state(shared)
}

struct Problem {
    status: StatusCode,
    error: String,
    header: Option<(HeaderName, String)>,
}

impl Problem {
    fn new(status: StatusCode, error: impl Into<String>) -> Self {
        Self {
            status,
            error: error.into(),
            header: None,
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (
            self.status,
            self.header.map(|header| [header]),
            Json(json!({"error": self.error})),
        )
            .into_response()
    }
}

async fn manifest(State(shared): State<Arc<Shared>>, headers: HeaderMap) -> Json<Value> {
    let (settings, config) = (&shared.settings, &shared.policy.config.serve);
    let public = settings
        .public_url
        .as_ref()
        .map(|url| url.as_str().trim_end_matches('/'));
    let mut manifest = json!({
        "version": "0.1",
        "submission_url": format!("{}/reports", public.unwrap_or_default()),
        "direct_submission": true,
        "accepted_events": config.events,
        "privacy": {"allow_user_prompt": false, "allow_file_contents": false, "allow_screenshots": false, "max_payload_bytes": config.max_payload_bytes},
        "allow_anonymous_agents": settings.tokens.is_empty(),
        "authentication": {"type": if settings.tokens.is_empty() { "none" } else { "bearer" }},
    });
    // This one has to be a whole address.
    let asked = headers
        .get(header::HOST)
        .and_then(|host| url::Url::parse(&format!("http://{}", host.to_str().ok()?)).ok());
    if let Some(base) = public
        .map(str::to_owned)
        .or(asked.map(|url| url.origin().ascii_serialization()))
    {
        manifest["report_schema_url"] = format!("{base}{SCHEMA_ROUTE}").into();
    }
    Json(manifest)
}

async fn health(State(shared): State<Arc<Shared>>) -> Response {
    // A load balancer sends no report to an unhealthy server, so recovery has to be noticed here.
    let probe = move || {
        shared.can_store.load(Ordering::Relaxed)
            || shared
                .reader
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .store([].iter(), shared.settings.spool_bytes)
                .is_ok()
    };
    match tokio::task::spawn_blocking(probe).await.unwrap_or(false) {
        true => Json(json!({"status": "ok"})).into_response(),
        false => Problem::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "the spool cannot take a report",
        )
        .into_response(),
    }
}

async fn status(
    State(shared): State<Arc<Shared>>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Json<Value>, Problem> {
    authenticate(&shared, &headers)?;
    let found = tokio::task::spawn_blocking(move || {
        shared
            .reader
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .status(&id)
    })
    .await;
    match found {
        Ok(Ok(Some(status))) => Ok(Json(render::json::versioned(json!(status)))),
        Ok(Ok(None)) => Err(Problem::new(
            StatusCode::NOT_FOUND,
            "no report has this id here; it may have been pruned",
        )),
        _ => Err(Problem::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the spool could not be read",
        )),
    }
}

async fn submit(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<IpAddr>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let (started, client) = (Instant::now(), client(&shared, peer, &headers));
    let result = take(&shared, client, &headers, body).await;
    let (status, id) = result.as_ref().map_or_else(
        |problem| (problem.status, &Value::Null),
        |answer| (StatusCode::ACCEPTED, &answer["id"]),
    );
    // An error's wording can quote the report, so only the status is logged.
    shared.log("submission", json!({"status": status.as_u16(), "client": client, "id": id, "ms": started.elapsed().as_millis() as u64}));
    result
        .map(|answer| (StatusCode::ACCEPTED, Json(answer)))
        .into_response()
}

/// Only the last address counts: that is the one the proxy added, and a client can write any before it.
fn client(shared: &Shared, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let last = headers
        .get_all("x-forwarded-for")
        .iter()
        .next_back()
        .and_then(|value| value.to_str().ok()?.rsplit(',').next())
        .map(str::trim);
    let address = |text: &str| {
        text.parse()
            .ok()
            .or_else(|| Some(text.parse::<std::net::SocketAddr>().ok()?.ip()))
    };
    last.filter(|_| shared.settings.trust_proxy)
        .and_then(address)
        .unwrap_or(peer)
}

fn authenticate(shared: &Shared, headers: &HeaderMap) -> Result<(), Problem> {
    let credentials = headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '));
    let given = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| digest::bytes(token.trim()));
    // Digests have one length, and every token is compared, so the time taken says nothing.
    let matches = |given: [u8; 32]| {
        shared
            .settings
            .tokens
            .iter()
            .fold(subtle::Choice::from(0), |found, token| {
                found | token.ct_eq(&given)
            })
            .into()
    };
    if shared.settings.tokens.is_empty() || given.is_some_and(matches) {
        return Ok(());
    }
    let problem = Problem::new(
        StatusCode::UNAUTHORIZED,
        "send a valid token as `Authorization: Bearer TOKEN`",
    );
    Err(Problem {
        header: Some((header::WWW_AUTHENTICATE, "Bearer".into())),
        ..problem
    })
}

async fn take(
    shared: &Shared,
    client: IpAddr,
    headers: &HeaderMap,
    body: Body,
) -> Result<Value, Problem> {
    let config = &shared.policy.config;
    shared
        .limiter
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .admit(client, Instant::now())
        .map_err(|wait| Problem {
            header: Some((header::RETRY_AFTER, (wait.as_secs() + 1).to_string())),
            ..Problem::new(
                StatusCode::TOO_MANY_REQUESTS,
                format!(
                    "the limit is {} reports a minute",
                    config.serve.reports_per_minute
                ),
            )
        })?;
    authenticate(shared, headers)?;
    let bytes = read_body(headers, body, config.serve.max_payload_bytes).await?;
    let not_json = |reason: String| Problem::new(StatusCode::BAD_REQUEST, reason);
    let unusable =
        |reason: String| Problem::new(StatusCode::UNPROCESSABLE_ENTITY, secret::redact(&reason));
    let body = encoding::decode_document(bytes);
    let document = intake::Document::parse(&body.text).map_err(not_json)?;
    let report = intake::parse_breadcrumb(&document).map_err(unusable)?;
    let (observation, skip) = match report.to_item(&config.intake) {
        Item::Accepted(observation) => (observation, None),
        Item::Skipped {
            observation,
            reason,
        } => (observation, Some(reason)),
        Item::Invalid(reason) => return Err(unusable(reason)),
    };
    if !config
        .serve
        .events
        .iter()
        .any(|event| event == report.event_type())
    {
        return Err(unusable(
            "this `event_type` is not accepted; see `accepted_events` in the manifest".into(),
        ));
    } else if !report.has_accepted_origin(&config.intake) {
        return Err(unusable(
            "reports about this `target.origin` are not accepted here".into(),
        ));
    }

    let (registry, covered) = shared
        .known
        .read()
        .unwrap_or_else(PoisonError::into_inner)
        .clone();
    let known = covered.entry(&registry, observation.fingerprint.as_str());
    let settled = known
        .map(|index| Delivery::known(&registry, index))
        .or(skip.map(|reason| Delivery::new(Outcome::Skipped, reason)));
    let not_stored = || {
        Problem::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the report could not be stored; try again later",
        )
    };
    let arrival = Arrival::new(&observation, settled.as_ref()).map_err(|_| not_stored())?;
    let mut answer = json!({"id": arrival.id});
    if let Some(guess) = body.guess {
        answer["warning"] = format!("the report is {guess}").into();
    }
    let (done, stored) = tokio::sync::oneshot::channel();
    if shared.arrivals.send((arrival, done)).is_err() || stored.await != Ok(true) {
        return Err(not_stored());
    }
    if let (Some(index), Ok(today)) = (known.map(|index| registry.live(index)), date::today())
        && check::reason_to_withhold(&registry.entries[index], &registry.policy, today).is_none()
    {
        let entry = &registry.entries[index];
        answer["entry"] = json!(entry.reference());
        for (key, value) in [
            ("fix", json!(entry.fix())),
            ("fix_unsafe", json!(entry.is_unsafe())),
            (
                "notices",
                json!(crate::view::legacy::notices(&registry, index, today)),
            ),
        ] {
            answer["entry"][key] = value;
        }
    }
    Ok(answer)
}

async fn read_body(headers: &HeaderMap, body: Body, most: usize) -> Result<Vec<u8>, Problem> {
    let too_large = || {
        Problem::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the report is larger than `max_payload_bytes` ({most})"),
        )
    };
    if headers
        .get(header::CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse::<u64>().ok())
        .is_some_and(|length| length > most as u64)
    {
        return Err(too_large());
    }
    match tokio::time::timeout(BODY_TIME, Limited::new(body, most).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes().into()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        _ => Err(Problem::new(
            StatusCode::BAD_REQUEST,
            "the body did not arrive whole and in time",
        )),
    }
}
