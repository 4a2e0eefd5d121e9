//! The site in Chromium. The steps are in `tests/clients/browser.mjs`.

use std::process::Command;

use super::{awkward, pages};
use crate::support::{PROJECT, finish, provided};

#[test]
#[ignore = "needs Node, Chromium and the shared corpus"]
fn in_a_browser() {
    let sandbox = awkward();
    let markdown = pages::with_markdown();
    let corpus = provided("PITFALL_SHARED").join("corpus/stumblestack");

    for (name, root) in [
        ("awkward", sandbox.root()),
        ("markdown", markdown.root()),
        ("corpus", corpus),
        ("own", PROJECT.into()),
    ] {
        let out = sandbox.outside(&format!("sites/{name}"));
        let mut command =
            sandbox.command(&["--root", root.to_str().unwrap(), "build", "--out", &out]);
        command.args(["--base-url", &format!("https://example.com/{name}")]);
        if name != "corpus" {
            command.args(["--repo", "acme/pitfalls"]);
        }
        command.env_remove("PITFALL_TODAY");
        finish(command, b"").exits(0);
    }
    let status = Command::new("node")
        .arg(format!("{PROJECT}/tests/clients/browser.mjs"))
        .arg(sandbox.outside("sites"))
        .status()
        .unwrap();
    assert!(status.success(), "browser.mjs ended with {status}");
}
