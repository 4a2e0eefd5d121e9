//! A scratch registry, and the binary run inside it with a clean environment.

mod app;
pub mod fake_github;
pub mod hub;
#[cfg(target_os = "linux")]
pub mod pty;
pub mod reporter;
mod routes;
mod server;
pub mod web;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// The date that the binary takes for today.
pub const TODAY: &str = "2026-06-01";
/// The root of this project's source.
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
/// Text that looks like a GitHub token. It is in two parts, so that no scanner takes this file for a leak.
pub const TOKEN: &str = concat!("ghp_", "Zk3Qp9Lm2Xv7Rt5Bn8Wc4Yd6Hs1Jf0GaUe7K");

/// The id of the entry with this number.
pub fn id(number: usize) -> String {
    format!("{number:08}-5d4a-4b6f-9a7c-1e2d3c4b5a60")
}

/// A clean entry. Each field in `changes` replaces the one of its name, or is added.
pub fn entry(number: usize, changes: &str) -> String {
    let fields = [
        format!("id: {}", id(number)),
        format!("title: Trap A{number:04} B{number:04} D{number:04} F{number:04}"),
        "category: git".into(),
        "tags: [git, ci]".into(),
        format!("symptoms: [\"fatal: E{number:04} happened\"]"),
        format!("root_cause: Cause C{number:04}."),
        "fix: Fetch more history first.".into(),
        "created: 2026-03-04".into(),
    ];
    let is_replaced = |field: &&String| {
        changes
            .lines()
            .any(|line| line.split(':').next() == field.split(':').next())
    };
    let lines: String = fields
        .iter()
        .filter(|field| !is_replaced(field))
        .map(String::as_str)
        .chain(changes.lines())
        .map(|line| format!("{line}\n"))
        .collect();
    format!("---\n{lines}---\n")
}

/// One of the JSON files in `examples/`.
pub fn example(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("{PROJECT}/examples/{name}.json")).unwrap())
        .unwrap()
}

/// A Breadcrumb report whose fingerprint and error depend on `concept`.
pub fn report(concept: &str) -> Value {
    let mut report = example("breadcrumb");
    report["friction"][0]["concept"] = concept.into();
    report["friction"][0]["summary"] =
        format!("TypeError: create_{concept} is not a function").into();
    report
}

/// A path that `.ci/run` provides. Without it the test fails, rather than passing unseen.
pub fn provided(variable: &str) -> PathBuf {
    std::env::var_os(variable)
        .unwrap_or_else(|| panic!("set {variable}, as .ci/run does"))
        .into()
}

/// A temporary folder with a registry in it, and the variables that the binary gets there.
pub struct Sandbox {
    folder: tempfile::TempDir,
    pub variables: Vec<(String, String)>,
}

/// A finished run of the binary.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// Its output, as JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// Holds that it exited with this code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    /// Holds that it printed these words, on either stream.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.out.contains(words) || self.err.contains(words),
            "no {words:?} in {}{}",
            self.out,
            self.err
        );
        self
    }
}

impl Sandbox {
    /// A registry with no entries.
    pub fn new() -> Self {
        let sandbox = Self {
            folder: tempfile::tempdir().unwrap(),
            variables: Vec::new(),
        };
        sandbox.write("pitfalls/README.md", "Entries.\n");
        sandbox
    }

    /// A registry with `pitfalls/git/trap-N.md` for each of `changes`, numbered from 1.
    pub fn with(changes: &[&str]) -> Self {
        let sandbox = Self::new();
        for (index, change) in changes.iter().enumerate() {
            sandbox.put(index + 1, change);
        }
        sandbox
    }

    /// The registry's folder, which the binary runs in.
    pub fn root(&self) -> PathBuf {
        self.folder.path().join("registry")
    }

