//! Which source file imports which, read from the text of `src/`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::PROJECT;

/// A file's module path under the crate's root, such as `["entry", "yaml"]`.
pub type Module = Vec<String>;

/// The imports of each file. A re-export is no import: it leads to the file that has the item.
pub struct Graph(BTreeMap<Module, BTreeSet<Module>>);

/// The paths that one file names, each from the crate's root.
#[derive(Default)]
struct Paths {
    imported: Vec<Module>,
    re_exported: Vec<Module>,
}

impl Graph {
    pub fn of_sources() -> Self {
        let root = format!("{PROJECT}/src");
        let mut files = Vec::new();
        for found in WalkDir::new(&root).into_iter().map(Result::unwrap) {
            if found.file_type().is_file() {
                let name = found.path().strip_prefix(&root).unwrap().with_extension("");
                let text = std::fs::read_to_string(found.path()).unwrap();
                files.push((name.to_str().unwrap().replace('\\', "/"), text));
            }
        }
        Self::new(
            files
                .iter()
                .map(|(name, text)| (name.as_str(), text.as_str())),
        )
    }

    pub fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut paths = BTreeMap::new();
        for (name, text) in files {
            let module: Module = name.split('/').map(str::to_owned).collect();
            paths.insert(module.clone(), Paths::read(&module, text));
        }
        let mut graph = BTreeMap::new();
        for (module, own) in &paths {
            let mut targets: BTreeSet<Module> = own
                .imported
                .iter()
                .filter_map(|path| file_of(path, &paths))
                .collect();
            targets.remove(module);
            graph.insert(module.clone(), targets);
        }
        Self(graph)
    }

    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.0.keys()
    }

    pub fn edges(&self) -> impl Iterator<Item = (&Module, &Module)> {
        self.0
            .iter()
            .flat_map(|(from, targets)| targets.iter().map(move |to| (from, to)))
    }

    /// The shortest way from a file back to itself, as `a -> b -> a`.
    pub fn cycle_through(&self, start: &Module) -> Option<String> {
        let mut visited = BTreeSet::new();
        let mut queue = VecDeque::from([(start, start.join("::"))]);
        while let Some((module, trail)) = queue.pop_front() {
            for next in &self.0[module] {
                let trail = format!("{trail} -> {}", next.join("::"));
                if next == start {
                    return Some(trail);
                }
                if visited.insert(next) {
                    queue.push_back((next, trail));
                }
            }
        }
        None
    }
}

impl Paths {
    fn read(module: &Module, text: &str) -> Self {
        static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^\s*//.*").unwrap());
        static USE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(\bpub(?:\([^)]*\))? )?\buse ([\w:{][\w\s:{},*]*);").unwrap()
        });
        static INLINE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(\(in |\$)?\b((?:crate|super)(?:::\w+)+)").unwrap());

        // A unit test may use anything.
        let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
        let code = COMMENT.replace_all(code, "");
        let mut paths = Self::default();
        for statement in USE.captures_iter(&code) {
            let list = if statement.get(1).is_some() {
                &mut paths.re_exported
            } else {
                &mut paths.imported
            };
            list.extend(
                expand(&statement[2])
                    .iter()
                    .map(|path| absolute(module, path)),
            );
        }
        for path in INLINE.captures_iter(&USE.replace_all(&code, "")) {
            // A visibility is no import, and a macro's path is its caller's.
            if path.get(1).is_none() {
                paths.imported.push(absolute(module, &path[2]));
            }
        }
        paths
    }
}

/// The paths of a `use` tree: `a::{b, c as d}` gives `a::b` and `a::c`.
fn expand(tree: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut prefixes = vec![String::new()];
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let name = piece
            .trim_end_matches(['{', '}', ','])
            .split_whitespace()
            .next()
            .unwrap_or_default();
        let path = format!("{}{name}", prefixes.last().unwrap());
        if piece.ends_with('{') {
            prefixes.push(path);
            continue;
        }
        if !name.is_empty() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

/// A path as written in `module`, from the crate's root. One into another crate lands under
/// `module` itself, where it names no file.
fn absolute(module: &Module, path: &str) -> Module {
    let mut absolute = module.clone();
    for segment in path.split("::") {
        match segment {
            "crate" => absolute.clear(),
            "super" => drop(absolute.pop()),
            "self" => {}
            name => absolute.push(name.to_owned()),
        }
    }
    absolute
}

/// The file that has the item at `path`.
fn file_of(path: &[String], files: &BTreeMap<Module, Paths>) -> Option<Module> {
    let length = (1..=path.len())
        .rev()
        .find(|&length| files.contains_key(&path[..length]))?;
    let (module, item) = path.split_at(length);
    let original = files[module]
        .re_exported
        .iter()
        .find(|original| original.last() == item.first());
    match original {
        Some(original) if original[..] != path[..=length] => file_of(original, files),
        _ => Some(module.to_vec()),
    }
}
