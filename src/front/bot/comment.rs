//! Carrying out one comment's commands in order, and answering them in one reply.

use anyhow::Result;

use super::Connection;
use super::command::{self, Command, Line};
use super::turn::{Patch, Turn};
use crate::base::refusal::Refusal;
use crate::finding::render::github::{inert, sentence};
use crate::github::{Comment, IssueNumber, Reaction, Thread};
use crate::plan::marker::Marker;
use crate::text::{self, code_span};

pub const REPLY: &str = "reply";

impl Connection<'_> {
    pub(super) fn obey(
        &self,
        number: IssueNumber,
        is_pull: bool,
        comment: &Comment,
        lines: Vec<Line>,
    ) -> Result<()> {
        let thread = Thread::load(&self.client, number)?;
        let id = comment.id.to_string();
        if thread
            .own(REPLY)?
            .iter()
            .any(|(marker, _)| marker.get("to") == Some(&id))
        {
            self.bot.note("The comment has been answered already.");
            return Ok(());
        }
        // An earlier run that failed halfway must not have its finished commands carried out again.
        let replies = thread.own(REPLY)?;
        let failures = replies
            .iter()
            .filter(|(marker, _)| marker.get("failed") == Some(&id));
        let skipped: usize = failures
            .filter_map(|(marker, _)| marker.get("done")?.parse().ok())
            .max()
            .unwrap_or(0);
        let mut done = skipped;
        let mut turn = Turn::new(self, number, is_pull, comment, thread);
        let (mut answers, mut failure, mut refused) = (Vec::new(), None, false);
        let is_amendment = |line: &Line| matches!(line.command, Ok(Command::Amend(_)));
        for batch in lines[..lines.len().min(command::MAX_PER_COMMENT)]
            .chunk_by(|a, b| is_amendment(a) && is_amendment(b))
            .skip(skipped)
        {
            // A later command may count on an earlier one, as `merge` does on `set`.
            let answer = if refused {
                Ok("Not done, because of the command before it.".to_owned())
            } else {
                turn.carry_out(batch)
            };
            let answer = answer.unwrap_or_else(|error| {
                let patch = error
                    .downcast_ref()
                    .map(|Patch(patch)| format!("\n\n{}", text::code_block(patch, "diff")));
                let words = inert(&sentence(&format!("{error:#}")));
                refused = true;
                failure = Some(error).filter(|error| patch.is_none() && !error.is::<Refusal>());
                format!("**Not done.** {words}{}", patch.unwrap_or_default())
            });
            done += usize::from(!refused);
            let asked: Vec<String> = batch
                .iter()
                .map(|line| code_span(&text::excerpt(&shown(line), 60)))
                .collect();
            answers.push(format!("{}: {answer}", asked.join(", ")));
        }
        if lines.len() > command::MAX_PER_COMMENT {
            answers.push(format!(
                "Only the first {} commands of a comment are read.",
                command::MAX_PER_COMMENT
            ));
        }
        let published = turn.publish_review();
        // Without `to`, running the job again tries the comment again.
        let mut marker = match failure {
            Some(_) => Marker::new(REPLY).with("failed", id).with("done", done),
            None => Marker::new(REPLY).with("to", id),
        };
        if let Some(review) = turn
            .review
            .as_ref()
            .filter(|review| !review.acknowledged.is_empty())
        {
            marker = marker.with("ack", review.acknowledged.join(","));
        }
        let reply = answers.join("\n\n");
        if failure.is_none()
            || !turn
                .thread
                .own(REPLY)?
                .iter()
                .any(|(earlier, _)| *earlier == marker)
        {
            self.bot.act(&format!("reply:\n{reply}"), || {
                turn.thread.post(&marker, &reply)
            })?;
        }
        if turn
            .review
            .as_ref()
            .is_none_or(|review| review.pull.is_open())
        {
            self.bot.try_to("react to the comment", || {
                self.client.react(
                    comment.id,
                    if refused {
                        Reaction::Confused
                    } else {
                        Reaction::ThumbsUp
                    },
                )
            });
        }
        failure.map_or(published, Err)
    }
}

/// A command without its value, which the comment above already shows.
fn shown(line: &Line) -> String {
    match &line.command {
        Ok(Command::Amend(amendment)) => format!("{} {}", amendment.verb, amendment.field),
        Ok(Command::Search(_) | Command::Reject { .. }) => line.name.to_owned(),
        _ => line.text.clone(),
    }
}
