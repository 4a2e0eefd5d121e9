//! Issues and their comments in the fake GitHub.

use serde_json::{Value, json};

use super::state::{BOT, Hub, Issue, REPO};
use crate::support::text;

impl Hub {
    /// Opens an issue or a pull request, and gives its number.
    pub fn open(&mut self, issue: Issue) -> usize {
        let created_at = self.tick();
        self.issues.push(Issue {
            created_at,
            ..issue
        });
        self.issues.len()
    }

    /// The issue or pull request with this number.
    pub fn issue(&self, number: usize) -> &Issue {
        &self.issues[number - 1]
    }

    /// The issue or pull request with this number, to change.
    pub fn issue_mut(&mut self, number: usize) -> &mut Issue {
        &mut self.issues[number - 1]
    }

    /// Posts a comment, and gives it as the API does.
    pub fn comment(&mut self, number: usize, user: &str, body: &str) -> Value {
        let now = self.tick();
        let page = match self.issue(number).pull {
            Some(_) => "pull",
            None => "issues",
        };
        let comment = json!({
            "id": now.as_second(),
            "body": body,
            "user": {"login": user},
            "created_at": format!("{now:.0}"),
            "updated_at": format!("{now:.0}"),
            "author_association": if user == "member" { "MEMBER" } else { "CONTRIBUTOR" },
            "issue_url": format!("https://api.github.example/repos/{REPO}/issues/{number}"),
            "html_url": format!("https://github.example/{REPO}/{page}/{number}#issuecomment"),
        });
        self.comments.push((number, comment.clone()));
        comment
    }

    /// The comments on one issue, oldest first.
    pub fn comments_on(&self, number: usize) -> impl Iterator<Item = &Value> {
        self.comments
            .iter()
            .filter(move |(issue, _)| *issue == number)
            .map(|(_, comment)| comment)
    }

    /// The bot's comments on an issue that have this kind of marker.
    pub fn said(&self, number: usize, kind: &str) -> Vec<String> {
        let marker = format!("<!-- pitfall:v1 {kind}");
        self.comments_on(number)
            .filter(|comment| comment["user"]["login"] == BOT)
            .map(|comment| text(&comment["body"]).to_owned())
            .filter(|body| body.starts_with(&marker))
            .collect()
    }

    /// The numbers of the bot's issues that list the drafts. There should be one at most.
    pub fn queues(&self) -> Vec<usize> {
        let is_queue =
            |issue: &Issue| issue.user == BOT && issue.body.starts_with("<!-- pitfall:v1 queue ");
        (1..=self.issues.len())
            .filter(|number| is_queue(self.issue(*number)))
            .collect()
    }

    /// An issue as the API gives it.
    pub fn issue_json(&self, number: usize) -> Value {
        let issue = self.issue(number);
        let labels = issue.labels.iter().map(|name| json!({"name": name}));
        let mut json = json!({
            "number": number,
            "node_id": format!("PR_{number}"),
            "title": issue.title,
            "body": if issue.body.is_empty() { None } else { Some(&issue.body) },
            "state": if issue.closed { "closed" } else { "open" },
            "user": {"login": issue.user},
            "created_at": format!("{:.0}", issue.created_at),
            "labels": labels.collect::<Value>(),
            "comments": self.comments_on(number).count(),
        });
        if issue.pull.is_some() {
            json["pull_request"] = json!({"url": ""});
        }
        json
    }
}
