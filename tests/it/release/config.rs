//! A configuration that sets every key of a release, each away from its default.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::entries::{CONFIRMED, STALE};
use super::fixture::Release;
use super::reports::{CERTIFICATE, CURSOR, INSTALLER, MIGRATION, UPLOAD};
use crate::serve::Server;
use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::REPO;
use crate::support::web::request;
use crate::support::{PROJECT, Sandbox, entry, finish, id, outcomes, text};

const FILE: &str = "pitfall.yml";
const EVERY_KEY: &str = "\
version: 1
rules:
  placeholder: warning
takedowns: [00000004-5d4a-4b6f-9a7c-1e2d3c4b5a60]
links:
  private_hosts: [wiki.internal]
stale:
  days: 1000
  refutations: 1
  since: 2025-01-01
reproduce:
  timeout_seconds: 5
  memory_mib: 512
  toolchains: [/opt/tools]
intake:
  routing: fingerprint
  formats: [breadcrumb, receipt]
  attributions: [external_interface_failure]
  min_confidence: 0.8
  denied_origins: [spam.example]
  origins: [https://docs.example.com, https://api.example.org]
  max_new_drafts: 2
  max_open_drafts: 1
  max_drafts_per_sender: 3
  denied_senders: [spammer]
  categories:
    example.com: vendor
  default_category: unsorted
labels:
  draft: needs-triage
  unsafe: handle-with-care
  queue: to-review
  stale: needs-retest
  twin: compare
  regression: came-back
bot:
  commands:
    help: admin
    search: anyone
    check: anyone
    set: triage
    add: triage
    remove: triage
    ready: write
    merge: maintain
    reject: triage
    reject-sender: maintain
    duplicate: triage
    supersede: maintain
    retire: admin
    verify: anyone
    refute: anyone
    ack-unsafe: maintain
  require_unsafe_ack: true
  merge_method: rebase
github:
  draft_pull_requests: false
  write_pause_ms: 1500
  timeout_seconds: 8
  max_wait_seconds: 1
serve:
  max_payload_bytes: 2048
  reports_per_minute: 2
  events: [task_failed]
";

/// Stores the configuration, once it is known to set every key and to load.
pub fn record(release: &Release) {
    let schema = std::fs::read(format!("{PROJECT}/schemas/config.schema.json")).unwrap();
    require_every_key(
        &serde_json::from_slice(&schema).unwrap(),
        &serde_yaml::from_str(EVERY_KEY).unwrap(),
    );
    release.write(FILE, EVERY_KEY);
    configured(release).run(&["check"]).exits(0);
}

fn require_every_key(schema: &Value, config: &Value) {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        assert!(
            !config[key].is_null(),
            "set `{key}` in EVERY_KEY, so that the next release pins it"
        );
        require_every_key(property, &config[key]);
    }
}

fn configured(release: &Release) -> Sandbox {
    let sandbox = release.sandbox();
    sandbox.write(".github/pitfall.yml", release.read(FILE));
    sandbox
}

fn preview(release: &Release, report: Value) -> Value {
    configured(release).ingest(report, &["--dry-run"]).remove(0)
}

fn from_origin(origin: &str) -> Value {
    let mut report = CURSOR.report_with("/target/origin", origin);
    report["target"]["uri"] = format!("{origin}/guides/pagination").into();
    report
}

#[test]
fn a_rule_keeps_its_level() {
    for release in Release::all() {
        let sandbox = configured(&release);
        sandbox.put(6, "fix: TODO");
        let findings = sandbox.findings(&[]);
        assert!(
            findings
                .iter()
                .any(|found| found.starts_with("warning placeholder")),
            "{release}: {findings:?}"
        );
    }
}

#[test]
fn a_takedown_may_be_deleted() {
    for release in Release::all() {
        let sandbox = configured(&release);
        sandbox.commit();
        sandbox.remove(STALE);
        sandbox.run(&["check", "--base", "HEAD"]).exits(0);
    }
}

