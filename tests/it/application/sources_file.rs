//! The files that list sources.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::{Sandbox, TOKEN, entry, finish};

const FILE: &str = ".pitfall-sources.json";

#[test]
fn the_file_is_at_the_top_of_the_repository_and_names_its_folders_from_there() {
    let app = application();
    app.write("docs/kb/pitfalls/git/trap-1.md", entry(1, ""));
    app.write("src/main.c", "");
    let mut command = app.command(&["source", "add", "team", "../docs/kb"]);
    command.current_dir(app.root().join("src"));
    finish(command, b"").exits(0);
    assert_snapshot!(app.read(FILE), @r#"
    {
      "version": 1,
      "sources": [
        {
          "name": "team",
          "folder": "docs/kb"
        }
      ]
    }
    "#);
    assert_snapshot!(app.run(&["source", "list"]).out.replace(&folder(&app), "APP"), @"team  1 entry, fetched 2026-06-01  APP/docs/kb");
}

#[test]
fn a_repository_on_this_machine_is_named_from_the_file_too() {
    let app = application();
    let team = Sandbox::with(&[""]);
    team.commit();
    std::os::unix::fs::symlink(team.root(), app.outside("kb")).unwrap();
    app.run(&["source", "add", "team", "../kb", "--ref", "main"])
        .exits(0);
    assert!(
        app.read(FILE).contains(r#""git": "../kb""#),
        "{}",
        app.read(FILE)
    );

    app.write("src/main.c", "");
    let mut sync = app.command(&["source", "sync"]);
    sync.current_dir(app.root().join("src"));
    finish(sync, b"").exits(0);

    app.write(&format!("a/other/{FILE}"), app.read(FILE));
    let mut list = app.command(&["list"]);
    list.current_dir(app.root().join("a/other"));
    finish(list, b"").exits(2).says("has not been fetched");
}

#[test]
fn adding_again_changes_nothing_and_a_taken_name_is_refused() {
    let (app, team) = with_team(&[""]);
    let before = app.read(FILE);
    add(&app, "team", &folder(&team));
    let other = Sandbox::new();
    app.run(&["source", "add", "team", &folder(&other)])
        .exits(1)
        .says("pitfall source remove team");
    assert_eq!(app.read(FILE), before);
}

#[test]
fn a_removed_source_is_no_longer_read() {
    let (app, _team) = with_team(&[""]);
    let public = Sandbox::with(&[""]);
    app.run(&["source", "add", "public", &folder(&public), "--user"])
        .exits(0);
    app.run(&["source", "remove", "public"])
        .exits(1)
        .says("--user");
    app.run(&["source", "remove", "team"]).exits(0);
    assert_eq!(fixes(&app, ERROR), [format!("public: {FIX}")]);
}

#[test]
fn a_bad_name_or_location_is_refused_without_echoing_a_secret() {
    let app = application();
    for (name, location, reason) in [
        ("Team A", ".", "is no name for a source"),
        ("local", ".", "pitfall's own name"),
        ("team", "absent", "is not a folder"),
        (
            "team",
            &format!("https://{TOKEN}@127.0.0.1:9/kb.git"),
            "holds a password or a token",
        ),
        ("team", "https://me:hunter2@127.0.0.1:9/kb", "holds a login"),
    ] {
        let refused = app
            .run(&["source", "add", name, location])
            .exits(1)
            .says(reason);
        assert!(
            !refused.err.contains(TOKEN) && !refused.err.contains("hunter2"),
            "{}",
            refused.err
        );
    }
    assert!(!app.root().join(FILE).exists());
}

#[test]
fn a_broken_file_is_named_with_the_place_and_is_never_overwritten() {
    let (app, team) = with_team(&[""]);
    let mut messages = String::new();
    for text in [
        "{\"version\": 1,\n\"sources\": [,]}",
        r#"{"sources": []}"#,
        r#"{"version": 2, "registries": []}"#,
        r#"{"version": 1, "sources": [{"name": "a", "url": "b"}]}"#,
        r#"{"version": 1, "sources": [{"name": "a"}]}"#,
        r#"{"version": 1, "sources": [{"name": "a", "git": "b", "folder": "../c"}]}"#,
        r#"{"version": 1, "sources": [{"name": "a", "folder": "b"}, {"name": "a", "folder": "c"}]}"#,
    ] {
        app.write(FILE, text);
        messages += &app.run(&["search", ERROR]).exits(2).err;
        app.run(&["source", "add", "other", &folder(&team)])
            .exits(2);
        assert_eq!(app.read(FILE), text);
    }
    assert_snapshot!(messages.replace(&folder(&app), "APP"), @r#"
    error: cannot use APP/.pitfall-sources.json: it is not valid JSON: expected value at line 2 column 13
    error: cannot use APP/.pitfall-sources.json: it names no version; add `"version": 1`
    error: cannot use APP/.pitfall-sources.json: it is of version 2; install a newer pitfall
    error: cannot use APP/.pitfall-sources.json: unknown field `url`, expected one of `name`, `git`, `site`, `ref`, `folder` at line 1 column 46
    error: cannot use APP/.pitfall-sources.json: source 1: give one of `git`, `site` and `folder`; only `git` takes a `ref` and a `folder` beside it
    error: cannot use APP/.pitfall-sources.json: source 1: `../c` is not a folder inside the repository; write it from the top, as in `docs/kb`
    error: cannot use APP/.pitfall-sources.json: source 2: an earlier source is called `a` too; rename one
    "#);
}

#[test]
fn the_file_reads_the_same_however_an_editor_saved_it() {
    let (app, _team) = with_team(&[""]);
    let text = format!("\u{feff}{}", app.read(FILE).replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        app.write(FILE, bytes);
        assert_eq!(fixes(&app, ERROR).len(), 1);
    }
}
