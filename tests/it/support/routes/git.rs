//! The routes under `/git`: branches, commits, trees and blobs.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use git2::{Oid, TreeEntry, TreeWalkMode, TreeWalkResult};
use serde_json::{Value, json};

use super::exchange::{Reply, Request};
use crate::support::hub::{Edit, FORK, Hub, is_app};
use crate::support::text;

pub(super) fn answer(
    hub: &mut Hub,
    request: &Request,
    user: &str,
    repo: &str,
    route: &[&str],
) -> Option<Reply> {
    match (request.method.as_str(), route) {
        ("GET", ["ref", "heads", branch @ ..]) => {
            let tip = hub.tip(repo, &branch.join("/"))?;
            Some(Reply::ok(json!({"object": pointer(tip)})))
        }
        ("GET", ["matching-refs", "heads", start @ ..]) => {
            Some(list_branches(hub, repo, &start.join("/")))
        }
        ("DELETE", ["refs", "heads", branch @ ..]) => {
            Some(match hub.delete_branch(repo, &branch.join("/")) {
                Some(_) => Reply::ok(json!({})),
                None => Reply::refusal(422, "Reference does not exist"),
            })
        }
        ("GET", ["commits", id]) => read_commit(hub, id),
        ("GET", ["blobs", id]) => read_blob(hub, id),
        ("GET", ["trees", name @ ..]) => {
            list_tree(hub, request, resolve(hub, repo, &name.join("/"))?)
        }
        ("POST", ["trees"]) => create_tree(hub, request),
        ("POST", ["commits"]) => create_commit(hub, request, user, repo),
        ("POST", ["refs"]) => create_branch(hub, request, repo),
        ("PATCH", ["refs", "heads", branch @ ..]) => {
            advance_branch(hub, request, repo, &branch.join("/"))
        }
        _ => None,
    }
}

/// The object that a branch's name or an id stands for.
pub(super) fn resolve(hub: &Hub, repo: &str, name: &str) -> Option<Oid> {
    hub.tip(repo, name).or_else(|| name.parse().ok())
}

/// GitHub's way of pointing to an object.
pub(super) fn pointer(id: Oid) -> Value {
    json!({"sha": id.to_string()})
}

fn list_branches(hub: &Hub, repo: &str, start: &str) -> Reply {
    let branches = hub.branches.iter();
    let listed = branches
        .filter(|((owner, name), _)| owner == repo && name.starts_with(start))
        .map(|((_, name), tip)| json!({"ref": format!("refs/heads/{name}"), "object": pointer(*tip)}));
    Reply::ok(listed.collect())
}

fn read_commit(hub: &Hub, id: &str) -> Option<Reply> {
    let commit = hub.git.find_commit(id.parse().ok()?).ok()?;
    Some(Reply::ok(json!({
        "sha": id,
        "message": hub.message_of(commit.id()),
        "tree": pointer(commit.tree_id()),
        "parents": commit.parent_ids().map(pointer).collect::<Value>(),
    })))
}

fn read_blob(hub: &Hub, id: &str) -> Option<Reply> {
    let blob = hub.git.find_blob(id.parse().ok()?).ok()?;
    let content = BASE64_STANDARD.encode(blob.content()) + "\n";
    Some(Reply::ok(json!({"encoding": "base64", "content": content})))
}

/// Lists a tree, or a commit's root tree.
fn list_tree(hub: &Hub, request: &Request, id: Oid) -> Option<Reply> {
    let tree = hub.git.find_object(id, None).ok()?.peel_to_tree().ok()?;
    let is_recursive = request.query.contains_key("recursive");
    let mut items = Vec::new();
    let visit = |folder: &str, item: &TreeEntry| {
        items.push(item_json(folder, item));
        if is_recursive {
            TreeWalkResult::Ok
        } else {
            TreeWalkResult::Skip
        }
    };
    tree.walk(TreeWalkMode::PreOrder, visit).unwrap();
    let truncated = is_recursive && hub.truncates_trees;
    if truncated {
        items.truncate(1);
    }
    let sha = tree.id().to_string();
    let listing = json!({"sha": sha, "tree": items, "truncated": truncated});
    Some(Reply::ok(listing))
}

fn item_json(folder: &str, item: &TreeEntry) -> Value {
    json!({
        "path": format!("{folder}{}", item.name().unwrap()),
        "mode": format!("{:06o}", item.filemode()),
        "type": item.kind().unwrap().str(),
        "sha": item.id().to_string(),
    })
}

fn create_tree(hub: &Hub, request: &Request) -> Option<Reply> {
    let edits: Vec<_> = request.body["tree"]
        .as_array()?
        .iter()
        .map(|item| (text(&item["path"]), edit_of(item)))
        .collect();
    Some(match hub.edited_tree(request.oid("base_tree")?, &edits) {
        Some(tree) => Reply::created(pointer(tree)),
        None => Reply::refusal(422, "GitRPC::BadObjectState"),
    })
}

fn edit_of(item: &Value) -> Edit<'_> {
    match (item["content"].as_str(), text(&item["mode"])) {
        (None, _) => Edit::Delete,
        (Some(content), "100755") => Edit::Executable(content),
        (Some(content), "120000") => Edit::Symlink(content),
        (Some(content), _) => Edit::File(content),
    }
}

fn create_commit(hub: &mut Hub, request: &Request, user: &str, repo: &str) -> Option<Reply> {
    let parents: Vec<Oid> = request.body["parents"]
        .as_array()?
        .iter()
        .map(|parent| text(parent).parse().unwrap())
        .collect();
    let id = hub.commit(request.oid("tree")?, &parents, request.text("message"));
    let names_nobody = request.body["author"].is_null() && request.body["committer"].is_null();
    if is_app(user) && names_nobody {
        hub.signed.insert(id);
    }
    Some(Reply::created(json!({
        "sha": id.to_string(),
        "html_url": format!("https://github.example/{repo}/commit/{id}"),
    })))
}

fn create_branch(hub: &mut Hub, request: &Request, repo: &str) -> Option<Reply> {
    let branch = request.text("ref").strip_prefix("refs/heads/")?;
    if hub.tip(repo, branch).is_some() {
        return Some(Reply::refusal(422, "Reference already exists"));
    }
    let commit = request.oid("sha")?;
    // No token here has the `workflow` scope, and GitHub is reported to answer 404 for that.
    if repo == FORK && brings_new_workflows(hub, repo, commit) {
        return None;
    }
    hub.set_tip(repo, branch, commit);
    Some(Reply::created(json!({})))
}

/// Whether a commit has workflows that no branch of the repository has.
fn brings_new_workflows(hub: &Hub, repo: &str, commit: Oid) -> bool {
    let workflows = |commit| hub.workflows_in(hub.tree_of(commit));
    let mut branches = hub.branches.iter().filter(|((owner, _), _)| owner == repo);
    workflows(commit).is_some() && branches.all(|(_, tip)| workflows(*tip) != workflows(commit))
}

fn advance_branch(hub: &mut Hub, request: &Request, repo: &str, branch: &str) -> Option<Reply> {
    assert_eq!(request.body["force"], false, "a push was forced");
    let old = hub.tip(repo, branch)?;
    let new = request.oid("sha")?;
    if old != new && !hub.git.graph_descendant_of(new, old).ok()? {
        return Some(Reply::refusal(422, "Update is not a fast forward"));
    }
    hub.set_tip(repo, branch, new);
    Some(Reply::ok(json!({})))
}