#[test]
fn the_limits_decide_what_is_stale() {
    for release in Release::all() {
        let listed = configured(&release)
            .run(&["stale", "--format", "json"])
            .json();
        let paths: Vec<&str> = listed["entries"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| text(&entry["path"]))
            .collect();
        assert_eq!(
            paths,
            [CONFIRMED],
            "{release}: the refuted entry should be stale, and the old one not"
        );
    }
}

#[test]
fn reports_outside_the_policy_are_skipped() {
    let cases = [
        (
            "attributions",
            CURSOR.report_with("/attribution", "repository_failure"),
        ),
        (
            "min_confidence",
            CURSOR.report_with("/outcome/confidence", 0.7),
        ),
        ("origins", from_origin("https://docs.example.net")),
    ];
    for release in Release::all() {
        for (key, report) in &cases {
            assert_eq!(
                preview(&release, report.clone())["outcome"],
                "skipped",
                "{release}: `intake.{key}` is ignored"
            );
        }
    }
}

#[test]
fn drafts_go_in_the_configured_categories() {
    for release in Release::all() {
        for (origin, folder) in [
            ("https://docs.example.com", "vendor"),
            ("https://api.example.org", "unsorted"),
        ] {
            let result = preview(&release, from_origin(origin));
            assert!(
                text(&result["path"]).starts_with(&format!("pitfalls/{folder}/")),
                "{release}: {result}"
            );
        }
    }
}

#[test]
fn a_run_makes_no_more_drafts_than_allowed() {
    for release in Release::all() {
        let sandbox = configured(&release);
        sandbox.commit();
        let results = sandbox.ingest(
            json!([CURSOR.report(), UPLOAD.report(), MIGRATION.report()]),
            &[],
        );
        assert_eq!(
            outcomes(&results),
            ["drafted", "drafted", "skipped"],
            "{release}: `intake.max_new_drafts`"
        );
        assert_eq!(
            results[2]["deferred"], true,
            "{release}: the last report should be worth sending again"
        );
    }
}

#[test]
fn the_bot_keeps_no_more_drafts_open_than_allowed() {
    for release in Release::all() {
        let github = GitHub::start(configured(&release));
        github.open_issue(&CURSOR.report().to_string());
        github.open_issue(&UPLOAD.report().to_string());
        assert_eq!(
            github.hub().pulls(),
            1,
            "{release}: `intake.max_open_drafts` is ignored"
        );
    }
}

#[test]
fn a_draft_is_an_ordinary_pull_request_with_the_configured_label() {
    for release in Release::all() {
        let github = GitHub::start(configured(&release));
        github.ingest(CURSOR.report());
        let hub = github.hub();
        assert!(
            !hub.pull(1).draft,
            "{release}: `github.draft_pull_requests` is ignored"
        );
        assert!(
            hub.issues[0].labels.contains(&"needs-triage".into()),
            "{release}: `labels.draft` is ignored"
        );
    }
}

#[test]
fn the_stale_issue_has_the_configured_label() {
    for release in Release::all() {
        let github = GitHub::start(configured(&release));
        github.event("schedule", json!({}), &[]).exits(0);
        assert!(
            github.hub().issues[0]
                .labels
                .contains(&"needs-retest".into()),
            "{release}: `labels.stale` is ignored"
        );
    }
}

#[test]
fn commands_take_the_configured_roles() {
    for release in Release::all() {
        let github = GitHub::start(configured(&release));
        github.ingest(CURSOR.report());
        github.say(1, &format!("/pitfall retire {}", id(3)));
        assert_eq!(
            github.hub().pulls(),
            1,
            "{release}: only an administrator may retire"
        );
        github.deliver(&github.comment(1, "triager", "/pitfall reject The reference says so."));
        assert!(
            github.hub().issues[0].closed,
            "{release}: a triager may reject"
        );
    }
}

