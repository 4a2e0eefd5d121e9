//! A folder that a release built, with its `.pitfall-build.json` and its JSON API.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::arguments::narrowings;
use super::entries::{CONFIRMED, STALE};
use super::fixture::{Release, copy_folder, files_under};
use super::mcp::Client;
use super::shape::{self, assert_none};
use crate::support::web::Host;
use crate::support::{Sandbox, id};

const FOLDER: &str = "site";

/// Stores a build of the release's registry.
pub fn record(release: &Release) {
    let sandbox = release.sandbox();
    copy_folder(build(&sandbox, FOLDER), release.folder.join(FOLDER));
}

fn build(sandbox: &Sandbox, name: &str) -> PathBuf {
    let out = sandbox.outside(name);
    sandbox
        .run(&[
            "build",
            "--out",
            &out,
            "--base-url",
            "https://pitfalls.example.com",
        ])
        .exits(0);
    out.into()
}

/// The files under `search/` and the ledger are the site's own, and no part of the API.
fn is_api(path: &str) -> bool {
    path.ends_with(".json") && !path.starts_with("search/") && !path.starts_with('.')
}

/// Other files that programs and links name.
fn is_linked(path: &str) -> bool {
    path.starts_with("p/")
        || path.starts_with("pitfalls/")
        || ["index.html", "llms.txt", "feed.xml"].contains(&path)
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn the_api_keeps_its_paths_and_shapes() {
    for release in Release::all() {
        let sandbox = release.sandbox();
        let old = release.folder.join(FOLDER);
        let new = build(&sandbox, FOLDER);
        let mut breaks = Vec::new();
        for path in files_under(&old)
            .iter()
            .filter(|path| is_api(path) || is_linked(path))
        {
            if !new.join(path).is_file() {
                breaks.push(format!("{path} is gone"));
            } else if path.ends_with(".schema.json") {
                breaks.extend(narrowings(
                    path,
                    &read_json(&old.join(path)),
                    &read_json(&new.join(path)),
                ));
            } else if is_api(path) {
                let found = shape::breaks(
                    &read_json(&old.join(path)),
                    &read_json(&new.join(path)),
                    &["sha256"],
                );
                breaks.extend(found.iter().map(|one| format!("{path}: {one}")));
            }
        }
        assert_none(format!("the API differs from {release}"), &breaks);
    }
}

#[test]
fn a_build_replaces_the_old_one_and_spares_other_files() {
    for release in Release::all() {
        let sandbox = release.sandbox();
        copy_folder(release.folder.join(FOLDER), sandbox.outside("old"));
        sandbox.write("../old/CNAME", "pitfalls.example.com\n");
        // Its pages can then go only by the old ledger.
        sandbox.remove(STALE);
        let replaced = build(&sandbox, "old");
        let fresh = build(&sandbox, "fresh");

        std::fs::remove_file(replaced.join("CNAME"))
            .expect("the build deleted a file that it had not written");
        assert_eq!(
            files_under(&replaced),
            files_under(&fresh),
            "files of {release} were left behind"
        );
        for path in files_under(&fresh) {
            let is_replaced = std::fs::read(replaced.join(&path)).unwrap()
                == std::fs::read(fresh.join(&path)).unwrap();
            assert!(is_replaced, "{path} of {release} was not replaced");
        }
    }
}

#[test]
fn mcp_reads_the_old_site() {
    for release in Release::all() {
        let host = Host::folder(release.folder.join(FOLDER).to_str().unwrap());
        let sandbox = Sandbox::new();
        let mut client = Client::start(
            &sandbox,
            &["--url", &format!("http://{}/sub", host.address)],
        );

        let source = client.call(&json!({"name": "describe_source", "arguments": {}}));
        assert_eq!(
            source["structuredContent"]["entries"], 5,
            "{release}: {source}"
        );
        let found = client.call(&json!({"name": "get_pitfall", "arguments": {"id": id(1)}}));
        assert_eq!(
            found["structuredContent"]["path"], CONFIRMED,
            "{release}: {found}"
        );
        assert_eq!(
            found["structuredContent"]["record"]["verified_count"], 1,
            "{release}: {found}"
        );
    }
}
