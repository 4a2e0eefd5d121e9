//! Comments on issues and pull requests.

use http::Method;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::error::Error;
use super::issues::Issue;
use super::names::{CommentId, IssueNumber};
use super::request::Request;
use super::users::User;
use super::write::Written;
use crate::receipt::journal::Evidence;

/// A comment, as the API lists it or an event carries it.
#[derive(Clone, Debug, Deserialize)]
pub struct Comment {
    pub id: CommentId,
    body: Option<String>,
    /// Who wrote it, unless the account has been deleted.
    pub user: Option<User>,
    #[serde(default)]
    pub created_at: Timestamp,
    #[serde(default)]
    pub updated_at: Timestamp,
    #[serde(default)]
    issue_url: String,
    #[serde(default)]
    html_url: String,
}

/// The reactions that we put on a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Reaction {
    #[serde(rename = "+1")]
    ThumbsUp,
    #[serde(rename = "confused")]
    Confused,
}

#[derive(Serialize)]
struct CommentBody<'a> {
    body: &'a str,
}

#[derive(Serialize)]
struct ReactionBody {
    content: Reaction,
}

impl Comment {
    /// The id that stands for an issue's own text. GitHub gives it to no comment.
    const OPENING: CommentId = CommentId(0);

    /// An issue's own text, as the comment that opens its thread.
    pub fn opening(issue: &Issue) -> Self {
        Self {
            id: Self::OPENING,
            body: issue.body.clone(),
            user: issue.user.clone(),
            created_at: issue.created_at,
            updated_at: issue.created_at,
            issue_url: String::new(),
            html_url: String::new(),
        }
    }

    /// Whether this is an issue's own text.
    pub fn is_opening(&self) -> bool {
        self.id == Self::OPENING
    }

    /// The body, which is empty if there is none.
    pub fn text(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    /// The issue or pull request that the comment is on, which GitHub gives only in an address.
    pub fn issue_number(&self) -> Option<IssueNumber> {
        self.issue_url.rsplit('/').next()?.parse().ok()
    }

    /// Whether the comment is on a pull request, whose page is at `…/pull/NUMBER`.
    pub fn is_on_pull(&self) -> bool {
        self.html_url.rsplit('/').nth(1) == Some("pull")
    }
}

impl Client {
    /// The comments of one issue or pull request, oldest first.
    pub fn comments(&self, number: IssueNumber) -> Result<Vec<Comment>, Error> {
        let route = self.route(format!("/issues/{number}/comments"));
        self.transport.list("read the comments", route)
    }

    /// The comments written or edited since `time` on any issue or pull request, oldest first.
    pub fn comments_since(&self, time: Timestamp) -> Result<Vec<Comment>, Error> {
        let route = self.route(format!("/issues/comments?since={time:.0}"));
        self.transport.list("read the recent comments", route)
    }

    /// Posts a comment. If the answer is lost, a comment with the same text counts as this one,
    /// unless it is among the `earlier` ones.
    pub fn create_comment(
        &self,
        number: IssueNumber,
        body: &str,
        earlier: &[Comment],
    ) -> Result<Comment, Error> {
        let route = self.route(format!("/issues/{number}/comments"));
        let request = Request::new("post the comment", Method::POST, route);
        self.write(&request.json(CommentBody { body }), |write| {
            let comment = write.send_once(|| {
                let mut comments = self.comments(number)?;
                comments.retain(|comment| earlier.iter().all(|old| old.id != comment.id));
                Ok(comments
                    .into_iter()
                    .find(|comment| comment.text().trim() == body.trim()))
            })?;
            Ok(Written::Done(comment, Evidence::None))
        })
    }

    /// Replaces a comment's text.
    pub fn edit_comment(&self, id: CommentId, body: &str) -> Result<Comment, Error> {
        let route = self.route(format!("/issues/comments/{id}"));
        let request = Request::new("update the comment", Method::PATCH, route);
        self.submit(&request.json(CommentBody { body }))
    }

    /// Deletes a comment that repeats another, if it is still there.
    pub fn delete_comment(&self, id: CommentId) -> Result<(), Error> {
        let route = self.route(format!("/issues/comments/{id}"));
        self.delete("delete a repeated comment", route)
    }

    /// Puts a reaction on a comment.
    pub fn react(&self, id: CommentId, reaction: Reaction) -> Result<(), Error> {
        let route = self.route(format!("/issues/comments/{id}/reactions"));
        let request = Request::new("react to the comment", Method::POST, route);
        self.apply(&request.json(ReactionBody { content: reaction }))
    }
}
