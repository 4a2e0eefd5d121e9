//! The fake GitHub's HTTP side: reading a request, injecting a fault, and paging the answer.

use axum::response::{AppendHeaders, IntoResponse, Response};
use http::request::Parts;
use serde_json::{Value, json};

use super::hub::{Hub, REPO};
use super::routes::{self, Reply, Request};

const DEFAULT_PAGE_SIZE: usize = 30;
/// The address of the registry's repository that no renaming changes.
const BY_ID: &str = "/repositories/1";

/// A failure that is given in place of an answer.
#[derive(Clone, Default)]
pub struct Fault {
    pub status: u16,
    pub message: &'static str,
    pub headers: Vec<(&'static str, String)>,
    /// The request is carried out before the failure is reported.
    pub after: bool,
    /// The `type` of a GraphQL error.
    pub graphql_type: Option<&'static str>,
}

impl Fault {
    /// An HTTP error.
    pub fn new(status: u16, message: &'static str) -> Self {
        Self {
            status,
            message,
            ..Self::default()
        }
    }

    /// An error of the GraphQL API, which comes with the status of a success.
    pub fn graphql(graphql_type: &'static str, message: &'static str) -> Self {
        Self {
            graphql_type: Some(graphql_type),
            ..Self::new(200, message)
        }
    }

    fn reply(&self) -> Reply {
        match self.graphql_type {
            Some(kind) => Reply::ok(
                json!({"data": null, "errors": [{"type": kind, "message": self.message}]}),
            ),
            None => Reply::refusal(self.status, self.message),
        }
    }
}

/// A function that hears of each request as `METHOD /route`, and may change the state or give a fault.
pub type Meddler = Box<dyn FnMut(&str, &mut Hub) -> Option<Fault> + Send>;

/// The requests that have come, and what meets the next.
#[derive(Default)]
pub struct Traffic {
    pub requests: Vec<Request>,
    pub meddler: Option<Meddler>,
}

/// A request as `METHOD /route`, without the registry's own `/repos/OWNER/NAME`.
pub fn summary(request: &Request) -> String {
    let route = request.path.replace(&format!("/repos/{REPO}"), "");
    format!("{} {route}", request.method)
}

/// Answers one HTTP request.
pub fn respond(hub: &mut Hub, traffic: &mut Traffic, head: &Parts, body: &str) -> Response {
    let mut request = parse(head, body);
    if let Some(redirect) = redirect(hub, &request, head) {
        traffic.requests.push(request);
        return redirect;
    }
    for address in [BY_ID, &format!("/repos/{}", hub.name)] {
        if let Some(rest) = route_under(address, &request.path) {
            request.path = format!("/repos/{REPO}{rest}");
        }
    }
    traffic.requests.push(request.clone());
    let fault = match &mut traffic.meddler {
        Some(meddler) => meddler(&summary(&request), hub),
        None => None,
    };
    if let Some(fault) = fault {
        if fault.after {
            routes::answer(hub, &request);
        }
        return response(fault.reply(), fault.headers);
    }
    let mut reply = routes::answer(hub, &request).unwrap_or(Reply::refusal(404, "Not Found"));
    let mut headers = Vec::new();
    let is_paged = !request.path.contains("/git/matching-refs/");
    if is_paged
        && let Some(items) = reply.body.as_array_mut()
        && let Some(next_page) = keep_page(items, &request)
    {
        headers.push(("link", link_to(next_page, head)));
    }
    response(reply, headers)
}

/// What follows a repository's address in a path.
fn route_under<'a>(address: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(address)?;
    (rest.is_empty() || rest.starts_with('/')).then_some(rest)
}

/// The answer to a request by the repository's former name.
fn redirect(hub: &Hub, request: &Request, head: &Parts) -> Option<Response> {
    let former = format!("/repos/{REPO}");
    route_under(&former, &request.path).filter(|_| hub.name != REPO)?;
    let host = head.headers["host"].to_str().unwrap();
    let target = head.uri.path_and_query()?.as_str();
    let location = format!("http://{host}{}", target.replacen(&former, BY_ID, 1));
    let status = if request.method == "GET" { 301 } else { 307 };
    let reply = Reply::refusal(status, "Moved Permanently");
    Some(response(reply, vec![("location", location)]))
}

fn parse(head: &Parts, body: &str) -> Request {
    let query = head.uri.query().unwrap_or_default();
    let token = head
        .headers
        .get("authorization")
        .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    Request {
        method: head.method.to_string(),
        path: api_path(head.uri.path()).into(),
        query: url::form_urlencoded::parse(query.as_bytes())
            .into_owned()
            .collect(),
        body: serde_json::from_str(body).unwrap_or_default(),
        token: token.unwrap_or_default().into(),
    }
}

/// GitHub Enterprise has REST under `/api/v3`, and GraphQL beside that, not under it.
fn api_path(path: &str) -> &str {
    match path {
        "/api/graphql" => "/graphql",
        "/api/v3/graphql" => "/nowhere",
        _ => path.strip_prefix("/api/v3").unwrap_or("/nowhere"),
    }
}

/// Cuts a list down to the page that was asked for, and gives the next page's number if there is one.
fn keep_page(items: &mut Vec<Value>, request: &Request) -> Option<usize> {
    let number = |name| request.query.get(name).map(|value| value.parse().unwrap());
    let size = number("per_page").unwrap_or(DEFAULT_PAGE_SIZE);
    let page = number("page").unwrap_or(1);
    let has_more = items.len() > size * page;
    *items = items.drain(..).skip(size * (page - 1)).take(size).collect();
    has_more.then_some(page + 1)
}

fn link_to(page: usize, head: &Parts) -> String {
    let host = head.headers["host"].to_str().unwrap();
    let query = head.uri.query().unwrap_or_default();
    let query = query.split("&page=").next().unwrap();
    let path = head.uri.path();
    format!("<http://{host}{path}?{query}&page={page}>; rel=\"next\"")
}

fn response(reply: Reply, headers: Vec<(&'static str, String)>) -> Response {
    let status = http::StatusCode::from_u16(reply.status).unwrap();
    (status, AppendHeaders(headers), axum::Json(reply.body)).into_response()
}
