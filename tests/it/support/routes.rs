//! The fake GitHub's REST and GraphQL routes, with the real one's refusals.

use std::collections::BTreeMap;

use base64::Engine;
use git2::Oid;
use serde_json::{Value, json};

use super::hub::{BOT, FORK, Hub, Issue, Pull, REPO};
use super::text;

pub struct Call<'a> {
    pub method: &'a str,
    pub path: &'a str,
    pub query: BTreeMap<String, String>,
    pub body: &'a Value,
    pub token: &'a str,
}

pub type Reply = (u16, Value);

fn refusal(status: u16, message: &str) -> Option<Reply> {
    Some((status, json!({"message": message})))
}

fn oid(value: &Value) -> Option<Oid> {
    value.as_str()?.parse().ok()
}

impl Hub {
    /// `None` is a 404.
    pub fn answer(&mut self, call: &Call) -> Option<Reply> {
        let parts: Vec<&str> = call.path.split('/').skip(1).collect();
        let is_signed = call.token.matches('.').count() == 2;
        let user = match (call.token, &parts[..]) {
            (_, ["repos", _, _, "installation"]) if is_signed => {
                return Some((200, json!({"id": 7})));
            }
            (_, ["app", "installations", "7", "access_tokens"]) if is_signed => {
                self.grants += 1;
                return Some((
                    201,
                    json!({"token": format!("grant-{}", self.grants), "expires_at": "2999-01-01T00:00:00Z"}),
                ));
            }
            ("bot-token" | "read-only-token", _) => BOT,
            ("outsider-token", _) => "outsider",
            ("personal-token", _) => "maintainer",
            (token, _) if token == format!("grant-{}", self.grants) => "app[bot]",
            _ => return refusal(401, "Bad credentials"),
        };
        if call.body["body"]
            .as_str()
            .is_some_and(|body| body.chars().count() > 65_536)
            || call.body["title"]
                .as_str()
                .is_some_and(|title| title.chars().count() > 256)
        {
            return refusal(422, "Validation Failed: too long");
        }
        match parts[..] {
            ["graphql"] if text(&call.body["query"]).starts_with("query") => {
                Some((200, json!({"data": {"viewer": {"login": user}}})))
            }
            ["graphql"] => {
                let number: usize = text(&call.body["variables"]["id"])
                    .strip_prefix("PR_")?
                    .parse()
                    .ok()?;
                self.issues[number - 1].pull.as_mut()?.draft = false;
                Some((200, json!({"data": {}})))
            }
            ["repos", owner, name, ref rest @ ..] => {
                let repo = format!("{owner}/{name}");
                let may_push =
                    call.token != "read-only-token" && (user != "outsider" || repo == FORK);
                self.tip(&repo, "main")?;
                match (call.method, rest) {
                    ("GET", []) => Some((
                        200,
                        json!({"full_name": repo, "default_branch": "main", "permissions": {"push": may_push}}),
                    )),
                    ("POST", ["forks"]) => {
                        self.branches
                            .insert((FORK.into(), "main".into()), self.main());
                        Some((202, json!({"full_name": FORK, "default_branch": "main"})))
                    }
                    (method, _)
                        if method != "GET"
                            && !may_push
                            && (user, rest) != ("outsider", &["pulls"]) =>
                    {
                        refusal(403, "Resource not accessible by integration")
                    }
                    (_, ["git" | "compare", ..]) => self.contents(call, &repo, rest),
                    (_, ["pulls", ..]) => self.pull_requests(call, user, rest),
                    _ => self.conversations(call, user, rest),
                }
            }
            _ => None,
        }
    }

