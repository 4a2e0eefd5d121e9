//! The requests that the binary sends, against GitHub's own descriptions of its API.

mod description;
mod tour;

use std::collections::BTreeSet;
use std::process::Command;

use description::Description;

use crate::support::{PROJECT, provided, text};

/// Every REST operation that the client has. One that it gains needs a stop on the tour.
const OPERATIONS: &[&str] = &[
    "actions/get-github-actions-default-workflow-permissions-repository",
    "actions/get-github-actions-permissions-repository",
    "actions/get-workflow",
    "apps/create-installation-access-token",
    "apps/get-repo-installation",
    "git/create-commit",
    "git/create-ref",
    "git/create-tree",
    "git/delete-ref",
    "git/get-blob",
    "git/get-commit",
    "git/get-ref",
    "git/get-tree",
    "git/list-matching-refs",
    "git/update-ref",
    "issues/add-labels",
    "issues/create",
    "issues/create-comment",
    "issues/delete-comment",
    "issues/get",
    "issues/list-comments",
    "issues/list-comments-for-repo",
    "issues/list-for-repo",
    "issues/list-labels-for-repo",
    "issues/remove-label",
    "issues/update",
    "issues/update-comment",
    "pulls/create",
    "pulls/get",
    "pulls/list",
    "pulls/merge",
    "pulls/update",
    "reactions/create-for-issue-comment",
    "repos/compare-commits-with-basehead",
    "repos/create-commit-status",
    "repos/create-dispatch-event",
    "repos/create-fork",
    "repos/get",
    "repos/get-branch",
    "repos/get-branch-rules",
    "repos/get-collaborator-permission-level",
    "repos/get-content",
    "repos/get-pages",
];

#[test]
#[ignore = "needs GitHub's OpenAPI description"]
fn every_rest_request_is_one_that_github_describes() {
    let description = Description::read(&provided("PITFALL_OPENAPI"));
    let mut seen = BTreeSet::new();
    for request in tour::requests() {
        if request.path == "/graphql" {
            continue;
        }
        let Some(operation) = description.operation(request) else {
            panic!("GitHub has no such route: {request:?}");
        };
        if let Err(problem) = operation.validate(request) {
            panic!("{}: {problem} in {request:?}", operation.id());
        }
        seen.insert(operation.id());
    }
    assert_eq!(Vec::from_iter(seen), OPERATIONS);
}

#[test]
#[ignore = "needs Node and GitHub's GraphQL schema"]
fn every_graphql_query_is_valid_in_github_s_schema() {
    let queries: BTreeSet<&str> = tour::requests()
        .iter()
        .filter(|request| request.path == "/graphql")
        .map(|request| text(&request.body["query"]))
        .collect();
    assert_eq!(queries.len(), 2, "{queries:?}");
    let status = Command::new("node")
        .arg(format!("{PROJECT}/tests/clients/graphql.mjs"))
        .args(&queries)
        .status()
        .unwrap();
    assert!(status.success(), "one of these is invalid: {queries:?}");
}
