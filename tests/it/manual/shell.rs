//! A reader's shell, in a fresh clone of this project's registry and with a home of its own.

use std::fs;
use std::process::Command;
use std::time::Duration;

use regex::Regex;
use wait_timeout::ChildExt;
use walkdir::WalkDir;

use crate::support::{PROJECT, Ran, Sandbox};

/// The parts of this project that make up its registry.
const REGISTRY: [&str; 5] = [
    "pitfalls",
    "schemas",
    "examples",
    ".github",
    "judgments.jsonl",
];

/// Makes the clone, which the manual calls `/src/pitfall`. The manual's addresses lead to its origin.
const PRELUDE: &str = r#"
exec > ~/output 2>&1 < /dev/null
trap 'kill $(jobs -p) 2> /dev/null' EXIT
set -e
git config --global user.name Reader
git config --global user.email reader@example.com
git config --global init.defaultBranch main
for address in {git@github.com:,https://github.com/}OWNER/{pitfalls,NAME}.git; do
  git config --global --add "url.$PWD.insteadOf" "$address"
done
mkdir ~/bin
ln -s "$BINARY" ~/bin/pitfall
PATH=~/bin:$PATH
cargo() { [ "$1 $2" = "run --" ] && pitfall "${@:3}"; }
git clone -q . ~/src/pitfall
cd ~/src/pitfall
set +e
"#;

/// Follows each command. It prints the exit code between two record separators, and keeps it in `$?`.
const MARK: &str = r#"code=$?; printf '\036%s\036' "$code"; (exit "$code")"#;

/// A copy of our registry. Today is the day of its latest change, so that time alone changes no output.
fn origin() -> Sandbox {
    let mut sandbox = Sandbox::new();
    let date = Regex::new(r"(?m)^(?:created:|updated:|-) (\d{4}-\d\d-\d\d)").unwrap();
    let mut today = String::new();
    for part in REGISTRY {
        for file in WalkDir::new(format!("{PROJECT}/{part}")) {
            let path = file.unwrap().into_path();
            if path.is_file() {
                let text = fs::read_to_string(&path).unwrap();
                for found in date.captures_iter(&text) {
                    today = today.max(found[1].to_owned());
                }
                sandbox.write(path.strip_prefix(PROJECT).unwrap().to_str().unwrap(), text);
            }
        }
    }
    sandbox.commit();
    sandbox.set("PITFALL_TODAY", &today);
    sandbox
}

/// Runs commands in one shell, and gives what each did, with both of its streams in `out`.
pub fn run(commands: &[&str]) -> Vec<Ran> {
    let sandbox = origin();
    let mut script = PRELUDE.to_owned();
    for command in commands {
        script += &format!("{command}\n{MARK}\n");
    }
    let mut shell = sandbox
        .prepare(Command::new("bash"), &["--norc", "-c", &script])
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("BINARY", env!("CARGO_BIN_EXE_pitfall"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        // An example that names another address fails, and reaches nothing.
        .env("GIT_ALLOW_PROTOCOL", "file")
        .envs(["https_proxy", "http_proxy"].map(|name| (name, "http://127.0.0.1:9")))
        .env("no_proxy", "127.0.0.1,localhost")
        .spawn()
        .unwrap();
    // The bound only keeps a failure from hanging.
    let status = shell.wait_timeout(Duration::from_secs(300)).unwrap();
    if status.is_none() {
        shell.kill().unwrap();
    }
    shell.wait().unwrap();

    let home = sandbox.outside("");
    let output = fs::read_to_string(sandbox.outside("output")).unwrap();
    let output = output.replace(&format!("{home}src"), "/src");
    let output = output.replace(&home, "~/");
    let parts: Vec<&str> = output.split('\u{1e}').collect();
    let (pairs, _) = parts.as_chunks();
    assert_eq!(pairs.len(), commands.len(), "{commands:?} ended:\n{output}");
    pairs
        .iter()
        .map(|[out, code]| Ran {
            code: code.parse().unwrap(),
            out: (*out).to_owned(),
            err: String::new(),
        })
        .collect()
}
