//! The compiler allows any import within a crate, so this holds the modules to their order.

use std::path::{Path, PathBuf};

use crate::support::PROJECT;

/// Each may import only from those before it.
const LAYERS: &[&str] = &[
    "base", "text", "finding", "shell", "entry", "snapshot", "registry", "search", "check", "view",
    "intake", "plan", "receipt", "git", "github", "publish", "front",
];

/// The text of a module's file, and of every file in its folder.
fn sources(path: &Path) -> String {
    let read = |path: PathBuf| {
        if path.is_dir() {
            sources(&path)
        } else {
            std::fs::read_to_string(path).unwrap()
        }
    };
    let inside = std::fs::read_dir(path)
        .into_iter()
        .flatten()
        .map(|file| read(file.unwrap().path()));
    inside
        .chain(std::fs::read_to_string(path.with_extension("rs")))
        .collect()
}

#[test]
fn imports_run_one_way() {
    let imports = regex::Regex::new(r"crate::(\w+)").unwrap();
    for (position, layer) in LAYERS.iter().enumerate() {
        let code = sources(&Path::new(PROJECT).join("src").join(layer));
        for import in imports.captures_iter(&code) {
            let name = &import[1];
            assert!(
                LAYERS[..=position].contains(&name),
                "{layer} imports {name}, which is a later layer"
            );
        }
    }
}
