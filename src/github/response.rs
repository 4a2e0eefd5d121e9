//! Classifying GitHub's error answers. This is the only place that looks at their words.

use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, Response};
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::{Cause, Reason};
use crate::base::backoff::Backoff;
use crate::text;

const MAX_MESSAGE_LENGTH: usize = 300;

/// The waits for a rate limit that names none, as GitHub's documentation advises.
const RATE_LIMIT_BACKOFF: Backoff = Backoff {
    first: Duration::from_mins(1),
    max: Duration::from_hours(24),
};

/// The limit on creating content arrives as a validation error with these words.
const TOO_QUICKLY: &str = "submitted too quickly";

/// The words, in lower case, that mark each reason.
const REASONS: &[(&str, Reason)] = &[
    ("head branch was modified", Reason::HeadModified),
    ("base branch was modified", Reason::BaseModified),
    ("head branch is out of date", Reason::HeadModified),
    ("is not mergeable", Reason::NotMergeable),
    ("can't be rebased", Reason::NotRebaseable),
    ("cannot be automatically signed", Reason::RebaseUnsigned),
    ("must have verified signatures", Reason::Unsigned),
    ("must have valid signatures", Reason::Unsigned),
    ("create or update workflow", Reason::MayNotChangeWorkflow),
    ("fast forward", Reason::NotFastForward),
    ("fast-forward", Reason::NotFastForward),
    ("already exists", Reason::AlreadyExists),
    (
        "draft pull requests are not supported",
        Reason::DraftsUnsupported,
    ),
    (
        "not permitted to create or approve pull requests",
        Reason::ActionsMayNotOpenPulls,
    ),
    ("repository is empty", Reason::EmptyRepository),
    ("issue is locked", Reason::Locked),
    ("permission to create labels", Reason::MayNotCreateLabel),
];

/// What is known about the request that an error answers.
pub(super) struct Sent<'a> {
    /// The token that was sent, which must not be echoed if the server repeats it.
    pub token: &'a str,
    /// The permission that the route takes.
    pub needs: &'static str,
    /// How many times the request had been sent before.
    pub retries: u32,
}

/// The body of a REST error.
#[derive(Default, Deserialize)]
struct ErrorBody {
    message: Option<String>,
    errors: Option<Vec<Detail>>,
}

/// An item of a REST error's `errors`, whose shape varies by route.
#[derive(Deserialize)]
#[serde(untagged)]
enum Detail {
    Text(String),
    Object { message: String },
    Wordless(IgnoredAny),
}

/// An item of a GraphQL answer's `errors`.
#[derive(Deserialize)]
pub(super) struct GraphQlError {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default)]
    message: String,
}

/// Classifies an answer whose status is not a success.
pub(super) fn classify(response: &Response<Bytes>, sent: &Sent) -> Cause {
    let status = response.status().as_u16();
    let message = message_of(response);
    match rate_limit(status, response.headers(), &message, sent.retries) {
        Some(wait) => Cause::RateLimited { wait },
        None => refusal(status, &message, sent),
    }
}

/// Classifies a GraphQL error. Those come with status 200, so each is given the status that the
/// REST API would have used.
pub(super) fn classify_graphql(error: &GraphQlError, sent: &Sent) -> Cause {
    let kind = error.kind.as_deref();
    if kind == Some("RATE_LIMITED") || error.message.contains(TOO_QUICKLY) {
        let wait = RATE_LIMIT_BACKOFF.delay(sent.retries);
        return Cause::RateLimited { wait };
    }
    let status = if kind == Some("FORBIDDEN") { 403 } else { 422 };
    refusal(status, &error.message, sent)
}

fn refusal(status: u16, message: &str, sent: &Sent) -> Cause {
    let lower_case = message.to_lowercase();
    let known = REASONS.iter().find(|(words, _)| lower_case.contains(words));
    Cause::Refused {
        status,
        reason: known.map_or(Reason::Other, |(_, reason)| *reason),
        message: text::excerpt(&message.replace(sent.token, "***"), MAX_MESSAGE_LENGTH),
        needs: sent.needs,
    }
}

/// Everything that the body says, or the name of the status if it says nothing.
fn message_of(response: &Response<Bytes>) -> String {
    let body: ErrorBody = serde_json::from_slice(response.body()).unwrap_or_default();
    let mut parts = Vec::from_iter(body.message);
    for detail in body.errors.unwrap_or_default() {
        match detail {
            Detail::Text(message) | Detail::Object { message } => parts.push(message),
            Detail::Wordless(_) => {}
        }
    }
    if parts.is_empty() {
        let name = response.status().canonical_reason();
        return name.unwrap_or("no reason").to_owned();
    }
    parts.join(": ")
}

