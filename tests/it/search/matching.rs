//! When a line is the same error as a symptom, and when it only resembles one.

use crate::support::{Sandbox, entry};

/// A symptom, the fix that goes with it, and lines that are and are not that error.
struct Case {
    symptom: &'static str,
    fix: &'static str,
    same: &'static [&'static str],
    other: &'static [&'static str],
}

impl Case {
    fn fields(&self) -> String {
        let quoted = |text| serde_json::to_string(text).unwrap();
        format!(
            "symptoms: [{}]\nfix: {}",
            quoted(self.symptom),
            quoted(self.fix)
        )
    }

    fn check(&self) {
        let sandbox = Sandbox::with(&[&self.fields()]);
        for (lines, is_same) in [(self.same, true), (self.other, false)] {
            for line in lines {
                let found = sandbox
                    .feed(&["search", "-", "--format", "json"], line)
                    .json();
                let hit = &found["hits"][0];
                assert_eq!(
                    hit["confidence"] == "strong",
                    is_same,
                    "{line:?} against {:?}: {}",
                    self.symptom,
                    hit["matched"]
                );
                assert!(
                    !is_same || hit["matched"]["line"]["number"] == 1,
                    "the match of {line:?} names no line"
                );
            }
        }
    }
}

/// One test for each case, and the list of them all.
macro_rules! cases {
    ($($name:ident: $symptom:literal, fix $fix:literal, same $same:expr, other $other:expr;)*) => {
        const CASES: &[Case] = &[$(Case { symptom: $symptom, fix: $fix, same: &$same, other: &$other }),*];
        $(
            #[test]
            fn $name() {
                Case { symptom: $symptom, fix: $fix, same: &$same, other: &$other }.check();
            }
        )*
    };
}

cases! {
    a_long_row_of_numbers_parts_nothing:
        "error: digest 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 lacks signature",
        fix "Sign it.",
        same ["error: digest 9 8 7 6 5 4 3 2 1 20 19 18 17 16 15 14 13 12 11 10 lacks signature"],
        other ["error: digest 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 lacks length"];
    paths_numbers_and_ids_may_differ:
        "rsync: failed to connect to 10.0.0.7 port 873 after 3021 ms, see /var/log/a/9f3c21ab", fix "Open the port.",
        same ["rsync: failed to connect to 192.168.1.20 port 8730 after 12 ms, see C:\\logs\\b\\77aa01fe"],
        other ["rsync: failed to set times on /var/log/a/9f3c21ab"];
    a_module_is_named_by_its_package:
        "ModuleNotFoundError: No module named 'shop_tools'", fix "Install shop-tools.",
        same ["ModuleNotFoundError: No module named 'shop_tools'"],
        other ["ModuleNotFoundError: No module named 'yaml'"];
    a_module_is_named_by_the_start_of_an_import:
        "ModuleNotFoundError: No module named 'distutils'", fix "Replace `distutils.version` with `packaging`.",
        same ["ModuleNotFoundError: No module named 'distutils'"],
        other ["ModuleNotFoundError: No module named 'imp'"];
    a_value_that_the_fix_does_not_name_is_an_example:
        "TypeError: 'tuple' object does not support item assignment", fix "Copy it to a list.",
        same ["TypeError: 'str' object does not support item assignment"],
        other ["TypeError: 'tuple' object does not support item deletion here or anywhere", "TypeError: 'tuple' object is not callable"];
    a_value_that_the_fix_names_is_the_problem:
        "ImportError: cannot import name 'soft_unicode' from 'markupsafe'", fix "Pin the package, as `soft_unicode` is gone.",
        same ["ImportError: cannot import name 'soft_unicode' from 'markupsafe' (/opt/lib/markupsafe/__init__.py)"],
        other ["ImportError: cannot import name 'escape_silent' from 'markupsafe'"];
    an_identifier_that_the_fix_names_is_the_problem:
        "ReferenceError: structuredClone is not defined in this scope", fix "Upgrade to get `structuredClone`.",
        same ["Uncaught ReferenceError: structuredClone is not defined in this scope"],
        other ["ReferenceError: fetch is not defined in this scope"];
    a_file_that_the_fix_names_is_the_problem:
        "Unable to create '/a/.git/index.lock': File exists.", fix "Remove index.lock.",
        same ["fatal: Unable to create '/srv/app/.git/index.lock': File exists."],
        other ["fatal: Unable to create '/srv/app/.git/shallow.lock': File exists."];
    a_value_is_kept_where_nothing_else_is_left:
        "env: 'node\\r': No such file or directory", fix "Save it with LF.",
        same ["env: ‘node\\r’: No such file or directory"],
        other ["env: 'node': No such file or directory", "cat: notes.txt: No such file or directory"];
    a_placeholder_stands_for_anything:
        "fatal: the branch <name> has diverged from <the remote branch>", fix "Rebase the branch by name.",
        same ["fatal: the branch topic has diverged from origin/topic", "fatal: the branch my new work has diverged from main"],
        other ["fatal: the branch topic has been deleted from origin"];
    a_program_s_name_may_be_left_out_but_not_replaced:
        "bash: jq: command not found", fix "Install it.",
        same ["jq: command not found", "/bin/bash: line 4: jq: command not found"],
        other ["bash: yq: command not found"];
    a_code_alone_is_enough:
        "ERR_STREAM_PREMATURE_CLOSE", fix "Wait for the end.",
        same ["Error [ERR_STREAM_PREMATURE_CLOSE]: Premature close"],
        other ["Error [ERR_STREAM_DESTROYED]: Premature close"];
    another_code_is_another_error:
        "error TS2305: Module has no exported member", fix "Export it.",
        same ["src/a.ts(1,10): error TS2305: Module '\"./b\"' has no exported member 'c'."],
        other ["src/a.ts(1,10): error TS2614: Module '\"./b\"' has no exported member 'c'."];
    a_status_decides:
        "Request failed with status 429 from the gateway", fix "Slow down.",
        same ["AxiosError: Request failed with status 429 from the gateway"],
        other ["AxiosError: Request failed with status 502 from the gateway"];
    a_message_does_without_its_errno:
        "Network unreachable (ENETUNREACH)", fix "Use IPv4.",
        same ["dial tcp: connect: network unreachable"],
        other ["Error: EHOSTUNREACH network unreachable"];
    a_bare_class_is_of_one_package:
        "java.util.IllegalFormatException", fix "Check the format.",
        same ["Caused by: java.util.IllegalFormatException: d != String", "IllegalFormatException: d != String"],
        other ["org.example.IllegalFormatException: d != String"];
    signs_decide:
        "run.sh: 3: [[: not found", fix "Run it with bash.",
        same ["./deploy.sh: 12: [[: not found"],
        other ["./deploy.sh: 12: jq: not found", "./deploy.sh: 12: [[1: not found"];
    signs_in_a_name_decide:
        "error: no C++ compiler was detected", fix "Install a C++ compiler.",
        same ["configure: error: no C++ compiler was detected"],
        other ["configure: error: no C# compiler was detected"];
    a_negation_decides:
        "fatal: the remote ref is a symbolic reference pointing elsewhere", fix "Name the target.",
        same ["error: the remote ref is a symbolic reference pointing elsewhere"],
        other ["fatal: the remote ref is not a symbolic reference pointing elsewhere"];
    case_accents_and_unicode_forms_are_folded:
        "Erreur : le répertoire privé est verrouillé", fix "Unlock it.",
        same ["ERREUR : LE REPERTOIRE PRIVE EST VERROUILLE", "Erreur : le re\u{301}pertoire prive\u{301} est ｖｅｒｒｏｕｉｌｌé"],
        other ["Erreur : le fichier public est introuvable"];
    a_script_without_spaces_is_compared_by_its_characters:
        "数据库连接已经关闭", fix "Reconnect.",
        same ["错误：数据库连接已经关闭 (id 7)"],
        other ["错误：数据库不存在"];
    advice_after_the_first_sentence_may_differ:
        "Invalid hook placement detected. Move it to the top of the component.", fix "Move it.",
        same ["Error: Invalid hook placement detected. See the guide."],
        other ["Error: Move it to the top of the component."];
    an_error_is_found_in_narration:
        "fatal: refusing to fetch into checked out branch", fix "Detach first.",
        same ["After lunch I ran it again and got \"fatal: refusing to fetch into checked out branch\", which is new."],
        other ["After lunch I checked out a branch and ran fetch, which was fine."];
    a_retold_error_is_recognised_in_another_order:
        "sorted columns compared across locales give mismatch", fix "Set one.",
        same ["Error: mismatch when comparing sorted columns across locales"],
        other ["Error: no sorted columns to compare across locales"];
    general_words_identify_nothing:
        "Build failed", fix "Read the log.",
        same [],
        other ["Build failed", "error: build failed"];
}

