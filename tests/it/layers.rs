//! The compiler allows any import within a crate, so these tests hold the modules to the design
//! in `docs/architecture.md`.

mod imports;

use std::collections::BTreeSet;

use self::imports::{Graph, Module};
use crate::support::PROJECT;

/// Each may import only from those before it.
const LAYERS: &[&str] = &[
    "base",
    "text",
    "finding",
    "shell",
    "matcher",
    "entry",
    "snapshot",
    "registry",
    "search",
    "check",
    "view",
    "intake",
    "plan",
    "receipt",
    "git",
    "sources",
    "advice",
    "sandbox",
    "reproduce",
    "github",
    "publish",
    "front",
];

/// Modules outside the layers, which nothing may import.
const TOPS: &[&str] = &["lib", "main", "invariants"];

fn layer_of(module: &Module) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == module[0])
}

#[test]
fn every_module_is_in_a_listed_layer() {
    for module in Graph::of_sources().modules() {
        let is_listed = layer_of(module).is_some() || TOPS.contains(&module[0].as_str());
        assert!(
            is_listed,
            "add `{}` to LAYERS, and to docs/architecture.md",
            module[0]
        );
    }
}

/// The compiler never opens a file that no `mod` names, so it cannot call that dead code.
#[test]
fn every_file_is_declared_as_a_module() {
    for module in Graph::of_sources().modules() {
        let parent = match &module[..] {
            [name] if name == "lib" || name == "main" => continue,
            [_] => "lib".to_owned(),
            path => path[..path.len() - 1].join("/"),
        };
        let declaration = format!("mod {};", module[module.len() - 1]);
        let text = std::fs::read_to_string(format!("{PROJECT}/src/{parent}.rs")).unwrap();
        assert!(
            text.lines().any(|line| line.ends_with(&declaration)),
            "add `{declaration}` to src/{parent}.rs"
        );
    }
}

#[test]
fn imports_run_one_way_between_layers() {
    for (from, to) in Graph::of_sources().edges() {
        let Some(own_layer) = layer_of(from) else {
            continue;
        };
        let is_allowed = layer_of(to).is_some_and(|layer| layer <= own_layer);
        assert!(
            is_allowed,
            "{} imports {}, which is in a later layer",
            from.join("::"),
            to.join("::")
        );
    }
}

#[test]
fn only_the_command_line_imports_another_front() {
    for (from, to) in Graph::of_sources().edges() {
        if let ([from_layer, front, ..], [to_layer, other, ..]) = (&from[..], &to[..])
            && from_layer == "front"
            && to_layer == "front"
        {
            assert!(
                front == other || front == "cli",
                "{} imports the front `{other}`",
                from.join("::")
            );
        }
    }
}

#[test]
fn no_files_import_each_other() {
    let graph = Graph::of_sources();
    let cycles: BTreeSet<String> = graph
        .modules()
        .filter_map(|module| graph.cycle_through(module))
        .collect();
    assert!(
        cycles.is_empty(),
        "these imports run in a circle: {cycles:#?}"
    );
}

#[test]
fn a_cycle_is_found_through_nested_imports_and_re_exports() {
    let graph = Graph::new([
        ("a", "mod b; mod c; pub use self::c::C;"),
        ("a/b", "use crate::{a::{C as D}};"),
        ("a/c", "// use super::nothing;\nfn f() { super::b::g() }"),
    ]);
    let start = vec!["a".to_owned(), "b".to_owned()];
    assert_eq!(
        graph.cycle_through(&start).as_deref(),
        Some("a::b -> a::c -> a::b")
    );
}

#[test]
fn the_architecture_lists_the_layers_in_order() {
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/architecture.md")).unwrap();
    let rows = regex::Regex::new(r"(?m)^\| `(\w+)/` \|").unwrap();
    let listed: Vec<&str> = rows
        .captures_iter(&page)
        .map(|row| row.get(1).unwrap().as_str())
        .collect();
    assert_eq!(listed, LAYERS);
}
