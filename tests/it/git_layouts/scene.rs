//! A registry of two categories, and the real `git` to rearrange it.

use std::path::PathBuf;
use std::process::Command;

use crate::support::{Ran, Sandbox, entry, finish, id, provided};

pub const BASE: [&str; 3] = ["check", "--base", "trunk"];
/// The successor of the first entry.
pub const OTHER: &str = "pitfalls/node/trap-2.md";

/// A registry whose default branch is `trunk`, with the branch `work` checked out.
pub struct Scene {
    pub sandbox: Sandbox,
}

impl Scene {
    /// Made by the `git` on PATH.
    pub fn new() -> Self {
        Self::made_by(None, "")
    }

    /// Made by a `git` that is recent enough for every format, with these options to `git init`.
    pub fn with_format(options: &str) -> Self {
        let git = provided("PITFALL_GIT");
        Self::made_by(git.parent().map(PathBuf::from), options)
    }

    fn made_by(git_folder: Option<PathBuf>, options: &str) -> Self {
        let successor = format!("status: superseded\nsuperseded_by: {}", id(2));
        let mut sandbox = Sandbox::with(&[&successor]);
        sandbox.write(OTHER, entry(2, "category: node"));
        let path = std::env::var_os("PATH").unwrap();
        let folders = git_folder.into_iter().chain(std::env::split_paths(&path));
        let path = std::env::join_paths(folders).unwrap();
        sandbox.set("PATH", path.to_str().unwrap());
        let scene = Self { sandbox };
        scene.shell(
            "git config --global user.name A && git config --global user.email a@example.com",
        );
        scene.shell(&format!("git init -b trunk {options}"));
        scene.commit();
        scene.shell("git switch -c work");
        scene
    }

    /// Runs commands in the registry.
    #[track_caller]
    pub fn shell(&self, commands: &str) -> Ran {
        let shell = self.sandbox.prepare(Command::new("sh"), &["-ec", commands]);
        finish(shell, b"").exits(0)
    }

    pub fn commit(&self) {
        self.shell("git add -A && git commit -m work");
    }

    /// Replaces the repository with a clone of it, made with these options.
    pub fn clone_with(&self, options: &str) {
        self.shell(&format!(
            "git config uploadpack.allowFilter true && cd .. && mv registry origin
             git clone {options} \"file://$PWD/origin\" registry && git -C registry branch trunk origin/trunk"
        ));
    }

    /// Runs the `git` command that a refusal names.
    #[track_caller]
    pub fn follow(&self, refusal: &Ran) {
        assert_ne!(refusal.code, 0, "{refusal:?}");
        let mut quoted = refusal.err.split('`').skip(1).step_by(2);
        let command = quoted.find(|words| words.starts_with("git "));
        self.shell(command.unwrap_or_else(|| panic!("no command in {refusal:?}")));
    }

    /// Holds that `check --base` cannot run, and that once its advice is followed it finds a deletion.
    #[track_caller]
    pub fn assert_advice_works(&self, cause: &str) {
        self.follow(&self.sandbox.run(&BASE).exits(2).says(cause));
        self.sandbox.run(&BASE).exits(0);
        self.sandbox.remove("pitfalls/git/trap-1.md");
        self.sandbox.run(&BASE).exits(1).says("history-deleted");
    }
}
