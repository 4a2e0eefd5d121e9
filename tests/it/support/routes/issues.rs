//! The routes under `/issues`, which include comments and labels.

use serde_json::json;

use super::exchange::{Reply, Request};
use crate::support::hub::{Hub, Issue};
use crate::support::text;

pub(super) fn answer(
    hub: &mut Hub,
    request: &Request,
    user: &str,
    route: &[&str],
) -> Option<Reply> {
    match (request.method.as_str(), route) {
        ("GET", []) => Some(list_open(hub, request)),
        ("POST", []) => Some(create(hub, request, user)),
        ("GET", ["comments"]) => Some(list_comments(hub, request)),
        (_, ["comments", id, rest @ ..]) => comment(hub, request, id.parse().ok()?, rest),
        (_, [number, rest @ ..]) => issue(hub, request, user, find(hub, number)?, rest),
        _ => None,
    }
}

/// The number in a path, if it is an issue's or a pull request's.
pub(super) fn find(hub: &Hub, number: &str) -> Option<usize> {
    let number = number.parse().ok()?;
    (1..=hub.issues.len()).contains(&number).then_some(number)
}

/// Applies the `state` and `body` that a request gives.
pub(super) fn update(issue: &mut Issue, request: &Request) {
    if let Some(title) = request.body["title"].as_str() {
        issue.title = title.into();
    }
    if let Some(state) = request.body["state"].as_str() {
        issue.closed = state == "closed";
    }
    if let Some(body) = request.body["body"].as_str() {
        issue.body = body.into();
    }
}

fn list_open(hub: &Hub, request: &Request) -> Reply {
    let creator = request.query.get("creator");
    let is_listed = |issue: &Issue| !issue.closed && creator.is_none_or(|user| *user == issue.user);
    let open = (1..=hub.issues.len()).filter(|number| is_listed(hub.issue(*number)));
    Reply::ok(open.map(|number| hub.issue_json(number)).collect())
}

/// Times in UTC compare as their texts do.
fn list_comments(hub: &Hub, request: &Request) -> Reply {
    let since = request.query.get("since").map_or("", String::as_str);
    let comments = hub.comments.iter().map(|(_, comment)| comment);
    let changed = comments.filter(|comment| text(&comment["updated_at"]) >= since);
    Reply::ok(changed.cloned().collect())
}

fn create(hub: &mut Hub, request: &Request, user: &str) -> Reply {
    hub.labels.extend(labels_in(request));
    let number = hub.open(Issue {
        title: request.text("title").into(),
        body: request.text("body").into(),
        user: user.into(),
        labels: labels_in(request),
        ..Issue::default()
    });
    Reply::created(hub.issue_json(number))
}

fn labels_in(request: &Request) -> Vec<String> {
    let labels = request.body["labels"].as_array().into_iter().flatten();
    labels.map(|name| text(name).to_owned()).collect()
}

/// The routes under `/issues/NUMBER`.
fn issue(
    hub: &mut Hub,
    request: &Request,
    user: &str,
    number: usize,
    route: &[&str],
) -> Option<Reply> {
    match (request.method.as_str(), route) {
        ("GET", ["comments"]) => {
            return Some(Reply::ok(hub.comments_on(number).cloned().collect()));
        }
        ("POST", ["comments"]) => {
            let comment = hub.comment(number, user, request.text("body"));
            return Some(Reply::created(comment));
        }
        ("GET", []) => return Some(Reply::ok(hub.issue_json(number))),
        ("PATCH", []) => update(hub.issue_mut(number), request),
        ("POST", ["labels"]) => {
            let added = labels_in(request);
            // `pull-requests: write` is enough for a label that exists. A new one takes `issues: write`.
            let is_new = added.iter().any(|label| !hub.labels.contains(label));
            if is_new && request.token == "no-issues-token" {
                let message = "You do not have permission to create labels on this repository.";
                return Some(Reply::refusal(403, message));
            }
            hub.labels.extend(added.clone());
            let labels = &mut hub.issue_mut(number).labels;
            labels.retain(|label| !added.contains(label));
            labels.extend(added);
        }
        ("DELETE", ["labels", name]) => hub.issue_mut(number).labels.retain(|label| label != name),
        _ => return None,
    }
    Some(Reply::ok(json!({})))
}

/// The routes under `/issues/comments/ID`.
fn comment(hub: &mut Hub, request: &Request, id: u64, route: &[&str]) -> Option<Reply> {
    let index = hub
        .comments
        .iter()
        .position(|(_, comment)| comment["id"] == id)?;
    match (request.method.as_str(), route) {
        ("PATCH", []) => {
            let now = hub.tick();
            let (_, comment) = &mut hub.comments[index];
            comment["body"] = request.text("body").into();
            comment["updated_at"] = format!("{now:.0}").into();
            return Some(Reply::ok(comment.clone()));
        }
        ("DELETE", []) => drop(hub.comments.remove(index)),
        ("POST", ["reactions"]) => {
            let (_, comment) = &mut hub.comments[index];
            comment["reaction"] = request.text("content").into();
        }
        _ => return None,
    }
    Some(Reply::ok(json!({})))
}
