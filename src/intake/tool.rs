//! The tool that printed some output, which nobody has named.

use std::sync::LazyLock;

use regex::{Regex, RegexSet};

use crate::base::pattern::compile;

/// Tools that are known by the form of their errors. The first that shows wins, so one that runs
/// others comes after those.
const TOOLS: &[(&str, &str)] = &[
    (
        "pip",
        r"\bpip3? install\b|No matching distribution|externally-managed-environment",
    ),
    (
        "pytest",
        r"^=+ (?:FAILURES|ERRORS|short test summary info) =+$",
    ),
    (
        "python",
        r#"^Traceback \(most recent call last\)|^ *File ".*", line \d+"#,
    ),
    ("node", r"^Node\.js v\d|\bnode:internal/"),
    (
        "cargo",
        r"^error: could not compile `|\bCargo\.(?:toml|lock)\b",
    ),
    ("npm", r"^npm (?:error|ERR!) "),
    (
        "docker",
        r"\bDockerfile\b|(?i:\bdocker daemon\b)|^Error response from daemon",
    ),
    ("kubectl", r"^Error from server \("),
    ("linker", r"^\S*\b(?:ld|collect2): "),
    (
        "git",
        r"^(?:fatal|hint): |\.git/|\bknown to git\b|^error: failed to push|^CONFLICT \(",
    ),
    ("make", r"^g?make(?:\[\d+\])?: |^\S*Makefile:\d+: "),
];

/// Words that open a line as a program's name does, and name none.
const LABELS: &[&str] = &[
    "debug",
    "error",
    "exception",
    "failed",
    "help",
    "info",
    "note",
    "panic",
    "reason",
    "remote",
    "stderr",
    "stdout",
    "usage",
    "warn",
    "warning",
];

/// The tool that the output's form points to or else, as in `tar: …`, the one that signs a line.
pub(super) fn of(output: &str) -> Option<&str> {
    static SIGNS: LazyLock<RegexSet> = LazyLock::new(|| {
        let patterns = TOOLS.iter().map(|(_, signs)| format!("(?m){signs}"));
        RegexSet::new(patterns).expect("valid patterns")
    });
    static SIGNATURE: LazyLock<Regex> =
        LazyLock::new(|| compile(r"(?m)^(?:/\S*/|-)?([a-z][a-z0-9-]{1,19}): \S"));
    if let Some(position) = SIGNS.matches(output).iter().next() {
        return Some(TOOLS[position].0);
    }
    let mut names = SIGNATURE
        .captures_iter(output)
        .filter_map(|line| line.get(1));
    let name = names.find(|name| !LABELS.contains(&name.as_str()))?;
    Some(name.as_str())
}

/// A line that gives only a name and a version, as Node.js prints after an error.
pub(super) fn version(output: &str) -> Option<&str> {
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| compile(r"(?m)^[A-Za-z][\w.-]* (?:version |v)\d+(?:\.\d+)+$"));
    VERSION.find(output).map(|line| line.as_str())
}
