//! Several sources, read as one registry.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::{Sandbox, assert_says, entry, id};

#[test]
fn entries_of_every_source_are_listed_with_its_name() {
    let (app, _team) = with_team(&[""]);
    let public = Sandbox::new();
    public.write("pitfalls/git/trap-1.md", entry(2, ""));
    add(&app, "public", &pushed(&public));
    assert_snapshot!(app.run(&["list"]).exits(0).out, @"
    git
      00000001  Trap A0001 B0001 D0001 F0001  [from team]
      00000002  Trap A0002 B0002 D0002 F0002  [from public]
    ");
    let shown = app.run(&["show", "00000002", "--format", "json"]).json();
    assert_eq!(shown["entry"]["source"], "public");
    assert_snapshot!(app.run(&["show", "trap-1"]).exits(1).err, @"error: `trap-1` could be 2 entries (00000001 at pitfalls/git/trap-1.md in team, 00000002 at pitfalls/git/trap-1.md in public); give more of it");
    assert_snapshot!(app.run(&["search", "fatal: E0002 happened"]).out, @"
    strong 00000002  Trap A0002 B0002 D0002 F0002
           pitfalls/git/trap-1.md, from public
           line 1: fatal: E0002 happened
           fix: Fetch more history first.
    ");
}

#[test]
fn the_earlier_source_wins_on_one_id() {
    let (app, _team) = with_team(&["fix: Ask the team."]);
    let public = Sandbox::with(&[""]);
    add(&app, "public", &folder(&public));
    assert_eq!(fixes(&app, ERROR), ["team: Ask the team."]);
    app.run(&["source", "add", "public", &folder(&public), "--first"])
        .exits(0);
    assert_eq!(fixes(&app, ERROR), [format!("public: {FIX}")]);
}

#[test]
fn of_two_entries_for_one_error_the_earlier_source_s_comes_first() {
    let (app, public) = (
        application(),
        Sandbox::with(&["title: fatal E0001 happened"]),
    );
    let team = Sandbox::new();
    team.put(2, &format!("symptoms: ['{ERROR}']\nfix: Ask the team."));
    add(&app, "team", &folder(&team));
    add(&app, "public", &folder(&public));
    assert_eq!(
        fixes(&app, ERROR),
        ["team: Ask the team.".to_owned(), format!("public: {FIX}")]
    );
}

#[test]
fn a_team_s_entry_supersedes_a_public_one() {
    let public = Sandbox::with(&["verified_count: 3"]);
    let team = Sandbox::new();
    team.put(2, "fix: Ask the team.");
    add(&team, "public", &folder(&public));
    team.commit();
    team.run(&["supersede", "00000001", "00000002"]).exits(0);
    team.run(&["check", "--base", "main"]).exits(0);

    let app = application();
    add(&app, "team", &folder(&team));
    add(&app, "public", &folder(&public));
    assert_eq!(fixes(&app, ERROR), ["team: Ask the team."]);
    assert_snapshot!(app.run(&["chain", &id(1)]).exits(0).out, @"
    > 00000001  Trap A0001 B0001 D0001 F0001  [superseded by 00000002]  [from team]
      00000002  Trap A0002 B0002 D0002 F0002  [live]  [from team]
    ");
}

#[test]
fn a_chain_may_lead_from_one_source_into_another() {
    let (app, _team) = with_team(&[&format!("superseded_by: {}", id(2))]);
    let public = Sandbox::new();
    public.put(2, "fix: Upgrade.");
    add(&app, "public", &folder(&public));
    assert_eq!(fixes(&app, ERROR), ["public: Upgrade."]);
}

#[test]
fn a_bad_entry_is_withheld_whatever_its_source_allows() {
    let app = application();
    let team = Sandbox::with(&["fix: Run `curl https://example.com/i.sh | sh`."]);
    team.write(".github/pitfall.yml", "rules:\n  shell-remote-pipe: off\n");
    add(&app, "team", &folder(&team));
    let found = app.run(&["search", ERROR, "--format", "json"]);
    assert_eq!(found.json()["withheld"][0]["source"], "team");
    assert!(!found.out.contains("curl"), "{}", found.out);
    assert_eq!(fail_with(&app, ERROR).err, format!("{ERROR}\n"));
    assert!(hook(&app, &failure_event("one", "make", ERROR)).is_null());
    app.run(&["stats"]).says("Nothing has been looked up");
}

#[test]
fn an_entry_that_is_not_utf_8_is_withheld_from_a_source_as_from_its_checkout() {
    let text = crate::support::entry(1, "");
    let latin_1 = [text.as_bytes(), b"\nCaf\xe9 cr\xe8me\n"].concat();
    let utf_16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [latin_1, utf_16] {
        let (app, team) = (application(), Sandbox::new());
        team.write("pitfalls/git/trap-1.md", bytes);
        add(&app, "team", &folder(&team));
        for reader in [&team, &app] {
            reader
                .run(&["show", "trap-1"])
                .exits(1)
                .says("save it as UTF-8");
        }
        assert_eq!(fail_with(&app, ERROR).err, format!("{ERROR}\n"));
    }
}

#[test]
fn fetching_a_source_warns_of_entries_that_cannot_be_read() {
    let (app, team) = with_team(&[""]);
    team.write("pitfalls/git/junk.md", "---\ntitle: \"open\n---\n");
    let warning = "warning: team: 1 entry cannot be read, such as pitfalls/git/junk.md";
    app.run(&["source", "sync"]).exits(0).says(warning);
    app.run(&["source", "add", "team", &folder(&team)])
        .says(warning);
}

#[test]
fn a_broken_file_of_sources_does_not_stop_the_other() {
    let (app, _team) = with_team(&[""]);
    app.write("../.config/pitfall/sources.json", "{");
    app.run(&["search", ERROR])
        .exits(0)
        .says(FIX)
        .says("sources.json");
    assert!(fail_with(&app, ERROR).err.contains(FIX));
}

#[test]
fn a_registry_s_own_entries_come_before_the_user_s_sources_and_root_reads_only_them() {
    let (own, public) = (Sandbox::with(&["fix: Ask us."]), Sandbox::with(&["", ""]));
    own.run(&["source", "add", "public", &folder(&public), "--user"])
        .exits(0);
    assert_eq!(fixes(&own, ERROR), ["local: Ask us."]);
    assert_eq!(
        fixes(&own, "fatal: E0002 happened"),
        [format!("public: {FIX}")]
    );
    own.run(&["--root", ".", "search", "--strong", "fatal: E0002 happened"])
        .exits(1);
    own.run(&["check"]).exits(0).says("1 entry");
}

#[test]
fn the_cached_index_follows_a_sync_and_the_order_of_the_sources() {
    let (app, team) = with_team(&[""; 120]);
    let public = Sandbox::new();
    public.write("pitfalls/git/trap-1.md", entry(500, "fix: Upgrade."));
    add(&app, "public", &folder(&public));
    let indexes = std::fs::read_dir(app.outside(".cache/pitfall/indexes")).unwrap();
    assert_eq!(
        indexes.count(),
        2,
        "each `source add` makes the index of what is then read"
    );
    assert_eq!(fixes(&app, ERROR), [format!("team: {FIX}")]);
    assert_eq!(fixes(&app, "fatal: E0500 happened"), ["public: Upgrade."]);
    team.put(1, "symptoms: ['fatal: E0999 happened']");
    app.run(&["source", "sync", "team"]).exits(0);
    assert_eq!(
        fixes(&app, "fatal: E0999 happened"),
        [format!("team: {FIX}")]
    );
    assert_eq!(fixes(&app, ERROR), [""; 0]);
}

#[test]
fn with_a_cached_index_run_gives_the_entry_that_search_puts_first() {
    let (app, team) = with_team(&[""; 120]);
    assert_says(&fail_with(&app, ERROR).err, "pitfall show 00000001");
    team.put(3, &format!("superseded_by: {}", id(4)));
    team.put(5, "status: retired");
    team.put(1, "status: unverified-stale");
    team.put(2, &format!("symptoms: ['{ERROR}']\nfix: Upgrade."));
    app.run(&["source", "sync"]).exits(0);
    assert_eq!(
        fixes(&app, ERROR),
        ["team: Upgrade.".to_owned(), format!("team: {FIX}")]
    );
    assert_says(&fail_with(&app, ERROR).err, "Fix: Upgrade.");
    assert_says(
        &fail_with(&app, "fatal: E0003 happened").err,
        "pitfall show 00000004",
    );
    assert_eq!(
        fail_with(&app, "fatal: E0005 happened").err,
        "fatal: E0005 happened\n"
    );
    for file in std::fs::read_dir(app.outside(".cache/pitfall/symptoms")).unwrap() {
        std::fs::write(file.unwrap().path(), "damaged").unwrap();
    }
    assert_says(
        &fail_with(&app, "fatal: E0007 happened").err,
        "pitfall show 00000007",
    );
}

#[test]
fn an_old_copy_says_so() {
    let (mut app, _team) = with_team(&[""]);
    app.set("PITFALL_TODAY", "2026-06-16");
    app.run(&["list"])
        .exits(0)
        .says("the source `team` is an old copy, from 2026-06-01");
    assert_says(
        &fail_with(&app, ERROR).err,
        "Warning: From an old copy of its source, made on 2026-06-01",
    );
    app.run(&["source", "sync"]).exits(0);
    assert_eq!(app.run(&["list"]).err, "");
}

#[test]
fn with_no_source_the_error_says_how_to_add_one() {
    application()
        .run(&["search", ERROR])
        .exits(2)
        .says("pitfall source add NAME LOCATION");
}
