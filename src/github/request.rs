//! A request to GitHub, described apart from the sending of it.

use http::Method;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// A request whose JSON body, if it has one, is a `B`.
pub(super) struct Request<'a, B = ()> {
    /// Words that complete "could not …", for errors and for the journal.
    pub action: &'a str,
    pub method: Method,
    pub target: Target,
    pub body: Option<B>,
    /// The permission to name if GitHub refuses.
    pub needs: &'static str,
}

/// Where a request goes. It cannot name a host, so the token goes only to the configured ones.
pub(super) enum Target {
    /// A route under the REST API's address, such as `/user`.
    Route(String),
    /// A whole path and query on the REST API's host, as a link to a further page gives it.
    Path(String),
    GraphQl,
}

impl<'a> Request<'a> {
    /// A request to a REST route, without a body.
    pub(super) fn new(action: &'a str, method: Method, route: String) -> Self {
        Self {
            action,
            needs: permission(&method, &route),
            method,
            target: Target::Route(route),
            body: None,
        }
    }

    /// The same request with a JSON body.
    pub(super) fn json<B>(self, body: B) -> Request<'a, B> {
        Request {
            action: self.action,
            method: self.method,
            target: self.target,
            body: Some(body),
            needs: self.needs,
        }
    }
}

/// The workflow permission that a route takes, worded to stand between backticks.
fn permission(method: &Method, route: &str) -> &'static str {
    // A route reads `/repos/OWNER/NAME/AREA…`.
    let area = route.split(['/', '?']).nth(4).unwrap_or_default();
    let is_read = method == Method::GET;
    match area {
        "pulls" if is_read => "pull-requests: read",
        "pulls" if !route.ends_with("/merge") => "pull-requests: write",
        "issues" if is_read => "issues: read",
        "issues" => "issues: write` and `pull-requests: write",
        "statuses" => "statuses: write",
        _ if is_read => "contents: read",
        _ => "contents: write",
    }
}

const ESCAPED_IN_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
const ESCAPED_IN_REF: &AsciiSet = &ESCAPED_IN_SEGMENT.remove(b'/');

/// A label, login or id as one segment of a route.
pub(super) fn escape(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED_IN_SEGMENT).to_string()
}

/// A branch's name as part of a route. Its slashes stay, as the routes for refs expect.
pub(super) fn escape_ref(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED_IN_REF).to_string()
}
