//! Reading a posted report, and looking for its entry. It takes time, so no async task does it.

use anyhow::Result;
use http::StatusCode;
use serde::Serialize;
use url::form_urlencoded;

use super::answer::Answer;
use super::problem::Problem;
use crate::base::{date, encoding};
use crate::front::serve::shared::Shared;
use crate::front::serve::spool::Arrival;
use crate::intake::{self, Document, Item, Observation};
use crate::publish::{Delivery, Known, Matched, Outcome};
use crate::registry::Registry;
use crate::registry::policy::config::Config;

/// How many entries one report may dispute.
const MAX_DISPUTED: usize = 10;

/// What was posted, and by whom.
pub(super) struct Posted {
    pub body: Vec<u8>,
    pub query: String,
    pub sender: String,
}

/// The answer to a report, for when it has been stored. Its JSON form is a contract.
#[derive(Serialize)]
pub(super) struct Accepted {
    pub id: String,
    #[serde(flatten)]
    settled: Option<Settled>,
    #[serde(flatten)]
    answer: Option<Answer>,
    /// Names the encoding, if it had to be guessed.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

/// What became of a report that leaves the worker nothing to do.
#[derive(Serialize)]
struct Settled {
    outcome: Outcome,
    reason: String,
    matched: Option<Matched>,
}

/// The report as it is to be stored, and what its sender is told then.
pub(super) fn read(shared: &Shared, posted: Posted) -> Result<(Arrival, Accepted), Problem> {
    let known = shared.known();
    let body = encoding::decode_document(posted.body);
    let (mut report, skip_reason) = match item(&body.text, &shared.policy.config)? {
        Item::Accepted(report) => (report, None),
        Item::Skipped {
            observation,
            reason,
            ..
        } => (observation, Some(reason)),
        Item::Invalid(reason) => return Err(unusable(reason)),
    };
    report.sender = posted.sender;
    report.not_entries = disputed(&posted.query, known.registry())?;
    let (arrival, mut accepted) =
        accept(&report, skip_reason, &known).map_err(|_| Problem::not_stored())?;
    accepted.warning = body.guess.map(|guess| format!("the report is {guess}"));
    Ok((arrival, accepted))
}

/// The protocol has a server refuse the events and origins that its manifest does not offer.
fn item(json: &str, config: &Config) -> Result<Item, Problem> {
    let document =
        Document::parse(json).map_err(|reason| Problem::new(StatusCode::BAD_REQUEST, reason))?;
    let report = intake::parse_breadcrumb(&document).map_err(unusable)?;
    let events = &config.serve.events;
    if !events.iter().any(|event| event == report.event_type()) {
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

/// The whole ids of the entries that the query's `not` parameters name, in one order.
fn disputed(query: &str, registry: &Registry) -> Result<Vec<String>, Problem> {
    let mut ids = Vec::new();
    for (_, name) in form_urlencoded::parse(query.as_bytes()).filter(|(key, _)| key == "not") {
        if ids.len() == MAX_DISPUTED {
            let error = format!("`not` may be given at most {MAX_DISPUTED} times");
            return Err(unusable(error));
        }
        let entry = registry
            .find(&name)
            .map_err(|error| unusable(format!("`not`: {error}")))?;
        ids.push(entry.id().to_string());
    }
    ids.sort();
    ids.dedup();
    Ok(ids)
}

/// Policy only says which reports may become drafts, so one that it skips still gets a known fix.
fn accept(
    report: &Observation,
    skip_reason: Option<String>,
    known: &Known,
) -> Result<(Arrival, Accepted)> {
    let today = date::today()?;
    let mut delivery = skip_reason.map(|reason| Delivery::new(Outcome::Skipped, reason));
    let mut answer = None;
    if let Some(found) = known.answer(report) {
        answer = Some(Answer::with(found.entry, today));
        delivery = Some(Delivery::known(found.entry, today).matched_by(found.matched));
    }
    let arrival = Arrival::new(report, delivery.as_ref())?;
    let accepted = Accepted {
        id: arrival.id.clone(),
        settled: delivery.map(|delivery| Settled {
            outcome: delivery.outcome,
            reason: delivery.reason,
            matched: delivery.matched,
        }),
        answer,
        warning: None,
    };
    Ok((arrival, accepted))
}

fn unusable(reason: impl Into<String>) -> Problem {
    Problem::new(StatusCode::UNPROCESSABLE_ENTITY, reason)
}