    fn contents(&mut self, call: &Call, repo: &str, route: &[&str]) -> Option<Reply> {
        let (body, object) = (call.body, |id: Oid| json!({"sha": id.to_string()}));
        Some(match (call.method, route) {
            ("GET", ["git", "ref", "heads", branch @ ..]) => (
                200,
                json!({"object": object(self.tip(repo, &branch.join("/"))?)}),
            ),
            ("GET", ["git", "commits", id]) => (
                200,
                json!({"tree": object(self.git.find_commit(id.parse().ok()?).ok()?.tree_id())}),
            ),
            ("GET", ["git", "blobs", id]) => {
                let content = base64::prelude::BASE64_STANDARD
                    .encode(self.git.find_blob(id.parse().ok()?).ok()?.content());
                (
                    200,
                    json!({"encoding": "base64", "content": content + "\n"}),
                )
            }
            ("GET", ["git", "trees", id]) => {
                let (recursive, mut items) = (call.query.contains_key("recursive"), Vec::new());
                let visit = |folder: &str, item: &git2::TreeEntry| {
                    items.push(json!({"path": format!("{folder}{}", item.name().unwrap()), "mode": format!("{:06o}", item.filemode()), "sha": item.id().to_string()}));
                    if recursive {
                        git2::TreeWalkResult::Ok
                    } else {
                        git2::TreeWalkResult::Skip
                    }
                };
                self.git
                    .find_tree(id.parse().ok()?)
                    .ok()?
                    .walk(git2::TreeWalkMode::PreOrder, visit)
                    .ok()?;
                let truncated = recursive && self.truncates_trees;
                (
                    200,
                    json!({"tree": items[..if truncated { 1 } else { items.len() }], "truncated": truncated}),
                )
            }
            ("POST", ["git", "trees"]) => {
                let files: Vec<_> = body["tree"]
                    .as_array()?
                    .iter()
                    .map(|item| (text(&item["path"]), item["content"].as_str()))
                    .collect();
                (
                    201,
                    object(self.tree_with(oid(&body["base_tree"])?, &files)?),
                )
            }
            ("POST", ["git", "commits"]) => {
                let id = self.commit(
                    oid(&body["tree"])?,
                    &body["parents"]
                        .as_array()?
                        .iter()
                        .filter_map(oid)
                        .collect::<Vec<_>>(),
                    text(&body["message"]),
                );
                (
                    201,
                    json!({"sha": id.to_string(), "html_url": format!("https://github.example/{repo}/commit/{id}")}),
                )
            }
            ("POST", ["git", "refs"]) => match text(&body["ref"]).strip_prefix("refs/heads/")? {
                branch if self.tip(repo, branch).is_some() => {
                    return refusal(422, "Reference already exists");
                }
                branch => (
                    201,
                    json!({"replaced": self.branches.insert((repo.into(), branch.into()), oid(&body["sha"])?).is_some()}),
                ),
            },
            ("PATCH", ["git", "refs", "heads", branch @ ..]) => {
                let (old, new) = (self.tip(repo, &branch.join("/"))?, oid(&body["sha"])?);
                assert_eq!(body["force"], false);
                if old != new && !self.git.graph_descendant_of(new, old).ok()? {
                    return refusal(422, "Update is not a fast forward");
                }
                self.branches.insert((repo.into(), branch.join("/")), new);
                (200, json!({}))
            }
            ("GET", ["compare", range]) => (200, self.compare(range.split_once("...")?)?),
            _ => return None,
        })
    }

    fn compare(&self, (base, head): (&str, &str)) -> Option<Value> {
        let (base, head): (Oid, Oid) = (base.parse().ok()?, head.parse().ok()?);
        let (start, commit) = (self.git.merge_base(base, head).ok()?, |id| {
            self.git.find_commit(id).unwrap()
        });
        let mut diff = self
            .git
            .diff_tree_to_tree(
                Some(&commit(start).tree().ok()?),
                Some(&commit(head).tree().ok()?),
                None,
            )
            .ok()?;
        diff.find_similar(None).ok()?;
        let file = |delta: git2::DiffDelta| {
            let status = format!("{:?}", delta.status())
                .to_lowercase()
                .replace("deleted", "removed");
            json!({"filename": delta.new_file().path(), "previous_filename": delta.old_file().path().filter(|_| status == "renamed"), "status": status, "sha": delta.new_file().id().to_string()})
        };
        let mut walk = self.git.revwalk().ok()?;
        walk.push(head).and(walk.hide(base)).ok()?;
        let commits = walk.flatten().map(|id| json!({"sha": id.to_string(), "commit": {"message": commit(id).message().unwrap(), "tree": {"sha": commit(id).tree_id().to_string()}}}));
        Some(
            json!({"merge_base_commit": {"sha": start.to_string()}, "commits": commits.collect::<Value>(), "files": diff.deltas().take(300).map(file).collect::<Value>()}),
        )
    }

