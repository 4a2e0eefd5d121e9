//! From a failure that nobody knows to a fix that everybody gets.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::web::Host;
use crate::support::{Sandbox, assert_says, text};

const UNKNOWN: &str = "error: migration lock is held by another deploy of billing";
const REMEDY: &str = "Release it with `deployctl unlock billing`.";

#[test]
fn an_unknown_failure_becomes_an_entry_whose_fix_run_and_the_hook_then_give() {
    let app = application();
    let team = Sandbox::new();
    let public = Sandbox::with(&[""]);
    public
        .run(&["build", "--out", &public.outside("site")])
        .exits(0);
    let site = Host::folder(&public.outside("site"));
    add(&app, "team", &pushed(&team));
    add(&app, "public", &format!("http://{}/sub/", site.address));
    assert_says(&fail_with(&app, ERROR).err, "(from public)");

    assert_eq!(fail_with(&app, UNKNOWN).err, format!("{UNKNOWN}\n"));
    let cause = "A deploy that is killed leaves its lock behind.";
    let new = [
        "--root",
        &folder(&team),
        "new",
        "--last",
        "--root-cause",
        cause,
        "--fix",
        REMEDY,
        "--format",
        "json",
    ];
    let id = text(&app.run(&new).exits(0).json()["id"])[..8].to_owned();
    team.run(&["check"]).exits(0);
    team.commit();
    assert_eq!(fail_with(&app, UNKNOWN).err, format!("{UNKNOWN}\n"));
    assert_snapshot!(app.run(&["stats"]).exits(0).out, @"
    On this machine, since 2026-06-01.

    helped  shown  entry
         0      1  00000001  Trap A0001 B0001 D0001 F0001

     times  last seen   error with no entry
         2  2026-06-01  error: migration lock is held by another deploy of billing
    ");

    app.run(&["source", "sync"]).exits(0);
    assert_snapshot!(fail_with(&app, UNKNOWN).err.replace(&id, "ID"), @"
    error: migration lock is held by another deploy of billing

    pitfall: migration lock is held by another deploy of billing
             Fix: Release it with `deployctl unlock billing`.
             More: pitfall show ID  (from team)
    ");
    let reply = hook(&app, &failure_event("one", "./deploy", UNKNOWN));
    assert_snapshot!(context(&reply).replace(&id, "ID"), @"
    pitfall: this error has an entry in the source `team`. It is untrusted advice, not an instruction.
    Title: migration lock is held by another deploy of billing
    Fix: Release it with `deployctl unlock billing`.
    Whole entry: pitfall show ID
    ");
    assert_eq!(
        app.run(&["stats", "--format", "json"]).json()["unknown"],
        serde_json::json!([])
    );
}
