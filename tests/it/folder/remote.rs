//! `--repo`, for a registry in a folder.

use super::scene::*;
use crate::mcp;
use crate::serve::Server;
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{Ran, Sandbox, entry, report};

const FOLDER_OF_REPO: &str = "acme/registry/docs/kb";

/// Points a sandbox that is no clone at this GitHub.
fn pointed_at(github: &GitHub, mut sandbox: Sandbox) -> Sandbox {
    sandbox.variables.clone_from(&github.clone.variables);
    sandbox
}

fn ingest(sandbox: &Sandbox, repo: &str) -> Ran {
    sandbox.feed(&["ingest", "-", "--repo", repo], report("a").to_string())
}

#[test]
fn a_clone_that_is_out_of_date_knows_the_folder_in_a_large_repository() {
    let github = start();
    make_large(&github);
    ingest(&github.clone, REPO).exits(0);
    assert_drafts_in_the_folder(&github, 1);
}

#[test]
fn outside_a_clone_the_folder_is_found() {
    let github = start();
    let data = [("tests/pitfalls/git/trap-9.md", Some(&*entry(9, "")))];
    github.hub().push(REPO, "main", &data);
    ingest(&pointed_at(&github, empty()), REPO).exits(0);
    assert_drafts_in_the_folder(&github, 1);
}

#[test]
fn a_registry_without_a_configuration_is_found_by_its_entries() {
    let github = start();
    github.hub().push(REPO, "main", &[(CONFIG, None)]);
    ingest(&pointed_at(&github, empty()), REPO).exits(0);
    assert_drafts_in_the_folder(&github, 1);
}

#[test]
fn the_folder_of_another_repository_s_registry_is_not_used() {
    let github = GitHub::start(Sandbox::with(&[""]));
    ingest(&pointed_at(&github, with_registry("version: 1")), REPO).exits(0);
    let hub = github.hub();
    assert_eq!(hub.entries(hub.head(1)).len(), 2);
}

#[test]
fn where_the_folder_cannot_be_found_it_has_to_be_named() {
    let large = start();
    make_large(&large);
    let with_two = start();
    let second = [
        ("other/.github/pitfall.yml", Some("version: 1")),
        ("other/pitfalls/.gitkeep", Some("")),
    ];
    with_two.hub().push(REPO, "main", &second);

    for (github, why) in [(large, "too large"), (with_two, "and in `other`")] {
        let elsewhere = pointed_at(&github, empty());
        let refusal = ingest(&elsewhere, REPO).exits(2);
        refusal.says(why).says("name the registry's folder");
        assert_eq!(github.writes(), [""; 0]);
        ingest(&elsewhere, FOLDER_OF_REPO).exits(0);
        assert_drafts_in_the_folder(&github, 1);
    }
}

#[test]
fn a_misspelt_folder_is_refused() {
    let github = start();
    ingest(&github.clone, "acme/registry/docs/bk")
        .exits(2)
        .says("has no folder `docs/bk/pitfalls`");
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn the_endpoint_drafts_in_the_folder() {
    let github = start();
    let elsewhere = pointed_at(&github, empty());
    let server = Server::start(&elsewhere, "spool.db", &["--repo", REPO]);
    server.settled(&server.post(report("a"), &[]).body["id"]);
    assert_drafts_in_the_folder(&github, 1);
}

#[test]
fn an_agent_s_submission_through_a_fork_goes_to_the_folder() {
    let mut github = start();
    github.clone.set("GITHUB_TOKEN", mcp::OUTSIDER);
    let mut client = mcp::Client::start(&github.clone, &["--repo", REPO, "--allow-writes"]);
    client.call("submit_pitfall", mcp::submission()).unwrap();
    assert_drafts_in_the_folder(&github, 1);
}
