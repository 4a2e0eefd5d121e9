//! The comments of one issue or pull request, read once, and the bot's own among them.

use super::{Client, Comment, Error, IssueNumber, MAX_BYTES};
use crate::plan::marker::Marker;

pub struct Thread {
    client: Client,
    number: IssueNumber,
    pub comments: Vec<Comment>,
}

impl Thread {
    pub fn load(client: &Client, number: IssueNumber) -> Result<Self, Error> {
        Ok(Self {
            comments: client.comments(number)?,
            ..Self::empty(client, number)
        })
    }

    /// For a pull request that was opened a moment ago.
    pub fn empty(client: &Client, number: IssueNumber) -> Self {
        Self {
            client: client.clone(),
            number,
            comments: Vec::new(),
        }
    }

    /// Anybody can type a marker, so one counts only in a comment that this token wrote.
    pub fn own(&self, kind: &str) -> Result<Vec<(Marker, &Comment)>, Error> {
        let mut own = Vec::new();
        for comment in &self.comments {
            if let Some((marker, _)) =
                Marker::split(comment.text()).filter(|(marker, _)| marker.kind == kind)
                && self.client.is_self(comment.user.as_ref())?
            {
                own.push((marker, comment));
            }
        }
        Ok(own)
    }

    pub fn post(&mut self, marker: &Marker, text: &str) -> Result<(), Error> {
        let comment =
            self.client
                .create_comment(self.number, &fitted(marker, text), &self.comments)?;
        self.comments.push(comment);
        Ok(())
    }

    /// Makes this the one comment of its kind. Nothing is sent when it already says so.
    pub fn keep(&mut self, marker: &Marker, text: &str) -> Result<(), Error> {
        let own: Vec<Comment> = self
            .own(&marker.kind)?
            .into_iter()
            .map(|(_, comment)| comment.clone())
            .collect();
        let Some((first, repeats)) = own.split_first() else {
            return self.post(marker, text);
        };
        let body = fitted(marker, text);
        if first.text().trim() != body.trim() {
            let edited = self.client.edit_comment(first.id, &body)?;
            self.comments
                .iter_mut()
                .filter(|comment| comment.id == first.id)
                .for_each(|comment| *comment = edited.clone());
        }
        // Two runs that raced have each posted one.
        for repeat in repeats {
            self.client.delete_comment(repeat.id)?;
            self.comments.retain(|comment| comment.id != repeat.id);
        }
        Ok(())
    }
}

/// The last guard on size. It cuts at a line's end, where a code span cannot be left open.
fn fitted(marker: &Marker, text: &str) -> String {
    let body = marker.above(text);
    if body.len() <= MAX_BYTES {
        return body;
    }
    let end = crate::base::source::line_start(&body, body.floor_char_boundary(MAX_BYTES));
    format!(
        "{}\n(The rest is left out: GitHub does not take a longer comment.)\n",
        &body[..end]
    )
}
