//! What an agent gets for a report, from a server that runs for a long time.

use serde_json::{Value, json};

use super::{ALLOW_WRITES, Client, MEMBER, OUTSIDER, call, github_as};
use crate::support::hub::REPO;
use crate::support::{Sandbox, assert_says, entry, id, report, text};

/// The symptom of entry 1.
const KNOWN: &str = "fatal: E0001 happened";
const MISSING: &str = "ModuleNotFoundError: No module named 'yaml_tools'";

/// The arguments for a report of an error. Each page gives another fingerprint.
fn met_on(page: &str, error: &str) -> Value {
    let mut report = report("a");
    report["target"]["uri"] = format!("https://docs.example.com/{page}").into();
    report["friction"][0]["summary"] = error.into();
    json!({"report": report})
}

fn send(client: &mut Client, arguments: Value) -> Value {
    client.call("report_friction", arguments).unwrap()
}

fn local_writer(sandbox: &Sandbox) -> Client {
    Client::start(sandbox, &["--allow-writes"])
}

#[test]
fn a_known_error_gets_its_fix_even_from_a_server_that_may_not_write() {
    let sandbox = Sandbox::with(&[""]);
    let result = call(&sandbox, "report_friction", met_on("a", KNOWN)).unwrap();
    insta::assert_snapshot!(format!("{result:#}"));
}

#[test]
fn a_disputed_entry_becomes_the_twin_of_a_draft() {
    let github = github_as(MEMBER);
    let mut client = Client::start(&github.clone, ALLOW_WRITES);
    let mut arguments = met_on("a", KNOWN);
    let known = send(&mut client, arguments.clone());
    arguments["not"] = json!([known["entry"]["id"]]);
    let result = send(&mut client, arguments);
    assert_eq!(result["outcome"], "drafted", "{result}");
    assert_eq!(result["twins"][0]["entry"], id(1));
    assert_eq!(result["twins"][0]["relation"], "disputed");
    assert_eq!(github.hub().pulls(), 1);
}

#[test]
fn disputing_no_entry_is_refused() {
    let mut arguments = met_on("a", KNOWN);
    arguments["not"] = json!(["nothing"]);
    let refusal = call(&Sandbox::with(&[""]), "report_friction", arguments);
    assert_says(&refusal.unwrap_err(), "no entry is called");
}

#[test]
fn a_new_draft_names_the_open_draft_that_it_resembles() {
    let github = github_as(MEMBER);
    let mut client = Client::start(&github.clone, ALLOW_WRITES);
    let error =
        |name| format!("Error: the bundler could not resolve plugin '{name}' in the workspace");
    send(&mut client, met_on("a", &error("sass_loader")));
    let result = send(&mut client, met_on("b", &error("image_optimizer")));
    assert_eq!(result["outcome"], "drafted", "{result}");
    assert_eq!(result["twins"][0]["number"], 1, "{result}");
}

#[test]
fn a_server_sees_drafts_and_entries_that_reach_github_meanwhile() {
    for token in [MEMBER, OUTSIDER] {
        let mut github = github_as(token);
        let mut client = Client::start(&github.clone, ALLOW_WRITES);
        send(&mut client, json!({"report": report("first")}));

        github.clone.set("GITHUB_TOKEN", MEMBER);
        let other = github.ingest(&met_on("a", MISSING)["report"]);
        let joined = send(&mut client, met_on("b", MISSING));
        assert_eq!(joined["outcome"], "duplicate", "{joined}");
        assert_eq!(joined["branch"], other[0]["branch"]);
        assert_eq!(joined["matched"]["line"], MISSING);

        let new_entry = entry(2, "");
        let files = [("pitfalls/git/trap-2.md", Some(new_entry.as_str()))];
        github.hub().push(REPO, "main", &files);
        let known = send(&mut client, met_on("c", "fatal: E0002 happened"));
        assert_eq!(known["entry"]["id"], id(2), "{known}");
    }
}

#[test]
fn a_server_sees_drafts_and_entries_that_are_made_locally_meanwhile() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.commit();
    let mut client = local_writer(&sandbox);
    send(&mut client, json!({"report": report("first")}));

    let other = sandbox.ingest(&met_on("a", MISSING)["report"], &[]);
    let joined = send(&mut client, met_on("b", MISSING));
    assert_eq!(joined["outcome"], "duplicate", "{joined}");
    assert_eq!(joined["branch"], other[0]["branch"]);

    for fix in ["Fetch it all.", "Clone it again."] {
        sandbox.put(2, &format!("fix: {fix}"));
        let known = send(&mut client, met_on("c", "fatal: E0002 happened"));
        assert_eq!(known["fix"], fix, "{known}");
    }
}

#[test]
fn a_local_draft_builds_on_the_default_branch_while_another_is_checked_out() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.commit();
    let mut client = local_writer(&sandbox);
    let first = send(&mut client, json!({"report": report("first")}));
    sandbox.put(2, "");
    let main = sandbox.commit();

    let git = sandbox.git();
    let under_review = format!("refs/heads/{}", text(&first["branch"]));
    git.set_head(&under_review).unwrap();
    git.checkout_head(Some(git2::build::CheckoutBuilder::new().force()))
        .unwrap();
    let second = send(&mut client, met_on("a", MISSING));
    let parent = git.revparse_single(&format!("{}^", text(&second["branch"])));
    assert_eq!(parent.unwrap().id().to_string(), main);
    let again = send(&mut client, json!({"report": report("first")}));
    assert_eq!(again["outcome"], "duplicate", "{again}");
}
