//! The routes under `/pulls`.

use serde_json::json;

use super::exchange::{Reply, Request};
use super::{issues, merge};
use crate::support::hub::{FORK, Hub, Issue, Pull, REPO};

pub(super) fn answer(
    hub: &mut Hub,
    request: &Request,
    user: &str,
    route: &[&str],
) -> Option<Reply> {
    match (request.method.as_str(), route) {
        ("GET", []) => Some(list(hub, request)),
        ("POST", []) => Some(create(hub, request, user)),
        ("GET", [number]) => Some(read(hub, find(hub, number)?)),
        ("PATCH", [number]) => {
            let number = find(hub, number)?;
            if request.body["state"] == "open" && !hub.has_branch(number) {
                let message = "state cannot be changed. The branch has been deleted.";
                return Some(Reply::refusal(422, message));
            }
            issues::update(hub.issue_mut(number), request);
            Some(Reply::ok(hub.pull_json(number)))
        }
        ("PUT", [number, "merge"]) => Some(merge::answer(hub, request, user, find(hub, number)?)),
        _ => None,
    }
}

/// The number in a path, if it is a pull request's.
fn find(hub: &Hub, number: &str) -> Option<usize> {
    let number = issues::find(hub, number)?;
    hub.issue(number).pull.is_some().then_some(number)
}

/// Only a pull request that is read by itself says whether it can be merged.
fn read(hub: &mut Hub, number: usize) -> Reply {
    let mut json = hub.pull_json(number);
    json["mergeable"] = hub.ask_mergeable(number).into();
    Reply::ok(json)
}

/// A pull request's branch as `OWNER:BRANCH`.
fn head_label(hub: &Hub, pull: &Pull) -> String {
    let (owner, _) = hub.name_of(&pull.repo).split_once('/').unwrap();
    format!("{owner}:{}", pull.branch)
}

/// The newest comes first, as on GitHub.
fn list(hub: &Hub, request: &Request) -> Reply {
    let numbers = (1..=hub.issues.len()).rev();
    let listed = numbers.filter(|number| is_listed(hub, hub.issue(*number), request));
    Reply::ok(listed.map(|number| hub.pull_json(number)).collect())
}

fn is_listed(hub: &Hub, issue: &Issue, request: &Request) -> bool {
    let Some(pull) = &issue.pull else {
        return false;
    };
    let allows = |name, value: &str| request.query.get(name).is_none_or(|asked| asked == value);
    let state = if issue.closed { "closed" } else { "open" };
    let has_state = ["all", state].contains(&request.query["state"].as_str());
    has_state && allows("head", &head_label(hub, pull)) && allows("base", &pull.base)
}

fn create(hub: &mut Hub, request: &Request, user: &str) -> Reply {
    let (repo, branch) = match request.text("head").split_once(':') {
        Some((_, branch)) => (FORK, branch),
        None => (REPO, request.text("head")),
    };
    let pull = Pull {
        repo: repo.into(),
        branch: branch.into(),
        base: request.text("base").into(),
        draft: request.body["draft"] == true,
        merge: None,
    };
    if hub.tip(repo, branch).is_none() || hub.tip(REPO, &pull.base).is_none() {
        return Reply::refusal(422, "Validation Failed");
    }
    if is_open_already(hub, &pull) {
        let message = format!(
            "A pull request already exists for {}.",
            head_label(hub, &pull)
        );
        let body = json!({"message": "Validation Failed", "errors": [{"message": message}]});
        return Reply { status: 422, body };
    }
    let number = hub.open(Issue {
        title: request.text("title").into(),
        body: request.text("body").into(),
        user: user.into(),
        pull: Some(pull),
        ..Issue::default()
    });
    Reply::created(hub.pull_json(number))
}

/// A branch can have one open pull request for each base.
fn is_open_already(hub: &Hub, new: &Pull) -> bool {
    hub.issues
        .iter()
        .filter(|issue| !issue.closed)
        .filter_map(|issue| issue.pull.as_ref())
        .any(|open| head_label(hub, open) == head_label(hub, new) && open.base == new.base)
}
