//! Branches, commits, trees and blobs.

use base64::Engine;
use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::transport::Effect;
use super::{Client, Error, escaped};
use crate::base::files::Content;
use crate::base::limits::Limit;
use crate::receipt::journal::{Ending, Evidence};
use crate::snapshot::{Mode, TreeItem as Item};

#[derive(Deserialize)]
pub struct Repository {
    pub default_branch: String,
    pub full_name: String,
    /// Absent for an App's token.
    pub permissions: Option<Permissions>,
}

#[derive(Deserialize)]
pub struct Permissions {
    pub push: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Object {
    pub sha: String,
}

#[derive(Deserialize)]
pub struct Tree {
    tree: Vec<TreeItem>,
    #[serde(default)]
    pub truncated: bool,
}

#[derive(Deserialize)]
struct TreeItem {
    path: String,
    mode: String,
    sha: String,
}

impl Tree {
    /// Folders too, with `inside` before each path.
    pub fn items(self, inside: &str) -> impl Iterator<Item = (String, Option<Mode>, String)> {
        self.tree.into_iter().map(move |item| {
            (
                format!("{inside}{}", item.path),
                Mode::from_git(u32::from_str_radix(&item.mode, 8).unwrap_or(0)),
                item.sha,
            )
        })
    }
}

impl Client {
    /// Lists every file under a tree. One that is too large for an answer goes a folder at a time.
    pub fn list_files(&self, tree: &str) -> Result<Vec<Item>, Error> {
        let mut files = Vec::new();
        let mut folders = vec![(String::new(), tree.to_owned())];
        let whole = self.tree(tree, true)?;
        let is_truncated = whole.truncated;
        let mut whole = (!is_truncated).then_some(whole);
        while let Some((inside, id)) = folders.pop() {
            let listed = match whole.take() {
                Some(whole) => whole,
                None => self.tree(&id, false)?,
            };
            for (path, mode, id) in listed.items(&inside) {
                match (mode, id.parse::<git2::Oid>()) {
                    (Some(mode), Ok(blob)) => files.push(Item {
                        path,
                        mode,
                        blob: blob.into(),
                    }),
                    (None, _) if is_truncated => folders.push((format!("{path}/"), id)),
                    _ => {}
                }
            }
        }
        Ok(files)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Comparison {
    pub merge_base_commit: Object,
    pub commits: Vec<Commit>,
    /// GitHub stops at 300 without saying so.
    pub files: Vec<ChangedFile>,
}

#[derive(Deserialize)]
pub struct Commit {
    pub sha: String,
    pub commit: CommitDetails,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CommitDetails {
    pub message: String,
    pub tree: Object,
}

#[derive(Deserialize)]
pub struct ChangedFile {
    pub filename: String,
    pub previous_filename: Option<String>,
    pub status: String,
    pub sha: Option<String>,
}

impl Client {
    pub fn repository(&self) -> Result<Repository, Error> {
        self.transport
            .get(&format!("read {}", self.repo), &self.route(""))
    }

    pub fn tip(&self, branch: &str) -> Result<Option<String>, Error> {
        let found: Option<Value> = self.transport.find(
            "read the branch",
            &self.route(format!("/git/ref/heads/{}", escaped(branch))),
        )?;
        Ok(found.and_then(|found| Some(found["object"]["sha"].as_str()?.to_owned())))
    }

    pub fn tree_of(&self, commit: &str) -> Result<String, Error> {
        let details: CommitDetails = self.transport.get(
            "read the commit",
            &self.route(format!("/git/commits/{}", escaped(commit))),
        )?;
        Ok(details.tree.sha)
    }

    pub fn tree(&self, id: &str, recursive: bool) -> Result<Tree, Error> {
        let query = if recursive { "?recursive=1" } else { "" };
        self.transport.get(
            "list the files",
            &self.route(format!("/git/trees/{}{query}", escaped(id))),
        )
    }

    pub fn blob(&self, id: &str, limit: Limit) -> Result<Content, Error> {
        // A submodule's id is no blob here.
        let found: Option<Value> = self.transport.find(
            "read a file",
            &self.route(format!("/git/blobs/{}", escaped(id))),
        )?;
        let Some(blob) = found else {
            return Ok(Content::Special);
        };
        let text = blob["content"].as_str().unwrap_or_default();
        let bytes = if blob["encoding"] == "base64" {
            base64::prelude::BASE64_STANDARD
                .decode(text.replace(['\r', '\n'], ""))
                .ok()
        } else {
            Some(text.into())
        };
        Ok(bytes.map_or(Content::Special, |bytes| Content::within(bytes, limit)))
    }

    /// What `head` changed since it left `base`.
    pub fn compare(&self, base: &str, head: &str) -> Result<Comparison, Error> {
        self.transport.get(
            "list the changed files",
            &self.route(format!("/compare/{}...{}", escaped(base), escaped(head))),
        )
    }

    /// A commit that no branch points to yet. A file without text is deleted.
    pub fn create_commit<'a>(
        &self,
        parents: &[&str],
        base_tree: &str,
        message: &str,
        files: impl Iterator<Item = (&'a str, Option<&'a str>)>,
    ) -> Result<String, Error> {
        let item = |(path, text): (&str, Option<&str>)| match text {
            Some(text) => json!({"path": path, "mode": "100644", "type": "blob", "content": text}),
            None => json!({"path": path, "mode": "100644", "type": "blob", "sha": null}),
        };
        let body = json!({"base_tree": base_tree, "tree": files.map(item).collect::<Value>()});
        let tree: Object = self.transport.write(
            "store the files",
            Method::POST,
            &self.route("/git/trees"),
            body,
            Effect::Repeatable,
        )?;
        // With no author of our own, GitHub signs the commit for an App or for Actions.
        let body = json!({"message": message, "tree": tree.sha, "parents": parents});
        let commit: Value = self.transport.write(
            "create the commit",
            Method::POST,
            &self.route("/git/commits"),
            body,
            Effect::Repeatable,
        )?;
        let sha = commit["sha"].as_str().unwrap_or_default().to_owned();
        self.journal().amend(Ending::Done(Evidence::Commit {
            sha: sha.clone(),
            url: commit["html_url"].as_str().map(str::to_owned),
        }));
        Ok(sha)
    }

    /// False when somebody else made the branch first.
    pub fn create_branch(&self, branch: &str, commit: &str) -> Result<bool, Error> {
        let body = json!({"ref": format!("refs/heads/{branch}"), "sha": commit});
        let send = || {
            self.transport
                .write::<Value>(
                    "create the branch",
                    Method::POST,
                    &self.route("/git/refs"),
                    body.clone(),
                    Effect::Once,
                )
                .map(|_| true)
        };
        match self
            .transport
            .once(send, || Ok(self.tip(branch)?.map(|tip| tip == commit)))
        {
            // A ruleset also answers 422, so the branch itself is the evidence.
            Err(error) if error.status() == Some(422) && self.tip(branch)?.is_some() => {
                self.journal().amend(Ending::Unneeded);
                Ok(false)
            }
            other => other,
        }
    }

    /// Fast-forward only. False when the branch has moved on.
    pub fn advance_branch(&self, branch: &str, commit: &str) -> Result<bool, Error> {
        let route = self.route(format!("/git/refs/heads/{}", escaped(branch)));
        match self.transport.write::<Value>(
            "update the branch",
            Method::PATCH,
            &route,
            json!({"sha": commit, "force": false}),
            Effect::Repeatable,
        ) {
            Err(error) if matches!(error.status(), Some(409 | 422)) && error.says("fast") => {
                self.journal().amend(Ending::Unneeded);
                Ok(false)
            }
            other => other.map(|_| true),
        }
    }

    /// The token's own fork, made if need be.
    pub fn fork(&self) -> Result<Repository, Error> {
        self.transport.write(
            "fork the repository",
            Method::POST,
            &self.route("/forks"),
            json!({"default_branch_only": true}),
            Effect::Repeatable,
        )
    }

    pub fn post_status(
        &self,
        commit: &str,
        state: &str,
        description: &str,
        link: &str,
    ) -> Result<(), Error> {
        let body = json!({"state": state, "context": "pitfall", "description": crate::text::shorten(description, 140), "target_url": link});
        let route = self.route(format!("/statuses/{}", escaped(commit)));
        self.transport
            .write::<Value>(
                "post the commit status",
                Method::POST,
                &route,
                body,
                Effect::Repeatable,
            )
            .map(drop)
    }

    /// The one kind of event that starts workflows even when a workflow's own token sends it.
    pub fn dispatch(&self, event: &str) -> Result<(), Error> {
        let (route, body) = (self.route("/dispatches"), json!({"event_type": event}));
        self.transport
            .write::<Value>(
                "announce the merge",
                Method::POST,
                &route,
                body,
                Effect::Repeatable,
            )
            .map(drop)
    }
}
