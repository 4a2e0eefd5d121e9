//! Making and reading commits in the fake GitHub's repository.

use std::collections::BTreeMap;

use git2::{FileMode, Oid, Sort, TreeWalkMode, TreeWalkResult};

use super::state::Hub;

/// What a commit does to one path.
#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    /// Writes a regular file with this text.
    File(&'a str),
    /// Writes an executable file with this text.
    Executable(&'a str),
    /// Writes a symbolic link to this target.
    Symlink(&'a str),
    /// Writes a submodule, whose commit is in no repository here.
    Submodule,
    Delete,
}

/// The short form that most tests use: a regular file's text, or `None` to delete it.
fn as_edits<'a>(files: &[(&'a str, Option<&'a str>)]) -> Vec<(&'a str, Edit<'a>)> {
    files
        .iter()
        .map(|(path, text)| (*path, text.map_or(Edit::Delete, Edit::File)))
        .collect()
}

/// The author of every commit that a test makes.
pub fn author() -> git2::Signature<'static> {
    git2::Signature::now("Test", "test@example.com").unwrap()
}

impl Hub {
    /// A commit's root tree.
    pub fn tree_of(&self, commit: Oid) -> Oid {
        self.git.find_commit(commit).unwrap().tree_id()
    }

    /// The id of the folder of workflows in a tree, if it has one.
    pub fn workflows_in(&self, tree: Oid) -> Option<Oid> {
        let tree = self.git.find_tree(tree).unwrap();
        let folder = tree.get_path(".github/workflows".as_ref()).ok()?;
        Some(folder.id())
    }

    /// The commits that `head` has and `base` lacks, oldest first.
    pub fn commits_between(&self, base: Oid, head: Oid) -> Vec<Oid> {
        let mut walk = self.git.revwalk().unwrap();
        walk.set_sorting(Sort::TOPOLOGICAL | Sort::REVERSE).unwrap();
        walk.push(head).unwrap();
        walk.hide(base).unwrap();
        walk.map(Result::unwrap).collect()
    }

    /// A commit's message.
    pub fn message_of(&self, commit: Oid) -> String {
        let commit = self.git.find_commit(commit).unwrap();
        commit.message().unwrap().to_owned()
    }

    /// A tree with regular files written or deleted. `None` if that cannot be done.
    pub fn tree_with(&self, base: Oid, files: &[(&str, Option<&str>)]) -> Option<Oid> {
        self.edited_tree(base, &as_edits(files))
    }

    /// A tree with these edits. `None` if they cannot be made, as when a deleted file is not there.
    pub fn edited_tree(&self, base: Oid, edits: &[(&str, Edit)]) -> Option<Oid> {
        let blob = |text: &str| self.git.blob(text.as_bytes()).unwrap();
        let mut tree = self.git.find_tree(base).ok()?;
        // libgit2 will not change the kind of an item in place, so what is there goes first.
        let mut removals = git2::build::TreeUpdateBuilder::new();
        let mut writes = git2::build::TreeUpdateBuilder::new();
        for &(path, edit) in edits {
            if tree.get_path(path.as_ref()).is_ok() {
                removals.remove(path);
            } else if matches!(edit, Edit::Delete) {
                return None;
            }
            let (id, mode) = match edit {
                Edit::File(text) => (blob(text), FileMode::Blob),
                Edit::Executable(text) => (blob(text), FileMode::BlobExecutable),
                Edit::Symlink(target) => (blob(target), FileMode::Link),
                Edit::Submodule => ("5".repeat(40).parse().unwrap(), FileMode::Commit),
                Edit::Delete => continue,
            };
            writes.upsert(path, id, mode);
        }
        for mut update in [removals, writes] {
            let id = update.create_updated(&self.git, &tree).ok()?;
            tree = self.git.find_tree(id).unwrap();
        }
        Some(tree.id())
    }

    /// A commit that no branch points to.
    pub fn commit(&self, tree: Oid, parents: &[Oid], message: &str) -> Oid {
        let tree = self.git.find_tree(tree).unwrap();
        let parents: Vec<_> = parents
            .iter()
            .map(|id| self.git.find_commit(*id).unwrap())
            .collect();
        let parents: Vec<_> = parents.iter().collect();
        let author = author();
        self.git
            .commit(None, &author, &author, message, &tree, &parents)
            .unwrap()
    }

    fn commit_edits(&self, parent: Oid, edits: &[(&str, Edit)]) -> Oid {
        let tree = self.edited_tree(self.tree_of(parent), edits).unwrap();
        self.commit(tree, &[parent], "A person's work")
    }

    /// A person's commit of regular files, on a branch that starts from main if it is new.
    pub fn push(&mut self, repo: &str, branch: &str, files: &[(&str, Option<&str>)]) -> Oid {
        self.push_edits(repo, branch, &as_edits(files))
    }

    /// A person's commit of any kind of file, on a branch that starts from main if it is new.
    pub fn push_edits(&mut self, repo: &str, branch: &str, edits: &[(&str, Edit)]) -> Oid {
        let parent = self.tip(repo, branch).unwrap_or(self.main());
        let commit = self.commit_edits(parent, edits);
        self.set_tip(repo, branch, commit);
        commit
    }

    /// Prepares a commit that reaches main just before the next merge call, and gives its id.
    ///
    /// That one call is refused with "Base branch was modified".
    pub fn move_main_before_merge(&mut self, files: &[(&str, Option<&str>)]) -> Oid {
        let commit = self.commit_edits(self.main(), &as_edits(files));
        self.racing_commit = Some(commit);
        commit
    }

    /// The text of every file in a category's folder, by path.
    pub fn entries(&self, commit: Oid) -> BTreeMap<String, String> {
        let mut entries = BTreeMap::new();
        let visit = |folder: &str, item: &git2::TreeEntry| {
            let is_category = folder.starts_with("pitfalls/") && folder.matches('/').count() == 2;
            if is_category && let Ok(blob) = self.git.find_blob(item.id()) {
                entries.insert(
                    format!("{folder}{}", item.name().unwrap()),
                    String::from_utf8_lossy(blob.content()).into_owned(),
                );
            }
            TreeWalkResult::Ok
        };
        let tree = self.git.find_tree(self.tree_of(commit)).unwrap();
        tree.walk(TreeWalkMode::PreOrder, visit).unwrap();
        entries
    }
}
