//! The route that merges a pull request, and the many ways in which GitHub declines to.

use serde_json::json;

use super::exchange::{Reply, Request};
use crate::support::hub::{Hub, REPO, is_app};

/// Whatever the method, a merge that is allowed is made as a squash.
pub(super) fn answer(hub: &mut Hub, request: &Request, user: &str, number: usize) -> Reply {
    if request.oid("sha") != Some(hub.head(number)) {
        return Reply::refusal(409, "Head branch was modified");
    }
    if hub.pull(number).draft || hub.ask_mergeable(number) != Some(true) {
        return Reply::refusal(405, "Pull Request is not mergeable");
    }
    if let Some(commit) = hub.racing_commit.take() {
        hub.set_tip(REPO, "main", commit);
        let message = "Base branch was modified. Review and try the merge again.";
        return Reply::refusal(405, message);
    }
    if is_app(user) && changes_workflows(hub, number) {
        let message = "refusing to allow a GitHub App to create or update workflow \
            `.github/workflows/a.yml` without `workflows` permission";
        return Reply::refusal(403, message);
    }
    if let Some(message) = objection_to_commits(hub, request, number) {
        return Reply::refusal(405, message);
    }
    let title = request.text("commit_title");
    let message = format!("{title}\n\n{}", request.text("commit_message"));
    let id = hub.merge(number, &message).unwrap();
    Reply::ok(json!({"sha": id.to_string(), "merged": true}))
}

fn changes_workflows(hub: &Hub, number: usize) -> bool {
    let before = hub.workflows_in(hub.tree_of(hub.base(number)));
    before != hub.workflows_in(hub.merged_tree(number).unwrap())
}

fn objection_to_commits(hub: &Hub, request: &Request, number: usize) -> Option<&'static str> {
    let commits = hub.commits_between(hub.base(number), hub.head(number));
    let is_rebase = request.body["merge_method"] == "rebase";
    let is_merge = |id| hub.git.find_commit(id).unwrap().parent_count() > 1;
    if is_rebase && hub.requires_signatures {
        Some(
            "Base branch requires signed commits. Rebase merges cannot be automatically signed by GitHub",
        )
    } else if is_rebase && commits.iter().copied().any(is_merge) {
        Some("This branch can't be rebased")
    } else if hub.requires_signatures && !commits.iter().all(|id| hub.signed.contains(id)) {
        Some("Repository rule violations found\n\nCommits must have verified signatures.\n\n")
    } else {
        None
    }
}