/// A registry with every case's entry, and every case's lines.
pub(super) fn every_case() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::with(&[super::logs::FIELDS]);
    let mut lines = Vec::new();
    for (number, case) in (2..).zip(CASES) {
        sandbox.write(
            &format!("pitfalls/git/trap-{number}.md"),
            entry(number, &case.fields()),
        );
        lines.extend(
            case.same
                .iter()
                .chain(case.other)
                .map(|&line| line.to_owned()),
        );
    }
    (sandbox, lines)
}

fn strong_hits(sandbox: &Sandbox, query: &str) -> usize {
    let found = sandbox
        .feed(&["search", "-", "--strong", "--format", "json"], query)
        .json();
    found["hits"].as_array().unwrap().len()
}

#[test]
fn two_right_entries_are_both_strong() {
    let symptom = "symptoms: [\"fatal: the pack index is truncated\"]";
    let sandbox = Sandbox::with(&[symptom, symptom]);
    assert_eq!(
        strong_hits(&sandbox, "fatal: the pack index is truncated"),
        2
    );
}

#[test]
fn a_kind_of_failure_does_not_match_without_its_message() {
    let sandbox = Sandbox::with(&[
        "symptoms: [\"tool error code EUSAGE\", \"tool error the lockfile is out of date\"]",
    ]);
    assert_eq!(
        strong_hits(
            &sandbox,
            "tool error code EUSAGE\ntool error give a package name"
        ),
        0
    );
    assert_eq!(
        strong_hits(
            &sandbox,
            "tool error code EUSAGE\ntool error the lockfile is out of date"
        ),
        1
    );
}

#[test]
fn a_retired_entry_is_never_strong() {
    assert_eq!(
        strong_hits(
            &Sandbox::with(&["status: retired"]),
            "fatal: E0001 happened"
        ),
        0
    );
}

#[test]
fn a_symptom_that_is_a_traceback_matches_by_its_error() {
    let traceback = "symptoms: [\"Traceback (most recent call last):\\n  File \\\"a.py\\\", line 1, in <module>\\n    go()\\nLookupError: unknown encoding: utf8mb4\"]";
    assert_eq!(
        strong_hits(
            &Sandbox::with(&[traceback]),
            "LookupError: unknown encoding: utf8mb4"
        ),
        1
    );
}
