//! Reading a published site that is not as `build` left it.

use serde_json::json;

use super::run_build;
use crate::release::mcp::Client;
use crate::support::web::Host;
use crate::support::{Sandbox, assert_says, text};

const MANIFEST: &str = "../site/api/v1/sources/_manifest.json";
const SHARD: &str = "../site/api/v1/sources/0.json";
const INDEX: &str = "../site/index.json";

/// A registry of one entry whose site has been built.
fn built() -> Sandbox {
    let sandbox = Sandbox::with(&[""]);
    run_build(&sandbox).exits(0);
    sandbox
}

fn edit(sandbox: &Sandbox, path: &str, from: &str, to: &str) {
    let text = sandbox.read(path);
    assert_says(&text, from);
    sandbox.write(path, text.replace(from, to));
}

/// The error that a reader without an earlier copy gets for the sandbox's site.
fn reading_error(sandbox: &Sandbox) -> String {
    let host = Host::folder(&sandbox.outside("site"));
    let url = format!("http://{}/sub/", host.address);
    let reader = Sandbox::new();
    let mut client = Client::start(&reader, &["--url", &url]);
    let result = client.call(&json!({"name": "list_categories", "arguments": {}}));
    assert_eq!(result["isError"], true, "the site was accepted: {result}");
    text(&result["structuredContent"]["error"]).to_owned()
}

#[test]
fn a_shard_that_does_not_match_its_digest_is_refused() {
    let sandbox = built();
    edit(&sandbox, SHARD, "Fetch more history", "Fetch less history");
    assert_says(
        &reading_error(&sandbox),
        "a shard does not match its digest",
    );
}

#[test]
fn a_bad_path_in_the_manifest_is_refused() {
    // Each would reach the real shard, or fail in other words, if it were requested.
    for path in [
        "api/v1/../v1/sources/0.json",
        "api/v1/sources/0.json?x",
        "api/v1/sources/%30.json",
    ] {
        let sandbox = built();
        edit(&sandbox, MANIFEST, "api/v1/sources/0.json", path);
        let error = reading_error(&sandbox);
        assert!(
            error.contains("the site lists an unusable path"),
            "{path}: {error}"
        );
    }
}

#[test]
fn a_bad_path_in_the_index_is_refused() {
    let sandbox = built();
    sandbox.remove(MANIFEST);
    edit(&sandbox, INDEX, "pitfalls/git/", "pitfalls/git/../git/");
    assert_says(&reading_error(&sandbox), "the site lists an unusable path");
}

#[test]
fn a_manifest_that_is_not_json_is_refused() {
    let sandbox = built();
    sandbox.write(MANIFEST, "<!doctype html>");
    assert_says(&reading_error(&sandbox), "its listing is not JSON");
}

#[test]
fn a_bad_answer_does_not_replace_the_good_copy() {
    const PAGE: &str = "<!doctype html><p>Sign in";
    const SCHEMA: &str = "../site/schemas/pitfall.schema.json";
    for (path, answer) in [
        (SCHEMA, PAGE),
        (SCHEMA, r#"{"message": "Try later"}"#),
        (MANIFEST, r#"{"shards": []}"#),
        (INDEX, r#"{"entries": []}"#),
        ("../site/pitfalls/git/trap-1.md", PAGE),
        ("../site/pitfalls/git/trap-1.md", ""),
    ] {
        let sandbox = Sandbox::with(&["", ""]);
        run_build(&sandbox).exits(0);
        sandbox.remove(MANIFEST);
        let host = Host::folder(&sandbox.outside("site"));
        let url = format!("http://{}/sub/", host.address);
        let reader = Sandbox::new();
        let get = || {
            let mut client = Client::start(&reader, &["--url", &url, "--cache-seconds", "0"]);
            let result =
                client.call(&json!({"name": "get_pitfall", "arguments": {"id": "trap-1"}}));
            assert_says(&result.to_string(), "Fetch more history");
            result["structuredContent"]["source_warning"].clone()
        };
        assert_eq!(get(), json!(null));
        sandbox.write(path, answer);
        assert_says(text(&get()), "This is an old copy");
        drop(host);
        assert_says(text(&get()), "This is an old copy");
    }
}