/// How long to wait, if the answer is a rate limit.
///
/// Either kind of limit may answer 403 or 429. A 403 that shows neither is about permissions.
fn rate_limit(status: u16, headers: &HeaderMap, message: &str, retries: u32) -> Option<Duration> {
    let guess = RATE_LIMIT_BACKOFF.delay(retries);
    if message.contains(TOO_QUICKLY) {
        return Some(guess);
    }
    if !matches!(status, 403 | 429) {
        return None;
    }
    if let Some(seconds) = seconds_asked_for(headers) {
        let wait = Duration::from_secs(seconds.try_into().unwrap_or(0));
        return Some(wait.min(RATE_LIMIT_BACKOFF.max));
    }
    if status == 429 || message.to_lowercase().contains("rate limit") {
        return Some(guess);
    }
    None
}

/// The wait that the headers name. It is negative if the limit has been reset since.
fn seconds_asked_for(headers: &HeaderMap) -> Option<i64> {
    if let Some(seconds) = number_in(headers, "retry-after") {
        return Some(seconds);
    }
    if number_in(headers, "x-ratelimit-remaining") != Some(0) {
        return None;
    }
    let reset = number_in(headers, "x-ratelimit-reset")?;
    let remaining = reset.saturating_sub(Timestamp::now().as_second());
    Some(remaining.saturating_add(1))
}

fn number_in(headers: &HeaderMap, name: &str) -> Option<i64> {
    headers.get(name)?.to_str().ok()?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::error::Error;
    use super::*;

    const SENT: Sent = Sent {
        token: "the-token",
        needs: "contents: write",
        retries: 0,
    };

    fn rest_error(status: u16, body: &Value) -> Error {
        let response = Response::builder().status(status);
        let response = response
            .body(body.to_string().into())
            .expect("a valid response");
        Error::new("act", classify(&response, &SENT))
    }

    fn graphql_error(kind: &str, message: &str) -> Error {
        let error = GraphQlError {
            kind: Some(kind.to_owned()),
            message: message.to_owned(),
        };
        Error::new("act", classify_graphql(&error, &SENT))
    }

    #[test]
    fn each_refusal_is_known_by_github_s_words() {
        let cases = [
            (
                409,
                "Head branch was modified. Review and try the merge again.",
                Reason::HeadModified,
            ),
            (
                405,
                "Base branch was modified. Review and try the merge again.",
                Reason::BaseModified,
            ),
            (422, "Update is not a fast forward", Reason::NotFastForward),
            (422, "Reference already exists", Reason::AlreadyExists),
            (
                422,
                "Draft pull requests are not supported in this repository.",
                Reason::DraftsUnsupported,
            ),
            (
                403,
                "GitHub Actions is not permitted to create or approve pull requests.",
                Reason::ActionsMayNotOpenPulls,
            ),
            (409, "Git Repository is empty.", Reason::EmptyRepository),
            (403, "Resource not accessible by integration", Reason::Other),
        ];
        for (status, message, reason) in cases {
            let error = rest_error(status, &json!({"message": message}));
            assert_eq!(error.reason(), Some(reason), "{message}");
        }
    }

    #[test]
    fn details_of_every_shape_are_read() {
        let details = json!([{"code": "invalid"}, "Plain", {"message": "It already exists"}]);
        let error = rest_error(422, &json!({"message": "Failed", "errors": details}));
        assert_eq!(error.reason(), Some(Reason::AlreadyExists));
        assert_eq!(
            error.to_string(),
            "could not act: GitHub answered 422 (Failed: Plain: It already exists)"
        );
    }

    #[test]
    fn a_repeated_token_is_masked() {
        let message = "the-token is wrong";
        for error in [
            rest_error(400, &json!({"message": message})),
            graphql_error("OTHER", message),
        ] {
            assert!(error.to_string().contains("(*** is wrong)"), "{error}");
        }
    }

    #[test]
    fn a_graphql_error_is_classified_by_its_type() {
        assert_eq!(graphql_error("FORBIDDEN", "No").status(), Some(403));
        assert_eq!(graphql_error("NOT_FOUND", "No").status(), Some(422));
        assert_eq!(
            graphql_error("RATE_LIMITED", "No").wait(),
            Some(Duration::from_mins(1))
        );
    }
}
