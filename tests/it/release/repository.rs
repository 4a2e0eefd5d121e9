//! A repository on GitHub as plain data, so that a recording outlives any change to the fake.

use std::collections::BTreeMap;

use git2::{FileMode, Oid};
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use crate::support::fake_github::GitHub;
use crate::support::hub::{self, Hub, REPO};
use crate::support::{Sandbox, text};

/// Everything that the bot can find again. It holds no times: a restored comment is a few hours old, in any year.
#[derive(Deserialize, Serialize)]
pub struct Repository {
    /// Parents first.
    commits: Vec<Commit>,
    branches: BTreeMap<String, String>,
    /// Issues and pull requests, numbered from 1.
    issues: Vec<Issue>,
    /// Oldest first.
    comments: Vec<Comment>,
}

#[derive(Deserialize, Serialize)]
struct Commit {
    id: String,
    parents: Vec<String>,
    message: String,
    /// What differs from the first parent. A deleted file has no text.
    files: BTreeMap<String, Option<String>>,
}

#[derive(Deserialize, Serialize)]
struct Issue {
    title: String,
    body: String,
    user: String,
    closed: bool,
    labels: Vec<String>,
    pull_request: Option<PullRequest>,
}

#[derive(Deserialize, Serialize)]
struct PullRequest {
    branch: String,
    draft: bool,
    merge_commit: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Comment {
    id: u64,
    issue: usize,
    user: String,
    body: String,
}

/// The new id of each restored commit and comment, by its recorded one. Markers name both.
#[derive(Default)]
struct NewIds(BTreeMap<String, String>);

impl NewIds {
    fn commit(&self, recorded: &str) -> Oid {
        self.0[recorded].parse().unwrap()
    }

    fn replace_in(&self, body: &str) -> String {
        let id = Regex::new(r"\b[0-9a-f]{7,40}\b").unwrap();
        id.replace_all(body, |found: &Captures| {
            self.0
                .get(&found[0])
                .cloned()
                .unwrap_or(found[0].to_owned())
        })
        .into_owned()
    }
}

impl Repository {
    /// What the fake holds now.
    pub fn capture(hub: &Hub) -> Self {
        let mut walk = hub.git.revwalk().unwrap();
        walk.set_sorting(git2::Sort::TOPOLOGICAL | git2::Sort::REVERSE)
            .unwrap();
        let mut branches = BTreeMap::new();
        for ((_, name), tip) in &hub.branches {
            walk.push(*tip).unwrap();
            branches.insert(name.clone(), tip.to_string());
        }
        let mut comments = Vec::new();
        for (issue, comment) in &hub.comments {
            comments.push(Comment {
                id: comment["id"].as_u64().unwrap(),
                issue: *issue,
                user: text(&comment["user"]["login"]).into(),
                body: text(&comment["body"]).into(),
            });
        }
        let commits = walk
            .map(|id| Commit::capture(&hub.git, id.unwrap()))
            .collect();
        Self {
            commits,
            branches,
            issues: hub.issues.iter().map(Issue::capture).collect(),
            comments,
        }
    }

    /// A fake GitHub that holds this, with a checkout of its default branch.
    pub fn restore(&self) -> GitHub {
        let github = GitHub::start(Sandbox::new());
        self.restore_into(&mut github.hub());
        github.check_out();
        github
    }

    fn restore_into(&self, hub: &mut Hub) {
        let mut ids = NewIds::default();
        for commit in &self.commits {
            let id = commit.restore(&hub.git, &ids);
            ids.0.insert(commit.id.clone(), id.to_string());
        }
        for (name, tip) in &self.branches {
            hub.branches
                .insert((REPO.into(), name.clone()), ids.commit(tip));
        }
        for issue in &self.issues {
            hub.open(issue.restore(&ids));
        }
        for comment in &self.comments {
            let posted = hub.comment(comment.issue, &comment.user, &ids.replace_in(&comment.body));
            ids.0
                .insert(comment.id.to_string(), posted["id"].to_string());
        }
    }
}

impl Commit {
    fn capture(git: &git2::Repository, id: Oid) -> Self {
        let commit = git.find_commit(id).unwrap();
        let before = commit.parents().next().map(|parent| parent.tree().unwrap());
        let changes = git
            .diff_tree_to_tree(before.as_ref(), Some(&commit.tree().unwrap()), None)
            .unwrap();
        let mut files = BTreeMap::new();
        for change in changes.deltas() {
            let path = change.new_file().path().unwrap().to_str().unwrap();
            let blob = git.find_blob(change.new_file().id()).ok();
            files.insert(
                path.to_owned(),
                blob.map(|blob| String::from_utf8(blob.content().to_vec()).unwrap()),
            );
        }
        let parents = commit
            .parent_ids()
            .map(|parent| parent.to_string())
            .collect();
        Self {
            id: id.to_string(),
            parents,
            message: commit.message().unwrap().into(),
            files,
        }
    }

    fn restore(&self, git: &git2::Repository, ids: &NewIds) -> Oid {
        let parents: Vec<_> = self
            .parents
            .iter()
            .map(|id| git.find_commit(ids.commit(id)).unwrap())
            .collect();
        let before = match parents.first() {
            Some(parent) => parent.tree_id(),
            None => git.treebuilder(None).unwrap().write().unwrap(),
        };
        let mut update = git2::build::TreeUpdateBuilder::new();
        for (path, content) in &self.files {
            match content {
                Some(content) => {
                    update.upsert(path, git.blob(content.as_bytes()).unwrap(), FileMode::Blob)
                }
                None => update.remove(path),
            };
        }
        let tree = update
            .create_updated(git, &git.find_tree(before).unwrap())
            .unwrap();
        let tree = git.find_tree(tree).unwrap();
        let author = hub::author();
        git.commit(
            None,
            &author,
            &author,
            &self.message,
            &tree,
            &parents.iter().collect::<Vec<_>>(),
        )
        .unwrap()
    }
}

impl Issue {
    fn capture(issue: &hub::Issue) -> Self {
        Self {
            title: issue.title.clone(),
            body: issue.body.clone(),
            user: issue.user.clone(),
            closed: issue.closed,
            labels: issue.labels.clone(),
            pull_request: issue.pull.as_ref().map(PullRequest::capture),
        }
    }

    fn restore(&self, ids: &NewIds) -> hub::Issue {
        let mut issue = hub::Issue {
            title: self.title.clone(),
            body: ids.replace_in(&self.body),
            user: self.user.clone(),
            closed: self.closed,
            labels: self.labels.clone(),
            ..hub::Issue::default()
        };
        issue.pull = self.pull_request.as_ref().map(|pull| pull.restore(ids));
        issue
    }
}

impl PullRequest {
    fn capture(pull: &hub::Pull) -> Self {
        Self {
            branch: pull.branch.clone(),
            draft: pull.draft,
            merge_commit: pull.merge.map(|id| id.to_string()),
        }
    }

    fn restore(&self, ids: &NewIds) -> hub::Pull {
        let mut pull = hub::Pull {
            repo: REPO.into(),
            branch: self.branch.clone(),
            draft: self.draft,
            ..hub::Pull::default()
        };
        pull.merge = self.merge_commit.as_ref().map(|id| ids.commit(id));
        pull
    }
}
