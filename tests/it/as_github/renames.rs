//! A renamed or transferred repository, and the redirects that lead to it.

use super::scene::*;
use crate::support::fake_github::Fault;
use crate::support::hub::REPO;
use crate::support::reporter::Reporter;
use crate::support::web::Host;
use crate::support::{assert_says, outcomes, report};

const NEW_NAME: &str = "successor/traps";

#[test]
fn the_former_name_still_finds_open_drafts_and_opens_new_ones() {
    for uses_app in [false, true] {
        let mut github = start("");
        if uses_app {
            github.use_app();
        }
        github.ingest(report("a"));
        let unmoved = github
            .clone
            .ingest(report("a"), &["--repo", REPO, "--dry-run"]);
        github.hub().name = NEW_NAME.into();
        let moved = github
            .clone
            .ingest(report("a"), &["--repo", REPO, "--dry-run"]);
        assert_eq!(outcomes(&moved), outcomes(&unmoved));
        assert_ne!(outcomes(&moved), ["drafted"]);
        assert_eq!(outcomes(&github.ingest(report("b"))), ["drafted"]);
        assert_eq!(github.hub().pulls(), 2);
    }
}

#[test]
fn writes_follow_a_repository_that_is_renamed_during_the_run() {
    let github = start("");
    github.meddle(|call, hub| {
        if call == "POST /git/trees" {
            hub.name = NEW_NAME.into();
        }
        None
    });
    assert_eq!(outcomes(&github.ingest(report("a"))), ["drafted"]);
    assert_eq!(github.hub().issue(1).labels, ["pitfall-draft"]);
}

#[test]
fn a_server_that_outlives_the_renaming_learns_the_new_name() {
    let github = start("");
    let mut agent = Reporter::start(&github);
    assert_says(&agent.report("a"), "drafted");
    github.hub().name = NEW_NAME.into();
    github.ingest(report("b"));
    assert_says(&agent.report("b"), "/pull/2");
    assert_eq!(github.hub().pulls(), 2);
}

fn redirect(status: u16, location: String) -> Fault {
    Fault {
        headers: vec![("location", location)],
        ..Fault::new(status, "Moved")
    }
}

#[test]
fn no_redirect_takes_a_request_to_another_origin() {
    let (sender, arrivals) = std::sync::mpsc::channel();
    let other = Host::start(axum::Router::new().fallback(async move || sender.send(()).unwrap()));
    let github = start("");
    for route in ["GET /git/ref", "POST /git/trees"] {
        for status in [301, 302, 303, 307, 308] {
            for scheme in ["http:", ""] {
                let location = format!("{scheme}//{}/api/v3", other.address);
                github.fail(route, 1, redirect(status, location));
                failed_ingest(&github).says("this redirect is not followed");
            }
        }
    }
    assert_eq!(arrivals.try_iter().count(), 0);
}

#[test]
fn a_redirect_that_would_turn_a_write_into_a_read_is_no_success() {
    for status in [301, 302, 303] {
        let github = start("");
        let location = format!("/api/v3/repos/{REPO}");
        github.fail("POST /git/refs", 1, redirect(status, location));
        failed_ingest(&github).says("this redirect is not followed");
    }
}
