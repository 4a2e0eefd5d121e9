//! A server in an application's repository, which reads several sources and writes to one.

use serde_json::{Value, json};

use super::{ALLOW_WRITES, Client, MEMBER, github_as, publish, submission, url_of};
use crate::support::{Sandbox, assert_says, id, report, text};

/// A folder that is no registry.
fn application() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.remove("pitfalls/README.md");
    std::fs::remove_dir(sandbox.root().join("pitfalls")).unwrap();
    sandbox
}

/// A repository with only this entry.
fn registry_of(number: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.put(number, "");
    sandbox.commit();
    sandbox
}

fn add(reader: &Sandbox, name: &str, source: &Sandbox) {
    let folder = source.root().display().to_string();
    reader.run(&["source", "add", name, &folder]).exits(0);
}

fn explain(client: &mut Client, output: &str) -> Value {
    let arguments = json!({"output": output});
    client.call("explain_error", arguments).unwrap()
}

#[test]
fn a_server_with_no_source_says_so_and_notices_each_addition_and_sync() {
    let (reader, team) = (application(), registry_of(1));
    let mut client = Client::start(&reader, &[]);
    let before = explain(&mut client, "fatal: E0001 happened");
    assert_says(text(&before["source_warning"]), "pitfall source add");

    add(&reader, "team", &team);
    let after = explain(&mut client, "fatal: E0001 happened");
    assert_eq!(after["source"], "team", "{after}");
    assert_eq!(after["source_warning"], Value::Null);

    team.put(2, "");
    assert_eq!(
        explain(&mut client, "fatal: E0002 happened")["known"],
        false
    );
    reader.run(&["source", "sync"]).exits(0);
    let whole = client.call("get_pitfall", json!({"id": id(2)})).unwrap();
    assert_eq!(whole["source"], "team");
}

#[test]
fn a_source_that_was_never_fetched_is_listed_and_left_alone() {
    let (author, public) = (application(), registry_of(1));
    let site = publish(&public);
    author
        .run(&["source", "add", "public", &url_of(&site)])
        .exits(0);
    // A colleague has the project's file, but no copy.
    let home = Sandbox::new();
    let mut colleague = home.command(&["mcp", "--allow-writes"]);
    colleague.current_dir(author.root());
    let mut client = Client::spawn(colleague);
    let described = client.call("describe_source", json!({})).unwrap();
    assert_eq!(described["sources"][0]["name"], "public");
    assert_eq!(described["sources"][0]["entries"], Value::Null);
    assert_says(text(&described["source_warning"]), "has not been fetched");
    let refusal = client.call("submit_pitfall", submission());
    assert_says(&refusal.unwrap_err(), "--repo OWNER/NAME");
}

#[test]
fn a_root_is_read_before_a_site() {
    let site_owner = Sandbox::with(&["fix: The site's.", ""]);
    let site = publish(&site_owner);
    let own = registry_of(1);
    let command = own.command(&["--root", ".", "mcp", "--url", &url_of(&site)]);
    let mut client = Client::spawn(command);
    assert_eq!(
        explain(&mut client, "fatal: E0001 happened")["source"],
        "local"
    );
    assert_eq!(
        explain(&mut client, "fatal: E0002 happened")["source"],
        "site"
    );
}

#[test]
fn only_the_first_source_takes_changes_and_any_gives_previews_and_fixes() {
    let (reader, team, public) = (application(), registry_of(1), registry_of(2));
    add(&reader, "team", &team);
    add(&reader, "public", &public);
    let mut client = Client::start(&reader, &["--allow-writes"]);
    for (tool, mut arguments) in [
        ("confirm_pitfall", json!({})),
        ("refute_pitfall", json!({"model_version": "m1"})),
        ("propose_edit", json!({"fix": "Fetch it all."})),
    ] {
        arguments["id"] = id(1).into();
        let drafted = client.call(tool, arguments.clone()).unwrap();
        team.git()
            .revparse_single(text(&drafted["branch"]))
            .expect(tool);

        arguments["id"] = id(2).into();
        let refusal = client.call(tool, arguments.clone()).unwrap_err();
        assert_says(&refusal, "from the source `public`");
        arguments["dry_run"] = true.into();
        let preview = client.call(tool, arguments).unwrap();
        assert_eq!(preview["path"], "pitfalls/git/trap-2.md");
    }
    assert_eq!(public.git().branches(None).unwrap().count(), 1);

    let markdown = public.read("pitfalls/git/trap-2.md");
    let checked = client.call("check_pitfall", json!({"markdown": markdown}));
    assert_eq!(checked.unwrap()["path"], "pitfalls/git/trap-2.md");
    let mut met = report("a");
    met["friction"][0]["summary"] = "fatal: E0002 happened".into();
    let known = client
        .call("report_friction", json!({"report": met}))
        .unwrap();
    assert_eq!(known["entry"]["id"], id(2), "{known}");
}

