//! How shells and interpreters say that a program or a library is not installed.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::pattern::compile;

/// Each captures the complaint's words, and the name within them. They say who speaks, since a
/// program may well print "/health: not found".
const PATTERNS: &[&str] = &[
    r"^\S+: (?:(?:line )?\d+: )(?:(?:exec|eval): )?((\S+): (?:command )?not found)$",
    r"^\S+: ((\S+): command not found)$",
    r"^\S+: line \d+: ((/\S*/bin/\S+): No such file or directory)$",
    r"^(?:/usr/bin/)?env: \W(([\w.+-]+)\W: No such file)",
    r"^make(?:\[\d+\])?: (([\w+-]+): (?:No such file or directory|Command not found))$",
    r"(No module named '?([\w.]+))",
    r"in _execute_child\n(?:.*\n){0,2}FileNotFoundError: .*(directory: '([\w.+-]+)')$",
    r"(Cannot find (?:module|package) '([\w@][^']*)')",
    r"Error: spawn(?:Sync)? (([\w.+-]+) ENOENT)",
];

static ANY: LazyLock<Regex> = LazyLock::new(|| compile(&format!("(?m){}", PATTERNS.join("|"))));

/// A message that something is not installed.
pub(super) struct Complaint<'a> {
    /// The program or library.
    pub name: &'a str,
    /// The message, without the shell's name and line.
    pub words: &'a str,
}

/// The complaints in an output, in order.
pub(super) fn complaints(output: &str) -> impl Iterator<Item = Complaint<'_>> {
    ANY.captures_iter(output).filter_map(|found| {
        let mut groups = found.iter().skip(1).flatten();
        let words = groups.next()?.as_str();
        let name = groups.next()?.as_str();
        Some(Complaint { name, words })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(output: &str) -> Vec<&str> {
        complaints(output).map(|it| it.name).collect()
    }

    #[test]
    fn each_speaker_s_complaint_gives_the_name() {
        for output in [
            "sh: 1: frob: not found",
            "./build.sh: 4: exec: frob: not found",
            "bash: line 1: frob: command not found",
            "bash: frob: command not found",
            "env: ‘frob’: No such file or directory",
            "make[1]: frob: No such file or directory",
            "ModuleNotFoundError: No module named 'frob'",
            "line 1901, in _execute_child\n    raise child_exception_type(errno_num)\nFileNotFoundError: [Errno 2] No such file or directory: 'frob'",
            "Error: Cannot find module 'frob'",
            "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'frob' imported from /work/a.mjs",
            "Error: spawnSync frob ENOENT",
        ] {
            assert_eq!(names(output), ["frob"], "{output}");
        }
        let by_path = "bash: line 1: /opt/x/bin/x: No such file or directory";
        assert_eq!(names(by_path), ["/opt/x/bin/x"]);
    }

    #[test]
    fn the_words_are_more_than_a_name_that_any_symptom_could_mention() {
        for (output, words) in [
            ("sh: 1: frob: not found", "frob: not found"),
            ("No module named 'frob'", "No module named 'frob"),
            ("Cannot find module 'frob'", "Cannot find module 'frob'"),
        ] {
            assert_eq!(complaints(output).next().unwrap().words, words);
        }
    }

    #[test]
    fn a_missing_file_or_page_is_no_complaint() {
        for output in [
            "GET /health: not found",
            "error: key: not found",
            "bash: line 1: /work/out.txt: No such file or directory",
            "FileNotFoundError: [Errno 2] No such file or directory: 'data.csv'",
            "Error: Cannot find module './helper'",
            "Error: Cannot find module '/work/main.js'",
        ] {
            assert_eq!(names(output), [""; 0], "{output}");
        }
    }
}
