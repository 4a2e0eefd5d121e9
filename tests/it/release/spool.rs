//! The spool of a server that was killed, with its reports still in the `-wal` file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::exchange::{self, Exchange};
use super::fixture::{Release, copy_folder};
use super::reports::{self, CURSOR, KNOWN, MIGRATION, UPLOAD};
use super::{commands, shape};
use crate::serve::Server;
use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::REPO;
use crate::support::web::request;
use crate::support::{Sandbox, eventually, text};

const FOLDER: &str = "spool";
const SPOOL: &str = "reports.db";
const REPORTS: &str = "spool-reports.json";
const COMMANDS: &str = "spool-commands.json";

/// A report in the spool, with what `GET /reports/ID` said of it.
#[derive(Deserialize, Serialize)]
struct Spooled {
    report: Value,
    status: Value,
}

/// Stores a spool with two reports done, one set aside and one pending, and what `pitfall spool` says of it.
pub fn record(release: &Release) {
    let github = GitHub::start(release.sandbox());
    let server = Server::start(&github.clone, SPOOL, &["--repo", REPO]);
    let drafted = submit(&server, CURSOR.report(), "done");
    let known = submit(&server, KNOWN.report(), "done");
    github.fail(
        "POST /git/trees",
        usize::MAX,
        Fault::new(422, "Validation Failed"),
    );
    let aside = submit(&server, UPLOAD.report(), "aside");
    // With reads failing too, the report is never tried, and so holds no time to wait for.
    github.fail("", usize::MAX, Fault::new(401, "Bad credentials"));
    let pending = submit(&server, MIGRATION.report(), "pending");
    drop(server);

    std::fs::create_dir(release.folder.join(FOLDER)).unwrap();
    for name in [SPOOL.to_owned(), format!("{SPOOL}-wal")] {
        std::fs::copy(
            github.clone.outside(&name),
            release.folder.join(FOLDER).join(name),
        )
        .unwrap();
    }
    exchange::record(release, COMMANDS, script(text(&aside.status["id"])), play);
    release.save(REPORTS, &[drafted, known, aside, pending]);
}

fn submit(server: &Server, report: Value, state: &str) -> Spooled {
    let accepted = request(server.address, "POST /reports", &[], &report.to_string()).unwrap();
    let id = text(&accepted.body["id"]);
    eventually(|| status(server, id)["state"] == state);
    Spooled {
        report,
        status: status(server, id),
    }
}

fn status(server: &Server, id: &str) -> Value {
    server.get(&format!("/reports/{id}")).body
}

fn script(aside: &str) -> Vec<Exchange> {
    let spool = |action: &str| {
        commands::run(
            &format!("spool --spool ../{SPOOL} --format json {action}"),
            &[],
        )
    };
    vec![
        spool("show"),
        spool("show --state done"),
        spool("show --state aside --limit 1"),
        spool(&format!("show {aside}")),
        spool("show no-such-id"),
        spool("retry"),
        spool(&format!("retry {aside}")),
        // Long enough that nothing is old, whenever this runs.
        spool("prune --days 365000 --aside"),
    ]
}

fn sandbox_with_spool(release: &Release) -> Sandbox {
    let sandbox = release.sandbox();
    copy_folder(release.folder.join(FOLDER), sandbox.outside(""));
    sandbox
}

fn play(release: &Release, script: &[Exchange]) -> Vec<Value> {
    script
        .iter()
        .map(|exchange| commands::answer(&sandbox_with_spool(release), &exchange.request))
        .collect()
}

/// Waits for the report's draft, and holds it to what was sent.
fn assert_published(github: &GitHub, server: &Server, spooled: &Spooled) {
    let id = text(&spooled.status["id"]);
    eventually(|| status(server, id)["state"] != "pending");
    let status = status(server, id);
    assert_eq!(
        status["outcome"], "drafted",
        "the stored report was not published: {status}"
    );

    let hub = github.hub();
    let tip = hub
        .tip(REPO, text(&status["branch"]))
        .expect("the draft has no branch");
    let fingerprint = text(&spooled.status["fingerprint"]);
    let entries = hub.entries(tip);
    let draft = entries
        .values()
        .find(|entry| entry.contains(fingerprint))
        .expect("no draft has the fingerprint");
    let report = &spooled.report;
    for part in [
        reports::error_of(report),
        text(&report["target"]["uri"]),
        text(&report["agent"]["runtime"]),
    ] {
        assert!(draft.contains(part), "the draft lost {part:?}:\n{draft}");
    }
}

fn in_state(release: &Release, state: &str) -> Vec<Spooled> {
    let mut reports: Vec<Spooled> = release.load(REPORTS);
    reports.retain(|spooled| spooled.status["state"] == state);
    assert!(
        !reports.is_empty(),
        "{release} has no report that is {state}"
    );
    reports
}

/// Guards the fixture: a spool that was opened in place would no longer test the `-wal` file.
#[test]
fn the_reports_are_only_in_the_wal_file() {
    for release in Release::all() {
        let database = std::fs::read(release.folder.join(FOLDER).join(SPOOL)).unwrap();
        for spooled in release.load::<Vec<Spooled>>(REPORTS) {
            let id = text(&spooled.status["id"]);
            assert!(
                !String::from_utf8_lossy(&database).contains(id),
                "{release}: {id} was checkpointed"
            );
        }
    }
}

#[test]
fn an_old_spool_is_listed_retried_and_pruned_alike() {
    exchange::replay(COMMANDS, play);
}

#[test]
fn a_pending_report_is_published_whole_and_the_rest_stay_as_they_were() {
    for release in Release::all() {
        let github = GitHub::start(sandbox_with_spool(&release));
        let server = Server::start(&github.clone, SPOOL, &["--repo", REPO]);
        let pending = in_state(&release, "pending");
        for spooled in &pending {
            assert_published(&github, &server, spooled);
        }
        for spooled in in_state(&release, "done")
            .iter()
            .chain(&in_state(&release, "aside"))
        {
            let current = status(&server, text(&spooled.status["id"]));
            shape::assert_none(
                format!("a report of {release} changed"),
                &shape::breaks(&spooled.status, &current, &[]),
            );
        }
        assert_eq!(
            github.hub().pulls(),
            pending.len(),
            "{release}: a settled report was published"
        );
    }
}

#[test]
fn a_report_that_was_set_aside_is_published_whole_on_retry() {
    for release in Release::all() {
        let github = GitHub::start(sandbox_with_spool(&release));
        github
            .clone
            .run(&["spool", "retry", "--spool", &github.clone.outside(SPOOL)])
            .exits(0);
        let server = Server::start(&github.clone, SPOOL, &["--repo", REPO]);
        for spooled in in_state(&release, "aside") {
            assert_published(&github, &server, &spooled);
        }
    }
}
