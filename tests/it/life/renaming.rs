//! Renaming a category.

use insta::assert_snapshot;

use super::{CONFIG, FIRST};
use crate::support::{Sandbox, entry, id};

const SETTINGS: &str = "\
# git is our oldest category
intake:
  default_category: 'NAME' # for now
  categories: {git-scm.com: NAME, github.com: github}
";

#[test]
fn the_files_the_field_and_the_configuration_follow_the_new_name() {
    let sandbox = Sandbox::with(&["", "fix: TODO"]);
    sandbox.write("pitfalls/git/README.md", "About Git.\n");
    sandbox.write(CONFIG, SETTINGS.replace("NAME", "git"));
    let args = ["rename-category", "git", "vcs"];
    let preview = sandbox.run(&[&args[..], &["--dry-run", "--format", "json"]].concat());
    assert_eq!(preview.json()["entries"][1]["id"], id(2));
    assert_eq!(sandbox.read(FIRST), entry(1, ""));

    assert_snapshot!(sandbox.run(&args).exits(0).out, @r"
    Moved pitfalls/git/README.md to pitfalls/vcs/README.md.
    Moved pitfalls/git/trap-1.md to pitfalls/vcs/trap-1.md.
    Moved pitfalls/git/trap-2.md to pitfalls/vcs/trap-2.md.
    Changed .github/pitfall.yml.
    ");
    assert_eq!(
        sandbox.read("pitfalls/vcs/trap-1.md"),
        entry(1, "").replace("category: git", "category: vcs")
    );
    assert_eq!(
        sandbox.read(CONFIG),
        SETTINGS.replace("'NAME'", "vcs").replace("NAME", "vcs")
    );
    assert!(!sandbox.root().join("pitfalls/git").exists());
}

#[test]
fn merging_into_another_category_passes_as_a_pull_request() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write("pitfalls/vcs/other.md", entry(2, "category: vcs"));
    let base = sandbox.commit();
    sandbox.run(&["rename-category", "git", "vcs"]).exits(0);
    let args = ["check", "--base", &base, "--deny-warnings"];
    sandbox.run(&args).exits(0);
    assert!(!sandbox.root().join(FIRST).exists());
}

#[test]
fn a_refused_renaming_moves_nothing() {
    let sandbox = Sandbox::with(&["", ""]);
    sandbox.write("pitfalls/vcs/trap-2.md", entry(3, "category: vcs"));
    let refusals = [
        ["gti", "scm"],
        ["git", "../x"],
        ["git", "aux"],
        ["git", "vcs"],
    ]
    .map(|[old, new]| sandbox.run(&["rename-category", old, new]).exits(1).err);
    assert_snapshot!(refusals.concat(), @r"
    error: there is no category `gti`; did you mean `git`?
    error: `../x` cannot be the new name; choose another, of lower-case letters, digits and hyphens
    error: the result would fail `pitfall check`: pitfalls/aux/trap-1.md:1:1: Windows cannot check out anything called `aux` (choose a longer name)
    error: `pitfalls/vcs/trap-2.md` exists already; rename or remove one of the two files first
    ");
    assert_eq!(sandbox.read(FIRST), entry(1, ""));
}
