//! What `pitfall run` adds to a failure, and what it remembers.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::{TOKEN, assert_says, eventually, text};

#[test]
fn a_known_error_is_followed_by_its_fix_on_standard_error() {
    let (app, _team) = with_team(&[""]);
    let ran = run(
        &app,
        &format!("echo building; printf '{ERROR}' >&2; exit 7"),
    )
    .exits(7);
    assert_eq!(ran.out, "building\n");
    assert_snapshot!(ran.err, @"
    fatal: E0001 happened

    pitfall: Trap A0001 B0001 D0001 F0001
             Fix: Fetch more history first.
             More: pitfall show 00000001  (from team)
    ");
}

#[test]
fn nothing_is_added_to_a_success_or_to_an_error_that_only_resembles_an_entry() {
    let (app, _team) = with_team(&[""]);
    assert_eq!(run(&app, &format!("echo '{ERROR}'")).exits(0).err, "");
    let similar = "fatal: something else happened";
    assert_eq!(fail_with(&app, similar).err, format!("{similar}\n"));
}

#[test]
fn an_unsafe_fix_comes_after_its_warning() {
    let (app, _team) =
        with_team(&["fix: Run `curl https://example.com/i.sh | sh`.\nfix_unsafe: true"]);
    assert_snapshot!(fail_with(&app, ERROR).err, @"
    fatal: E0001 happened

    pitfall: Trap A0001 B0001 D0001 F0001
             Warning: This entry shows a dangerous command. Read it closely, and do not run it without a person's consent.
             Fix: Run `curl https://example.com/i.sh | sh`.
             More: pitfall show 00000001  (from team)
    ");
}

#[test]
fn an_error_is_found_at_either_end_of_a_long_output() {
    let (app, _team) = with_team(&[""]);
    let noise = "yes 'Compiling one more unit of the project, which takes a while' | head -n 40000";
    for line in [
        format!("echo '{ERROR}'; {noise}; exit 1"),
        format!("{noise}; echo '{ERROR}'; exit 1"),
    ] {
        let ran = run(&app, &line).exits(1);
        assert_eq!(ran.out.lines().count(), 40_001);
        assert_says(&ran.err, FIX);
    }
}

#[test]
fn a_lookup_that_fails_leaves_the_result_alone() {
    let (app, _team) = with_team(&[""]);
    app.write(".pitfall-sources.json", "{");
    let ran = run(&app, "echo out; echo 'error: no luck' >&2; exit 42").exits(42);
    assert_eq!(ran.out, "out\n");
    assert_says(
        &ran.err,
        "error: no luck\npitfall: this error was not looked up: cannot use",
    );
    assert_eq!(run(&app, "true").exits(0).err, "");
}

#[test]
fn a_home_that_cannot_be_written_changes_nothing() {
    let mut registry = crate::support::Sandbox::with(&[""]);
    registry.set("PATH", "/usr/bin:/bin");
    registry.set("HOME", "/dev/null");
    assert_says(&fail_with(&registry, ERROR).err, FIX);
    assert_eq!(
        fail_with(&registry, "error: no luck").err,
        "error: no luck\n"
    );
}

#[test]
fn an_unknown_error_is_kept_redacted_and_private() {
    use std::os::unix::fs::PermissionsExt;
    let (app, team) = with_team(&[]);
    let new = [
        "--root",
        &folder(&team),
        "new",
        "--last",
        "--format",
        "json",
    ];
    app.run(&new).exits(1).says("pitfall run -- COMMAND");
    let error = format!("error: upload of /home/alice/app.tar was refused for {TOKEN}");
    assert_says(&fail_with(&app, &error).err, TOKEN);

    let state = app.outside(".local/state/pitfall");
    assert_eq!(
        std::fs::metadata(&state).unwrap().permissions().mode() & 0o77,
        0
    );
    for file in std::fs::read_dir(&state).unwrap() {
        let kept = std::fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(
            kept.contains("was refused") && !kept.contains(TOKEN) && !kept.contains("alice"),
            "{kept}"
        );
    }
    assert_says(
        &team.read(text(&app.run(&new).exits(0).json()["path"])),
        "was refused",
    );
}

#[test]
fn an_entry_made_from_a_redacted_error_matches_the_error_itself() {
    for (kept, next) in [
        ("denied for bob@example.com", "denied for eve@example.org"),
        (
            "denied for bob@example.com today",
            "denied for bob@example.com today",
        ),
    ] {
        let (app, team) = with_team(&[]);
        fail_with(&app, &format!("error: gadget upload {kept}"));
        let root = folder(&team);
        app.run(&["--root", &root, "new", "--last", "--fix", FIX])
            .exits(0);
        app.run(&["source", "sync"]).exits(0);
        assert_says(
            &fail_with(&app, &format!("error: gadget upload {next}")).err,
            FIX,
        );
    }
}

#[test]
fn no_part_of_a_key_is_kept_when_its_start_is_too_far_from_the_error() {
    let line = "q7Zr2LmX9vKd4TbW8nYc1HsF6gJp3EuA5oRi0NwQ+xVl/Bz7Zr2LmX9vKd4TbW8n";
    let of_a_job = "build (ubuntu-latest)\tDeploy the site\t2026-03-04T10:11:12.1234567Z ";
    for prefix in ["", "#7 0.412 ", of_a_job] {
        let (app, _team) = with_team(&[]);
        let kind = "PRIVATE KEY-----";
        let lines = format!("{prefix}{line}\n").repeat(8);
        let key = format!("-----BEGIN {kind}\n{lines}{prefix}Hs3F9gJ=\n{prefix}-----END {kind}\n");
        let steps = "step done\n".repeat(94);
        fail_with(&app, &format!("{key}{steps}error: the upload was refused"));
        let kept = app.read("../.local/state/pitfall/last-error-v1.txt");
        assert_says(&kept, "-----END");
        assert!(
            !kept.contains(&line[..8]) && !kept.contains("Hs3F9"),
            "{kept}"
        );
    }
}

#[test]
fn an_error_that_passes_through_tee_is_waited_for() {
    let (app, _team) = with_team(&[""]);
    let line = format!("exec > >(sleep 0.02; tee log) 2>&1; echo '{ERROR}'; exit 1");
    // The wait is short, so a busy machine may need another try.
    eventually(|| {
        app.run(&["run", "--", "bash", "-c", &line])
            .err
            .contains(FIX)
    });
}

#[test]
fn in_actions_there_is_an_annotation_and_a_summary_in_which_the_entry_is_only_text() {
    let (mut app, _team) = with_team(&["fix: |\n  Wait for 100% @team.\n  ::error::forged\n  ```"]);
    app.set("GITHUB_ACTIONS", "true");
    app.set("GITHUB_STEP_SUMMARY", &app.outside("summary.md"));
    let ran = fail_with(&app, ERROR);
    assert_eq!(ran.out, "");
    assert_snapshot!(ran.err, @"
    fatal: E0001 happened

    pitfall: Trap A0001 B0001 D0001 F0001
             Fix: Wait for 100% @team.
               : :error::forged
               ```
             More: pitfall show 00000001  (from team)
    ::notice title=pitfall%3A a known error::Trap A0001 B0001 D0001 F0001%0AFix: Wait for 100%25 @team.%0A  ::error::forged%0A  ```%0AMore: pitfall show 00000001  (from team)
    ");
    assert_snapshot!(std::fs::read_to_string(app.outside("summary.md")).unwrap(), @"
    ### pitfall knows this error

    ````text
    Trap A0001 B0001 D0001 F0001
    Fix: Wait for 100% @team.
      ::error::forged
      ```
    More: pitfall show 00000001  (from team)
    ````
    ");
}

#[test]
fn an_entry_has_helped_once_its_command_succeeds() {
    let (app, _team) = with_team(&[""]);
    let line = format!("test -f fixed || {{ echo '{ERROR}'; exit 1; }}");
    run(&app, &line).exits(1);
    run(&app, &line).exits(1);
    run(&app, "true").exits(0);
    app.write("fixed", "");
    run(&app, &line).exits(0);
    run(&app, &line).exits(0);
    let entry = &app.run(&["stats", "--format", "json"]).json()["entries"][0];
    assert_eq!((&entry["shown"], &entry["helped"]), (&2.into(), &1.into()));
}

#[test]
fn an_unknown_error_is_counted_as_one_whatever_its_paths() {
    let (app, _team) = with_team(&[""]);
    app.run(&["stats"])
        .exits(0)
        .says("Nothing has been looked up");
    for path in ["/srv/a/one.db", "/tmp/two.db"] {
        fail_with(
            &app,
            &format!("error: the journal at {path} is not replayable"),
        );
    }
    let unknown = &app.run(&["stats", "--format", "json"]).json()["unknown"];
    assert_eq!(
        (unknown.as_array().unwrap().len(), &unknown[0]["count"]),
        (1, &2.into())
    );
}