    /// A path beside the registry.
    pub fn outside(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file under the root, making its folders.
    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    /// Writes `pitfalls/git/trap-N.md` as [`entry`] gives it.
    pub fn put(&self, number: usize, changes: &str) {
        self.write(
            &format!("pitfalls/git/trap-{number}.md"),
            entry(number, changes),
        );
    }

    /// The text of a file under the root.
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root().join(path)).unwrap()
    }

    /// Deletes a file under the root.
    pub fn remove(&self, path: &str) {
        std::fs::remove_file(self.root().join(path)).unwrap();
    }

    /// Sets an environment variable for every later run.
    pub fn set(&mut self, name: &str, value: &str) {
        self.variables.push((name.into(), value.into()));
    }

    /// The registry's Git repository, which is made on first use.
    pub fn git(&self) -> git2::Repository {
        git2::Repository::init_opts(
            self.root(),
            git2::RepositoryInitOptions::new().initial_head("main"),
        )
        .unwrap()
    }

    /// Commits every file, and gives the commit's id.
    pub fn commit(&self) -> String {
        let repository = self.git();
        let mut index = repository.index().unwrap();
        index
            .add_all(["*"], git2::IndexAddOption::DEFAULT, None)
            .unwrap();
        index.update_all(["*"], None).unwrap();
        index.write().unwrap();
        let tree = repository.find_tree(index.write_tree().unwrap()).unwrap();
        let author = hub::author();
        let parent = repository
            .head()
            .ok()
            .map(|head| head.peel_to_commit().unwrap());
        repository
            .commit(
                Some("HEAD"),
                &author,
                &author,
                "work",
                &tree,
                &parent.iter().collect::<Vec<_>>(),
            )
            .unwrap()
            .to_string()
    }

    /// The binary, ready to be started in the registry.
    pub fn command(&self, args: &[&str]) -> Command {
        self.prepare(Command::new(env!("CARGO_BIN_EXE_pitfall")), args)
    }

    /// Gives a command the sandbox's folder and environment.
    ///
    /// The API's address is always set, so that no test can reach the real one.
    pub fn prepare(&self, mut command: Command, args: &[&str]) -> Command {
        command
            .args(args)
            .current_dir(self.root())
            .env_clear()
            .envs(std::env::vars().filter(|(name, _)| name == "SYSTEMROOT"));
        command
            .env("HOME", self.folder.path())
            .env("PITFALL_TODAY", TODAY)
            .env("PITFALL_WRITE_PAUSE_MS", "0");
        command
            .env("GITHUB_API_URL", "http://127.0.0.1:9")
            .envs(self.variables.iter().cloned());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs the binary with no input.
    pub fn run(&self, args: &[&str]) -> Ran {
        self.feed(args, "")
    }

    /// Runs the binary with this input.
    pub fn feed(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        finish(self.command(args), input.as_ref())
    }

    /// Each finding as `severity rule file:line`.
    pub fn findings(&self, args: &[&str]) -> Vec<String> {
        let output = self
            .run(&[&["check", "--format", "json"], args].concat())
            .json();
        output["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(finding_line)
            .collect()
    }

    /// The results of `ingest` for this input.
    pub fn ingest(&self, input: impl ToString, args: &[&str]) -> Vec<Value> {
        self.feed(
            &[&["ingest", "-", "--format", "json"], args].concat(),
            input.to_string(),
        )
        .json()["results"]
            .as_array()
            .unwrap()
            .clone()
    }
}

fn finding_line(finding: &Value) -> String {
    let severity = text(&finding["severity"]);
    let rule = text(&finding["rule"]);
    let file = Path::new(text(&finding["path"])).file_name().unwrap();
    format!("{severity} {rule} {}:{}", file.display(), finding["line"])
}

/// Starts a command, gives it its input, and waits for it.
pub fn finish(mut command: Command, input: &[u8]) -> Ran {
    let mut child = command.spawn().unwrap();
    // The binary may refuse and exit before it has read everything.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: output.status.code().unwrap_or(-1),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// A JSON value that must be a string.
#[track_caller]
pub fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is not text"))
}

/// The `outcome` of each of `ingest`'s results.
pub fn outcomes(results: &[Value]) -> Vec<&str> {
    results
        .iter()
        .map(|result| text(&result["outcome"]))
        .collect()
}

/// Holds that a text has these words in it.
#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

/// Waits for another process. The bound only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    for _ in 0..1200 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("it never happened");
}

/// A text with `COMMIT` for each commit's id, since those differ from run to run.
pub fn without_commits(text: &str) -> String {
    let long = regex::Regex::new(r"\b[0-9a-f]{40}\b")
        .unwrap()
        .replace_all(text, "COMMIT");
    regex::Regex::new(r"`[0-9a-f]{7}`")
        .unwrap()
        .replace_all(&long, "`COMMIT`")
        .into_owned()
}
