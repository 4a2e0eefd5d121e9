//! The state of the fake GitHub: a real Git repository, issues, pull requests and comments.

use std::collections::BTreeMap;

use git2::{FileMode, Oid, Repository};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

pub const REPO: &str = "acme/registry";
pub const FORK: &str = "outsider/registry";
pub const BOT: &str = "github-actions[bot]";

pub fn author() -> git2::Signature<'static> {
    git2::Signature::now("Test", "test@example.com").unwrap()
}

#[derive(Clone, Default)]
pub struct Issue {
    pub title: String,
    pub body: String,
    pub user: String,
    pub closed: bool,
    pub labels: Vec<String>,
    pub pull: Option<Pull>,
}

#[derive(Clone, Default)]
pub struct Pull {
    pub repo: String,
    pub branch: String,
    pub draft: bool,
    pub merge: Option<Oid>,
}

pub struct Hub {
    /// Forks share their objects, as on GitHub.
    pub git: Repository,
    pub branches: BTreeMap<(String, String), Oid>,
    /// Issue N is at N - 1.
    pub issues: Vec<Issue>,
    /// Each with its issue's number.
    pub comments: Vec<(usize, Value)>,
    /// Commit, state and description.
    pub statuses: Vec<(String, String, String)>,
    pub dispatches: Vec<String>,
    pub truncates_trees: bool,
    /// The App tokens given out. Only the last is good.
    pub grants: usize,
    clock: Timestamp,
}

impl Hub {
    pub fn new(git: Repository, main: Oid) -> Self {
        let (branches, clock) = (
            [((REPO.into(), "main".into()), main)].into(),
            Timestamp::now() - SignedDuration::from_hours(3),
        );
        Self {
            git,
            branches,
            issues: vec![],
            comments: vec![],
            statuses: vec![],
            dispatches: vec![],
            truncates_trees: false,
            grants: 0,
            clock,
        }
    }

    pub fn tick(&mut self) -> String {
        self.clock += SignedDuration::from_secs(1);
        format!("{:.0}", self.clock)
    }

    pub fn tip(&self, repo: &str, branch: &str) -> Option<Oid> {
        self.branches.get(&(repo.into(), branch.into())).copied()
    }

    pub fn main(&self) -> Oid {
        self.tip(REPO, "main").unwrap()
    }

    pub fn pull(&self, number: usize) -> &Pull {
        self.issues[number - 1].pull.as_ref().unwrap()
    }

    pub fn head(&self, number: usize) -> Oid {
        self.tip(&self.pull(number).repo, &self.pull(number).branch)
            .unwrap()
    }

    pub fn pulls(&self) -> usize {
        self.issues
            .iter()
            .filter(|issue| issue.pull.is_some())
            .count()
    }

    pub fn tree_with(&self, base: Oid, files: &[(&str, Option<&str>)]) -> Option<Oid> {
        let mut update = git2::build::TreeUpdateBuilder::new();
        for (path, text) in files {
            match text {
                Some(text) => update.upsert(
                    *path,
                    self.git.blob(text.as_bytes()).unwrap(),
                    FileMode::Blob,
                ),
                None => update.remove(*path),
            };
        }
        update
            .create_updated(&self.git, &self.git.find_tree(base).ok()?)
            .ok()
    }

    pub fn commit(&self, tree: Oid, parents: &[Oid], message: &str) -> Oid {
        let parents: Vec<_> = parents
            .iter()
            .map(|id| self.git.find_commit(*id).unwrap())
            .collect();
        self.git
            .commit(
                None,
                &author(),
                &author(),
                message,
                &self.git.find_tree(tree).unwrap(),
                &parents.iter().collect::<Vec<_>>(),
            )
            .unwrap()
    }

    /// A person's commit, on a branch that starts from main if it is new.
    pub fn push(&mut self, repo: &str, branch: &str, files: &[(&str, Option<&str>)]) -> Oid {
        let parent = self.tip(repo, branch).unwrap_or(self.main());
        let tree = self
            .tree_with(self.git.find_commit(parent).unwrap().tree_id(), files)
            .unwrap();
        let commit = self.commit(tree, &[parent], "A person's work");
        self.branches.insert((repo.into(), branch.into()), commit);
        commit
    }

    pub fn open(&mut self, issue: Issue) -> usize {
        self.issues.push(issue);
        self.issues.len()
    }

