//! Issues, and the labels of issues and pull requests.

use http::Method;
use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::error::Error;
use super::names::{IssueNumber, Login};
use super::request::{Request, escape};
use super::users::User;
use super::write::Written;
use crate::receipt::journal::Evidence;

/// An issue, as the API lists it or an event carries it.
#[derive(Clone, Debug, Deserialize)]
pub struct Issue {
    pub number: IssueNumber,
    #[serde(default)]
    pub state: IssueState,
    #[serde(default)]
    pub title: String,
    pub body: Option<String>,
    /// Who opened it, unless the account has been deleted.
    pub user: Option<User>,
    #[serde(default)]
    pub created_at: Timestamp,
    /// How many comments it has.
    #[serde(default)]
    pub comments: u64,
    pull_request: Option<IgnoredAny>,
}

/// Whether an issue is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum IssueState {
    #[default]
    Open,
    Closed,
}

#[derive(Serialize)]
struct NewIssue<'a> {
    title: &'a str,
    body: &'a str,
    labels: &'a [&'a str],
}

/// A change to one field of an issue.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum IssueUpdate<'a> {
    State(IssueState),
    Body(&'a str),
}

#[derive(Serialize)]
struct Labels<'a> {
    labels: &'a [&'a str],
}

impl Issue {
    /// Who opened it. A deleted account is called what GitHub's pages call it.
    pub fn author(&self) -> Login {
        match &self.user {
            Some(user) if !user.login.as_str().is_empty() => user.login.clone(),
            _ => "ghost".into(),
        }
    }

    /// The body, which is empty if there is none.
    pub fn text(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    /// Whether this is a pull request, which GitHub also counts as an issue.
    pub fn is_pull(&self) -> bool {
        self.pull_request.is_some()
    }
}

impl Client {
    /// Reads an issue.
    pub fn issue(&self, number: IssueNumber) -> Result<Issue, Error> {
        self.transport
            .get("read the issue", self.route(format!("/issues/{number}")))
    }

    /// The open issues, oldest first, without pull requests.
    pub fn open_issues(&self) -> Result<Vec<Issue>, Error> {
        let route = self.route("/issues?state=open&sort=created&direction=asc");
        let mut issues: Vec<Issue> = self.transport.list("list the issues", route)?;
        issues.retain(|issue| !issue.is_pull());
        Ok(issues)
    }

    /// The first page of the open issues that one account opened, oldest first.
    pub fn oldest_open_issues_by(&self, author: &Login) -> Result<Vec<Issue>, Error> {
        let route = self.route(format!(
            "/issues?state=open&creator={}&sort=created&direction=asc",
            escape(author.as_str())
        ));
        let (mut issues, _): (Vec<Issue>, _) =
            self.transport.list_pages("list the issues", route, 1)?;
        issues.retain(|issue| !issue.is_pull() && issue.author() == *author);
        Ok(issues)
    }

    /// Opens an issue. If the answer is lost, an open issue with the same body counts as this one.
    pub fn create_issue(&self, title: &str, body: &str, labels: &[&str]) -> Result<Issue, Error> {
        let request = Request::new("open the issue", Method::POST, self.route("/issues"));
        self.write(
            &request.json(NewIssue {
                title,
                body,
                labels,
            }),
            |write| {
                let issue = write.send_once(|| {
                    let mut open = self.open_issues()?.into_iter();
                    Ok(open.find(|issue| issue.text().trim() == body.trim()))
                })?;
                Ok(Written::Done(issue, Evidence::None))
            },
        )
    }

    /// Closes an issue.
    pub fn close_issue(&self, number: IssueNumber) -> Result<(), Error> {
        self.update_issue(number, IssueUpdate::State(IssueState::Closed))
    }

    /// Opens a closed issue again.
    pub fn reopen_issue(&self, number: IssueNumber) -> Result<(), Error> {
        self.update_issue(number, IssueUpdate::State(IssueState::Open))
    }

    /// Replaces an issue's body.
    pub fn edit_issue(&self, number: IssueNumber, body: &str) -> Result<(), Error> {
        self.update_issue(number, IssueUpdate::Body(body))
    }

    fn update_issue(&self, number: IssueNumber, update: IssueUpdate) -> Result<(), Error> {
        let route = self.route(format!("/issues/{number}"));
        self.apply(&Request::new("update the issue", Method::PATCH, route).json(update))
    }

    /// Adds labels to an issue or a pull request.
    pub fn add_labels(&self, number: IssueNumber, labels: &[&str]) -> Result<(), Error> {
        let route = self.route(format!("/issues/{number}/labels"));
        let request = Request::new("add the label", Method::POST, route).json(Labels { labels });
        self.write(&request, |write| match write.send() {
            Ok(IgnoredAny) => Ok(Written::Done((), Evidence::None)),
            Err(error) => Err(error.about(&labels.join(", "))),
        })
    }

    /// Removes a label from an issue or a pull request, if it has it.
    pub fn remove_label(&self, number: IssueNumber, label: &str) -> Result<(), Error> {
        let route = self.route(format!("/issues/{number}/labels/{}", escape(label)));
        self.delete("remove the label", route)
    }
}
