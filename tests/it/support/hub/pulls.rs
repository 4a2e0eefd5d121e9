//! Pull requests in the fake GitHub.

use git2::Oid;
use serde_json::{Value, json};

use super::state::{Hub, Issue, Pull, REPO};

impl Hub {
    /// The pull request with this number.
    pub fn pull(&self, number: usize) -> &Pull {
        self.issue(number).pull.as_ref().unwrap()
    }

    /// The pull request with this number, to change.
    pub fn pull_mut(&mut self, number: usize) -> &mut Pull {
        self.issue_mut(number).pull.as_mut().unwrap()
    }

    /// How many pull requests there are, open or not.
    pub fn pulls(&self) -> usize {
        self.issues
            .iter()
            .filter(|issue| issue.pull.is_some())
            .count()
    }

    /// The commit that a pull request proposes.
    pub fn head(&self, number: usize) -> Oid {
        let pull = self.pull(number);
        let tip = self.tip(&pull.repo, &pull.branch);
        let last = self.final_heads.get(&number).copied();
        let head = if self.issue(number).closed {
            last.or(tip)
        } else {
            tip.or(last)
        };
        head.unwrap()
    }

    /// Whether a pull request's branch is there.
    pub fn has_branch(&self, number: usize) -> bool {
        let pull = self.pull(number);
        self.tip(&pull.repo, &pull.branch).is_some()
    }

    /// Deletes a branch, unless there is none. Its pull requests keep their commits.
    pub fn delete_branch(&mut self, repo: &str, branch: &str) -> Option<Oid> {
        let tip = self.branches.remove(&(repo.into(), branch.into()))?;
        for (index, issue) in self.issues.iter().enumerate() {
            if issue
                .pull
                .as_ref()
                .is_some_and(|pull| pull.branch == branch)
            {
                assert!(issue.closed, "an open pull request's branch was deleted");
                self.final_heads.insert(index + 1, tip);
            }
        }
        Some(tip)
    }

    /// The tip of the branch that a pull request would be merged into.
    pub fn base(&self, number: usize) -> Oid {
        self.tip(REPO, &self.pull(number).base).unwrap()
    }

    /// The state of the latest `pitfall` status on a pull request's head, if it has one.
    pub fn status(&self, number: usize) -> Option<String> {
        let head = self.head(number);
        let latest = self.statuses.iter().rfind(|status| status.commit == head);
        latest.map(|status| status.state.clone())
    }

    /// Pushes a commit, and opens a contributor's pull request of its branch against main.
    pub fn open_pull(&mut self, repo: &str, branch: &str, files: &[(&str, Option<&str>)]) -> usize {
        self.push(repo, branch, files);
        self.open_pull_against("main", repo, branch)
    }

    /// Opens a contributor's pull request of a branch, which may have others against other bases.
    pub fn open_pull_against(&mut self, base: &str, repo: &str, branch: &str) -> usize {
        self.open(Issue {
            user: "contributor".into(),
            pull: Some(Pull {
                repo: repo.into(),
                branch: branch.into(),
                base: base.into(),
                ..Pull::default()
            }),
            ..Issue::default()
        })
    }

    /// Points a pull request at another base. Its head keeps its statuses, as on GitHub.
    pub fn retarget(&mut self, number: usize, base: &str) {
        self.pull_mut(number).base = base.into();
    }

    /// The tree that merging a pull request would give, following renames. `None` on a conflict.
    pub fn merged_tree(&self, number: usize) -> Option<Oid> {
        let base = self.git.find_commit(self.base(number)).unwrap();
        let head = self.git.find_commit(self.head(number)).unwrap();
        let mut index = self.git.merge_commits(&base, &head, None).unwrap();
        index.write_tree_to(&self.git).ok()
    }

    /// Whether a pull request can be merged, or `None` while GitHub is working that out. Each time
    /// that it is asked, that work gets on.
    pub fn ask_mergeable(&mut self, number: usize) -> Option<bool> {
        let pull = self.pull(number);
        let branch = (pull.repo.clone(), pull.branch.clone());
        if let Some(left @ 1..) = self.unsettled.get_mut(&branch) {
            *left -= 1;
            return None;
        }
        let is_open = !self.issue(number).closed;
        is_open.then(|| self.merged_tree(number).is_some())
    }

    /// Squashes a pull request into its base. `None` on a conflict.
    pub fn merge(&mut self, number: usize, message: &str) -> Option<Oid> {
        let merged = self.commit(self.merged_tree(number)?, &[self.base(number)], message);
        let base = self.pull(number).base.clone();
        self.set_tip(REPO, &base, merged);
        self.final_heads.insert(number, self.head(number));
        self.issue_mut(number).closed = true;
        self.pull_mut(number).merge = Some(merged);
        Some(merged)
    }

    /// A pull request as the API gives it.
    pub fn pull_json(&self, number: usize) -> Value {
        let pull = self.pull(number);
        let mut json = self.issue_json(number);
        json["html_url"] = format!("https://github.example/{REPO}/pull/{number}").into();
        json["draft"] = pull.draft.into();
        json["merged_at"] = pull.merge.map(|_| "2026-06-01T00:00:00Z").into();
        json["merge_commit_sha"] = pull.merge.map(|id| id.to_string()).into();
        json["head"] = branch_json(self.name_of(&pull.repo), &pull.branch, self.head(number));
        json["base"] = branch_json(&self.name, &pull.base, self.base(number));
        json
    }
}

fn branch_json(repo: &str, branch: &str, tip: Oid) -> Value {
    json!({"ref": branch, "sha": tip.to_string(), "repo": {"full_name": repo}})
}