const LESSON_ERROR: &str = "error: the widget_cache index is locked by pid 7";

fn lesson() -> Value {
    let mut lesson = submission();
    lesson["category"] = "widgets".into();
    lesson["symptoms"] = json!([LESSON_ERROR]);
    lesson
}

#[test]
fn a_lesson_is_found_at_once_and_gives_way_to_the_merged_entry() {
    let (reader, team) = (application(), registry_of(1));
    add(&reader, "team", &team);
    let mut client = Client::start(&reader, &["--allow-writes"]);
    let mut preview = lesson();
    preview["dry_run"] = true.into();
    client.call("submit_pitfall", preview).unwrap();
    assert_eq!(explain(&mut client, LESSON_ERROR)["known"], false);

    let drafted = client.call("submit_pitfall", lesson()).unwrap();
    let found = explain(&mut client, LESSON_ERROR);
    assert_says(text(&found["warnings"][0]), "Unreviewed");
    reader.run(&["search", LESSON_ERROR]).says("Unreviewed");
    reader.run(&["show", text(&found["id"])]).says("Unreviewed");
    let failure = json!({
        "hook_event_name": "PostToolUseFailure", "session_id": "s", "tool_name": "Bash",
        "tool_input": {"command": "make"}, "error": format!("Exit code 1\n{LESSON_ERROR}"),
    });
    reader
        .feed(&["hook"], failure.to_string())
        .says("Unreviewed");
    if cfg!(unix) {
        let script = format!("echo '{LESSON_ERROR}'; exit 1");
        reader
            .run(&["run", "--", "sh", "-c", &script])
            .says("Unreviewed");
    }
    let refusal = client.call("confirm_pitfall", json!({"id": found["id"]}));
    assert_says(&refusal.unwrap_err(), "not merged yet");

    team.write(text(&drafted["path"]), text(&drafted["markdown"]));
    reader.run(&["source", "sync"]).exits(0);
    let merged = explain(&mut client, LESSON_ERROR);
    assert_eq!(merged["source"], "team");
    assert_eq!(merged["warnings"], json!([]));
}

#[test]
fn a_lesson_is_found_where_there_is_no_registry_and_no_source() {
    let (reader, team) = (application(), registry_of(1));
    add(&reader, "team", &team);
    let mut client = Client::start(&reader, &["--allow-writes"]);
    client.call("submit_pitfall", lesson()).unwrap();
    reader.run(&["source", "remove", "team"]).exits(0);
    reader
        .run(&["search", LESSON_ERROR])
        .exits(0)
        .says("Unreviewed");
}

#[test]
fn a_lesson_is_no_entry_for_retries_reports_or_categories() {
    let github = github_as(MEMBER);
    let site = publish(&github.clone);
    let url = url_of(&site);
    let mut client = Client::start(&github.clone, &[&["--url", &url], ALLOW_WRITES].concat());
    let first = client.call("submit_pitfall", lesson()).unwrap();
    assert_eq!(explain(&mut client, LESSON_ERROR)["source"], "unreviewed");

    let retry = client.call("submit_pitfall", lesson()).unwrap();
    assert_eq!(retry["outcome"], "duplicate");
    assert_eq!(retry["pull_request"], first["pull_request"]);
    let listed = client.call("list_categories", json!({})).unwrap();
    assert_eq!(
        listed["categories"],
        json!([{"category": "git", "count": 1}])
    );
    let mut met = report("a");
    met["friction"][0]["summary"] = LESSON_ERROR.into();
    let reported = client.call("report_friction", json!({"report": met, "dry_run": true}));
    assert_eq!(reported.unwrap()["outcome"], "drafted");
}