    pub fn open_pull(&mut self, repo: &str, branch: &str, files: &[(&str, Option<&str>)]) -> usize {
        self.push(repo, branch, files);
        self.open(Issue {
            user: "contributor".into(),
            pull: Some(Pull {
                repo: repo.into(),
                branch: branch.into(),
                ..Pull::default()
            }),
            ..Issue::default()
        })
    }

    /// A squash merge. `None` on a conflict.
    pub fn merge(&mut self, number: usize, message: &str) -> Option<Oid> {
        let commit = |id| self.git.find_commit(id).unwrap();
        let mut index = self
            .git
            .merge_commits(&commit(self.main()), &commit(self.head(number)), None)
            .unwrap();
        let merged = self.commit(
            index.write_tree_to(&self.git).ok()?,
            &[self.main()],
            message,
        );
        self.branches.insert((REPO.into(), "main".into()), merged);
        self.issues[number - 1].closed = true;
        self.issues[number - 1]
            .pull
            .as_mut()?
            .merge
            .insert(merged)
            .to_owned()
            .into()
    }

    /// Every path under `pitfalls/` with its text.
    pub fn entries(&self, commit: Oid) -> BTreeMap<String, String> {
        let mut entries = BTreeMap::new();
        let visit = |folder: &str, item: &git2::TreeEntry| {
            if let (true, Ok(blob)) = (
                folder.matches('/').count() == 2 && folder.starts_with("pitfalls/"),
                self.git.find_blob(item.id()),
            ) {
                entries.insert(
                    format!("{folder}{}", item.name().unwrap()),
                    String::from_utf8_lossy(blob.content()).into_owned(),
                );
            }
            git2::TreeWalkResult::Ok
        };
        self.git
            .find_commit(commit)
            .unwrap()
            .tree()
            .unwrap()
            .walk(git2::TreeWalkMode::PreOrder, visit)
            .unwrap();
        entries
    }

    pub fn comment(&mut self, number: usize, user: &str, body: &str) -> Value {
        let (time, page) = (
            self.tick(),
            if self.issues[number - 1].pull.is_some() {
                "pull"
            } else {
                "issues"
            },
        );
        let comment = json!({
            "id": self.clock.as_second(), "body": body, "user": {"login": user}, "created_at": time, "updated_at": time,
            "author_association": if user == "member" { "MEMBER" } else { "CONTRIBUTOR" },
            "issue_url": format!("https://api.github.example/repos/{REPO}/issues/{number}"),
            "html_url": format!("https://github.example/{REPO}/{page}/{number}#issuecomment"),
        });
        self.comments.push((number, comment.clone()));
        comment
    }

    /// The bot's comments there with this kind of marker.
    pub fn said(&self, number: usize, kind: &str) -> Vec<String> {
        let own = self
            .comments
            .iter()
            .filter(|(at, comment)| *at == number && comment["user"]["login"] == BOT);
        own.map(|(_, comment)| super::text(&comment["body"]).to_owned())
            .filter(|body| body.starts_with(&format!("<!-- pitfall:v1 {kind}")))
            .collect()
    }

    pub fn issue_json(&self, number: usize) -> Value {
        let issue = &self.issues[number - 1];
        let mut json = json!({
            "number": number, "node_id": format!("PR_{number}"), "title": issue.title, "body": Some(&issue.body).filter(|body| !body.is_empty()),
            "state": if issue.closed { "closed" } else { "open" }, "user": {"login": issue.user},
            "labels": issue.labels.iter().map(|name| json!({"name": name})).collect::<Value>(),
            "comments": self.comments.iter().filter(|(at, _)| *at == number).count(),
        });
        if issue.pull.is_some() {
            json["pull_request"] = json!({"url": ""});
        }
        json
    }

    pub fn pull_json(&self, number: usize) -> Value {
        let (mut json, pull) = (self.issue_json(number), self.pull(number));
        json["html_url"] = format!("https://github.example/{REPO}/pull/{number}").into();
        (json["draft"], json["merged_at"]) = (
            pull.draft.into(),
            pull.merge.map(|_| "2026-06-01T00:00:00Z").into(),
        );
        json["merge_commit_sha"] = pull.merge.map(|id| id.to_string()).into();
        json["head"] = json!({"ref": pull.branch, "sha": self.head(number).to_string(), "repo": {"full_name": pull.repo}});
        json["base"] =
            json!({"ref": "main", "sha": self.main().to_string(), "repo": {"full_name": REPO}});
        json
    }
}
