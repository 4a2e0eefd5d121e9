//! The bot's own comments on one issue or pull request.

use std::mem::discriminant;

use crate::base::source;
use crate::github::{Client, Comment, Error, IssueNumber, MAX_BODY_BYTES};
use crate::plan::marker::Marker;

/// The comments of one issue or pull request, read once and kept current as the bot writes.
pub struct Thread {
    client: Client,
    number: IssueNumber,
    /// Everybody's comments, to tell a new one of ours from those that were there before.
    comments: Vec<Comment>,
    own: Vec<OwnComment>,
}

/// A comment that this token wrote. Anybody can type a marker, so only these count.
pub struct OwnComment {
    pub marker: Marker,
    pub comment: Comment,
}

impl Thread {
    /// Reads the comments.
    pub fn load(client: &Client, number: IssueNumber) -> Result<Self, Error> {
        let mut thread = Self::empty(client, number);
        thread.comments = client.comments(number)?;
        for comment in &thread.comments {
            if let Some(marker) = Marker::of(comment.text())
                && client.is_self(comment.user.as_ref())?
            {
                thread.own.push(OwnComment {
                    marker,
                    comment: comment.clone(),
                });
            }
        }
        Ok(thread)
    }

    /// The thread of a pull request that was opened a moment ago, which needs no request.
    pub fn empty(client: &Client, number: IssueNumber) -> Self {
        Self {
            client: client.clone(),
            number,
            comments: Vec::new(),
            own: Vec::new(),
        }
    }

    /// The bot's own comments, oldest first.
    pub fn own(&self) -> &[OwnComment] {
        &self.own
    }

    /// Adds a comment.
    pub fn post(&mut self, marker: Marker, text: &str) -> Result<(), Error> {
        let comment =
            self.client
                .create_comment(self.number, &body(&marker, text), &self.comments)?;
        self.comments.push(comment.clone());
        self.own.push(OwnComment { marker, comment });
        Ok(())
    }

    /// Makes this the one comment with its kind of marker. Nothing is sent if it says so already.
    pub fn upsert(&mut self, marker: Marker, text: &str) -> Result<(), Error> {
        let kind = discriminant(&marker);
        let is_of_kind = |own: &OwnComment| discriminant(&own.marker) == kind;
        let Some(first) = self.own.iter().position(is_of_kind) else {
            return self.post(marker, text);
        };
        let body = body(&marker, text);
        let old = &self.own[first].comment;
        if old.text().trim() != body.trim() {
            let comment = self.client.edit_comment(old.id, &body)?;
            self.own[first] = OwnComment { marker, comment };
        }
        // Two runs that raced have each posted one.
        while let Some(last) = self.own.iter().rposition(is_of_kind)
            && last != first
        {
            self.client.delete_comment(self.own[last].comment.id)?;
            self.own.remove(last);
        }
        Ok(())
    }
}

/// A comment's whole body, within GitHub's limit. It is cut at a line's end, where a code span
/// cannot be left open.
fn body(marker: &Marker, text: &str) -> String {
    let body = marker.above(text);
    if body.len() <= MAX_BODY_BYTES {
        return body;
    }
    let end = source::line_start(&body, body.floor_char_boundary(MAX_BODY_BYTES));
    format!(
        "{}\n(The rest is left out: GitHub does not take a longer comment.)\n",
        &body[..end]
    )
}
