//! What `check` tells the author of an entry.

use insta::assert_snapshot;

use crate::support::{Sandbox, finish};

#[test]
fn concise_output_is_one_line_for_each_finding() {
    let sandbox = Sandbox::with(&["fix: \"\"", "model_version: 4.10"]);
    let ran = sandbox.run(&["check", "--format", "concise"]).exits(1);
    assert_snapshot!(ran.out, @"");
    assert_snapshot!(ran.err, @"");
}

#[test]
fn concise_paths_open_from_the_current_folder() {
    let sandbox = Sandbox::with(&["fix: \"\""]);
    for (folder, root) in [("pitfalls/git", &[][..]), ("..", &["--root", "registry"])] {
        let folder = sandbox.root().join(folder);
        let mut command = sandbox.command(&["check", "--format", "concise"]);
        command.args(root).current_dir(&folder);
        let out = finish(command, b"").out;
        let (file, _) = out.split_once(":8:").unwrap();
        assert!(folder.join(file).is_file(), "{out}");
    }
}
