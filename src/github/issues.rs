//! Issues, comments, labels, and who people are.

use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::transport::Effect;
use super::{Client, Error, User, auth, escaped};
use crate::registry::policy::config::Role;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Comment {
    pub id: u64,
    pub body: Option<String>,
    pub user: Option<User>,
    pub created_at: jiff::Timestamp,
    pub updated_at: jiff::Timestamp,
    pub issue_url: String,
    pub html_url: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Issue {
    pub number: u64,
    pub state: String,
    pub body: Option<String>,
    pub user: Option<User>,
    pub comments: u64,
    /// Present when the issue is a pull request.
    pub pull_request: Option<Value>,
}

impl Comment {
    pub fn text(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }
}

impl Client {
    pub(super) fn comments(&self, number: u64) -> Result<Vec<Comment>, Error> {
        self.transport.list(
            "read the comments",
            &self.route(format!("/issues/{number}/comments?")),
        )
    }

    /// In every issue and pull request, oldest first.
    pub fn comments_since(&self, time: jiff::Timestamp) -> Result<Vec<Comment>, Error> {
        self.transport.list(
            "read the recent comments",
            &self.route(format!("/issues/comments?since={time:.0}&")),
        )
    }

    pub(super) fn create_comment(
        &self,
        number: u64,
        body: &str,
        known: &[Comment],
    ) -> Result<Comment, Error> {
        let route = self.route(format!("/issues/{number}/comments"));
        let send = || {
            self.transport.write(
                "post the comment",
                Method::POST,
                &route,
                json!({"body": body}),
                Effect::Once,
            )
        };
        let is_ours = |comment: &Comment| {
            comment.text().trim() == body.trim() && known.iter().all(|old| old.id != comment.id)
        };
        self.transport.once(send, || {
            Ok(self.comments(number)?.into_iter().find(is_ours))
        })
    }

    pub(super) fn edit_comment(&self, id: u64, body: &str) -> Result<Comment, Error> {
        let route = self.route(format!("/issues/comments/{id}"));
        self.transport.write(
            "update the comment",
            Method::PATCH,
            &route,
            json!({"body": body}),
            Effect::Repeatable,
        )
    }

    pub(super) fn delete_comment(&self, id: u64) -> Result<(), Error> {
        self.delete(
            "delete a repeated comment",
            format!("/issues/comments/{id}"),
        )
    }

    fn delete(&self, action: &str, route: String) -> Result<(), Error> {
        match self.transport.write::<Value>(
            action,
            Method::DELETE,
            &self.route(route),
            Value::Null,
            Effect::Repeatable,
        ) {
            Err(error) if error.status() == Some(404) => {
                self.journal()
                    .amend(crate::receipt::journal::Ending::Unneeded);
                Ok(())
            }
            other => other.map(drop),
        }
    }

    pub fn add_labels(&self, number: u64, labels: &[&str]) -> Result<(), Error> {
        let route = self.route(format!("/issues/{number}/labels"));
        self.transport
            .write::<Value>(
                "add the label",
                Method::POST,
                &route,
                json!({"labels": labels}),
                Effect::Repeatable,
            )
            .map(drop)
    }

    pub fn remove_label(&self, number: u64, label: &str) -> Result<(), Error> {
        self.delete(
            "remove the label",
            format!(
                "/issues/{number}/labels/{}",
                escaped(label).replace('/', "%2F")
            ),
        )
    }

    pub fn react(&self, comment: u64, reaction: &str) -> Result<(), Error> {
        let route = self.route(format!("/issues/comments/{comment}/reactions"));
        self.transport
            .write::<Value>(
                "react to the comment",
                Method::POST,
                &route,
                json!({"content": reaction}),
                Effect::Repeatable,
            )
            .map(drop)
    }

    /// Oldest first, without pull requests.
    pub fn open_issues(&self) -> Result<Vec<Issue>, Error> {
        let mut issues: Vec<Issue> = self.transport.list(
            "list the issues",
            &self.route("/issues?state=open&sort=created&direction=asc&"),
        )?;
        issues.retain(|issue| issue.pull_request.is_none());
        Ok(issues)
    }

    pub fn create_issue(&self, title: &str, body: &str, labels: &[&str]) -> Result<Issue, Error> {
        let fields = json!({"title": title, "body": body, "labels": labels});
        let send = || {
            self.transport.write(
                "open the issue",
                Method::POST,
                &self.route("/issues"),
                fields.clone(),
                Effect::Once,
            )
        };
        self.transport.once(send, || {
            Ok(self
                .open_issues()?
                .into_iter()
                .find(|issue| issue.body.as_deref().map(str::trim) == Some(body.trim())))
        })
    }

    pub fn update_issue(&self, number: u64, fields: Value) -> Result<(), Error> {
        self.transport
            .write::<Value>(
                "update the issue",
                Method::PATCH,
                &self.route(format!("/issues/{number}")),
                fields,
                Effect::Repeatable,
            )
            .map(drop)
    }

    /// What the repository lets this person do. An event's `author_association` does not say that.
    pub fn role(&self, login: &str) -> Result<Role, Error> {
        let route = self.route(format!("/collaborators/{}/permission", escaped(login)));
        let answer: Value = self
            .transport
            .find("look up the commenter's permission", &route)?
            .unwrap_or_default();
        let role = |word: &Value| match word.as_str() {
            Some("admin") => Role::Admin,
            Some("maintain") => Role::Maintain,
            Some("write" | "push") => Role::Write,
            Some("triage") => Role::Triage,
            _ => Role::Anyone,
        };
        // `permission` rounds down to a base role, which is all that a custom `role_name` can be judged by.
        Ok(role(&answer["permission"]).max(role(&answer["role_name"])))
    }

    /// Whether `user` is the account that this token acts as.
    pub fn is_self(&self, user: Option<&User>) -> Result<bool, Error> {
        let Some(user) = user else { return Ok(false) };
        Ok(user.login.eq_ignore_ascii_case(self.login()?))
    }

    /// GraphQL names every kind of token, where `/user` refuses those of Apps and Actions.
    pub fn login(&self) -> Result<&str, Error> {
        if let Some(login) = self.transport.login.get() {
            return Ok(login);
        }
        const ACTION: &str = "learn the token's login";
        let settled = |answer: Result<Value, Error>| match answer {
            Err(error) if error.is_uncertain() || error.wait().is_some() => Err(error),
            other => Ok(other
                .ok()
                .and_then(|user| user["login"].as_str().map(str::to_owned))),
        };
        let mut login = auth::variable("PITFALL_BOT_LOGIN");
        if login.is_none() {
            login = settled(
                self.transport
                    .graphql(
                        ACTION,
                        "query { viewer { login } }",
                        json!({}),
                        Effect::Read,
                    )
                    .map(|mut data| data["viewer"].take()),
            )?;
        }
        if login.is_none() {
            login = settled(self.transport.get(ACTION, "/user"))?;
        }
        Ok(self
            .transport
            .login
            .get_or_init(|| login.unwrap_or_else(|| "github-actions[bot]".to_owned())))
    }
}
