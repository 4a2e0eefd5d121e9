//! What `check` tells the author of an entry.

use insta::assert_snapshot;

use crate::support::{PROJECT, Sandbox, finish};

#[test]
fn concise_output_is_one_line_for_each_finding() {
    let sandbox = Sandbox::with(&["fix: \"\"", "model_version: 4.10"]);
    let ran = sandbox.run(&["check", "--format", "concise"]).exits(1);
    assert_snapshot!(ran.out, @r#"
    pitfalls/git/trap-1.md:9:6: error: `fix` is empty (say what to do about it) [empty-value]
    pitfalls/git/trap-2.md:10:16: warning: other YAML readers take `4.10` for a number (write it as "4.10") [yaml-ambiguous]
    "#);
    assert_snapshot!(ran.err, @r"Checked 2 entries: 1 error and 1 warning. `pitfall check --fix` fixes 1.");
}

#[test]
fn concise_paths_open_from_the_current_folder() {
    let sandbox = Sandbox::with(&["fix: \"\""]);
    for (folder, root) in [("pitfalls/git", &[][..]), ("..", &["--root", "registry"])] {
        let folder = sandbox.root().join(folder);
        let mut command = sandbox.command(&["check", "--format", "concise"]);
        command.args(root).current_dir(&folder);
        let out = finish(command, b"").out;
        let (file, _) = out.split_once(":9:").unwrap();
        assert!(folder.join(file).is_file(), "{out}");
    }
}

const AMBIGUOUS: &str = "model_version: 4.10";
const SHARED: &str = "symptoms: [\"fatal: refusing to merge unrelated histories\"]";

#[test]
fn warnings_about_files_that_the_author_has_not_changed_are_only_counted() {
    let sandbox = Sandbox::with(&[AMBIGUOUS, AMBIGUOUS]);
    sandbox.commit();
    sandbox.run(&["check"]).says("2 warnings");
    sandbox.put(3, AMBIGUOUS);
    assert_snapshot!(sandbox.run(&["check"]).exits(0).out, @r#"
    warning[yaml-ambiguous]: other YAML readers take `4.10` for a number
      --> pitfalls/git/trap-3.md:10:16
       |
    10 | model_version: 4.10
       |                ^^^^
       |
       = help: write it as "4.10" (`--fix` does this)

    Checked 3 entries: 1 warning. `pitfall check --fix` fixes 1.
    Left out 2 warnings about files that you have not changed; `--all` shows every one.
    "#);
    sandbox.run(&["check", "--all"]).says("3 warnings");
    sandbox
        .run(&["check", "--deny-warnings"])
        .says("3 warnings");
    assert_eq!(sandbox.findings(&[]).len(), 3);
}

#[test]
fn an_error_is_shown_whoever_made_it() {
    let sandbox = Sandbox::with(&["fix: \"\""]);
    sandbox.commit();
    sandbox.put(2, "");
    sandbox.run(&["check"]).exits(1).says("trap-1.md");
}

#[test]
fn committed_work_is_still_the_authors_until_the_remote_has_it() {
    let sandbox = Sandbox::with(&[AMBIGUOUS]);
    let pushed = sandbox.commit().parse().unwrap();
    let git = sandbox.git();
    git.reference("refs/remotes/origin/HEAD", pushed, true, "")
        .unwrap();
    sandbox.put(2, "");
    sandbox.commit();
    sandbox.run(&["check"]).says("Left out 1 warning");
}

#[test]
fn a_repeated_error_is_reported_in_the_new_entry_wherever_it_sorts() {
    let sandbox = Sandbox::new();
    sandbox.put(2, SHARED);
    sandbox.commit();
    sandbox.put(1, SHARED);
    assert_eq!(
        sandbox.findings(&[]),
        ["warning symptom-shared trap-1.md:9"]
    );
}

#[test]
fn a_repeated_error_is_reported_between_drafts_and_between_near_copies() {
    let draft = format!("{SHARED}\nroot_cause: TODO\nfix: TODO");
    let found = Sandbox::with(&[&draft, &draft]).findings(&["--draft"]);
    assert!(found.iter().any(|line| line.contains("symptom-shared")));

    let one = format!("{SHARED}\nroot_cause: Two roots.");
    let longer = one.replace("\"]", "\", \"fatal: no merge base was found\"]");
    let found = Sandbox::with(&[&one, &longer]).findings(&[]);
    assert!(found.iter().any(|line| line.contains("symptom-shared")));
}

#[test]
fn the_pre_commit_hook_lets_a_draft_through_and_stops_an_error() {
    let hooks = std::fs::read_to_string(format!("{PROJECT}/.pre-commit-hooks.yaml")).unwrap();
    let hooks: serde_yaml::Value = serde_yaml::from_str(&hooks).unwrap();
    let command: Vec<&str> = hooks[0]["entry"].as_str().unwrap().split(' ').collect();
    Sandbox::with(&["fix: TODO"]).run(&command[1..]).exits(0);
    Sandbox::with(&["fix: \"\""]).run(&command[1..]).exits(1);
}

#[test]
fn sorting_the_keys_of_a_field_changes_no_advice() {
    let sandbox = Sandbox::with(&["fix_code: {language: sh, code: git fetch}"]);
    sandbox.commit();
    sandbox.put(1, "fix_code: {code: git fetch, language: sh}");
    assert_eq!(sandbox.findings(&["--base", "HEAD"]), [""; 0]);
    sandbox.put(1, "fix_code: {code: git pull, language: sh}");
    assert_eq!(
        sandbox.findings(&["--base", "HEAD"]),
        ["warning history-updated trap-1.md:10"]
    );
}
