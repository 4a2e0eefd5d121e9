//! The routes that show a repository's settings. It is set up as the guide says, until a test changes that.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::exchange::{Reply, Request};
use crate::support::hub::Hub;

/// The token of the repository's administrator.
const ADMINISTRATOR: &str = "personal-token";

/// Answers a read of the settings. `None` for any other route.
pub(super) fn answer(hub: &Hub, request: &Request, route: &[&str]) -> Option<Reply> {
    let usual = match route {
        ["contents", path @ ..] => return Some(contents(hub, &path.join("/"))),
        ["actions", "permissions", ..] if request.token != ADMINISTRATOR => {
            return Some(Reply::refusal(
                403,
                "Resource not accessible by integration",
            ));
        }
        ["actions", "permissions"] => json!({"enabled": true, "allowed_actions": "all"}),
        ["actions", "permissions", "workflow"] => json!({"can_approve_pull_request_reviews": true}),
        ["actions", "workflows", _] => json!({"state": "active"}),
        ["pages"] => json!({"build_type": "workflow", "public": true}),
        ["labels"] => json!([{"name": "bug"}]),
        ["branches", _] => json!({"protection": {
            "required_status_checks": {"enforcement_level": "off", "contexts": []},
        }}),
        ["rules", "branches", _] => json!([{
            "type": "required_status_checks",
            "parameters": {"required_status_checks": [{"context": "pitfall"}]},
        }]),
        _ => return None,
    };
    Some(Reply::ok(
        hub.settings.get(&route.join("/")).cloned().unwrap_or(usual),
    ))
}

/// Adds the general settings to a repository. Only those who may push see how it merges.
pub(super) fn add_general(hub: &Hub, request: &Request, repository: &mut Value) {
    repository["has_issues"] = true.into();
    if request.token == ADMINISTRATOR {
        repository["permissions"]["admin"] = true.into();
        for method in [
            "allow_squash_merge",
            "allow_merge_commit",
            "allow_rebase_merge",
        ] {
            repository[method] = true.into();
        }
    }
    let changes = hub.settings.get("").and_then(Value::as_object);
    for (key, value) in changes.into_iter().flatten() {
        repository[key] = value.clone();
    }
}

fn contents(hub: &Hub, path: &str) -> Reply {
    let tree = hub.git.find_tree(hub.tree_of(hub.main())).unwrap();
    let Ok(item) = tree.get_path(path.as_ref()) else {
        return Reply::refusal(404, "Not Found");
    };
    let Ok(blob) = hub.git.find_blob(item.id()) else {
        return Reply::ok(json!([]));
    };
    let encoded = STANDARD.encode(blob.content());
    let lines: Vec<_> = encoded
        .as_bytes()
        .chunks(60)
        .map(String::from_utf8_lossy)
        .collect();
    Reply::ok(json!({"encoding": "base64", "content": lines.join("\n") + "\n"}))
}
