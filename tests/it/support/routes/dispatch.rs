//! Who is asking, whether they may, and which route answers.

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::exchange::{Reply, Request};
use super::{compare, git, issues, pulls, settings};
use crate::support::hub::{BOT, FORK, Hub, Status, is_app};
use crate::support::{app, text};

/// The most characters that GitHub takes in these members of a body.
const MAX_LENGTHS: [(&str, usize); 2] = [("body", 65_536), ("title", 256)];

const NOT_ACCESSIBLE: &str = "Resource not accessible by integration";

/// Carries a request out.
pub fn answer(hub: &mut Hub, request: &Request) -> Option<Reply> {
    let path = percent_decode_str(&request.path).decode_utf8().ok()?;
    let route: Vec<&str> = path.split('/').skip(1).collect();
    if let ["repos", _, _, "installation"] | ["app", ..] = route[..] {
        return sign_in(hub, request, &route);
    }
    let Some(user) = login_of(hub, &request.token) else {
        return Some(Reply::refusal(401, "Bad credentials"));
    };
    if is_too_long(request) {
        return Some(Reply::refusal(422, "Validation Failed: too long"));
    }
    match route[..] {
        ["graphql"] => graphql(hub, request, user),
        ["repos", owner, name, ref rest @ ..] => {
            repository(hub, request, user, &format!("{owner}/{name}"), rest)
        }
        _ => None,
    }
}

/// The routes that take the App's JWT in place of a token.
fn sign_in(hub: &mut Hub, request: &Request, route: &[&str]) -> Option<Reply> {
    if let Err(message) = app::verify_jwt(&request.token, &hub.app_key) {
        return Some(Reply::refusal(401, message));
    }
    match route {
        ["repos", ..] => Some(Reply::ok(json!({"id": 7}))),
        ["app", "installations", "7", "access_tokens"] => {
            hub.grants += 1;
            let token = format!("grant-{}", hub.grants);
            let grant = json!({"token": token, "expires_at": "2999-01-01T00:00:00Z"});
            Some(Reply::created(grant))
        }
        _ => None,
    }
}

fn login_of(hub: &Hub, token: &str) -> Option<&'static str> {
    match token {
        "bot-token" | "read-only-token" | "no-issues-token" => Some(BOT),
        "outsider-token" => Some("outsider"),
        "personal-token" => Some("maintainer"),
        _ if token == format!("grant-{}", hub.grants) => Some("app[bot]"),
        _ => None,
    }
}

fn is_too_long(request: &Request) -> bool {
    MAX_LENGTHS.iter().any(|(member, max)| {
        let value = request.body[member].as_str().unwrap_or_default();
        value.chars().count() > *max
    })
}

/// The one query asks who is signed in, and the one mutation marks a draft ready.
fn graphql(hub: &mut Hub, request: &Request, user: &str) -> Option<Reply> {
    if request.text("query").starts_with("query") {
        return Some(Reply::ok(json!({"data": {"viewer": {"login": user}}})));
    }
    let node_id = text(&request.body["variables"]["id"]);
    let number = node_id.strip_prefix("PR_")?.parse().ok()?;
    hub.pull_mut(number).draft = false;
    Some(Reply::ok(json!({"data": {}})))
}

/// The routes under `/repos/OWNER/NAME`.
fn repository(
    hub: &mut Hub,
    request: &Request,
    user: &str,
    repo: &str,
    route: &[&str],
) -> Option<Reply> {
    // Only a repository that exists has a default branch.
    hub.tip(repo, "main")?;
    let is_outsider = user == "outsider";
    let may_push = request.token != "read-only-token" && (!is_outsider || repo == FORK);
    let may_write = may_push || (is_outsider && route == ["pulls"]);
    match (request.method.as_str(), route) {
        ("GET", []) => {
            let mut repository = json!({
                "full_name": hub.name_of(repo),
                "default_branch": "main",
                "permissions": permissions(user, may_push),
            });
            settings::add_general(hub, request, &mut repository);
            Some(Reply::ok(repository))
        }
        ("POST", ["forks"]) => {
            if is_app(user) {
                return Some(Reply::refusal(403, NOT_ACCESSIBLE));
            }
            // A fork that is there already stays as old as it is.
            let tip = hub.tip(FORK, "main").unwrap_or(hub.main());
            hub.set_tip(FORK, "main", tip);
            let body = json!({"full_name": FORK, "default_branch": "main"});
            Some(Reply { status: 202, body })
        }
        (method, _) if method != "GET" && !may_write => Some(Reply::refusal(403, NOT_ACCESSIBLE)),
        (_, ["git", rest @ ..]) => git::answer(hub, request, user, repo, rest),
        (_, ["pulls", rest @ ..]) => pulls::answer(hub, request, user, rest),
        (_, ["issues", rest @ ..]) => issues::answer(hub, request, user, rest),
        ("GET", ["compare", range @ ..]) => compare::answer(hub, repo, &range.join("/")),
        ("GET", ["collaborators", login, "permission"]) => Some(permission(login)),
        ("POST", ["statuses", commit]) => Some(post_status(hub, request, commit)),
        ("POST", ["dispatches"]) => {
            hub.dispatches.push(request.text("event_type").into());
            Some(Reply::ok(json!({})))
        }
        ("GET", _) => settings::answer(hub, request, route),
        _ => None,
    }
}

/// An App is no user, so it is told that it may do nothing.
fn permissions(user: &str, may_push: bool) -> Value {
    let is_person = !is_app(user);
    let push = is_person && may_push;
    json!({"admin": false, "maintain": push, "push": push, "triage": push, "pull": is_person})
}

fn permission(login: &str) -> Reply {
    let (permission, role) = match login {
        "maintainer" | "colleague" => ("write", "maintain"),
        "triager" => ("read", "triage"),
        _ => ("read", "read"),
    };
    Reply::ok(json!({"permission": permission, "role_name": role}))
}

/// Only the status that a branch's protection would require is kept.
fn post_status(hub: &mut Hub, request: &Request, commit: &str) -> Reply {
    if request.text("context") == "pitfall" {
        hub.statuses.push(Status {
            commit: commit.parse().unwrap(),
            state: request.text("state").into(),
        });
    }
    Reply::created(json!({}))
}