    fn pull_requests(&mut self, call: &Call, user: &str, route: &[&str]) -> Option<Reply> {
        let body = call.body;
        let label =
            |pull: &Pull| format!("{}:{}", pull.repo.split('/').next().unwrap(), pull.branch);
        let number = route
            .get(1)
            .and_then(|number| number.parse::<usize>().ok())
            .filter(|number| {
                self.issues
                    .get(number - 1)
                    .is_some_and(|issue| issue.pull.is_some())
            });
        Some(match (call.method, route) {
            ("GET", ["pulls"]) => {
                let is_wanted = |issue: &Issue| {
                    issue.pull.as_ref().is_some_and(|pull| {
                        call.query
                            .get("head")
                            .is_none_or(|head| *head == label(pull))
                    }) && (call.query["state"] == "all" || !issue.closed)
                };
                (
                    200,
                    (1..=self.issues.len())
                        .filter(|number| is_wanted(&self.issues[number - 1]))
                        .map(|number| self.pull_json(number))
                        .collect(),
                )
            }
            ("POST", ["pulls"]) => {
                let (repo, branch) = text(&body["head"])
                    .split_once(':')
                    .map_or((REPO, text(&body["head"])), |(_, branch)| (FORK, branch));
                let pull = Pull {
                    repo: repo.into(),
                    branch: branch.into(),
                    draft: body["draft"] == true,
                    merge: None,
                };
                if self.tip(repo, branch).is_none() {
                    return refusal(422, "Validation Failed");
                } else if self.issues.iter().any(|issue| {
                    !issue.closed
                        && issue
                            .pull
                            .as_ref()
                            .is_some_and(|open| label(open) == label(&pull))
                }) {
                    return Some((
                        422,
                        json!({"message": "Validation Failed", "errors": [{"message": format!("A pull request already exists for {}.", label(&pull))}]}),
                    ));
                }
                let number = self.open(Issue {
                    title: text(&body["title"]).into(),
                    body: text(&body["body"]).into(),
                    user: user.into(),
                    pull: Some(pull),
                    ..Issue::default()
                });
                (201, self.pull_json(number))
            }
            ("GET", ["pulls", _]) => (200, self.pull_json(number?)),
            ("PATCH", ["pulls", _]) => {
                self.update(number?, body);
                (200, self.pull_json(number?))
            }
            ("PUT", ["pulls", _, "merge"]) if oid(&body["sha"]) != Some(self.head(number?)) => {
                return refusal(409, "Head branch was modified");
            }
            ("PUT", ["pulls", _, "merge"])
                if self.pull(number?).draft || self.issues[number? - 1].closed =>
            {
                return refusal(405, "Pull Request is not mergeable");
            }
            ("PUT", ["pulls", _, "merge"]) => match self.merge(
                number?,
                &format!(
                    "{}\n\n{}",
                    text(&body["commit_title"]),
                    text(&body["commit_message"])
                ),
            ) {
                Some(id) => (200, json!({"sha": id.to_string(), "merged": true})),
                None => return refusal(405, "Pull Request has merge conflicts"),
            },
            _ => return None,
        })
    }

    fn update(&mut self, number: usize, fields: &Value) {
        let issue = &mut self.issues[number - 1];
        issue.closed = fields["state"]
            .as_str()
            .map_or(issue.closed, |state| state == "closed");
        issue.body = fields["body"].as_str().unwrap_or(&issue.body).to_owned();
    }

    fn conversations(&mut self, call: &Call, user: &str, route: &[&str]) -> Option<Reply> {
        let body = call.body;
        let number = route.get(1).and_then(|number| number.parse::<usize>().ok());
        let labels = || {
            body["labels"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|name| text(name).to_owned())
        };
        let comment = route.get(2).and_then(|id| {
            self.comments
                .iter()
                .position(|(_, comment)| id.parse().ok() == comment["id"].as_u64())
        });
        match (call.method, route) {
            ("GET", ["collaborators", login, "permission"]) => {
                let (permission, role) = match *login {
                    "maintainer" | "colleague" => ("write", "maintain"),
                    "triager" => ("read", "triage"),
                    _ => ("read", "read"),
                };
                return Some((200, json!({"permission": permission, "role_name": role})));
            }
            ("GET", ["issues"]) => {
                return Some((
                    200,
                    (1..=self.issues.len())
                        .filter(|number| !self.issues[number - 1].closed)
                        .map(|number| self.issue_json(number))
                        .collect(),
                ));
            }
            ("POST", ["issues"]) => {
                let number = self.open(Issue {
                    title: text(&body["title"]).into(),
                    body: text(&body["body"]).into(),
                    user: user.into(),
                    labels: labels().collect(),
                    ..Issue::default()
                });
                return Some((201, self.issue_json(number)));
            }
            ("GET", ["issues", "comments"] | ["issues", _, "comments"]) => {
                return Some((
                    200,
                    self.comments
                        .iter()
                        .filter(|(at, _)| number.is_none_or(|number| number == *at))
                        .map(|(_, comment)| comment.clone())
                        .collect(),
                ));
            }
            ("POST", ["issues", _, "comments"]) => {
                return Some((201, self.comment(number?, user, text(&body["body"]))));
            }
            ("PATCH", ["issues", "comments", _]) => {
                (
                    self.comments[comment?].1["body"],
                    self.comments[comment?].1["updated_at"],
                ) = (body["body"].clone(), self.tick().into());
                return Some((200, self.comments[comment?].1.clone()));
            }
            ("DELETE", ["issues", "comments", _]) => drop(self.comments.remove(comment?)),
            ("POST", ["issues", "comments", _, "reactions"]) => {
                self.comments[comment?].1["reaction"] = body["content"].clone()
            }
            ("PATCH", ["issues", _]) => self.update(number?, body),
            ("POST", ["issues", _, "labels"]) => {
                let own = &mut self.issues[number? - 1].labels;
                own.retain(|name| labels().all(|new| new != *name));
                own.extend(labels());
            }
            ("DELETE", ["issues", _, "labels", name]) => {
                self.issues[number? - 1].labels.retain(|own| own != name)
            }
            ("POST", ["statuses", commit]) => self.statuses.push((
                (*commit).into(),
                text(&body["state"]).into(),
                text(&body["description"]).into(),
            )),
            ("POST", ["dispatches"]) => self.dispatches.push(text(&body["event_type"]).into()),
            _ => return None,
        }
        Some((200, json!({})))
    }
}
