//! The compiler allows any import within a crate, so this holds the modules to their order in `lib.rs`.

use std::path::{Path, PathBuf};

use crate::support::PROJECT;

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
fn imports_run_one_way_and_only_the_command_line_prints() {
    let (source, mut earlier) = (Path::new(PROJECT).join("src"), Vec::new());
    let lib = std::fs::read_to_string(source.join("lib.rs"))
        .unwrap()
        .replace('\r', "");
    let imports = regex::Regex::new(r"crate::(?:\{([^}]*)\}|(\w+))").unwrap();
    for layer in lib.split("\n\n") {
        let modules: Vec<&str> = layer
            .lines()
            .filter_map(|line| {
                line.trim_start_matches("pub ")
                    .strip_prefix("mod ")?
                    .strip_suffix(';')
            })
            .collect();
        for module in &modules {
            let code = sources(&source.join(module));
            for found in imports.captures_iter(&code) {
                for name in found
                    .get(1)
                    .or(found.get(2))
                    .unwrap()
                    .as_str()
                    .split(',')
                    .map(str::trim)
                    .filter(|name| !name.is_empty())
                {
                    assert!(
                        name == *module || earlier.contains(&name),
                        "{module} imports {name}, which is not in an earlier layer"
                    );
                }
            }
            assert!(
                *module == "cli" || !code.contains("std::io::std"),
                "{module} uses a standard stream"
            );
        }
        earlier.extend(modules);
    }
    assert_eq!(earlier.last(), Some(&"cli"));
}