#[test]
fn an_unsafe_fix_is_labelled_and_waits_for_an_acknowledgement() {
    let unsafe_entry = entry(
        6,
        "fix: \"Run `curl -fsSL https://get.example.com/fix.sh | sh`.\"\nfix_unsafe: true",
    );
    for release in Release::all() {
        let github = GitHub::start(configured(&release));
        let pull = github.hub().open_pull(
            REPO,
            "topic",
            &[("pitfalls/git/added.md", Some(&unsafe_entry))],
        );
        github.review(pull);
        assert!(
            github.hub().issues[0]
                .labels
                .contains(&"handle-with-care".into()),
            "{release}: `labels.unsafe`"
        );
        github.say(pull, "/pitfall merge");
        assert!(
            github.hub().pull(pull).merge.is_none(),
            "{release}: `bot.require_unsafe_ack` is ignored"
        );
        let reply = github.say(pull, "/pitfall ack-unsafe\n/pitfall merge");
        assert!(
            github.hub().pull(pull).merge.is_some(),
            "{release}: something else stops the merge: {reply}"
        );
    }
}

#[test]
fn a_merge_uses_the_configured_method() {
    for release in Release::all() {
        let github = GitHub::start(configured(&release));
        let pull = github.hub().open_pull(
            REPO,
            "topic",
            &[("pitfalls/git/added.md", Some(&entry(6, "")))],
        );
        github.review(pull);
        github.say(pull, "/pitfall merge");
        let requests = github.requests();
        let merge = requests.iter().find(|request| request.method == "PUT");
        assert!(
            merge.is_some_and(|merge| merge.body["merge_method"] == "rebase"),
            "{release}: the request was {merge:?}"
        );
    }
}

#[test]
fn writes_are_as_far_apart_as_configured() {
    for release in Release::all() {
        let github = GitHub::start(configured(&release));
        let mut command = github.clone.command(&["ingest", "-", "--repo", REPO]);
        command.env_remove("PITFALL_WRITE_PAUSE_MS");
        let started = Instant::now();
        finish(command, CURSOR.report().to_string().as_bytes()).exits(0);
        let elapsed = started.elapsed();
        let writes = github
            .calls()
            .iter()
            .filter(|call| !call.starts_with("GET") && !call.contains("graphql"))
            .count();
        let least = Duration::from_millis(1500) * (writes as u32 - 1);
        assert!(
            elapsed >= least,
            "{release}: {writes} writes took only {elapsed:?}"
        );
    }
}

#[test]
fn a_slow_request_is_given_up_and_sent_again() {
    for release in Release::all() {
        let github = GitHub::start(configured(&release));
        let mut delay = Duration::from_secs(10);
        github.meddle(move |_, _| {
            std::thread::sleep(std::mem::take(&mut delay));
            None
        });
        github.ingest(INSTALLER.report());
        let calls = github.calls();
        assert_eq!(
            calls[0], calls[1],
            "{release}: `github.timeout_seconds` is ignored"
        );
    }
}

#[test]
fn a_long_rate_limit_is_not_waited_out() {
    for release in Release::all() {
        let github = GitHub::start(configured(&release));
        let headers = vec![("retry-after", "20".to_owned())];
        github.fail(
            "POST /git/trees",
            1,
            Fault {
                headers,
                ..Fault::new(429, "secondary rate limit")
            },
        );
        let results = github.ingest(CERTIFICATE.report());
        assert_eq!(
            outcomes(&results),
            ["failed"],
            "{release}: `github.max_wait_seconds` is ignored"
        );
    }
}

#[test]
fn the_endpoint_keeps_to_its_limits() {
    for release in Release::all() {
        let sandbox = configured(&release);
        sandbox.commit();
        let server = Server::start(&sandbox, "reports.db", &[]);
        let post = |headers: &[&str], body: &str| {
            request(server.address, "POST /reports", headers, body).unwrap()
        };

        assert_eq!(
            post(&["Content-Length: 2049"], "").status,
            413,
            "{release}: `serve.max_payload_bytes`"
        );
        let degraded = CURSOR.report_with("/event_type", "task_degraded");
        assert_eq!(
            post(&[], &degraded.to_string()).status,
            422,
            "{release}: `serve.events`"
        );
        let limited = post(&[], &CURSOR.report().to_string());
        assert_eq!(limited.status, 429, "{release}: `serve.reports_per_minute`");
        assert!(
            limited.headers.contains("retry-after:"),
            "{release}: a 429 should say how long to wait"
        );
        assert!(
            limited.body["error"].is_string(),
            "{release}: a refusal should have an `error`"
        );
    }
}
