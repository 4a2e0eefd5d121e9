//! Environment variables that no help text lists and no other pinned test depends on.

use serde_json::json;

use super::fixture::Release;
use super::mcp::Client;
use super::reports::CURSOR;
use crate::support::fake_github::GitHub;
use crate::support::hub::{BOT, REPO};
use crate::support::web::Host;
use crate::support::{Sandbox, finish};

#[test]
fn gh_token_stands_in_for_github_token() {
    let github = GitHub::start(Sandbox::new());
    let mut command = github.clone.command(&["ingest", "-", "--repo", REPO]);
    command
        .env_remove("GITHUB_TOKEN")
        .env("GH_TOKEN", "bot-token");
    finish(command, CURSOR.report().to_string().as_bytes()).exits(0);
    assert_eq!(github.hub().pulls(), 1, "GH_TOKEN opened no draft");
}

#[test]
fn pitfall_bot_login_saves_asking_for_it() {
    let mut github = GitHub::start(Sandbox::new());
    github.clone.set("PITFALL_BOT_LOGIN", BOT);
    let issue = github.open_issue(&CURSOR.report().to_string());
    github.issue_event(issue, "edited").exits(0);
    assert!(
        !github.calls().contains(&"POST /graphql".into()),
        "the login was asked for"
    );
}

#[test]
fn github_step_summary_gets_the_findings() {
    let mut sandbox = Sandbox::with(&["fix: TODO"]);
    sandbox.set("GITHUB_STEP_SUMMARY", &sandbox.outside("summary.md"));
    sandbox
        .run(&["check", "--format", "github"])
        .exits(1)
        .says("::error file=pitfalls/git/trap-1.md,line=");
    assert!(
        sandbox.read("../summary.md").contains("trap-1.md"),
        "the summary does not name the file"
    );
}

#[test]
fn pitfall_cache_holds_the_copy_of_a_site() {
    for release in Release::all() {
        let host = Host::folder(release.folder.join("site").to_str().unwrap());
        let mut sandbox = Sandbox::new();
        let cache = sandbox.outside("cache");
        sandbox.set("PITFALL_CACHE", &cache);
        let mut client = Client::start(
            &sandbox,
            &["--url", &format!("http://{}/sub", host.address)],
        );
        client.call(&json!({"name": "list_categories", "arguments": {}}));
        assert!(
            std::path::Path::new(&cache).is_dir(),
            "nothing was kept in PITFALL_CACHE"
        );
    }
}
